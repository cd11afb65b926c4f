"""Progress and messages, on standard error."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 1
_LOG_SECONDS = 10
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text without the control characters that a terminal would obey."""
    return _CONTROLS.sub("", text)


def say(message: str) -> None:
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(erase + printable(message), file=sys.stderr, flush=True)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """``1 page``, ``1,580 people``."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str]) -> str:
    """``a, b and c``."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def abridged(entries: Sequence[str], most: int, rest: str = "…") -> list[str]:
    """The first `most` entries, and then `rest` if there are more."""
    return [*entries[:most], rest] if len(entries) > most else list(entries)


def track(items: Iterable[Item], doing: str, total: int | None = None) -> Iterator[Item]:
    """Pass items through, and show the count once the work proves long.

    A terminal gets one line that renews itself, and a log gets a line now and then.
    """
    terminal = sys.stderr.isatty()
    started = time.monotonic()
    due = started + (_QUIET_SECONDS if terminal else _LOG_SECONDS)
    try:
        for done, item in enumerate(items, 1):
            yield item
            if (now := time.monotonic()) < due:
                continue
            due = now + (0.2 if terminal else _LOG_SECONDS)
            line = f"{doing}: {done:,}"
            line += f" of {total:,}" if total else ""
            # The first items also pay for starting up, and would make a wild estimate.
            if total and done > total / 5:
                line += f", about {(now - started) * (total / done - 1):,.0f} s left"
            print(
                f"\r\x1b[K{line}" if terminal else line,
                end="" if terminal else "\n",
                file=sys.stderr,
                flush=True,
            )
    finally:
        if terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
