"""The user's own coding of mentions and sentences, which follows the wording from page to page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from crawler.people import Person, name_key
from lexicon.markers import Lexicon
from lexicon.mentions import Mention
from lexicon.sentences import sentence_spans
from lexicon.statements import Coding, Statement
from profiler.analysis.store import codings_in, facets_text
from profiler.database import Database

# This much wording on each side of a word finds it again in a sentence that was edited.
_CONTEXT = 30
_FOOTNOTE = re.compile(r"\[\w{1,3}\]")


class Correction(NamedTuple):
    sentence: str
    start: int
    word: str
    marker: str
    about: str
    blind: bool = False


class SentenceCorrection(NamedTuple):
    sentence: str
    kind: str
    #: Empty for a sentence that is no statement.
    facets: tuple[Coding, ...]
    #: If it was in a blind sample: what it was given there, and its sampling weight.
    blind_facets: tuple[Coding, ...] | None = None
    weight: float | None = None


class RecodedSentence(NamedTuple):
    """A correction in its place in a text."""

    #: What counts. Without facets, nothing does.
    coded: Statement
    #: The reader's own answer, unless it passed the sentence over.
    product: Statement | None
    correction: SentenceCorrection

    @property
    def offset(self) -> int:
        return self.coded.offset

    def holds(self, offset: int) -> bool:
        return 0 <= offset - self.offset < len(self.coded.sentence)


def corrections_of(db: Database, person: Person) -> list[Correction]:
    sql = f"SELECT {', '.join(Correction._fields)} FROM corrections WHERE person_id = ?"
    return [Correction(*row) for row in db.query(f"{sql} ORDER BY rowid", [person.id])]


def store_corrections(db: Database, corrections: Iterable[tuple[Person, Correction]]) -> None:
    with db.transaction():
        db.conn.executemany(
            f"""INSERT INTO corrections (person_id, {", ".join(Correction._fields)})
                VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (person_id, sentence, start) DO UPDATE SET about = excluded.about,
                    blind = excluded.blind OR (blind AND about = excluded.about)""",
            [(person.id, *correction) for person, correction in corrections],
        )


def apply_corrections(
    text: str, mentions: Sequence[Mention], corrections: Sequence[Correction], lexicon: Lexicon
) -> tuple[list[Mention], dict[int, str]]:
    """The mentions as the user coded them, and the product's own answer for each of those.

    A coded word that the finder no longer reports is put back.
    """
    found = {mention.offset: mention for mention in mentions}
    coded = dict(found)
    overruled = {}
    # Whole sentences come last, so that they outrank a match on nearby words alone.
    located = sorted(
        ((fix, *_locate(text, fix)) for fix in corrections if fix.marker in lexicon),
        key=lambda entry: entry[1],
    )
    for fix, _, offsets in located:
        for offset in offsets:
            absent = Mention(fix.marker, fix.word, offset, fix.sentence, fix.start, "unrelated")
            mention = found.get(offset, absent)
            overruled[offset] = mention.about
            coded[offset] = replace(mention, about=fix.about, confidence=1.0)
    return [coded[offset] for offset in sorted(coded)], overruled


def _locate(text: str, fix: Correction) -> tuple[bool, list[int]]:
    """Whether the whole sentence is in the text, and the offsets of the coded word."""
    near = max(fix.start - _CONTEXT, 0), fix.start + len(fix.word) + _CONTEXT
    for whole, (first, last) in ((True, (0, len(fix.sentence))), (False, near)):
        wording = fix.sentence[first:last]
        if wording in text:
            places = re.finditer(re.escape(wording), text)
            return whole, [place.start() + fix.start - first for place in places]
    # The sentence may have been coded with marks that its page has since been cleaned of.
    from crawler.cleaning import clean_text

    sentence = clean_text(fix.sentence)
    starts = [found.start() for found in re.finditer(re.escape(fix.word), sentence)]
    if sentence == fix.sentence or not starts:
        return False, []
    earlier = fix.sentence.count(fix.word, 0, fix.start)
    return _locate(
        text, fix._replace(sentence=sentence, start=starts[min(earlier, len(starts) - 1)])
    )


def sentence_corrections_of(db: Database, person: Person) -> list[SentenceCorrection]:
    rows = db.query(
        f"""SELECT {", ".join(SentenceCorrection._fields)} FROM statement_corrections
            WHERE person_id = ? ORDER BY rowid""",
        [person.id],
    )
    return [
        SentenceCorrection(
            sentence, kind, codings_in(facets), None if blind is None else codings_in(blind), weight
        )
        for sentence, kind, facets, blind, weight in rows
    ]


def store_sentence_corrections(
    db: Database, corrections: Iterable[tuple[Person, SentenceCorrection]]
) -> None:
    with db.transaction():
        for person, (sentence, kind, facets, blind, weight) in corrections:
            first = None if blind is None else facets_text(blind)
            db.conn.execute(
                """INSERT INTO statement_corrections VALUES (?, ?, ?, ?, ?, ?)
                   ON CONFLICT (person_id, sentence) DO UPDATE SET
                       kind = excluded.kind, facets = excluded.facets,
                       blind_facets = coalesce(excluded.blind_facets, blind_facets),
                       weight = coalesce(excluded.weight, weight)""",
                [person.id, sentence, kind, facets_text(facets), first, weight],
            )


def wording_of(sentence: str) -> str:
    """Its words, without the spacing, marks and footnotes that another extraction may change."""
    return name_key(_FOOTNOTE.sub("", sentence))


@lru_cache(maxsize=10_000)
def _wordings(sentence: str) -> frozenset[str]:
    """As it was coded, and as it reads once its page is cleaned."""
    from crawler.cleaning import clean_text

    return frozenset(map(wording_of, [sentence, clean_text(sentence)]))


def apply_sentence_corrections(
    text: str, statements: Sequence[Statement], corrections: Sequence[SentenceCorrection]
) -> tuple[list[Statement], list[RecodedSentence]]:
    """The statements as the user coded them, and each correction that this text has."""
    if not corrections:
        return list(statements), []
    fixes = {key: fix for fix in corrections for key in _wordings(fix.sentence)}
    found = {one.offset: one for one in statements}
    recoded = []
    for start, end in sentence_spans(text):
        if fix := fixes.get(wording_of(text[start:end])):
            product = found.pop(start, None)
            coded = Statement(text[start:end], start, fix.kind, fix.facets)
            # A correction that was taken back leaves the scores as they were.
            if product and (product.kind, set(product.facets)) == (fix.kind, set(fix.facets)):
                coded = product
            recoded.append(RecodedSentence(coded, product, fix))
    found |= {one.offset: one.coded for one in recoded if one.coded.facets}
    return [found[offset] for offset in sorted(found)], recoded
