"""Ask for one page, and get its text or the reason why not."""

from dataclasses import dataclass, replace
from email.message import Message

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DecompressionError, IgnoreRequest
from scrapy.http import Response

from crawler.extraction.markup import decode
from crawler.web.failures import FetchError, MissingPageError, PassingError

_PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "application/octet-stream")


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    html: str
    etag: str | None = None
    last_modified: str | None = None


class Fetcher:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    async def page(self, url: str, stored: Fetched | None = None) -> Fetched:
        """Fetch HTML. With a `stored` copy, the site need only say that nothing has changed."""
        headers = {}
        if stored:
            headers = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
        response = await self.response(url, {name: text for name, text in headers.items() if text})
        if stored and response.status == 304:
            return replace(stored, url=response.url.partition("#")[0])
        content = Message()
        content["Content-Type"] = _header(response, "Content-Type") or "text/html"
        if content.get_content_type() not in _PAGE_TYPES or b"\0\0" in response.body[:1000]:
            raise FetchError("is not a web page: save it, and use `profiler import`")
        html = decode(response.body, content.get_content_charset())
        etag, modified = _header(response, "ETag"), _header(response, "Last-Modified")
        return Fetched(response.url.partition("#")[0], html, etag, modified)

    async def response(
        self, url: str, headers: dict[str, str] | None = None, *, api: bool = False
    ) -> Response:
        """A successful response. A call to an `api` is no crawl, so robots.txt does not apply."""
        try:
            request = Request(url, headers=headers, meta={"dont_obey_robotstxt": api})
            response = await self._crawler.engine.download_async(request)
        except FetchError:
            raise
        except IgnoreRequest as error:
            looped = "redirections" in str(error)
            raise FetchError("redirects too often" if looped else "unpacks too large") from None
        except DecompressionError:
            raise PassingError("came garbled") from None
        except ValueError:
            raise FetchError("has a malformed address") from None
        except Exception as error:
            # One odd site must not end a crawl that was left to run.
            raise PassingError(f"could not be fetched ({error!r})") from None
        status = response.status
        if status in (200, 203) or (status == 304 and headers):
            return response
        if status in (404, 410):
            raise MissingPageError(f"does not exist ({status})")
        if 300 <= status < 400:
            raise FetchError("redirects to something that is not a web page")
        raise (PassingError if status >= 500 or status in (408, 429) else FetchError)(
            f"was refused with status {status}"
        )


def _header(response: Response, name: str) -> str | None:
    return (response.headers.get(name) or b"").decode("latin-1") or None
