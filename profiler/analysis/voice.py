"""Tell what a person said from what is said of them."""

import re
from typing import NamedTuple

from crawler.corpus.pages import StoredPage
from crawler.people import Person
from profiler.analysis.biography import Biography

OWN_WORDS = (
    "the text reads as the person's own words, and a profile reads what a biography says of them. "
    "To study speeches, posts or tweets, use `profiler study`"
)

_SPEAKER = re.compile(
    r"\b(?:I(?![.,])|i|[Mm]y|me|[Ww]e|us|[Oo]ur|[Yy]our?)\b|(?<!\w)[@#][A-Za-z]\w"
)
_THIRD_PERSON = re.compile(r"\b(?:[Ss]he|[Hh]e|[Hh]is|[Hh]er|him)\b")
_QUOTATION = re.compile(r'["“][^"“”\n]*["”]')
_WINDOWS, _WINDOW_CHARACTERS = 16, 600
# A memoir of a friend says "I" often, but says "he" or "she" about as often.
_RATIO = 3
# For each character: about one word in a hundred.
_LEAST_SHARE = 0.002
# An article about someone names them at least this often.
_FEWEST_NAMINGS = 3


class _Voices(NamedTuple):
    """Counts in a sample of a text."""

    speaker: int
    named: int
    third_person: int
    characters: int


def is_own_words(biography: Biography) -> bool:
    """Whether the text as a whole is a speaker's, with no page that tells of them or was kept."""
    person, pages = biography.person, [analysed.page for analysed in biography.pages]
    if any(isinstance(page, StoredPage) and page.decision == "keep" for page in pages):
        return False
    whole = _voices("\n".join(page.text for page in pages), person)
    if whole.speaker <= max(_RATIO * whole.third_person, _LEAST_SHARE * whole.characters, 2):
        return False
    return not any(
        one.named >= _FEWEST_NAMINGS and one.third_person > _RATIO * one.speaker
        for one in (_voices(page.text, person) for page in pages)
    )


def _voices(text: str, person: Person) -> _Voices:
    step = max(_WINDOW_CHARACTERS, len(text) // _WINDOWS)
    sample = "\n".join(text[at : at + _WINDOW_CHARACTERS] for at in range(0, len(text), step))
    names = (word for word in person.name.split() if len(word) > 2 and word.istitle())
    named = max((sample.count(f" {word}") for word in names), default=0)
    speaker = len(_SPEAKER.findall(_QUOTATION.sub("", sample)))
    return _Voices(speaker, named, len(_THIRD_PERSON.findall(sample)) + named, len(sample))
