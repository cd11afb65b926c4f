"""Only what really is repeated is left out."""

import random
from itertools import permutations
from pathlib import Path

import pytest

from crawler.corpus.database import Database
from crawler.corpus.pages import pages_of
from crawler.corpus.people import get_person

NAME = "Henry Pell"
_NOUNS = "mill river town school harbour garden letter window market bridge valley orchard"


def paragraph(number):
    nouns = random.Random(number).choices(_NOUNS.split(), k=12)
    return (
        "Pell left the {} {} {} in the {} {} {} that year. He came to the {} {} {} and saw the "
        "{} {} {} there.".format(*nouns)
    )


def write(name, numbers):
    Path(name).write_text("\n\n".join(map(paragraph, numbers)))
    return name


def used(path=None):
    with Database(path) as db:
        pages = pages_of(db, get_person(db, NAME))
    texts = (page.text[start:end] for page in pages for start, end in page.spans)
    return sorted(one.strip() for text in texts for one in text.split("\n\n") if one.strip())


@pytest.mark.parametrize("order", list(permutations([range(12), range(7, 20), range(18, 24)]))[:3])
def test_volumes_that_overlap_give_each_paragraph_once(cli, order):
    for numbers in order:
        cli("import", write(f"from-{numbers[0]}.txt", numbers), "--name", NAME)
    assert used() == sorted(map(paragraph, range(24)))
    reasons = [one for page in cli("pages", NAME, "--json").json for one in page["left_out"]]
    assert set(reasons) == {"also in from-7.txt"}


@pytest.mark.parametrize("drop_first", [True, False])
def test_an_edited_text_takes_the_place_of_a_dropped_one(cli, drop_first):
    cli("import", write("old.txt", range(12)), "--name", NAME)
    steps = [("drop", "old.txt"), ("import", write("new.txt", range(11)), "--name", NAME)]
    for step in steps if drop_first else reversed(steps):
        assert cli(*step).code == 0
    assert used() == sorted(map(paragraph, range(11)))


def test_what_one_volume_gave_way_to_comes_back_when_the_other_is_dropped(cli):
    cli("import", write("a.txt", range(12)), write("b.txt", range(7, 20)), "--name", NAME)
    cli("drop", "b.txt")
    assert used() == sorted(map(paragraph, range(12)))
