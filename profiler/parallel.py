"""Spread work over the local cores or a Dask cluster, through the same code."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from crawler.errors import UserError
from crawler.processes import follow, result_of, worker_count

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
# Long enough to sit out the steps of a large evaluation that need no workers.
_IDLE_SECONDS = 300
# Each worker has a core, so the linear algebra inside it must not start threads of its own.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# loky takes a worker that has grown by 300 MB for a leak, and restarts it with a warning.
_WORKER_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}

_cluster: ContextVar["tuple[Executor, int] | None"] = ContextVar("cluster", default=None)


@contextmanager
def use_scheduler(address: str | None) -> Iterator[None]:
    """Inside the block, `parallel_map` runs on this Dask scheduler's workers, if one is given."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise UserError("--scheduler needs Dask. Install adjectival's `dask` extra.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UserError(f"No Dask scheduler answers at {address}. Is it running?") from None
    with client:
        slots = sum(client.nthreads().values())
        if not slots:
            raise UserError(f"The scheduler at {address} has no workers. Start `dask worker`.")
        token = _cluster.set((client.get_executor(pure=False), slots))
        try:
            yield
        finally:
            _cluster.reset(token)


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `function(item)` for each item, in order, with only a few items in memory at once.

    A single item is worked on in this process, which saves starting others.
    """
    items = iter(items)
    head = list(islice(items, 2))
    pool = _cluster.get() or (_local_pool() if len(head) > 1 else None)
    if pool is None:
        yield from map(function, chain(head, items))
        return
    from concurrent.futures import BrokenExecutor

    executor, slots = pool
    running: deque[Future[Result]] = deque()
    try:
        for item in chain(head, items):
            with _interrupts_held():
                running.append(executor.submit(function, item))
            if len(running) > 2 * slots:
                yield result_of(running.popleft())
        while running:
            yield result_of(running.popleft())
    except KeyboardInterrupt:
        if _cluster.get() is None:
            executor.shutdown(wait=False, kill_workers=True)  # type: ignore[call-arg]
        raise
    except BrokenExecutor:
        raise UserError(
            "A worker process was killed, perhaps for lack of memory. Run again, with fewer of "
            "them if need be: PROFILER_WORKERS=1."
        ) from None
    finally:
        for future in running:
            future.cancel()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers that start in this block inherit its deafness to Ctrl-C, which is the parent's."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    # Left to start with the first worker, this would lift the block.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _local_pool() -> "tuple[Executor, int] | None":
    import loky

    if (workers := worker_count()) == 1:
        return None
    executor = loky.get_reusable_executor(
        workers,
        timeout=_IDLE_SECONDS,
        env=_WORKER_ENVIRONMENT,
        initializer=follow,
        initargs=(os.getpid(),),
    )
    return executor, workers
