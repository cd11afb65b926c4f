"""The `profiler` command: a thin skin over the library."""

import atexit
import gc
import importlib
import io
import signal
import sys

from profiler.cli.app import app
from profiler.errors import LexiconError, UserError
from profiler.progress import say

_INTERRUPTED = 130

#: Importing a module adds its commands, and this is their order in the help.
_COMMANDS = {
    "profiles": ["score"],
    "mentions": ["statements", "mentions", "lexicon"],
    "crawling": ["crawl", "inspect"],
    "pages": ["pages", "keep", "drop", "forget"],
    "importing": ["import", "merge", "reextract"],
    "models": ["matrix", "train", "evaluate"],
    "cohorts": ["cohort", "export", "recode"],
    "llm": ["check-llm"],
    "correlations": ["study"],
    "predictions": ["study"],
}


def load_commands(word: str = "") -> None:
    """Add the command of that name, or else all. Building them takes as long as a profile does."""
    named = [module for module, commands in _COMMANDS.items() if word in commands]
    for module in named or _COMMANDS:
        importlib.import_module(f"profiler.cli.{module}")


def main() -> None:
    # Commands make many objects and few cycles. Looking for cycles as often as Python does by
    # default, and once more on the way out, costs a tenth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    load_commands(*sys.argv[1:2])
    try:
        app(prog_name="profiler")
    except (UserError, LexiconError) as error:
        say(f"Error: {error}")
        sys.exit(1)
    except SystemExit as ended:
        if ended.code == _INTERRUPTED:
            # A second Ctrl-C would break into the stopping of the workers, and hang it.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise
    except OSError as error:
        say(f"Error: {error.filename or 'the output'}: {error.strerror or error}.")
        sys.exit(1)
    except MemoryError:
        say("Error: out of memory. Close other programs, or work on fewer people at once.")
        sys.exit(1)
