"""Scrapy's settings. The choices that users make for one crawl are in `crawler.web.plan`."""

from scrapy.settings import default_settings

BOT_NAME = "adjectival"
SPIDER_MODULES = ["crawler.web.spider"]

# Twisted's reactor cannot be restarted, and plain asyncio lets one process crawl many times.
TWISTED_REACTOR_ENABLED = False

# Scrapy's own defaults listen on ports, trust any certificate, and read file: and ftp: addresses.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = {
    **dict.fromkeys(["data", "file", "ftp", "ftps", "s3"]),
    **dict.fromkeys(["http", "https"], "crawler.web.download.GuardedDownloadHandler"),
}
COOKIES_ENABLED = False
METAREFRESH_ENABLED = False

# After decompression. Wikipedia's longest articles are about 4 MB.
DOWNLOAD_MAXSIZE = 10 * 2**20
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 30
REDIRECT_MAX_TIMES = 5
RETRY_TIMES = 2
RETRY_EXCEPTIONS = ["crawler.web.failures.ConnectionLostError"]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"

ROBOTSTXT_OBEY = True
# Scrapy imports a middleware even to turn it off, which for cookies takes a twentieth of a second.
_UNUSED = ("cookies", "httpproxy", "offsite", "robotstxt", "uriuserinfo")
DOWNLOADER_MIDDLEWARES_BASE = {
    path: order
    for path, order in default_settings.DOWNLOADER_MIDDLEWARES_BASE.items()
    if path.split(".")[-2] not in _UNUSED
}
DOWNLOADER_MIDDLEWARES = {
    "crawler.web.middlewares.admission.AdmissionMiddleware": 50,
    "crawler.web.middlewares.robots.RobotsMiddleware": 100,
    "crawler.web.middlewares.proxy.ProxyMiddleware": 750,
    "crawler.web.middlewares.politeness.PolitenessMiddleware": 950,
}
# PolitenessMiddleware does the limiting, since Scrapy's slots know nothing of Retry-After.
# Requests that wait there for a slow site cost little, and the rest go on past them.
CONCURRENT_REQUESTS = 5000
CONCURRENT_REQUESTS_PER_DOMAIN = 1000
RESPONSE_MAX_ACTIVE_SIZE = 0
SCHEDULER_PRIORITY_QUEUE = "scrapy.pqueues.ScrapyPriorityQueue"
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"

# The spider records why each page failed, so it takes every status.
HTTPERROR_ALLOW_ALL = True
REFERRER_POLICY = "no-referrer"
WARN_ON_GENERATOR_RETURN_VALUE = False

ITEM_PIPELINES = {"crawler.web.pipelines.StorePipeline": 500}
# Storing is synchronous, and a person's article must come before their other pages.
CONCURRENT_ITEMS = 1
# What -o does. Scrapy warns unless it is stated.
FEED_MODE = "append"

LOG_LEVEL = "INFO"
LOG_LEVELS = {"scrapy": "WARNING"}
LOG_VERSIONS: list[str] = []
