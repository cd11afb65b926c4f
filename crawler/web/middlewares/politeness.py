"""Space the requests to each site, and pause when it asks."""

import asyncio
import re
import time
from contextlib import ExitStack

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.addresses import endpoint, is_loopback
from crawler.web.failures import ForbiddenError, PassingError
from crawler.web.middlewares import Middleware
from crawler.web.plan import WIKIDATA
from crawler.web.retry_after import retry_after

# Wikimedia asks for under 10 connections and 20 requests a second, over all of its hosts.
WIKIMEDIA_CONNECTIONS = 8
WIKIMEDIA_SECONDS = 1 / 15
# Its APIs, of which EntityData may be one, allow 3 connections and 200 requests a minute.
ENTITY_CONNECTIONS = 3
ENTITY_SECONDS = 60 / 190
# The engines behind a SearXNG suspend it for quick queries, wherever it runs.
SEARCH_SECONDS = 2.0
SITE_CONNECTIONS = 2
SITE_SECONDS = 1.0
UNHURRIED_CONNECTIONS = 8
ALL_CONNECTIONS = 100
#: A site that asks for a longer wait is left for a later crawl.
LONGEST_WAIT_SECONDS = 120
#: So is one that answers 403 this many times in a row.
MOST_REFUSALS = 5
_STOP_CHECK_SECONDS = 0.5

_WIKIMEDIA_HOST = re.compile(
    r"(?:^|\.)wiki(?:pedia|data|quote|media|source|books|news|versity|voyage)\.org$"
)


class Budget:
    """One site's allowance: so many requests at once, so far apart."""

    def __init__(self, connections: int, seconds: float) -> None:
        self.connections = asyncio.Semaphore(connections)
        self.seconds = seconds
        self.refusals = 0
        self._queue = asyncio.Lock()
        self._last = self._resume = float("-inf")

    def pause(self, seconds: float) -> None:
        self._resume = max(self._resume, time.monotonic() + seconds)

    async def turn(self, at_least: float, engine: ExecutionEngine) -> None:
        """Wait until the next request may start. A pause, or the crawl's end, may come first."""
        async with self._queue:
            gap = max(self.seconds, at_least)
            while engine.running:
                if self.refusals >= MOST_REFUSALS:
                    raise ForbiddenError("was not asked for, as its site keeps answering 403")
                wait = max(self._last + gap, self._resume) - time.monotonic()
                if wait <= 0:
                    self._last = time.monotonic()
                    return
                if wait > max(LONGEST_WAIT_SECONDS, self.seconds):
                    raise PassingError(f"is on a site that asks to wait {wait:,.0f} seconds")
                await asyncio.sleep(min(wait, _STOP_CHECK_SECONDS))
            raise PassingError("was not asked for, as the crawl was stopped")


class PolitenessMiddleware(Middleware):
    """Each site has a budget of its own, so a slow one holds up no other."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._shards = self.plan.shard[1]
        self._budgets: dict[object, Budget] = {}
        self._open = asyncio.Semaphore(ALL_CONNECTIONS)
        self._held: dict[Request, ExitStack] = {}

    async def process_request(self, request: Request) -> None:
        gap = request.meta.get("crawl_delay", 0) * self._shards
        with ExitStack() as held:
            for budget in filter(None, [self._api_budget(request), self._budget(request.url)]):
                await budget.connections.acquire()
                held.callback(budget.connections.release)
                await budget.turn(gap, self.crawler.engine)
            await self._open.acquire()
            held.callback(self._open.release)
            self._held[request] = held.pop_all()

    def process_response(self, request: Request, response: Response) -> Response:
        budget = self._budget(request.url)
        # Wikimedia's refusal gives a reason, which each person's result should carry.
        if endpoint(request.url) not in self.plan.wikimedia:
            budget.refusals = budget.refusals + 1 if response.status == 403 else 0
        if response.status in (429, 503):
            asked = retry_after((response.headers.get("Retry-After") or b"").decode("latin-1"))
            backoff = 2 ** request.meta.get("retry_times", 0) / 2
            budget.pause(backoff if asked is None else asked)
        self._release(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._release(request)

    def _release(self, request: Request) -> None:
        if held := self._held.pop(request, None):
            held.close()

    def _api_budget(self, request: Request) -> Budget | None:
        """The tighter allowance that some requests have within their site's."""
        delay = self.plan.delay
        if self.plan.searxng and request.url.startswith(f"{self.plan.searxng}/search?"):
            return self._share("search", 1, SEARCH_SECONDS)
        if "/wiki/Special:EntityData/" in request.url:
            hurried = delay is not None and self.plan.wikidata != WIKIDATA
            return self._share("entities", ENTITY_CONNECTIONS, 0 if hurried else ENTITY_SECONDS)
        return None

    def _budget(self, url: str) -> Budget:
        host, port = place = endpoint(url) or ("", 0)
        delay = self.plan.delay
        key: object
        if _WIKIMEDIA_HOST.search(host):
            key, connections = "wikimedia", WIKIMEDIA_CONNECTIONS
            seconds = max(WIKIMEDIA_SECONDS, delay or 0)
        elif place in self.plan.wikimedia:
            key, connections = "mirror", WIKIMEDIA_CONNECTIONS
            seconds = WIKIMEDIA_SECONDS if delay is None else delay
        elif is_loopback(host):
            key, connections, seconds = (host, port), UNHURRIED_CONNECTIONS, delay or 0
        else:
            key, connections = host.removeprefix("www."), SITE_CONNECTIONS
            seconds = SITE_SECONDS if delay is None else delay
        return self._share(key, connections, seconds)

    def _share(self, key: object, connections: int, seconds: float) -> Budget:
        """This shard's part of an allowance."""
        if key not in self._budgets:
            self._budgets[key] = Budget(max(1, connections // self._shards), seconds * self._shards)
        return self._budgets[key]
