"""What a release stored must open, whole, in every later one."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import profiler
from crawler.corpus.pages import pages_of
from crawler.corpus.people import attributes_of, get_person
from profiler.analysis.corrections import corrections_of
from tests.corpora import life

RELEASES = sorted(sql.parent for sql in Path(__file__).parent.glob("formats/*/profiles.sql"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@each_release
def test_a_stored_database_keeps_the_users_work(release):
    with closing(sqlite3.connect("profiles.db")) as conn:
        conn.executescript((release / "profiles.sql").read_text(encoding="utf-8"))
    with profiler.Database() as db:
        newton = get_person(db, "Q935")
        [page] = pages_of(db, newton)
        assert (page.decision, page.text) == ("keep", "Newton was secretive and solitary.")
        assert attributes_of(db, newton) == {"country": "England"}
        assert [fix.about for fix in corrections_of(db, newton)] == ["work_or_act"]
        assert [one.about for one in profiler.mentions(db)] == ["work_or_act", "subject"]


@each_release
@pytest.mark.parametrize("method", ["paper", "described", "full"])
def test_a_stored_model_still_tells_the_reserved_from_the_outgoing(release, method):
    model = profiler.Model.load(release / f"{method}.json.gz")
    texts = [life("Alpha", f"He was {words}.") for words in ("shy and quiet", "talkative and bold")]
    low, high = (profiler.score_text(text, model=model).traits["extraversion"] for text in texts)
    assert low.probability < 0.5 < high.probability
