"""A text as the networks see it: words in lower case, with nobody's name or gender in them."""

import json
import re
from bisect import bisect_right
from functools import cache
from typing import NamedTuple

from lexicon.mentions import Subject
from lexicon.names import TITLED_NAME, Identity, is_title
from lexicon.sentences import sentence_spans
from lexicon.wordlists import DATA, word_list, word_pairs

SUBJECT, RELATIVE, OTHER, NUMBER, GAP = "<subject>", "<relative>", "<other>", "<number>", "<gap>"

#: How many sentences back a pronoun is followed.
_CHAIN = 15

_FULL_NAME = "\ue000"
_TOKEN = re.compile(
    rf"[a-z]++(?![\w-])|(?!I\b){TITLED_NAME}|\w+(?:-\w+)*|['’](?:[stmd]|re|ve|ll)\b|\.\.\.|\S"
)
_CITATION = re.compile(r"\[\d{1,3}\]")
_MARKS = {"“": '"', "”": '"', "‘": "'", "—": "-", "–": "-", "…": "...", "[": "", "]": ""}


class CommonWords(NamedTuple):
    #: Common words, in the order in which the attribution networks number them.
    words: list[str]
    #: Those that are no name even when capitalised, as "Although" is not and "Bill" is.
    never_names: frozenset[str]


@cache
def vocabulary() -> CommonWords:
    stored = json.loads((DATA / "vocabulary.json").read_text(encoding="utf-8"))
    words = stored["words"].split()
    return CommonWords(words, frozenset(words).difference(stored["also_names"].split()))


def _neutral(token: str) -> tuple[str, ...]:
    """A token in lower case, with "mother" as "parent" and any number as the same word."""
    word = _MARKS.get(token, token).replace("’", "'")
    if not word:
        return ()
    if word[0].isdigit():
        return (NUMBER,)
    neutral = word_pairs("neutral")
    return (neutral.get(word) or "-".join(neutral.get(part, part) for part in word.split("-")),)


class MaskedText:
    """One text about one subject, whose pronouns are "he" and "his" whatever their gender.

    >>> text = MaskedText("Curie's father taught her. He was strict.", Subject("Marie Curie"))
    >>> text.sentence(0), text.sentence(1)
    (['<subject>', "'s", 'parent', 'taught', 'his', '.'], ['she', 'was', 'strict', '.'])
    """

    def __init__(self, text: str, subject: Subject) -> None:
        self.text = text
        self.identity = Identity(subject, text)
        self.spans = sentence_spans(text)
        # Capitals alone do not show where "Diana, Princess of Wales" ends.
        self._long_name = subject.name if re.search(r",| (?:of|the) ", subject.name) else ""
        self._sentences: dict[int, list[str]] = {}
        self._masks: dict[str, tuple[str, ...]] = {_FULL_NAME: (SUBJECT,)}
        for pronoun, own in word_pairs("subject_pronouns").items():
            could_be_own = self.identity.takes(pronoun)
            self._masks[pronoun] = (own if could_be_own else word_pairs("other_pronouns")[pronoun],)

    def index(self, offset: int) -> int:
        """Which sentence a position is in."""
        return bisect_right(self.spans, (offset, len(self.text))) - 1

    def sentence(self, index: int) -> list[str]:
        if index not in self._sentences:
            self._sentences[index] = self.words(*self.spans[index])
        return self._sentences[index]

    def words(self, start: int, end: int) -> list[str]:
        text = self.text[start:end]
        if "[" in text:
            text = _CITATION.sub("", text)
        if self._long_name:
            text = text.replace(self._long_name, _FULL_NAME)
        masks, common = self._masks, _common_masks()
        words: list[str] = []
        for token in _TOKEN.findall(text):
            words += common.get(token) or masks.get(token) or self._mask(token)
        return words

    def opens_paragraph(self, index: int) -> bool:
        return (
            not index or self.text.count("\n", self.spans[index - 1][1], self.spans[index][0]) > 1
        )

    def antecedent(self, index: int) -> int | None:
        """The earlier sentence that says who is being talked about, unless that is the subject.

        A paragraph that opens on a pronoun is about the subject, unless the one before it was
        about other people alone.
        """
        earlier = range(index - 1, max(-1, index - 1 - _CHAIN), -1)
        for before in earlier:
            if self.opens_paragraph(before + 1) and not self._ends_digression(before):
                return None
            if first_person_named(self.sentence(before)):
                return before
        return None

    def _ends_digression(self, last: int) -> bool:
        """Whether the paragraph that ends there opens on someone else, and names no subject."""
        for index in range(last, max(-1, last - _CHAIN), -1):
            if SUBJECT in self.sentence(index):
                return False
            if self.opens_paragraph(index):
                return first_person_named(self.sentence(index)) is not None
        return True

    def _mask(self, token: str) -> tuple[str, ...]:
        masked = _neutral(token) if token == token.lower() else self._capitalised(token)
        self._masks[token] = masked
        return masked

    def _capitalised(self, run: str) -> tuple[str, ...]:
        """A name becomes a placeholder, but the "Although" of "Although Lincoln" is no name."""
        first, *rest = run.split(maxsplit=1)
        word = first.lower()
        if word in word_pairs("subject_pronouns") or word in word_list("openers"):
            is_name = False
        elif word in self.identity.words or word in self.identity.titles:
            is_name = True
        elif is_title(word):
            is_name = bool(rest) or word not in _common_masks()
        else:
            is_name = word not in vocabulary().never_names
        if is_name:
            return (f"<{self.identity.referent(run)}>",)
        return (self._masks.get(word) or _neutral(word)) + (self._mask(rest[0]) if rest else ())


@cache
def _common_masks() -> dict[str, tuple[str, ...]]:
    """What is masked alike in every text."""
    masks = {word: (word,) for word in vocabulary().words if "-" not in word}
    masks |= {word: (neutral,) for word, neutral in word_pairs("neutral").items()}
    return {
        word: mask for word, mask in masks.items() if word not in word_pairs("subject_pronouns")
    }


def first_person_named(words: list[str]) -> str | None:
    """The placeholder of whom a sentence opens on, or None if a pronoun comes first."""
    for previous, word in zip(["", *words], words, strict=False):
        if word in ("he", "his", "i", "my"):
            return None
        # After "in" or "at", an unknown name is most likely a place.
        if word in (SUBJECT, RELATIVE) or (word == OTHER and previous not in word_list("places")):
            return word
        if previous == "the" and word in word_list("ranks"):
            return OTHER
    return None


def shortened(words: list[str], opening: int, ending: int) -> list[str]:
    """The first and last words, and whether the subject stood between them."""
    if len(words) <= opening + ending + 3:
        return words
    cut = len(words) - ending
    gap = [GAP, SUBJECT, GAP] if SUBJECT in words[opening:cut] else [GAP]
    return words[:opening] + gap + words[cut:]
