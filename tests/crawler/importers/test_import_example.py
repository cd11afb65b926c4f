"""The example corpus in data/."""

from pathlib import Path

from crawler.extraction import page_from_html
from crawler.people import Person
from lexicon.traits import TRAITS
from profiler.training.labels import read_labels

DATA = Path(__file__).parents[3] / "data"
LABELS = read_labels(DATA / "labels.csv")


def test_each_trait_has_six_people_at_each_pole():
    assert len(LABELS) == 12
    assert [sum(label.high[trait] for label in LABELS) for trait in TRAITS] == [6] * 5


def test_each_page_passes_the_verdict_and_its_person_has_an_entity():
    for label in LABELS:
        path = DATA / "pages" / f"{label.name.replace(' ', '_')}.html"
        page = page_from_html(path.read_bytes(), path.name, Person(label.name, label.wikidata_id))
        assert page.biography, page.reason
        assert 350 <= len(page.text.split()) <= 500
        assert (DATA / "entities" / f"{label.wikidata_id}.json").is_file()
