"""Tell what a person said from what is said of them."""

import re

from crawler.corpus.pages import StoredPage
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


def is_own_words(biography: Biography) -> bool:
    """Whether the text as a whole is a speaker's. A page that the user has kept never is."""
    pages = [analysed.page for analysed in biography.pages]
    if any(isinstance(page, StoredPage) and page.decision == "keep" for page in pages):
        return False
    text = "\n".join(page.text for page in pages)
    step = max(_WINDOW_CHARACTERS, len(text) // _WINDOWS)
    windows = [text[at : at + _WINDOW_CHARACTERS] for at in range(0, len(text), step)]
    sample = "\n".join(windows)
    speaker = len(_SPEAKER.findall(_QUOTATION.sub("", sample)))
    names = (word for word in biography.person.name.split() if len(word) > 2 and word.istitle())
    named = max((sample.count(f" {word}") for word in names), default=0)
    third_person = len(_THIRD_PERSON.findall(sample)) + named
    return speaker > max(_RATIO * third_person, _LEAST_SHARE * len(sample), 2)
