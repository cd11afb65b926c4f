import numpy as np
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from profiler.stats.audit import audit_classes, audit_numbers

# Table 4 of Cutler and Kulis: true agnostics and atheists, by what was predicted.
TABLE_4 = {"men": [[36, 33], [28, 58]], "women": [[86, 21], [34, 16]]}


def people(tables, classes):
    rows = [
        (classes[true], classes[guess], group)
        for group, table in tables.items()
        for (true, guess), count in np.ndenumerate(table)
        for _ in range(count)
    ]
    return zip(*rows, strict=True)


def test_the_papers_table_gives_its_matrices_and_rates():
    men, women = audit_classes(*people(TABLE_4, ["agnostic", "atheist"])).groups
    assert [men.confusion.tolist(), women.confusion.tolist()] == list(TABLE_4.values())
    assert men.rates["false_positive"].value == pytest.approx(33 / 69)
    assert women.rates["false_negative"].value == pytest.approx(34 / 50)
    assert women.rates["error"].value == pytest.approx(55 / 157)


def test_a_gap_has_newcombes_interval():
    gap = audit_classes(*people(TABLE_4, [0, 1])).gaps["false_positive"]
    assert (gap.higher, gap.lower) == ("men", "women")
    expected = confint_proportions_2indep(33, 69, 21, 107, method="newcomb")
    assert (gap.difference.low, gap.difference.high) == pytest.approx(expected, abs=1e-6)


def test_each_of_three_classes_is_positive_in_turn():
    (group,) = audit_classes(*people({"all": [[5, 1, 0], [2, 4, 2], [0, 0, 6]]}, "abc")).groups
    assert group.rates["false_positive: a"].value == pytest.approx(2 / 14)
    assert group.rates["false_negative: b"].value == pytest.approx(4 / 8)


def test_a_tiny_group_is_shown_but_makes_no_gap():
    found = audit_classes(*people(TABLE_4 | {"other": [[0, 1], [1, 0]]}, [0, 1]))
    assert [group.size for group in found.groups] == [155, 2, 157]
    assert found.gaps["error"].higher == "men"


def test_many_equal_groups_rarely_show_a_gap():
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(8), 60)
    lows = [
        audit_classes(*random.integers(2, size=(2, 480)), group).gaps["error"].difference.low
        for _ in range(200)
    ]
    assert np.mean(np.array(lows) > 0) < 0.08


def test_numbers_are_audited_by_their_signed_and_absolute_error():
    found = audit_numbers([10] * 12, [13, 11] * 3 + [9, 11] * 3, ["a"] * 6 + ["b"] * 6)
    assert found.gaps["mean_error"].difference.value == pytest.approx(2)
    assert found.gaps["absolute_error"].difference.value == pytest.approx(1)
