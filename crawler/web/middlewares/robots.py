"""Obey robots.txt as RFC 9309 defines it."""

import asyncio
import time
from collections import defaultdict
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DecompressionError, IgnoreRequest

from crawler.web.contact import PRODUCT
from crawler.web.failures import ConnectionLostError, FetchError, PassingError
from crawler.web.middlewares import Middleware

_PARSED_BYTES = 500 * 1024
_KEEP_SECONDS = 24 * 3600
_STAY_OUT_SECONDS = 60


class RobotsMiddleware(Middleware):
    """Scrapy's own takes a server's failure as permission, and ignores Crawl-delay."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        #: For each origin, its rules or the reason to stay out, and when they lapse.
        self._rules: dict[str, tuple[Protego | FetchError, float]] = {}

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        parts = urlsplit(request.url)
        origin = f"{parts.scheme}://{parts.netloc}"
        async with self._locks[origin]:
            if origin not in self._rules or self._rules[origin][1] < time.monotonic():
                try:
                    self._rules[origin] = (
                        await self._read(origin, request),
                        time.monotonic() + _KEEP_SECONDS,
                    )
                except FetchError as error:
                    self._rules[origin] = error, time.monotonic() + _STAY_OUT_SECONDS
        rules = self._rules[origin][0]
        if isinstance(rules, FetchError):
            raise type(rules)(*rules.args) from None
        if not rules.can_fetch(request.url, PRODUCT):
            raise FetchError("is forbidden by the site's robots.txt")
        request.meta["crawl_delay"] = rules.crawl_delay(PRODUCT) or 0

    async def _read(self, origin: str, cause: Request) -> Protego:
        meta = {"dont_obey_robotstxt": True, "named": cause.meta.get("named")}
        request = Request(f"{origin}/robots.txt", meta=meta)
        try:
            response = await self.crawler.engine.download_async(request)
        except ConnectionLostError as error:
            # It has had its retries, and the page that waits for it should not have them again.
            raise PassingError(*error.args) from None
        except FetchError:
            raise
        except (IgnoreRequest, DecompressionError, ValueError):
            raise PassingError("is on a site whose robots.txt cannot be read") from None
        if response.status >= 500 or response.status == 429:
            raise PassingError(
                f"is on a site whose robots.txt answered {response.status}, which means stay out"
            )
        body = response.body[:_PARSED_BYTES] if response.status < 300 else b""
        return Protego.parse(body.decode("utf-8-sig", errors="replace"))
