import pytest

from lexicon.sentences import sentence_spans
from lexicon.statements import Coding, Statement
from profiler.analysis.finders import StatementFinder
from profiler.cohort import exporting

_PLAIN_WORDS = {
    Coding("sociability", "low"): ["shy"],
    Coding("assertiveness", "high"): ["bold"],
    Coding("compassion", "high"): ["kind", "warm", "gentle"],
    Coding("compassion", "low"): ["cruel", "cold", "heartless"],
    Coding("productiveness", "high"): ["hard-working"],
    Coding("productiveness", "low"): ["lazy"],
    Coding("organization", "high"): ["methodical"],
    Coding("organization", "low"): ["sloppy"],
    Coding("responsibility", "high"): ["dutiful"],
    Coding("responsibility", "low"): ["reckless"],
}


def _read_plainly(text):
    for start, end in sentence_spans(text):
        for coding, words in _PLAIN_WORDS.items():
            if any(word in text[start:end] for word in words):
                yield Statement(text[start:end], start, "description", (coding,), 0.9)


@pytest.fixture(scope="module")
def _plain_reader():
    """A reader whose answers are known, so that a study's arithmetic can be checked exactly."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StatementFinder, "name", "plain")
        patch.setattr(
            StatementFinder, "find", lambda _, pages: [list(_read_plainly(one)) for one, _ in pages]
        )
        patch.setenv("PROFILER_WORKERS", "1")
        yield


@pytest.fixture
def _no_report(monkeypatch):
    """For the tests of sheets, as drawing takes most of an export's time."""
    monkeypatch.setattr(exporting, "draft_report", lambda *_: [])
