"""Turn what the downloader gives into a page's HTML, or into the reason why there is none."""

from dataclasses import replace
from email.message import Message
from typing import Any

from lxml import etree
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DecompressionError, IgnoreRequest
from scrapy.http import Response

from crawler.extraction.markup import decode, parse, text_of
from crawler.web.failures import FetchError, ForbiddenError, MissingPageError, PassingError
from crawler.web.links import Fetched
from crawler.web.wikidata import Entity

_PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "application/octet-stream")
_LONGEST_EXCUSE = 400


class Fetcher:
    """Awaits requests in line, for a lookup in which each answer decides the next request."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        #: Answers that a callback has already received, to be used in place of a request.
        self.received: dict[str, Response | FetchError] = {}

    async def page(self, url: str, stored: Fetched | None = None) -> Fetched:
        return as_fetched(await self.response(url, stored), stored)

    async def entity(self, url: str) -> Entity:
        return as_entity(await self.response(url))

    async def response(self, url: str, stored: Fetched | None = None) -> Response:
        answer = self.received.pop(url, None)
        if answer is None:
            try:
                answer = await self._crawler.engine.download_async(request_for(url, stored))
            except Exception as error:
                answer = as_failure(error)
        return successful(answer)


def request_for(url: str, stored: Fetched | None = None, **options: Any) -> Request:
    """With a `stored` copy, the site need only say that nothing has changed."""
    headers = {}
    if stored:
        validators = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
        headers = {name: text for name, text in validators.items() if text}
    try:
        # The frontier knows what is fetched already, and two people may share a page.
        return Request(url, headers=headers, dont_filter=True, **options)
    except ValueError as error:
        raise as_failure(error) from None


def successful(answer: Response | FetchError) -> Response:
    """The response, if it is a success. Any other answer is raised."""
    if isinstance(answer, FetchError):
        raise answer
    status = answer.status
    if status in (200, 203, 304):
        return answer
    if status in (404, 410):
        raise MissingPageError(f"does not exist ({status})")
    if 300 <= status < 400:
        raise FetchError("redirects to something that is not a web page")
    if status in (401, 403):
        excuse = _excuse(answer)
        raise ForbiddenError(
            f"was refused with status {status}{f' (“{excuse}”)' if excuse else ''}"
        )
    if status >= 500 or status in (408, 429):
        raise PassingError(f"was not available (status {status})")
    raise FetchError(f"was refused with status {status}")


def as_fetched(response: Response, stored: Fetched | None) -> Fetched:
    url = response.url.partition("#")[0]
    if response.status == 304:
        if stored is None:
            raise PassingError("was called unchanged, though no copy of it is stored")
        return replace(stored, url=url)
    content = Message()
    content["Content-Type"] = _header(response, "Content-Type") or "text/html"
    if content.get_content_type() not in _PAGE_TYPES or b"\0\0" in response.body[:1000]:
        raise FetchError("is not a web page: save it, and use `profiler import`")
    html = decode(response.body, content.get_content_charset())
    return Fetched(url, html, _header(response, "ETag"), _header(response, "Last-Modified"))


def as_entity(response: Response) -> Entity:
    try:
        return Entity.parse(response.body)
    except ValueError:
        raise PassingError("answered with something that is not an entity") from None


def as_failure(error: BaseException) -> FetchError:
    """Word what Scrapy's own middlewares raise."""
    if isinstance(error, FetchError):
        return error
    if isinstance(error, IgnoreRequest):
        if "redirections" in str(error):
            return FetchError("redirects too often")
        if "DOWNLOAD_MAXSIZE" in str(error):
            return FetchError("unpacks too large")
        return FetchError(f"was left out by a middleware ({error})")
    if isinstance(error, DecompressionError):
        return PassingError("came garbled")
    if isinstance(error, ValueError):
        return FetchError("has a malformed address")
    # One odd site must not end a crawl that was left to run.
    return PassingError(f"could not be fetched ({error!r})")


def _excuse(response: Response) -> str:
    """What a refusal says for itself, if that is short or Wikimedia's, which gives the reason."""
    html = decode(response.body[:100_000])
    tree = parse(html.replace("</", " </"))
    etree.strip_elements(tree, "head", "script", "style", with_tail=False)
    text = text_of(tree)
    return text[:_LONGEST_EXCUSE] if len(text) <= _LONGEST_EXCUSE or "ikimedia" in html else ""


def _header(response: Response, name: str) -> str | None:
    return (response.headers.get(name) or b"").decode("latin-1") or None
