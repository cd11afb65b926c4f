"""How many worker processes to start, how each behaves, and how much to hand it at once."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from crawler.errors import UserError

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")

#: On Windows a wait with no time limit is deaf to Ctrl-C, so long waits are made of short ones.
WAKE_SECONDS = 0.2


def worker_count() -> int:
    """``$PROFILER_WORKERS``, or else the number of cores."""
    import loky

    wanted = os.environ.get("PROFILER_WORKERS", "")
    if wanted and not (wanted.isdecimal() and int(wanted) > 0):
        raise UserError(f'PROFILER_WORKERS is "{wanted}". Set it to a number, 1 or more.')
    return int(wanted or loky.cpu_count())


def follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        import psutil

        # On Windows, getppid() goes on giving a parent that has died.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(WAKE_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def result_of(future: "Future[Item]") -> Item:
    """Like ``future.result()``, but Ctrl-C ends the wait on Windows too."""
    from concurrent.futures import wait

    while not wait([future], WAKE_SECONDS).done:
        pass
    return future.result()


def batches(items: Iterable[Item], size: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Runs of items whose sizes add up to about `limit`: enough to be worth a worker's while."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        if (total := total + size(item)) >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
