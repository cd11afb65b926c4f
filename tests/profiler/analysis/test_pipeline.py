import sqlite3
from pathlib import Path

import pytest

from profiler.analysis import finders
from tests.corpora import life

NAME = "Subject Alpha"


def count(table):
    with sqlite3.connect("profiles.db") as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.fixture
def reads(monkeypatch):
    """The texts that attribution is really asked to read."""
    texts, find = [], finders.MentionFinder.find
    monkeypatch.setattr(
        finders.MentionFinder, "find", lambda self, pages: texts.extend(pages) or find(self, pages)
    )
    return texts


def test_a_mention_points_at_its_word(cli, store):
    store(
        NAME,
        life(NAME, "He was painfully shy.", "His father was stern."),
        url="https://example.org/a",
    )
    shy, stern = cli("mentions", NAME, "--json").json
    assert (shy["about"], shy["degree"], shy["url"]) == (
        "subject",
        "painfully",
        "https://example.org/a",
    )
    assert shy["sentence"][shy["start"] :] == "shy."
    assert stern["about"] == "other_person"
    assert "painfully *shy*." in cli("mentions", NAME).out
    assert "stern" not in cli("mentions", NAME, "--described").out


def test_a_text_is_read_once_even_if_nothing_is_found(cli, store, reads):
    store(NAME, life(NAME))
    for _ in range(2):
        assert cli("mentions", "--all").code == 0
    assert len(reads) == 1


def test_a_new_analyser_reads_again_and_replaces_the_old_rows(cli, store, reads, monkeypatch):
    store(NAME, life(NAME, "He was shy."))
    cli("mentions", NAME)
    monkeypatch.setattr(finders, "MENTIONS_VERSION", "newer")
    cli("mentions", NAME)
    assert (len(reads), count("analyses"), count("mentions")) == (2, 1, 1)


def test_forgetting_a_person_removes_what_was_derived(cli, store):
    store(NAME, life(NAME, "He was shy."))
    cli("mentions", NAME)
    assert cli("forget", NAME).code == 0
    assert b"was shy" not in b"".join(path.read_bytes() for path in Path().glob("profiles.db*"))


def test_plain_text_needs_no_database(cli):
    [mention] = cli("mentions", "-", "--json", stdin="Newton was never modest.").json
    assert (mention["marker"], mention["about"]) == ("modest", "denied")
    assert not Path("profiles.db").exists()


def test_a_users_lexicon_has_its_own_results(cli, store):
    store(NAME, life(NAME, "He was shy and bookish."))
    Path("words.csv").write_text("Word;Intellect\nbookish;0,5\n")
    own = cli("mentions", NAME, "--json", "--lexicon", "words.csv").json
    assert [(row["marker"], row["tier"], row["loading"]) for row in own] == [
        ("bookish", "user", 0.5)
    ]
    assert "shy" in cli("mentions", NAME).out


def test_the_lexicon_command_tells_published_from_derived(cli):
    assert "published" in cli("lexicon", "Organised").out
    assert cli("lexicon", "shyness", "--json").json[0]["tier"] == "derived"
    assert "Near it: talkative" in cli("lexicon", "talkativ").err


def test_control_characters_never_reach_the_terminal(cli, store):
    store(NAME, life(NAME, "He was shy \x1b]0;title\x07 all his life."))
    assert "\x1b" not in cli("mentions", NAME).out + cli("score", NAME).out


def test_a_statement_is_listed_with_its_place_its_facets_and_its_marker(cli, store):
    text = life(NAME, "He was painfully shy.", "His father was a stern man.")
    store(NAME, text, url="https://example.org/a", date="1901")
    [shy] = cli("statements", NAME, "--json").json
    assert text[shy["offset"] :].startswith(shy["sentence"])
    assert (shy["kind"], shy["source"], shy["date"]) == ("description", "example.org", "1901")
    assert shy["facets"][0] == {"facet": "sociability", "trait": "extraversion", "pole": "low"}
    assert "He was painfully *shy*." in cli("statements", "--all").out
    piped = cli("statements", "-", "--name", NAME, "--json", stdin=text).json
    assert [one["offset"] for one in piped] == [shy["offset"]]


def test_statements_are_read_once_and_never_for_mentions(cli, store, monkeypatch):
    texts, find = [], finders.find_statements
    monkeypatch.setattr(
        finders, "find_statements", lambda pages: texts.extend(pages) or find(pages)
    )
    store(NAME, life(NAME, "He was shy."))
    cli("mentions", NAME)
    assert texts == []
    for command in ("statements", "score", "statements"):
        assert cli(command, NAME).code == 0
    assert len(texts) == 1
