from contextlib import closing
from pathlib import Path
from sqlite3 import connect

import pytest

from tests.standin import LOVELACE, LOVELACE_RETOLD, redirect, web_page

NOTE = web_page("Notes", ["The garden was quiet, and the roses were out by the gate. " * 4])


@pytest.fixture
def note(ada, site, cli):
    url = site.serve("/café", NOTE)
    cli("crawl", "Ada Lovelace", "--url", url, "--url", f"{site.url}/gone", "--delay", 0)
    return url


def test_pages_gives_the_reason_for_each_page(ada, note, cli):
    lines = cli("pages", "ada lovelace").out.splitlines()[-3:]
    assert [line[:7] for line in lines] == ["kept   ", "dropped", "not fet"]
    listed = cli("pages", "Q7259", "--json").json
    assert [(page["url"], page["kept"]) for page in listed] == [(ada, True), (note, False)]


def test_decisions_survive_a_new_crawl_even_of_a_page_that_moved(ada, note, site, cli, stored):
    assert cli("drop", ada).code == cli("keep", f"{site.url}/café#top").code == 0
    moved = site.serve("/new", NOTE)
    site.serve("/café", redirect(moved, 301))
    cli("crawl", "Ada Lovelace", "--refresh")
    assert {url: page.kept for url, page in stored().items()} == {ada: False, moved: True}
    cli("drop", ada, "--undo")
    assert stored()[ada].kept


def test_dropping_a_page_does_not_let_its_mirror_in(ada, site, cli, stored):
    cli("crawl", "Ada Lovelace", "--url", site.serve("/copy", web_page("Ada Lovelace", LOVELACE)))
    assert "near-duplicate" in cli("pages", "Ada Lovelace").out
    cli("drop", ada)
    assert not any(page.kept for page in stored().values())


def test_an_unknown_page_or_person_is_an_error(note, cli):
    assert "No page at" in cli("keep", "http://127.0.0.1/none").err
    assert "Did you mean Ada Lovelace" in cli("forget", "Ada Lovlace").err


def test_forget_leaves_no_byte_of_the_person(note, wiki, cli):
    wiki.person("Charles Babbage", "Q46633", ["Charles Babbage was an inventor."])
    wiki.person("Ada Lovelace", "Q7259", LOVELACE_RETOLD)
    # An idle connection keeps the write-ahead log on the disk.
    with closing(connect("profiles.db")) as idle:
        idle.execute("SELECT * FROM people").fetchall()
        cli("crawl", "Ada Lovelace", "Charles Babbage", "--refresh", "--delay", 0)
        assert cli("forget", "Ada Lovelace").code == 0
        left = b"".join(path.read_bytes() for path in Path().glob("profiles.db*")).lower()
    assert [
        word for word in (b"lovelace", b"q7259", b"imaginative", b"roses") if word in left
    ] == []
    assert b"babbage" in left


def test_dropping_a_first_page_drops_the_rest_of_that_biography(ada, site, cli, stored):
    link = '<a href="?page=2">Next</a>'
    first = site.serve("/life", web_page("Ada Lovelace", LOVELACE_RETOLD, more=link))
    second = site.serve("/life?page=2", NOTE)
    cli("crawl", "Ada Lovelace", "--url", first, "--delay", 0)

    def kept_after(*command):
        cli(*command)
        return {url for url, page in stored().items() if page.kept}

    assert kept_after("drop", first) == {ada}
    assert kept_after("keep", first) == {ada, first, second}
    assert kept_after("drop", second) == {ada, first}


def test_dropping_a_file_leaves_other_peoples_files_of_that_name(cli, stored):
    for name in ("Ada Lovelace", "Mary Somerville"):
        Path("life.txt").write_text(f"{name} was bold.")
        cli("import", "life.txt", "--name", name)
    assert "--name" in cli("drop", "life.txt").err
    assert cli("drop", "life.txt", "--name", "Mary Somerville").code == 0
    assert stored()["life.txt"].kept


@pytest.mark.parametrize(
    "damage",
    [
        "pages SET text = CAST(x'ff41' AS TEXT)",
        "pages SET text = x'00ff'",
        "pages SET set_aside = '[[\"a\", 1'",
        "people SET occupations = '['",
    ],
)
def test_a_damaged_value_gives_a_message(cli, damage):
    for name in ("one.txt", "two.txt"):
        Path(name).write_text(f"She was shy in {name}.")
    cli("import", "one.txt", "--name", "Ada Lovelace")
    with closing(connect("profiles.db")) as connection, connection:
        connection.execute(f"UPDATE {damage}")
    for command in (["pages"], ["import", "two.txt", "--name"]):
        result = cli(*command, "Ada Lovelace")
        assert (result.code, "profiles.db is damaged" in result.err) == (1, True)
