import pandas as pd
import pytest

import profiler
from tests.corpora import life

NAMES = ["Subject Alpha", "Subject Beta"]


@pytest.fixture
def db():
    texts = [life(name, "He was shy and squirrelish.") for name in NAMES]
    frame = pd.DataFrame({"Name": NAMES, "Text": texts, "date": [1921, None], "wing": [-1, 1]})
    with profiler.Database("profiles.db", create=True) as database:
        assert profiler.import_paths(database, frame.set_index("Name")).added == 2
        yield database


def test_texts_names_and_a_lexicon_come_as_frames(db):
    lexicon = profiler.read_lexicon(pd.DataFrame({"word": ["squirrelish"], "intellect": [1]}))
    found = profiler.mentions(db, pd.DataFrame({"name": NAMES[:1]}), lexicon=lexicon)
    rows = profiler.to_frame(found)[["name", "marker", "date"]].values.tolist()
    assert ["Subject Alpha", "squirrelish", "1921"] in rows


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"name": NAMES}), 'needs a column "text"'),
        (pd.DataFrame({"name": [], "text": []}), "no text to import"),
        (pd.DataFrame([["A", "b", "c"]], columns=["name", "text", "Text"]), "two columns"),
        ({"name": NAMES, "text": ["Only one."]}, "differ in length"),
    ],
)
def test_a_faulty_frame_gets_a_message(db, table, message):
    with pytest.raises(profiler.UserError, match=message):
        profiler.import_paths(db, [table])


def test_a_sample_is_brief_and_becomes_a_frame(db):
    sample = profiler.read_sample(db, pd.DataFrame({"name": NAMES, "intellect": ["high", "low"]}))
    assert repr(sample) == "<Sample of 2 labelled people>"
    assert list(profiler.to_frame(sample).set_index("name").loc[NAMES, "intellect"]) == [1, 0]
