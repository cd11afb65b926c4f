"""Send requests through the proxy that the environment names."""

from scrapy import Request
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware

from crawler.web.failures import SetupError


class ProxyMiddleware(HttpProxyMiddleware):
    """Scrapy's own goes round ``all_proxy``, and speaks HTTP to a SOCKS proxy."""

    def __init__(self, auth_encoding: str | None = "latin-1") -> None:
        super().__init__(auth_encoding)
        if "all" in self.proxies:
            login, url = self.proxies["all"]
            for scheme in ("http", "https"):
                self.proxies.setdefault(scheme, (login, url.replace("all://", "http://")))

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        super().process_request(request)
        if (proxy := request.meta.get("proxy") or "").startswith("socks"):
            raise SetupError(
                f"was not asked for, since {proxy} is a SOCKS proxy, which the crawler cannot use: "
                "set https_proxy and http_proxy to an HTTP proxy"
            )
