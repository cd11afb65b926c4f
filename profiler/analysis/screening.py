"""Whether there is enough of the right kind of text to say anything about a person.

No page is left out here: what `profiler pages` calls kept is used.
"""

import re
from typing import NamedTuple

from crawler.corpus.pages import SUPPLIED, Page, StoredPage, count_words
from crawler.language import is_english
from crawler.people import Person, name_key
from profiler.analysis.biography import MIN_WORDS, Biography

NOT_ENGLISH = "the text is not in English"
OWN_WORDS = (
    "the text reads as the person's own words, and a profile reads what a biography says of them. "
    "To study speeches, posts or tweets, use `profiler study`"
)

_THIRD_PERSON = re.compile(r"\b(?:[Ss]he|[Hh]e|[Hh]is|[Hh]er|him)\b")
_FIRST_PERSON = re.compile(r"\b(?:I(?![.,])|i|[Mm]y|me|[Ww]e|[Yy]our?)\b")
_SPEAKER = re.compile(
    r"\b(?:I(?![.,])|i|[Mm]y|me|[Ww]e|us|[Oo]ur|[Yy]our?)\b|(?<!\w)[@#][A-Za-z]\w"
)
_QUOTATION = re.compile(r'["“][^"“”\n]*["”]')

_SAMPLE = 12_000
# Encyclopedia biographies have 1 to 8 third-person pronouns in a hundred words.
_LEAST_PERSONAL = 0.005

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


def why_unscored(biography: Biography, *, any_text: bool = False) -> str | None:
    """Why a biography gets no scores, if so.

    A model of topics gives a score to a recipe too, so without `any_text` some page must be about
    a person.
    """
    reason = _shortcoming(biography, any_text)
    return OWN_WORDS if reason != NOT_ENGLISH and _is_own_words(biography) else reason


def _shortcoming(biography: Biography, any_text: bool) -> str | None:
    pages = [analysed.page for analysed in biography.pages]
    if not pages:
        return "no page of theirs is kept and selected: see `profiler pages`"
    if biography.words < MIN_WORDS:
        return f"only {biography.words} words of text, and a profile needs {MIN_WORDS}"
    if not any(is_english(page.text) for page in pages):
        return NOT_ENGLISH
    if not any_text and not any(_is_about_someone(page, biography.person) for page in pages):
        return "the text does not read as a biography of this person"
    return None


def _is_about_someone(page: Page, person: Person) -> bool:
    if isinstance(page, StoredPage) and (page.decision == "keep" or page.reason != SUPPLIED):
        return True
    # A book opens with front matter, and any stretch may be one long quotation.
    starts = {max(len(page.text) - _SAMPLE, 0) * quarter // 4 for quarter in range(3)}
    return any(_is_personal(page.text[start : start + _SAMPLE], person) for start in starts)


def _is_personal(sample: str, person: Person) -> bool:
    names = set(name_key(" ".join([person.name, *person.aliases])).split())
    named = sum(word in names for word in name_key(sample).split() if len(word) > 3)
    personal = named + len(_THIRD_PERSON.findall(sample))
    own_voice = len(_FIRST_PERSON.findall(_QUOTATION.sub("", sample)))
    return own_voice <= max(personal, 2) and personal >= _LEAST_PERSONAL * count_words(sample)


def _is_own_words(biography: Biography) -> bool:
    """Whether the text as a whole is a speaker's, with no page that is about them or was kept."""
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
