"""The spider: ``scrapy crawl bios -a name="Ada Lovelace"``, and the engine of `profiler crawl`.

`start` asks for each person's article, `parse_person` resolves it and asks for their other sources,
and `parse_link` reads each of those. Both yield `PageItem`s, which the pipeline stores.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.addresses import endpoint
from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.web import settings as project
from crawler.web.failures import FetchError, UnresolvedError
from crawler.web.fetcher import Fetcher, as_failure, as_fetched, request_for, successful
from crawler.web.frontier import Frontier
from crawler.web.items import PageItem, article_page, linked_page
from crawler.web.links import INDEXES, Fetched, Link, Origin
from crawler.web.owners import assign_urls
from crawler.web.plan import NO_PLAN, Plan, plan_from_arguments
from crawler.web.resolver import Resolver
from crawler.web.results import CrawlResult, closing_words
from crawler.web.sources import asked_for, beside, discovered, indexed, known_sites
from crawler.web.targets import Target
from crawler.web.workers import Workers

Output = AsyncIterator[PageItem | Request]
#: A person who is done, then all the results at the end, or else the error that ended the crawl.
Report = Target | list[CrawlResult] | BaseException

# More would only queue for Wikimedia's connections, with their pages in memory.
_LOOKUPS_AT_ONCE = 16


class BiosSpider(Spider):
    name = "bios"

    def __init__(self, plan: Plan, report: Callable[[Report], None] | None = None) -> None:
        """Without `report`, the results and any error are logged."""
        super().__init__()
        self.plan = plan
        self._report = report or self._log
        self._resources = ExitStack()
        self._lookups = asyncio.Semaphore(_LOOKUPS_AT_ONCE)
        self._targets: list[Target] = []
        self._error: BaseException | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> "BiosSpider":
        settings = crawler.settings
        # A user's own components join ours. Scrapy would let them take the guards' place.
        for name in ("DOWNLOADER_MIDDLEWARES", "ITEM_PIPELINES"):
            settings.set(name, getattr(project, name) | settings.getdict(name), "cmdline")
        if settings.getpriority("DOWNLOAD_DELAY"):
            arguments.setdefault("delay", str(settings["DOWNLOAD_DELAY"]))
        try:
            spider = super().from_crawler(crawler, *(args or [plan_from_arguments(arguments)]))
        except UserError as error:
            # Scrapy would print a traceback for an error here, so it waits for the start.
            spider = super().from_crawler(crawler, NO_PLAN)
            spider._error = error
        crawler.signals.connect(spider._finish, signals.spider_idle)
        crawler.signals.connect(spider._dropped, signals.item_dropped)
        crawler.signals.connect(spider._abort, signals.item_error)
        crawler.signals.connect(spider._abort, signals.spider_error)
        return spider

    async def start(self) -> Output:
        try:
            if self._error:
                raise self._error
            await self._open()
            for query in filter(self.plan.includes, self._assignment.queries):
                self._targets.append(Target(query, self.plan, self.frontier))
                async for output in self._begin(self._targets[-1]):
                    yield output
        except Exception as error:
            self._error = error
            raise CloseSpider("failed", error=True) from None

    async def parse_person(self, answer: Response | FetchError, target: Target, url: str) -> Output:
        """Find out who is meant, from the first answer and whatever else the resolver asks for."""
        self._fetcher.received[url] = answer
        article = None
        try:
            resolution = await self._resolver.resolve(target.query, target.stored_article())
        except UnresolvedError as error:
            links = target.unresolved(error)
        else:
            links = discovered(self.plan, resolution, self._sites)
            links += asked_for(self.plan, target.query, resolution.person)
            links, article = target.resolved(resolution, links), resolution.article
        finally:
            self._lookups.release()
        if article:
            fetched, document = article
            page = article_page(document, target.stored_person(), strict=self.plan.strict)
            yield self._item(target, Link(fetched.url, Origin.WIKIPEDIA), fetched, page)
        async for output in self._follow(target, links):
            yield output
        self._count_done(target)

    async def parse_link(self, answer: Response | FetchError, target: Target, link: Link) -> Output:
        try:
            if link.origin in INDEXES:
                links = target.indexed(link, indexed(self.plan, link, answer, target.links()))
            else:
                fetched = as_fetched(successful(answer), self._stored_copy(target, link))
                item, links = await self._read_page(target, link, fetched)
                yield item
        except FetchError as error:
            links = target.failed(link, error)
        async for output in self._follow(target, links):
            yield output
        self._count_done(target)

    async def on_failure(self, failure: Failure) -> Output:
        """Hand a failed download to the request's callback, unless the crawl is being stopped."""
        request = failure.request  # type: ignore[attr-defined]
        if self.crawler.engine.running and failure.value:
            async for output in request.callback(as_failure(failure.value), **request.cb_kwargs):
                yield output

    def closed(self, reason: str) -> None:
        try:
            # The database words SQLite's errors as they pass through it.
            with self._resources:
                if self._error:
                    raise self._error
        except Exception as error:
            self._report(error)

    async def _open(self) -> None:
        plan = self.plan
        pages = len(plan.urls) + sum(1 + len(query.urls) for query in plan.queries)
        self._sites = known_sites()
        self._workers = self._resources.enter_context(Workers(pages))
        self.frontier = self._resources.enter_context(
            Frontier(plan.db_path, refresh=plan.refresh, retry=plan.retry)
        )
        self._fetcher = Fetcher(self.crawler)
        self._resolver = Resolver(plan, self._fetcher, self.frontier, self._workers)
        self._assignment = await assign_urls(plan, self._fetcher, self.frontier, self._workers)

    async def _begin(self, target: Target) -> Output:
        """Look a person up, unless an earlier crawl's lookup still holds."""
        target.pending += 1
        try:
            if not target.recall():
                stored = target.stored_article()
                url = self._resolver.first_url(target.query, stored)
                await self._lookups.acquire()
                yield self._request(url, stored, self.parse_person, {"target": target, "url": url})
                return
            links = target.due(asked_for(self.plan, target.query, target.stored_person()))
        except UnresolvedError as error:
            links = target.unresolved(error)
        async for output in self._follow(target, links):
            yield output
        self._count_done(target)

    async def _follow(self, target: Target, links: list[Link]) -> Output:
        queue = deque(links)
        while queue:
            link = queue.popleft()
            try:
                if fetched := self._assignment.fetched.get(link.url):
                    item, found = await self._read_page(target, link, fetched)
                    yield item
                    queue += found
                elif self.plan.may_follow(link):
                    yield self._link_request(target, link)
                else:
                    target.waiting += 1
            except FetchError as error:
                queue += target.failed(link, error)

    async def _read_page(
        self, target: Target, link: Link, fetched: Fetched
    ) -> tuple[PageItem, list[Link]]:
        assert target.person
        page, next_link = await self._workers.run(
            linked_page, fetched.html, fetched.url, link, target.person, self.plan.strict
        )
        next_link = beside(link, fetched.url, self._sites) or next_link
        item = self._item(target, link, fetched, page, next_link)
        return item, self.frontier.claim(item.person, [next_link]) if next_link else []

    def _link_request(self, target: Target, link: Link) -> Request:
        stored = self._stored_copy(target, link)
        request = self._request(link.url, stored, self.parse_link, {"target": target, "link": link})
        if link.origin == Origin.USER:
            request.meta["named"] = endpoint(link.url)
        # A query to the user's own search engine is a call to an API, and no crawl.
        request.meta["dont_obey_robotstxt"] = link.origin == Origin.SEARCH
        target.pending += 1
        return request

    def _request(
        self,
        url: str,
        stored: Fetched | None,
        callback: Callable[..., Output],
        arguments: dict[str, Any],
    ) -> Request:
        return request_for(
            url, stored, callback=callback, errback=self.on_failure, cb_kwargs=arguments
        )

    def _item(
        self,
        target: Target,
        link: Link,
        fetched: Fetched,
        page: Page,
        next_link: Link | None = None,
    ) -> PageItem:
        target.fetched += 1
        page = replace(page, etag=fetched.etag, last_modified=fetched.last_modified)
        return PageItem(target.stored_person(), page, link, next_link, fetched.html)

    def _stored_copy(self, target: Target, link: Link) -> Fetched | None:
        person = target.person
        return self.frontier.stored_copy(person, link) if person and person.id else None

    def _count_done(self, target: Target) -> None:
        target.pending -= 1
        if not target.pending:
            self._report(target)

    def _finish(self) -> None:
        results = [target.result() for target in self._targets] + self._assignment.strays
        self._report(results)
        if results and all(result.problem for result in results):
            raise CloseSpider("nothing_found", error=True)

    def _dropped(self, item: Any, exception: Exception) -> None:
        if isinstance(item, PageItem):
            with self.frontier.db.transaction():
                problem = f"was dropped by a pipeline ({exception})"
                self.frontier.settle(item.person, item.link, problem=problem)

    def _abort(self, failure: Failure) -> None:
        """Scrapy would log an error and go on, even with a full disk."""
        if self._error is None:
            self._error = failure.value
            closing = self.crawler.engine.close_spider_async(
                reason="failed", mode="fast", error=True
            )
            self._closing = asyncio.ensure_future(closing)

    def _log(self, report: Report) -> None:
        if isinstance(report, list):
            for result in report:
                self.logger.info(result.summary())
            self.logger.info(closing_words(report, self.plan.contact))
        elif isinstance(report, BaseException):
            self.logger.error(report, exc_info=None if isinstance(report, UserError) else report)
