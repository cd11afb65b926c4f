"""Time commands and functions, and set each beside its peer."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

#: The real data, whose sources are in docs/training.md.
SHARED = Path(
    os.environ.get("ADJECTIVAL_DATA") or Path(__file__).resolve().parents[2] / "shared/data"
)
PROFILER = str(Path(sys.executable).with_name("profiler"))

# A child's peak memory starts at its parent's size, so a small process starts each command.
_STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
wall, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(wall, used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float
    #: The peak of the largest single process. Unknown for a function.
    megabytes: float | None = None

    def scaled(self, factor: float) -> "Timing":
        """What a job `factor` times as large would take, for a peer timed on a sample."""
        return Timing(self.wall * factor, self.cpu * factor, self.megabytes)


@dataclass(frozen=True)
class Comparison:
    """One row of results. A benchmark is a module whose ``run(scratch)`` yields these."""

    job: str
    ours: Timing
    peer_name: str = ""
    peer: Timing | None = None
    note: str = ""


def time_command(
    *command: str | Path,
    runs: int = 1,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> Timing:
    """The median of whole-process runs, workers included. A run that fails is an error."""
    timings = []
    for _ in range(runs):
        ended = subprocess.run(
            [sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)],
            capture_output=True,
            text=True,
            env=os.environ | dict(env or {}),
            cwd=cwd,
        )
        if ended.returncode:
            raise RuntimeError(f"{command} failed:\n{ended.stderr[-2000:]}")
        wall, cpu, peak = map(float, ended.stdout.split())
        timings.append(Timing(wall, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10)))
    return _median(timings)


def time_call(function: Callable[[], object], runs: int = 1) -> Timing:
    """The median of calls in this process."""
    timings = []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), time.process_time()
        function()
        timings.append(Timing(time.perf_counter() - wall, time.process_time() - cpu))
    return _median(timings)


def _median(timings: list[Timing]) -> Timing:
    middle = statistics.median_low(timing.wall for timing in timings)
    return next(timing for timing in timings if timing.wall == middle)
