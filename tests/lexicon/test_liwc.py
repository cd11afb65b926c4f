from pathlib import Path

import pytest

from lexicon.custom import categories_from_dic
from lexicon.errors import LexiconError
from profiler.study.correlation.categories import count_categories

HEADER = "%\n2\tpronoun\n7\tdiscrep (Discrepancies)\n11\twarmth\n12\thedge\n%\nwe\t2\nwish*\t7\n"
#: Ten words.
TEXT = "we like it like wishes like sort of sort out"


def counts(name, content):
    Path(name).write_text(content)
    use = count_categories({"author": ["a"], "text": [TEXT]}, name)
    return dict(zip(use.categories, (use.percentages[0] / 10).round(6), strict=True))


@pytest.mark.parametrize(
    ("line", "warmth", "hedge"),
    [
        ("sort\t<of>12/11", 1, 1),
        ("like\t(02 7)11/12", 2, 1),
        ("like (02)11/12 (02)11 12", 1, 3),
        ("(discrep) like*\t11", 1, 0),
        ("(7) like*\t11\n(we) like*\t11\t12", 2, 1),
        ("like*\t11\n(it) like*\t11\t12", 3, 1),
    ],
)
def test_a_conditional_entry_counts_by_the_word_beside_it(line, warmth, hedge):
    found = counts("a.dic", HEADER + line)
    assert (found["warmth"], found.get("hedge", 0)) == (warmth, hedge)


@pytest.mark.parametrize("header", ["DicTerm", "Entry"])
def test_a_dicx_file_has_an_x_for_each_category(header):
    found = counts("a.dicx", f"{header},Us,Warmth\nwe,X,\nwish*,X,X\n(us) like,,X\n")
    assert found == {"us": 2, "warmth": 3}


@pytest.mark.parametrize("line", ["sort\t<of>99/11", "sort\t11/12", "sort\t<of 11", "sort\tx\t11"])
def test_a_line_that_cannot_be_read_is_named(line):
    with pytest.raises(LexiconError, match=r"a\.dic line 9"):
        categories_from_dic(HEADER + line, "a.dic")
