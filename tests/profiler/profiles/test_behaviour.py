"""The shipped reader and the portrait together, on texts whose meaning is plain."""

import pytest

import profiler
from tests.behaviour import CAREERS, NAME, crossed


@pytest.mark.parametrize("career", CAREERS)
def test_a_career_alone_gets_no_verdict(model, career):
    profile = profiler.score_text(CAREERS[career], NAME, model=model)
    assert {one.verdict for one in [*profile.traits.values(), *profile.facets.values()]} == {
        "unclear"
    }
    assert "book" in profile.advice


@pytest.mark.parametrize(("manner", "least"), [("words", 0.95), ("deeds", 0.75)])
def test_the_verdict_follows_the_telling_whatever_the_career(model, manner, least):
    cases = list(crossed(manner, model))
    assert [case for case in cases if case.verdict not in (case.pole, "unclear")] == []
    assert sum(case.verdict == case.pole for case in cases) >= least * len(cases)
