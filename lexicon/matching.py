"""Find where a lexicon's words occur, without tokenising the text in Python."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

import ahocorasick

from lexicon.markers import Lexicon, Marker
from lexicon.wordlists import word_list

HYPHENS = "-‐‑"

_FOLD = bytes(ord(c.lower()) if c.isalnum() else 32 for c in map(chr, range(256)))
_WORD = re.compile(r"\w*")
_DEGREE = re.compile(r"(?:\b((?:a )?(?:bit|little|touch)|far too)|(?<![\w-])(\w+))\s[\"“']?$")


class Match(NamedTuple):
    start: int
    end: int
    marker: Marker


def _fold(text: str) -> str:
    """One character for each: letters in lower case, and a space for all else."""
    return text.encode("latin-1", "replace").translate(_FOLD).decode("latin-1")


class Matcher:
    """An Aho-Corasick automaton over every form and stem of a lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._automaton = ahocorasick.Automaton()
        # Each key's value is how far back from its end the word starts, and the word's length.
        for form in lexicon.forms:
            self._automaton.add_word(f" {_fold(form)} ", (len(form) + 1, len(form)))
        for stem in lexicon.stems:
            self._automaton.add_word(f" {_fold(stem)}", (len(stem), len(stem)))
        self._automaton.make_automaton()

    def find(self, text: str) -> list[Match]:
        """Whole words in text order. Of two that overlap, the first and longest stands."""
        matches: list[Match] = []
        for start, end in sorted(self._spans(text), key=lambda span: (span[0], -span[1])):
            if matches and start < matches[-1].end:
                continue
            if text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
                continue
            if marker := self._lexicon.lookup(text[start:end]):
                matches.append(Match(start, end, marker))
        return matches

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if not self._lexicon:
            return
        for last, (back, length) in self._automaton.iter(f" {_fold(text)} "):
            start, end = last - back, last - back + length
            is_stem = back == length
            rest = _WORD.match(text, end) if is_stem else None
            yield start, rest.end() if rest else end


def candidates(matcher: Matcher, text: str, name_words: Container[str]) -> list[Match]:
    """The matches that are neither part of a longer word nor part of a name or title."""
    return [
        match
        for match in matcher.find(text)
        if not _in_compound(text, match) and not _in_name(text, match, name_words)
    ]


def _in_name(text: str, match: Match, name_words: Container[str]) -> bool:
    word = text[match.start : match.end]
    if not word[0].isupper():
        return False
    if word.lower() in name_words:
        return True
    if word.isupper():
        return False
    before = text[max(0, match.start - 2) : match.start]
    return len(before) == 2 and before[1] == " " and (before[0].isalnum() or before[0] == ",")


def _in_compound(text: str, match: Match) -> bool:
    """Whether the word is only a part of another, as in "non-violent" or "cold-pressed"."""
    before, after = text[max(0, match.start - 2) : match.start], text[match.end : match.end + 2]
    return (len(before) == 2 and before[1] in HYPHENS and before[0].isalpha()) or (
        len(after) == 2 and after[0] in HYPHENS and after[1].isalpha()
    )


def degree(text: str, start: int) -> str:
    """The intensifier or softener in front of the word at `start`, if there is one."""
    found = _DEGREE.search(text, max(0, start - 20), start)
    if found is None:
        return ""
    if found[1]:
        return found[1]
    return found[2].lower() if found[2].lower() in word_list("degrees") else ""
