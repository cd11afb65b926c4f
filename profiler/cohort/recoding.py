"""Read a coded sheet back, keep its corrections, and say how well coder and product agree."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rapidfuzz import fuzz

from crawler.corpus.pages import pages_of
from crawler.corpus.people import find_person, get_person
from crawler.errors import UserError
from crawler.files.tables import Row
from crawler.people import Person, as_wikidata_id, name_key
from lexicon.markers import Lexicon, default_lexicon
from lexicon.mentions import ABOUT
from profiler.analysis.biography import Biography, CitedMention
from profiler.analysis.corrections import Correction, store_corrections
from profiler.analysis.pipeline import Analyser, analyse
from profiler.cohort.kappa import CoderAgreement, coder_agreement
from profiler.cohort.sheet import CodedRow, mention_id, read_codings
from profiler.database import Database

# A sentence survives a spreadsheet at least this well, even in an old code page.
_SAME_SENTENCE = 80


def recode(db: Database, path: str | Path, *, lexicon: Lexicon | None = None) -> CoderAgreement:
    """Any fault in the sheet is an error, and then no correction is kept."""
    codings = list(read_codings(Path(path)))
    if not codings:
        raise UserError(f"{path} has no coded rows. Fill in `about` with {', '.join(ABOUT)}.")
    by_row: dict[tuple[Person, str], tuple[CodedRow, Correction, str]] = {}
    for coding, person, fix, product in _resolved(db, codings, lexicon or default_lexicon()):
        earlier, _, _ = by_row.setdefault((person, coding.row["mention"]), (coding, fix, product))
        if earlier.about != coding.about:
            raise UserError(f"{coding.row.place} contradicts line {earlier.row.line}. Keep one.")
    store_corrections(
        db,
        [
            (person, fix._replace(blind=coding.is_blind))
            for (person, _), (coding, fix, _) in by_row.items()
            if coding.is_users
        ],
    )
    return coder_agreement([(product, coding.about) for coding, _, product in by_row.values()])


def _resolved(
    db: Database, codings: Sequence[CodedRow], lexicon: Lexicon
) -> Iterator[tuple[CodedRow, Person, Correction, str]]:
    """Each row's person, its correction, and the product's own answer."""
    rows = {(coding.row["name"], coding.row["id"]): coding.row for coding in reversed(codings)}
    owners = {key: _owner(db, row) for key, row in rows.items()}
    people = list(dict.fromkeys(owners.values()))
    found = analyse(db, people, Biography.cited_mentions, Analyser(lexicon))
    known = {
        (person, mention_id(person.name, one.sentence, one.start)): one
        for person, mentions in zip(people, found, strict=True)
        for one in reversed(mentions)  # Of a repeated sentence, the first is the one that counts.
    }
    for coding in codings:
        row = coding.row
        person = owners[row["name"], row["id"]]
        if (one := known.get((person, row["mention"].casefold()))) and _is_row_of(one, row):
            fix = Correction(one.sentence, one.start, one.word, one.marker, coding.about)
            yield coding, person, fix, one.product_about or one.about
        elif row["marker"] and row["marker"] not in lexicon:
            raise UserError(
                f'{row.place}: "{row["marker"][:40]}" is not in the lexicon. If the export used '
                "your own, give it with --lexicon."
            )
        elif retired := _no_longer_reported(db, person, coding):
            yield (
                coding,
                person,
                retired,
                row["product_about"] if row["product_about"] in ABOUT else "unrelated",
            )
        else:
            raise UserError(
                f'{row.place}: {person.name} has no mention "{row["mention"][:20]}" of '
                f'"{row["marker"][:40]}" in that sentence. Change only `about`, or export again.'
            )


def _owner(db: Database, row: Row) -> Person:
    name, identity = row["name"], as_wikidata_id(row["id"])
    try:
        # A spreadsheet that saves in an old code page writes ? for the letters that it lacks.
        if "?" in name and not identity:
            pattern = re.sub(r"[*\[]", r"[\g<0>]", name)
            fitting = db.query("SELECT name FROM people WHERE name GLOB ?", [pattern])
            name = fitting[0]["name"] if len(fitting) == 1 else name
        return find_person(db, name, identity) or get_person(db, name)
    except UserError as error:
        raise UserError(f"{row.place}: {error}") from None


def _is_row_of(mention: CitedMention, row: Row) -> bool:
    marker, sentence = row["marker"] or mention.marker, row["sentence"] or mention.sentence
    return (
        name_key(marker) == name_key(mention.marker)
        and fuzz.ratio(name_key(sentence), name_key(mention.sentence)) >= _SAME_SENTENCE
    )


def _no_longer_reported(db: Database, person: Person, coding: CodedRow) -> Correction | None:
    """A row from an earlier analyser, if it is intact and its sentence is still in a page."""
    row = coding.row
    fix = Correction(
        row["sentence"], int(row.number("start") or 0), row["word"], row["marker"], coding.about
    )
    intact = (
        mention_id(person.name, fix.sentence, fix.start) == row["mention"]
        and fix.sentence.startswith(fix.word, fix.start)
        and name_key(fix.word)[:3] == name_key(fix.marker)[:3]
    )
    pages = pages_of(db, person, kept_only=False) if intact else []
    return fix if any(fix.sentence in page.text for page in pages) else None
