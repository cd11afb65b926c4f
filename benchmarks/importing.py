"""Time `import` on each kind of source, and `merge`, beside plain scripts."""

import bz2
import csv
import gzip
import json
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from benchmarks.corpora import biographies, real_biographies
from benchmarks.harness import PROFILER, SHARED, Comparison, time_command
from tests.crawler.import_formats import dump_page, select, write_dump, write_pdf, write_warc

_PEERS = {
    "table": "json and sqlite-utils",
    "dump": "ElementTree and mwparserfromhell",
    "warc": "warcio and Beautiful Soup",
    "pdf": "pypdf",
    "merge": "copying the rows with sqlite-utils",
}
_ARTICLES = 400
_BOOK_PAGES, _PAGE_LINES = 400, 45
_NOTE = "<ref>{{cite book |title=A Life |year=1990 |page=12 |publisher=[[A Press]]}}</ref>"


def run(scratch: Path) -> Iterator[Comparison]:
    yield from _tables(scratch)
    yield from _one_person(scratch)
    yield from _other_sources(scratch)


def _tables(scratch: Path) -> Iterator[Comparison]:
    small, large = (biographies(scratch, times)[0] for times in (1, 10))
    first = _compare("`import`, 1,580 people", "table", small)
    yield first
    second = _compare("`import`, 15,800 people", "table", large)
    growth = f"{second.ours.wall / first.ours.wall:.1f} times as long as 1,580"
    yield Comparison(second.job, second.ours, second.peer_name, second.peer, growth)
    yield _compare("`merge`, 1,580 people with 15,800", "merge", *map(_database, (small, large)))


def _one_person(scratch: Path) -> Iterator[Comparison]:
    """Each of a person's texts is looked for in all their others."""
    # A lead would give each its own year of birth, and so make namesakes of them.
    texts = (
        row["text"].partition("\n\n")[2].replace(row["name"].split()[-1], "Smith")[:5000]
        for row in islice(real_biographies(), 1000)
    )
    rows = [
        json.dumps({"name": "John Smith", "text": f"John Smith was a man of parts.\n\n{text}"})
        + "\n"
        for text in texts
    ]
    for count in (100, 1000):
        (path := scratch / f"smith-{count}.jsonl").write_text("".join(rows[:count]))
        yield _compare(f"`import`, {count:,} texts of one person", "table", path)


def _other_sources(scratch: Path) -> Iterator[Comparison]:
    dump = _dump(scratch / "some.xml.bz2", _ARTICLES, bz2.open)
    yield _compare(f"`import`, a dump of {_ARTICLES} biographies", "dump", dump)
    dump = _dump(scratch / "all.xml", None, open)
    ours = time_command(PROFILER, "import", dump, "--db", _database(dump))
    size = f"{dump.stat().st_size / 1e6:.0f} MB of XML, stored as it is read"
    yield Comparison("`import`, a dump of 1,580 biographies", ours, note=size)
    yield _compare("`import`, a WARC file of 985 real pages", "warc", _warc(scratch))
    yield _compare(f"`import`, a PDF of {_BOOK_PAGES} pages", "pdf", _book(scratch))


def _database(source: Path) -> Path:
    return source.with_name(f"{source.name}.db")


def _compare(job: str, kind: str, *paths: Path) -> Comparison:
    database = _database(paths[0])
    ours = time_command(
        PROFILER, "merge" if kind == "merge" else "import", *paths, "--db", database
    )
    script = Path(__file__).with_name("plain_imports.py")
    peer = time_command(sys.executable, "-P", script, kind, f"{database}.plain", *paths)
    ((kept,),) = select("SELECT sum(kept) FROM pages", database)
    return Comparison(job, ours, _PEERS[kind], peer, f"{kept:,} kept")


def _dump(path: Path, count: int | None, opener: Callable[..., object]) -> Path:
    """Real prose, with a link on each pair of capitalised words and a note on each sentence."""

    def pages() -> Iterator[str]:
        for row in islice(real_biographies(), count):
            source = re.sub(r"[A-Z][a-z]+ [A-Z][a-z]+", r"[[\g<0>]]", row["text"])
            source = re.sub(r"(?<=[a-z]{3}\.)(?=\s)", _NOTE, source)
            box = "{{Infobox person\n| birth_date = {{birth date|1900|1|2}}\n}}\n"
            yield dump_page(row["name"], f"{box}{source}\n[[Category:1900 births]]")
            yield dump_page(f"Works of {row['name']}", f"{source}\n[[Category:Works]]")

    write_dump(path, pages(), opener)
    return path


def _warc(scratch: Path) -> Path:
    with (SHARED / "pages" / "index.csv").open(encoding="utf-8") as stream:
        index = list(csv.DictReader(stream))
    responses = (
        (f"{row['url']}?{copy}", gzip.decompress((SHARED / "pages" / row["file"]).read_bytes()))
        for copy in range(5)
        for row in index
    )
    write_warc(path := scratch / "pages.warc.gz", responses)
    return path


def _book(scratch: Path) -> Path:
    lines = (
        line
        for row in real_biographies()
        for paragraph in row["text"].split("\n\n")
        for line in textwrap.wrap(paragraph, 90, initial_indent="   ")
    )
    pages = [list(islice(lines, _PAGE_LINES)) for _ in range(_BOOK_PAGES)]
    write_pdf(path := scratch / "book.pdf", pages, head="Lives")
    return path
