"""Whether there is enough of the right kind of text to say anything about a person."""

import re
from dataclasses import replace

from crawler.corpus.pages import SUPPLIED, StoredPage, count_words
from crawler.language import is_english
from crawler.people import Person, name_key
from profiler.analysis.biography import MIN_WORDS, SIGNS, AnalysedPage, Biography

NOT_ENGLISH = "the text is not in English"

_THIRD_PERSON = re.compile(r"\b(?:[Ss]he|[Hh]e|[Hh]is|[Hh]er|him)\b")
_FIRST_PERSON = re.compile(r"\b(?:I(?![.,])|i|[Mm]y|me|[Ww]e|[Yy]our?)\b")
_LIFE_EVENTS = re.compile(
    r"\b(?:[Bb]orn|birth|childhood|grew up|educated|graduated|career|married|retired|died"
    r"|death|lived|life(?:time)?)\b"
)
_QUOTATION = re.compile(r'["“][^"“”\n]*["”]')

_SAMPLE = 12_000
# Text of fewer characters may be an excerpt, which need not reach any event of a life.
_EXCERPT = 1_500
# Encyclopedia biographies have 1 to 8 third-person pronouns in a hundred words.
_LEAST_PERSONAL = 0.005
_PERSONAL_WITHOUT_A_NAME = 0.015


def screened(biography: Biography, *, any_text: bool = False) -> tuple[Biography, str | None]:
    """The biography without its pages of the wrong kind, and why it gets no scores, if so.

    With `any_text`, length alone decides.
    """
    if biography.words >= MIN_WORDS and not any_text:
        faults = [_fault(biography.person, page) for page in biography.pages]
        if all(faults):
            return biography, faults[0]
        # Beside a biography, a page that describes the person counts whatever else it is.
        pages = zip(biography.pages, faults, strict=True)
        useful = [page for page, fault in pages if not fault or _descriptions(page)]
        biography = biography if len(useful) == len(faults) else replace(biography, pages=useful)
    if biography.words < MIN_WORDS:
        return biography, f"only {biography.words} words of text, and a profile needs {MIN_WORDS}"
    return biography, None


def _descriptions(page: AnalysedPage) -> int:
    return sum(mention.about in SIGNS for mention in page.mentions)


def _fault(person: Person, analysed: AnalysedPage) -> str | None:
    page = analysed.page
    if not is_english(page.text):
        return NOT_ENGLISH
    if isinstance(page, StoredPage) and (page.decision == "keep" or page.reason != SUPPLIED):
        return None
    described = _descriptions(analysed) / max(analysed.words, 1)
    if _tells_a_life(page.text, [person.name, *person.aliases], described):
        return None
    return "the text does not read as a biography of this person"


def _tells_a_life(text: str, names: list[str], described: float) -> bool:
    """`described` is the number of descriptions of the person for each word."""
    if not (described or len(text) < _EXCERPT or _LIFE_EVENTS.search(text)):
        return False
    # A book opens with front matter, and any stretch may be one long quotation.
    starts = {max(len(text) - _SAMPLE, 0) * quarter // 4 for quarter in range(3)}
    return any(_is_personal(text[start : start + _SAMPLE], names, described) for start in starts)


def _is_personal(sample: str, names: list[str], described: float) -> bool:
    pronouns = len(_THIRD_PERSON.findall(sample))
    if len(_FIRST_PERSON.findall(_QUOTATION.sub("", sample))) > max(pronouns, 2):
        return False
    personal = (pronouns + len(_LIFE_EVENTS.findall(sample))) / max(count_words(sample), 1)
    if personal + described >= _PERSONAL_WITHOUT_A_NAME:
        return True
    parts = set(name_key(" ".join(names)).split())
    named = not parts or not parts.isdisjoint(name_key(sample).split())
    return named and personal + described >= _LEAST_PERSONAL
