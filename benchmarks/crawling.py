"""Crawl the saved real pages from a loopback server, beside a plain Scrapy spider."""

import csv
import gzip
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import product
from pathlib import Path

from benchmarks.harness import PROFILER, SHARED, Comparison, Timing, time_command
from tests.standin import Site

PEER = "Scrapy, Beautiful Soup on lxml"


def run(scratch: Path) -> Iterator[Comparison]:
    for rounds in (1, 5):
        with Site() as site:
            yield _compare(site, scratch / f"x{rounds}", rounds)
    page = next((SHARED / "pages").glob("britannica-com_alfred-nobel*"))
    inspecting = time_command(PROFILER, "inspect", page, "--name", "Alfred Nobel", runs=3)
    yield Comparison("inspect, one saved page", inspecting)


def _compare(site: Site, folder: Path, rounds: int) -> Comparison:
    folder.mkdir()
    people = _serve(site, rounds)
    with (folder / "names.csv").open("w", encoding="utf-8", newline="") as stream:
        rows = [(name, " ".join(urls)) for name, urls in people.items()]
        csv.writer(stream).writerows([("name", "urls"), *rows])
    urls = [url for listed in people.values() for url in listed]
    (folder / "urls.txt").write_text("\n".join(urls), encoding="utf-8")

    def timed(db: str, *command: str | Path) -> Timing:
        timing = time_command(*command, env=site.environment | {"PROFILER_DB": db}, cwd=folder)
        with closing(sqlite3.connect(folder / db)) as conn:
            assert conn.execute("SELECT count(*) FROM pages").fetchone() == (len(urls),)
        return timing

    ours = timed("ours.db", PROFILER, "crawl", "--names", "names.csv", "--delay", "0")
    spider = Path(__file__).with_name("plain_spider.py")
    arguments = ["-a", "urls=urls.txt", "-a", "db=peer.db", "-a", "parser=lxml"]
    peer = timed("peer.db", sys.executable, "-m", "scrapy", "runspider", spider, *arguments)
    note = f"{len(urls) / ours.wall:.0f} pages a second, beside {len(urls) / peer.wall:.0f}"
    return Comparison(f"crawl, {len(urls):,} real pages", ours, PEER, peer, note)


def _serve(site: Site, rounds: int) -> dict[str, list[str]]:
    """Each round's pages belong to people of their own, so that each is judged and compared.

    Rounds follow one another, so that a page's copies are too far apart for any cache.
    """
    with (SHARED / "pages" / "index.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    people = defaultdict(list)
    for number, row in product(range(rounds), rows):
        html = gzip.decompress((SHARED / "pages" / row["file"]).read_bytes())
        name = f"{row['subject'] or 'Nobody'} ({number})"
        people[name].append(site.serve(f"/{number}/{row['file'][:-3]}", html))
    return people
