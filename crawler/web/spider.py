"""The spider: ``scrapy crawl bios -a name="Ada Lovelace"``, and the engine of `profiler crawl`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Spider
from scrapy.exceptions import CloseSpider

from crawler.corpus.queries import Query
from crawler.errors import UserError
from crawler.web.fetcher import Fetcher
from crawler.web.frontier import Frontier
from crawler.web.gathering import Gatherer
from crawler.web.owners import assign_urls
from crawler.web.plan import NO_PLAN, Plan, plan_from_arguments
from crawler.web.results import CrawlResult, closing_words
from crawler.web.visit import Means
from crawler.web.workers import Workers

# People who wait on a slow site cost little, and the rest go on past them.
_PEOPLE_AT_ONCE = 1000


class BiosSpider(Spider):
    """Pages go to the database as they arrive. The items are a `CrawlResult` for each person."""

    name = "bios"

    def __init__(self, plan: Plan, report: Callable[[CrawlResult | Exception], None] | None = None):
        """`report` gets each result, and any error that ends the crawl. Else they are logged."""
        super().__init__()
        self.plan = plan
        self._report = report or self._log
        self._results: list[CrawlResult] = []
        self._refusal: UserError | None = None

    @classmethod
    def from_crawler(cls, crawler: Any, *args: Any, **arguments: Any) -> "BiosSpider":
        if args:
            return super().from_crawler(crawler, *args)
        if crawler.settings.getpriority("DOWNLOAD_DELAY"):
            arguments.setdefault("delay", str(crawler.settings["DOWNLOAD_DELAY"]))
        try:
            return super().from_crawler(crawler, plan_from_arguments(arguments))
        except UserError as error:
            # Scrapy would print a traceback for an error here, so it waits for the start.
            spider = super().from_crawler(crawler, NO_PLAN)
            spider._refusal = error
            return spider

    async def start(self) -> AsyncIterator[CrawlResult]:
        try:
            if self._refusal:
                raise self._refusal
            await self._crawl()
        except Exception as error:
            self._report(error)
            raise CloseSpider("failed", error=True) from None
        for result in self._results:
            yield result
        self.logger.info(closing_words(self._results, self.plan.contact))
        if self._results and all(result.problem for result in self._results):
            raise CloseSpider("nothing_found", error=True)

    async def _crawl(self) -> None:
        plan = self.plan
        pages = len(plan.urls) + sum(1 + len(query.urls) for query in plan.queries)
        with Workers(pages) as workers, Frontier(plan.db_path, refresh=plan.refresh) as frontier:
            means = Means(plan, Fetcher(self.crawler), frontier, workers)
            gatherer = Gatherer(means)
            room = asyncio.Semaphore(_PEOPLE_AT_ONCE)

            async def gather(query: Query) -> None:
                self._record(await gatherer.gather(query))
                room.release()

            queries, failures = await assign_urls(means)
            for failure in failures:
                self._record(failure)
            try:
                async with asyncio.TaskGroup() as tasks:
                    for query in filter(plan.includes, queries):
                        await room.acquire()
                        tasks.create_task(gather(query))
            except ExceptionGroup as errors:
                raise _first(errors) from None

    def _record(self, result: CrawlResult) -> None:
        self._results.append(result)
        self._report(result)

    def _log(self, event: CrawlResult | Exception) -> None:
        if isinstance(event, CrawlResult):
            self.logger.info(event.summary())
        else:
            self.logger.error(event, exc_info=None if isinstance(event, UserError) else event)


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
