"""A crawl that is stopped at any moment ends, when run again, as an unbroken one does."""

import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from crawler.crawl import crawl
from tests.standin import LOVELACE, LOVELACE_RETOLD, Reply, external_links, web_page


def contents(path):
    with closing(sqlite3.connect(path)) as conn:
        assert conn.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return conn.execute(
            "SELECT name, wikidata_id, url, kept, text_hash "
            "FROM people LEFT JOIN pages ON person_id = people.id ORDER BY 1, 3"
        ).fetchall()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_crawl_resumes_with_nothing_lost_or_fetched_twice(wiki, stop):
    reached, released = threading.Event(), threading.Event()

    def second_part(_):
        reached.set()
        released.wait(30)
        return Reply(
            web_page("More", ["She was fond of horses, and of the music of her day. " * 3])
        )

    first_part = web_page("Ada Lovelace", LOVELACE_RETOLD, more='<a href="/life/2">2</a>')
    links = external_links({wiki.serve("/life", first_part): "Biography"})
    wiki.serve("/life/2", second_part)
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, more=links)

    command = [sys.executable, "-m", "profiler", "crawl", "Ada Lovelace", "--db", "broken.db"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert reached.wait(60)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode != 0
    released.set()
    wiki.seen.clear()
    crawl("broken.db", ["Ada Lovelace"])
    assert wiki.paths == ["/life/2"]
    crawl("whole.db", ["Ada Lovelace"])
    assert contents("broken.db") == contents("whole.db")
    assert len(contents("whole.db")) == 3
