"""The shipped reader and the portrait together, on texts whose meaning is plain."""

import re

import pytest

import profiler
from tests.behaviour import CAREERS, NAME, TELLINGS, crossed
from training.statements.examples import WRITTEN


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


def test_the_reader_was_not_trained_on_this_wording():
    def runs(sentence):
        masked = re.sub(r"\{\w+\}|\[\w\]|\b(s?he|his|her|him)\b", "x", sentence.lower())
        words = re.findall(r"[a-z]+", masked)
        return {" ".join(words[at : at + 6]) for at in range(len(words) - 5)}

    written = (line for path in WRITTEN.iterdir() for line in path.read_text("utf-8").splitlines())
    poles = (poles for manner in ("words", "deeds") for poles in TELLINGS[manner].values())
    told = (sentence for own in poles for sentences in own.values() for sentence in sentences)
    assert set().union(*map(runs, told)) & set().union(*map(runs, written)) == set()
