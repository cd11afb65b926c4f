"""What a release stored must open, whole, in every later one. stored_formats.py writes it."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import profiler
from crawler.corpus.pages import pages_of
from crawler.corpus.people import attributes_of, get_person
from profiler.analysis.corrections import corrections_of
from tests.corpora import life
from tests.stored_formats import ADDED, NEWTON

FORMATS = Path(__file__).with_name("formats")
RELEASES = sorted(sql.parent.name for sql in FORMATS.glob("*/profiles.sql"))
MODELS = sorted(f"{path.parent.name}/{path.name}" for path in FORMATS.glob("*/*.json.gz"))


def restore(release):
    with closing(sqlite3.connect("profiles.db")) as conn:
        conn.executescript((FORMATS / release / "profiles.sql").read_text(encoding="utf-8"))


def contents():
    with closing(sqlite3.connect("profiles.db")) as conn:
        conn.row_factory = sqlite3.Row
        tables = conn.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: [*map(dict, conn.execute(f"SELECT * FROM {name}"))] for (name,) in tables}


@pytest.mark.parametrize("release", RELEASES)
def test_opening_a_stored_database_loses_no_value(release):
    restore(release)
    before = contents()
    with profiler.Database():
        pass
    after = contents()
    for table, rows in before.items():
        for row in rows:
            assert any(row.items() <= kept.items() for kept in after[table]), (table, row)


@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_database_keeps_the_users_work(release):
    restore(release)
    with profiler.Database() as db:
        newton = get_person(db, "Q935")
        [page] = pages_of(db, newton)
        assert (page.decision, page.text) == ("keep", NEWTON)
        assert attributes_of(db, newton) == {"country": "England"}
        assert [fix.about for fix in corrections_of(db, newton)] == ["work_or_act"]
        assert [one.about for one in profiler.mentions(db, "Q935")] == ["work_or_act", "subject"]


@pytest.mark.parametrize("release", [one for one in RELEASES if one != "0.1.0"])
def test_coded_sentences_and_dropped_sections_still_count(release):
    restore(release)
    with profiler.Database() as db:
        found = list(profiler.statements(db, "Ada Lovelace"))
        pages = pages_of(db, get_person(db, "Ada Lovelace"))
    assert [one.facets[0].facet for one in found if one.sentence == ADDED] == ["energy"]
    assert sum(page.used_words < page.words for page in pages) == 1


@pytest.mark.parametrize("path", MODELS)
def test_a_stored_model_still_tells_the_reserved_from_the_outgoing(path):
    model = profiler.Model.load(FORMATS / path)
    texts = [life("Alpha", f"He was {words}.") for words in ("shy and quiet", "talkative and bold")]
    low, high = (profiler.score_text(text, model=model).traits["extraversion"] for text in texts)
    assert low.probability < 0.5 < high.probability
