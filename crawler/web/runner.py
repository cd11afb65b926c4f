"""Run a spider from ordinary code, any number of times, even where an event loop is running."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import Settings

from crawler.errors import UserError
from crawler.processes import WAKE_SECONDS
from crawler.web import settings as project
from crawler.web.failures import FetchError
from crawler.web.fetcher import Fetcher
from crawler.web.links import Fetched
from crawler.web.plan import Plan

_FINISHED = object()

# Whatever the user needs to know is in the results.
for _name in ("scrapy", "protego"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


def run(spider: type[Spider], plan: Plan) -> Iterator[Any]:
    """Yield what the spider reports, and raise the errors that it reports.

    Leaving the iterator early, as Ctrl-C does, stops the crawl between two transactions.
    """
    settings = Settings()
    settings.setmodule(project)
    settings.update(plan.settings, priority="cmdline")
    reports: SimpleQueue[Any] = SimpleQueue()
    stop = asyncio.Event()

    async def crawl() -> None:
        crawler = Crawler(spider, settings)
        crawling = asyncio.create_task(crawler.crawl_async(plan, reports.put))
        crawling.add_done_callback(lambda _: stop.set())
        await stop.wait()
        if not crawling.done():
            await crawler.stop_async(mode="fast")
        await crawling

    def work() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(crawl())
        except Exception as error:
            reports.put(error)
        finally:
            reports.put(_FINISHED)

    loop = asyncio.new_event_loop()
    thread = Thread(target=work, daemon=True)
    thread.start()
    try:
        while True:
            try:
                report = reports.get(timeout=WAKE_SECONDS)
            except Empty:
                continue
            if report is _FINISHED:
                return
            if isinstance(report, Exception):
                raise report
            yield report
    finally:
        with suppress(RuntimeError):  # The loop has closed by itself.
            loop.call_soon_threadsafe(stop.set)
        while thread.is_alive():
            thread.join(WAKE_SECONDS)


class _PageSpider(Spider):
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
    """One page, fetched with a crawl's manners and limits, and not stored."""
    fetched: list[Fetched] = list(run(_PageSpider, Plan.of(None, [], [url])))
    return fetched[0]
