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

# Importing a module adds its commands, and this is their order in the help.
for _module in [
    "profiles",
    "mentions",
    "crawling",
    "pages",
    "importing",
    "models",
    "cohorts",
    "correlations",
    "predictions",
]:
    importlib.import_module(f"profiler.cli.{_module}")


def main() -> None:
    # Commands make many objects and few cycles. Looking for cycles as often as Python does by
    # default, and once more on the way out, costs a tenth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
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
