"""Run extraction, on more cores in a long crawl."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, suppress
from typing import TypeVar, TypeVarTuple

from crawler.extraction.document import read_document
from crawler.processes import follow, worker_count
from crawler.web.failures import PassingError

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

# Fetching and storing take a quarter of the time, so one crawl can keep no more of them busy.
_MOST_PROCESSES = 3
# Enough that a process has work while this one reads a burst of pages itself.
_QUEUED_A_PROCESS = 20
# Fewer are read in less time than a process takes to start.
_FEWEST_PAGES = 50


class Workers(ExitStack):
    """Work that the other processes have no room for is done here, which also slows fetching."""

    def __init__(self, pages: int) -> None:
        """`pages` is about how many there will be."""
        super().__init__()
        self._pool: Executor | None = None
        self._room = 0
        if pages >= _FEWEST_PAGES and (processes := min(worker_count() - 1, _MOST_PROCESSES)):
            from loky import ProcessPoolExecutor

            pool = ProcessPoolExecutor(processes, initializer=follow, initargs=(os.getpid(),))
            self.callback(pool.shutdown, wait=False)
            self._pool, self._room = pool, _QUEUED_A_PROCESS * processes
            self._started: Future[object] = pool.submit(read_document, "<p>", "")

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        try:
            if self._pool and self._room and self._started.done():
                self._room -= 1
                try:
                    with suppress(BrokenExecutor):
                        return await asyncio.wrap_future(self._pool.submit(function, *arguments))
                finally:
                    self._room += 1
            return function(*arguments)
        except Exception as error:
            # One odd page must not end a crawl that was left to run.
            raise PassingError(f"could not be read ({error!r})") from None
