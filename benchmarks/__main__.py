"""Run the named benchmarks, or all of them, and print a Markdown table."""

import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import SHARED, Comparison

HEADER = ["Job", "Wall s", "CPU s", "Peak MB", "Beside", "Its wall s", "Its CPU s", "Note"]


def cells(row: Comparison) -> list[str]:
    ours, peer = row.ours, row.peer
    memory = f"{ours.megabytes:,.0f}" if ours.megabytes else ""
    theirs = ["", ""]
    if peer:
        theirs = [
            f"{peer.wall:.3g} ({peer.wall / ours.wall:.2f}×)",
            f"{peer.cpu:.3g} ({peer.cpu / ours.cpu:.2f}×)",
        ]
    return [
        row.job,
        f"{ours.wall:.3g}",
        f"{ours.cpu:.3g}",
        memory,
        row.peer_name,
        *theirs,
        row.note,
    ]


def main(names: list[str]) -> None:
    if not SHARED.is_dir():
        sys.exit("The benchmarks need the real data in $ADJECTIVAL_DATA: see docs/training.md.")
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    if unknown := set(names) - set(found):
        sys.exit(f"There is no benchmark called {', '.join(sorted(unknown))}.")
    print("|", " | ".join(HEADER), "|\n" + "| --- " * len(HEADER) + "|", flush=True)
    for name in names or [name for name in found if name != "__main__"]:
        if run := getattr(importlib.import_module(f"benchmarks.{name}"), "run", None):
            with tempfile.TemporaryDirectory() as scratch:
                for row in run(Path(scratch)):
                    print("|", " | ".join(cells(row)), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
