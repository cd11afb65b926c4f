"""Fetch one page, with a crawl's manners and limits."""

from collections.abc import AsyncIterator, Callable

from scrapy import Spider

from crawler.errors import UserError
from crawler.web.failures import FetchError
from crawler.web.fetcher import Fetched, Fetcher
from crawler.web.plan import Plan
from crawler.web.runner import run


class PageSpider(Spider):
    name = "page"

    def __init__(self, plan: Plan, report: Callable[[Fetched | Exception], None]) -> None:
        super().__init__()
        self.plan = plan
        self._report = report

    async def start(self) -> AsyncIterator[Fetched]:
        (url,) = self.plan.urls
        try:
            fetched = await Fetcher(self.crawler).page(url)
        except FetchError as error:
            self._report(UserError(f"{url} {error}."))
        else:
            self._report(fetched)
            yield fetched


def fetch_page(url: str) -> Fetched:
    fetched: list[Fetched] = list(run(PageSpider, Plan.of(None, [], [url])))
    return fetched[0]
