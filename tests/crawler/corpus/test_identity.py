"""Crawl, import and merge must agree on who is who, whatever the order."""

from itertools import cycle, permutations
from pathlib import Path
from zlib import crc32

import pytest

from crawler.corpus.database import Database
from crawler.importers.snapshots import open_snapshots
from crawler.importers.sources import import_paths
from crawler.merge import merge
from tests.corpora import write_texts
from tests.crawler.import_formats import select
from tests.standin import LOVELACE, LOVELACE_RETOLD

SINGER = "Ada Lovelace (born 1950) is an American singer. She made her first record in Memphis."
UNDATED = "She kept a notebook of her ideas, and her friends thought her bold."


def row(name, text=UNDATED, **cells):
    return {"name": name, "text": f"{text} It is no. {crc32(repr(cells).encode())}.", **cells}


# Each case is a list of people, and each person a list of their records.
CASES = {
    "years in the text": [
        [row("Ada Lovelace", LOVELACE[0], id="Q7259"), row("Ada Lovelace", LOVELACE_RETOLD[0])],
        [row("Ada Lovelace", SINGER)],
    ],
    "years in a column": [
        [row("John Smith", born="1821"), row("JOHN SMITH", born="1822")],
        [row("John Smith", born="1977")],
    ],
    "ids": [
        [row("John Smith", id="Q1"), row("Captain Smith", id="Q1")],
        [row("John Smith", id="Q2")],
    ],
    "a catalogue's entry": [
        [row("Austen, Jane, 1775-1817"), row("Jane Austen", born="1775")],
        [row("Austen, Jane, 1950-", edition="2")],
    ],
    "an alias": [
        [row("Samuel Clemens", aliases="Mark Twain"), row("Mark Twain")],
        [row("Orion Clemens", edition="2")],
    ],
    "a peer": [
        [row("Arthur Wellesley, 1st Duke of Wellington"), row("Duke of Wellington", edition="2")],
        [row("Richard Wellesley", edition="3")],
    ],
    "articles": [
        [
            row("John Smith", url="https://en.wikipedia.org/wiki/John_Smith_(explorer)"),
            row("John Smith", url="https://example.org/wiki/John_Smith_(explorer)"),
        ],
        [row("John Smith", url="https://en.wikipedia.org/wiki/John_Smith_(dentist)")],
    ],
}


def imported(rows, path):
    with Database(path, create=True) as db:
        import_paths(db, [write_texts(Path("rows.jsonl"), rows)])


def merged(rows, path):
    imported(rows, source := Path(f"{path}-{len(list(Path().iterdir()))}.db"))
    with Database(path, create=True) as db, open_snapshots([source], Database) as sources:
        merge(db, sources)


def people(path):
    """Each person, as the set of their texts."""
    texts = {}
    for person, text in select("SELECT person_id, text FROM pages", path):
        texts.setdefault(person, set()).add(text)
    assert select("SELECT count(*) FROM people", path) == [(len(texts),)]
    return set(map(frozenset, texts.values()))


@pytest.mark.parametrize("case", CASES)
def test_import_and_merge_give_the_same_people_in_any_order(case):
    expected = {frozenset(one["text"] for one in records) for records in CASES[case]}
    routes = [
        [imported] * 3,
        [merged] * 3,
        [imported, merged, imported],
        [merged, imported, merged],
    ]
    orders = list(permutations(one for records in CASES[case] for one in records))
    for number, (order, route) in enumerate(zip(orders * 2, cycle(routes))):
        for record, add in zip(order, route, strict=True):
            add([record], f"{number}.db")
        assert people(f"{number}.db") == expected, (order, route)
    for number, order in enumerate(orders):
        imported(order, f"table-{number}.db")
        assert people(f"table-{number}.db") == expected, order


@pytest.mark.parametrize("add", [imported, merged])
@pytest.mark.parametrize("position", range(3))
def test_a_crawl_joins_the_same_people_whenever_it_comes(cli, ada, add, position):
    steps = [row("Ada Lovelace", SINGER), row("Ada Lovelace", LOVELACE_RETOLD[0])]
    singer, retold = (one["text"] for one in steps)
    steps.insert(position, None)
    for record in steps:
        if record:
            add([record], "profiles.db")
        else:
            assert cli("crawl", "Q7259").code == 0
    assert people("profiles.db") == {
        frozenset([singer]),
        frozenset([retold, "\n\n".join(LOVELACE)]),
    }


def test_namesakes_are_reached_by_their_year_of_birth(cli):
    rows = [row("John Smith", born="1821"), row("John Smith", born="1977")]
    result = cli("import", write_texts(Path("rows.jsonl"), rows))
    assert "is kept apart from another person of that name" in result.out
    assert "John Smith (born 1821); John Smith (born 1977)" in cli("pages", "John Smith").err
    (page,) = cli("pages", "John Smith (born 1977)", "--json").json
    assert page["attributes"] == {"born": "1977"}


def test_an_undated_row_that_fits_two_people_is_reported_in_any_order(cli):
    rows = [row("John Smith"), row("John Smith", born="1821"), row("John Smith", born="1977")]
    for number, order in enumerate(permutations(rows)):
        result = cli("import", write_texts(Path("rows.jsonl"), order), "--db", f"{number}.db")
        assert (result.code, len(people(f"{number}.db"))) == (1, 2)
        assert "could be several people" in result.err
