"""Keep a coder's answers to whom each mention is about."""

from collections.abc import Iterator, Sequence

from crawler.corpus.pages import pages_of
from crawler.errors import UserError
from crawler.files.tables import Row
from crawler.people import Person, name_key
from lexicon.markers import Lexicon
from lexicon.mentions import ABOUT
from profiler.analysis.biography import Biography, CitedMention
from profiler.analysis.corrections import Correction, store_corrections
from profiler.analysis.pipeline import Analyser, analyse
from profiler.cohort.kappa import CoderAgreement, coder_agreement
from profiler.cohort.mention_sheet import CodedRow, mention_id
from profiler.cohort.sheets import is_same_sentence, rows_by_person
from profiler.database import Database


def recode_mentions(db: Database, codings: Sequence[CodedRow], lexicon: Lexicon) -> CoderAgreement:
    by_row: dict[tuple[Person, str], tuple[CodedRow, Correction, str]] = {}
    for coding, person, fix, product in _resolved(db, codings, lexicon):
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
    by_person = rows_by_person(db, codings)
    found = analyse(db, list(by_person), Biography.cited_mentions, Analyser(lexicon))
    known = {
        (person, mention_id(person.name, one.sentence, one.start)): one
        for person, mentions in zip(by_person, found, strict=True)
        for one in reversed(mentions)  # Of a repeated sentence, the first is the one that counts.
    }
    for person, coding in ((person, one) for person, own in by_person.items() for one in own):
        row = coding.row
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


def _is_row_of(mention: CitedMention, row: Row) -> bool:
    marker = row["marker"] or mention.marker
    return name_key(marker) == name_key(mention.marker) and is_same_sentence(row, mention.sentence)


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
