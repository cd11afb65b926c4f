"""Whether there is enough of the right kind of text to say anything about a person.

No page is left out here: what `profiler pages` calls kept is used.
"""

import re

from crawler.corpus.pages import SUPPLIED, Page, StoredPage, count_words
from crawler.language import is_english
from crawler.people import Person, name_key
from profiler.analysis.biography import MIN_WORDS, Biography

NOT_ENGLISH = "the text is not in English"

_THIRD_PERSON = re.compile(r"\b(?:[Ss]he|[Hh]e|[Hh]is|[Hh]er|him)\b")
_FIRST_PERSON = re.compile(r"\b(?:I(?![.,])|i|[Mm]y|me|[Ww]e|[Yy]our?)\b")
_QUOTATION = re.compile(r'["“][^"“”\n]*["”]')

_SAMPLE = 12_000
# Encyclopedia biographies have 1 to 8 third-person pronouns in a hundred words.
_LEAST_PERSONAL = 0.005


def screened(biography: Biography, *, any_text: bool = False) -> tuple[Biography, str | None]:
    """The biography, and why it gets no scores, if so.

    A model of topics gives a score to a recipe too, so without `any_text` some page must be about
    a person.
    """
    pages = [analysed.page for analysed in biography.pages]
    if not pages:
        return biography, "no page of theirs is kept and selected: see `profiler pages`"
    if biography.words < MIN_WORDS:
        return biography, f"only {biography.words} words of text, and a profile needs {MIN_WORDS}"
    if not any(is_english(page.text) for page in pages):
        return biography, NOT_ENGLISH
    if not any_text and not any(_is_about_someone(page, biography.person) for page in pages):
        return biography, "the text does not read as a biography of this person"
    return biography, None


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
