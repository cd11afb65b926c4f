"""What differs on Windows and under an old SQLite, as far as another machine can check it."""

import re
import subprocess
import sys
import time
from pathlib import Path, PurePosixPath, PureWindowsPath

import psutil
import pytest

from crawler.corpus.database import file_uri

ROOT = Path(__file__).parents[2]
AFTER_3_34 = re.compile(
    r"\bRETURNING\b|ON CONFLICT\s+DO\b|DROP COLUMN|\bMATERIALIZED\b|(?:RIGHT|FULL)(?: OUTER)? JOIN"
    r"|\) STRICT\b|DISTINCT FROM|->>|\b(?:unixepoch|octet_length|concat_ws|string_agg|jsonb\w*)\("
)


def test_no_sql_is_newer_than_sqlite_3_34():
    files = [*ROOT.glob("crawler/**/*"), *ROOT.glob("profiler/**/*")]
    sources = [path for path in files if path.suffix in (".py", ".sql")]
    assert [path.name for path in sources if AFTER_3_34.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\lab\my lives.db"), "file:////server/lab/my%20lives.db"),
        (PureWindowsPath(r"C:\lab\lives.db"), "file:///C:/lab/lives.db"),
        (PurePosixPath("/lab/what?.db"), "file:///lab/what%3F.db"),
    ],
)
def test_a_databases_uri_never_has_a_host(path, uri):
    assert file_uri(path) == uri


def test_a_worker_ends_when_the_process_that_it_follows_is_killed():
    # It is not the worker's parent, as on Windows, where a launcher stands between the two.
    with subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]) as followed:
        code = f"from crawler.processes import *; follow({followed.pid}); print(); time.sleep(60)"
        with psutil.Popen([sys.executable, "-uc", code], stdout=subprocess.PIPE) as worker:
            worker.stdout.readline()
            time.sleep(0.5)
            assert worker.poll() is None
            followed.kill()
            assert worker.wait(20) == 1
