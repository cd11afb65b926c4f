"""What a biography's statements say of each trait and facet, and which of them repeat another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexicon.mentions import Mention
from lexicon.statements import Statement
from lexicon.traits import TRAITS
from profiler.analysis.biography import SIGNS, AnalysedPage, Biography

# Two statements are one remark if the longer has this share of the shorter's words,
_CONTAINED = 0.8
# or if they quote the same passage of at least this many.
_FEWEST_QUOTED = 4
_WORD = re.compile(r"[^\W\d_]+")
# A copy that is reworded changes these first.
_GRAMMAR = frozenset(
    """a an the and or but of to in on at by for with from as that which who was were is be been had
    has he she his her him hers himself herself it its s""".split()  # noqa: SIM905
)
_QUOTATION = re.compile(r'["“]([^"“”]+)["”]')


class Remark(NamedTuple):
    """A statement as a portrait counts it."""

    page: AnalysedPage
    statement: Statement
    #: Each trait and facet that it tells of, with 1 for the high pole and -1 for the low.
    poles: frozenset[tuple[str, int]]


def remarks_of(biography: Biography) -> list[Remark]:
    """Those of the fullest source first, so that it keeps the remarks that others repeat."""
    remarks = [remark for page in biography.pages for remark in _remarks(biography, page)]
    sizes = Counter(remark.page.page.source for remark in remarks)
    return sorted(remarks, key=lambda remark: -sizes[remark.page.page.source])


def _remarks(biography: Biography, page: AnalysedPage) -> Iterator[Remark]:
    """The user's own lexicon and coding of mentions overrule the reader, on the marker's trait.

    Their coding of the whole sentence overrules both.
    """
    recoded = page.recoded or {}
    overruling = {
        one.offset: one
        for one in page.mentions
        if (
            recoded.get(one.offset, one.about) != one.about
            or (one.about in SIGNS and biography.lexicon[one.marker].tier == "user")
        )
        and not page.is_recoded(one.offset)
    }
    held: dict[Statement, list[Mention]] = {statement: [] for statement in page.statements}
    for statement in page.statements if overruling else ():
        own = page.mentions_in(statement)
        held[statement] = [overruling.pop(one.offset) for one in own if one.offset in overruling]
    for one in overruling.values():
        unread = Statement(one.sentence, one.offset - one.start, "description", ())
        held.setdefault(unread, []).append(one)
    for statement, mentions in held.items():
        poles = {(name, one.sign) for one in statement.facets for name in (one.facet, one.trait)}
        if mentions:
            poles = _overruled(biography, page, statement, mentions)
        if poles:
            yield Remark(page, statement, frozenset(poles))


def _overruled(
    biography: Biography, page: AnalysedPage, statement: Statement, mentions: Sequence[Mention]
) -> set[tuple[str, int]]:
    markers = biography.lexicon
    traits = {markers[one.marker].trait for one in mentions}
    described = {
        (marker.trait, SIGNS[one.about] * (1 if marker.loading > 0 else -1))
        for one in page.mentions_in(statement)
        if one.about in SIGNS and (marker := markers[one.marker]).trait in traits
    }
    kept = [
        one
        for one in statement.facets
        if one.trait not in traits or (one.trait, one.sign) in described
    ]
    return described | {(name, one.sign) for one in kept for name in (one.facet, one.trait)}


def originals(remarks: Sequence[Remark]) -> list[int]:
    """A number for each remark, which it shares with those that say the same in the same words.

    Sources copy each other, with small changes, and put their own frames around one quotation.
    """
    words = [_words(remark.statement.sentence) for remark in remarks]
    numbers = list(range(len(remarks)))
    holders: dict[str, list[int]] = defaultdict(list)
    for new in sorted(numbers, key=lambda number: -len(words[number])):
        remark, own = remarks[new], words[new]
        for wording in [own, *_quotations(remark.statement.sentence)]:
            for old in _containing(wording, holders, words):
                if numbers[new] == new and _says_the_same(remark, remarks[old]):
                    numbers[new] = numbers[old]
        for word in own:
            holders[word].append(new)
    return numbers


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower())) - _GRAMMAR or frozenset([text])


def _quotations(sentence: str) -> list[frozenset[str]]:
    quoted = map(_words, _QUOTATION.findall(sentence))
    return [words for words in quoted if len(words) >= _FEWEST_QUOTED]


def _containing(
    wording: frozenset[str], holders: dict[str, list[int]], words: Sequence[frozenset[str]]
) -> list[int]:
    # Whatever holds enough of the words must hold one of the rarest few (Chaudhuri et al. 2006).
    rarest = sorted((holders[word] for word in wording), key=len)
    spare = int(len(wording) * (1 - _CONTAINED) + 1e-9)
    candidates = {number for numbers in rarest[: spare + 1] for number in numbers}
    return [number for number in sorted(candidates) if len(wording - words[number]) <= spare]


def _says_the_same(shorter: Remark, longer: Remark) -> bool:
    """One frame may hold different praise: "all who knew him found him kind", or "honest"."""
    same_side = any(name in TRAITS for name, _ in shorter.poles & longer.poles)
    return same_side and _markers(shorter) <= _markers(longer)


def _markers(remark: Remark) -> set[str]:
    return {one.marker for one in remark.page.mentions_in(remark.statement) if one.about in SIGNS}
