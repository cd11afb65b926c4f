"""Keep a coder's changes to statements, with those that they struck out or added."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from crawler.errors import UserError
from crawler.people import Person
from lexicon.statements import Statement
from profiler.analysis.biography import Biography
from profiler.analysis.corrections import (
    SentenceCorrection,
    store_sentence_corrections,
    wording_of,
)
from profiler.analysis.pipeline import Analyser, analyse
from profiler.cohort.kappa import CodedPair, StatementAgreement, statement_agreement
from profiler.cohort.sheets import is_same_sentence, rows_by_person
from profiler.cohort.statement_sheet import ODDS, CodedSentence, sheet_statements, statement_id
from profiler.database import Database

_FEWEST_WORDS = 3


class _Candidate(NamedTuple):
    sentence: str
    wording: str
    #: The reader's own answer.
    product: Statement | None


def recode_statements(
    db: Database, codings: Sequence[CodedSentence], analyser: Analyser
) -> StatementAgreement:
    by_person = rows_by_person(db, codings)
    texts = analyse(db, list(by_person), _candidates, analyser)
    fixes: dict[tuple[Person, str], tuple[CodedSentence, SentenceCorrection]] = {}
    pairs: dict[tuple[Person, str], CodedPair] = {}
    for person, candidates in texts:
        own = by_person[person]
        known = _by_id(person, candidates.values(), blind=any(coding.row[ODDS] for coding in own))
        for coding in own:
            found, weight, intact = _find(person, coding, known, candidates)
            key = person, found.wording
            product = found.product.facets if found.product else ()
            shown = coding.shown if intact else None
            pair = CodedPair(product if shown is None else shown, coding.facets, weight)
            if intact and not coding.is_users:
                pairs.setdefault(key, pair)
                continue
            kind = coding.kind or (found.product.kind if found.product else "description")
            blind = coding.facets if weight else None
            fix = SentenceCorrection(found.sentence, kind, coding.facets, blind, weight)
            earlier, _ = fixes.setdefault(key, (coding, fix))
            if set(earlier.facets) != set(coding.facets):
                raise UserError(
                    f"{coding.row.place} contradicts line {earlier.row.line}. Keep one."
                )
            pairs[key] = pair
    store_sentence_corrections(db, [(person, fix) for (person, _), (_, fix) in fixes.items()])
    return statement_agreement(list(pairs.values()))


def _candidates(biography: Biography) -> tuple[Person, dict[str, _Candidate]]:
    """Each distinct sentence, by its wording."""
    products = {one.text: None for one in biography.sentences} | {
        cited.sentence: product for cited, product in sheet_statements(biography)
    }
    distinct: dict[str, _Candidate] = {}
    for sentence, product in products.items():
        if (wording := wording_of(sentence)) not in distinct or product:
            distinct[wording] = _Candidate(sentence, wording, product)
    return biography.person, distinct


def _by_id(
    person: Person, candidates: Iterable[_Candidate], *, blind: bool
) -> dict[str, tuple[_Candidate, bool]]:
    return {
        statement_id(person.name, one.sentence, passed_over=passed_over): (one, passed_over)
        for one in candidates
        for passed_over in {False, blind}
    }


def _find(
    person: Person,
    coding: CodedSentence,
    known: Mapping[str, tuple[_Candidate, bool]],
    candidates: Mapping[str, _Candidate],
) -> tuple[_Candidate, float | None, bool]:
    """A row's sentence, its weight if it was drawn blind, and whether we wrote the row."""
    row = coding.row
    wording = wording_of(row["sentence"])
    found, passed_over = known.get(row["statement"].casefold(), (None, False))
    # To add a sentence, a coder may copy a row and type over it, so the words outrank the id.
    matches = [candidates[wording]] if wording in candidates else []
    if found and (matches == [found] or (not matches and is_same_sentence(row, found.sentence))):
        odds = row.number(ODDS)
        return found, (odds if passed_over else 1.0) if odds and odds > 0 else None, True
    if not matches and len(wording.split()) >= _FEWEST_WORDS:
        matches = [one for one in candidates.values() if f" {wording} " in f" {one.wording} "]
    if len(matches) == 1:
        return matches[0], None, False
    fault = f"{len(matches)} sentences with" if matches else "no sentence with"
    raise UserError(
        f'{row.place}: the text of {person.name} has {fault} "{row["sentence"][:60]}". Copy one '
        "whole sentence to a row, or export again if the text has changed."
    )
