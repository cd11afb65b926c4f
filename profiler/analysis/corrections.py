"""The user's own coding of mentions, which follows the wording from page to page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from crawler.cleaning import clean_text
from crawler.people import Person
from lexicon.markers import Lexicon
from lexicon.mentions import Mention
from profiler.database import Database

# This much wording on each side of a word finds it again in a sentence that was edited.
_CONTEXT = 30


class Correction(NamedTuple):
    sentence: str
    start: int
    word: str
    marker: str
    about: str
    blind: bool = False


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
    sentence = clean_text(fix.sentence)
    starts = [found.start() for found in re.finditer(re.escape(fix.word), sentence)]
    if sentence == fix.sentence or not starts:
        return False, []
    earlier = fix.sentence.count(fix.word, 0, fix.start)
    return _locate(
        text, fix._replace(sentence=sentence, start=starts[min(earlier, len(starts) - 1)])
    )
