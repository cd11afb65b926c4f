import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from crawler.corpus.pages import Page, save_page
from crawler.corpus.people import save_person, set_attributes
from crawler.importers.snapshots import open_snapshots
from crawler.merge import merge
from crawler.people import Person
from profiler.database import Database
from tests.crawler.import_formats import contents, select

ADA = Person("Ada Lovelace", "Q7259")
URL = "https://example.org/ada"
SHY, BOLD = "She was shy.", "She was bold."


def add(path, person, text=SHY, url=URL, *, decision=None, crawled=None, about=None, **attributes):
    with Database(path, create=True) as db, db.transaction():
        person = save_person(db, person)
        set_attributes(db, person, attributes)
        if about:
            row = [person.id, SHY, 8, "shy", "shy", about]
            columns = "person_id, sentence, start, word, marker, about"
            db.conn.execute(f"INSERT INTO corrections ({columns}) VALUES (?, ?, ?, ?, ?, ?)", row)
        if text:
            page = save_page(db, person, Page(url, text, "example.org"), f"<p>{text}")
            db.conn.execute("UPDATE pages SET decision = ? WHERE id = ?", [decision, page.id])
        if crawled:
            db.conn.execute("UPDATE pages SET fetched_at = ? WHERE id = ?", [crawled, page.id])
            db.conn.execute(
                "INSERT INTO links (person_id, url, origin, page_id, checked_at) "
                "VALUES (?, ?, 'user', ?, ?)",
                [person.id, url, page.id, crawled],
            )


def merged(cli, *sources):
    """Merge twice, as the second time must change nothing."""
    result = cli("merge", *sources)
    assert result.code == 0, result.err
    before = contents()
    cli("merge", *sources)
    assert contents() == before
    return result


def held():
    query = "SELECT wikidata_id, text FROM people LEFT JOIN pages ON people.id = person_id"
    return sorted(select(query), key=repr)


def test_everything_of_a_persons_is_carried_and_the_source_is_untouched(cli):
    add("a.db", ADA, decision="drop", crawled="2020", about="unrelated", country="England")
    expected, before = contents("a.db"), Path("a.db").read_bytes()
    assert merged(cli, "a.db").out == "Added 1 person and 1 page.\n"
    assert contents() == expected
    assert (Path("a.db").read_bytes(), list(Path().glob("a.db-*"))) == (before, [])


def test_people_are_joined_by_id_or_else_by_name(cli):
    add("profiles.db", Person("Someone Else"), None)
    add("a.db", ADA, about="denied")
    add("b.db", Person("Augusta Ada King", "Q7259", born=1815), BOLD, "https://example.org/b")
    add("c.db", Person("ada lovelace"), "She was kind.", "notes.txt")
    merged(cli, "a.db", "b.db", "c.db")
    assert select("SELECT id, name, born FROM people WHERE id > 1") == [(2, "Ada Lovelace", 1815)]
    assert (
        select("SELECT person_id FROM pages UNION ALL SELECT person_id FROM corrections")
        == [(2,)] * 4
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"wikidata_id": "Q1"}, {"wikidata_id": "Q2"}),
        ({"born": 1735}, {"wikidata_id": "Q2", "born": 1947}),
        ({}, {}),
    ],
)
def test_namesakes_are_never_merged(cli, one, other):
    articles = ["John_Adams", "John_Adams_(composer)"] if not one else ["a", "b"]
    urls = [f"https://en.wikipedia.org/wiki/{title}" for title in articles]
    add("a.db", Person("John Adams", **one), SHY, urls[0])
    add("b.db", Person("John Adams", **other), BOLD, urls[1])
    merged(cli, "a.db", "b.db")
    assert select("SELECT person_id FROM pages") == [(1,), (2,)]


@pytest.mark.parametrize("order", ["abc", "bca", "bac"])
def test_a_bare_name_that_fits_several_people_is_kept_apart(cli, order):
    add("a.db", Person("John Adams"), "He was vain.", "notes.txt")
    add("b.db", Person("John Adams", "Q1"), SHY, "https://example.org/1")
    add("c.db", Person("John Adams", "Q2"), BOLD, "https://example.org/2")
    assert "kept apart" in merged(cli, *(f"{name}.db" for name in order)).err
    assert held() == [("Q1", SHY), ("Q2", BOLD), (None, "He was vain.")]


def test_a_decision_in_either_database_holds(cli):
    add("profiles.db", ADA)
    add("a.db", ADA, decision="drop")
    add("b.db", ADA)
    assert merged(cli, "a.db", "b.db").err == ""
    assert select("SELECT decision, kept FROM pages") == [("drop", 0)]


def test_conflicts_are_reported_and_the_targets_side_stays(cli):
    add("profiles.db", ADA, decision="keep", about="subject", era="Victorian")
    add("a.db", ADA, decision="drop", about="denied", era="Georgian")
    before = contents()
    lines = merged(cli, "a.db").err.splitlines()
    assert (
        lines[0] == f'Conflict: a.db: Ada Lovelace: {URL} is "drop" there, and stays "keep" here.'
    )
    assert ("Georgian" in lines[1], "denied" in lines[2], len(lines)) == (True, True, 3)
    assert contents() == before


def test_different_texts_under_one_address_are_both_kept(cli):
    add("a.db", ADA, SHY, "notes.txt")
    add("b.db", ADA, BOLD, "notes.txt", decision="drop")
    merged(cli, "a.db", "b.db")
    assert select("SELECT text, kept FROM pages") == [(SHY, 1), (BOLD, 0)]


@pytest.mark.parametrize("order", [("a.db", "b.db"), ("b.db", "a.db")])
def test_of_two_crawls_of_a_page_the_later_is_kept_with_the_decision(cli, order):
    add("a.db", ADA, SHY, decision="drop", crawled="2020")
    add("b.db", ADA, BOLD, crawled="2021")
    merged(cli, *order)
    assert select("SELECT text, decision FROM pages") == [(BOLD, "drop")]
    assert select("SELECT * FROM page_html") == select("SELECT * FROM page_html", "b.db")


def test_copies_across_databases_are_marked(cli):
    add("a.db", ADA)
    add("b.db", ADA, url="https://mirror.example/ada")
    merged(cli, "a.db", "b.db")
    assert select("SELECT count(*), sum(kept) FROM pages") == [(2, 1)]


def change(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_an_older_source_is_read_and_left_as_it_is(cli):
    add("a.db", ADA)
    change("a.db", "DROP TABLE imports; DELETE FROM _sqlite_migrations WHERE name = '010_imports'")
    before = Path("a.db").read_bytes()
    merged(cli, "a.db")
    assert (held(), Path("a.db").read_bytes()) == ([("Q7259", SHY)], before)


def test_a_source_in_use_gives_what_it_has_committed(cli):
    with Database("a.db", create=True) as busy:
        save_person(busy, ADA)
        merged(cli, "a.db")
    assert held() == [("Q7259", None)]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.db", "no such database"),
        ("text.db", "is not a database"),
        ("newer.db", "newer"),
        ("damaged.db", "damaged"),
        ("profiles.db", "is the database being merged into"),
    ],
)
def test_a_bad_source_is_named_and_changes_nothing(cli, name, cause):
    for path in ("a.db", "newer.db", "damaged.db"):
        add(path, ADA, SHY * 9000)
    add("profiles.db", Person("Someone Else"))
    Path("text.db").write_text("name,text\n" * 100)
    change("newer.db", "UPDATE _sqlite_migrations SET name = name || 'x'")
    os.truncate("damaged.db", Path("damaged.db").stat().st_size - 50_000)
    before = contents()
    result = cli("merge", "a.db", name)
    assert (result.code, name in result.err, cause in result.err) == (1, True, True)
    assert contents() == before


KILLED = """
import os, crawler.merge
from profiler.cli import main
def fatal(db, person):
    if person.id == 3:
        os.kill(os.getpid(), 9)
crawler.merge.mark_duplicates = fatal
main()
"""


def test_a_killed_merge_leaves_the_target_as_it_was():
    add("profiles.db", ADA)
    for name in "ab":
        add(f"{name}.db", Person(name), SHY * 300_000)
    before = contents()
    killed = subprocess.run([sys.executable, "-c", KILLED, "merge", "a.db", "b.db"])
    assert killed.returncode == -signal.SIGKILL
    assert (select("PRAGMA integrity_check"), contents()) == ([("ok",)], before)


def test_a_merge_from_python_keeps_corrections():
    add("a.db", ADA, about="denied")
    with Database(create=True) as db, open_snapshots(["a.db"], Database) as sources:
        merge(db, sources)
    assert select("SELECT about FROM corrections") == [("denied",)]
