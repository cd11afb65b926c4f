"""Statements as rows that a person can check in a spreadsheet and hand back, and a blind sample."""

import hashlib
import heapq
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from crawler.errors import UserError
from crawler.files.tables import Row
from crawler.people import name_key
from lexicon.statements import Coding, Statement
from lexicon.traits import FACETS, KINDS
from profiler.analysis.biography import AnalysedPage, Biography, CitedStatement, Sentence
from profiler.analysis.corrections import wording_of
from profiler.analysis.store import facets_text
from profiler.cohort.kappa import CodedPair
from profiler.render.output import write_csv

#: What a coder writes for a sentence that is no statement.
NONE = "none"
#: In a blind sample, the same number in every row: how many times less likely a sentence was to
#: be drawn if the reader had passed it over.
ODDS = "sampling_odds"

_PLACE = ["url", "source", "date", "locator", "section"]
COLUMNS = [
    *["name", "id", "sentence", "facets", "kind", "traits", "confidence", "markers", *_PLACE],
    *["offset", "product_facets", "product_kind", "corrected", "statement"],
]
_BLIND = ["name", "id", "before", "sentence", "facets", "kind", *_PLACE, ODDS, "statement"]
_CONTEXT_CHARACTERS = 300

_EMPTY = frozenset({"", "na", "nan"})
_STRUCK_OUT = frozenset({NONE, "no", "0", "-", "not a statement"})
_FACET_NAMES = {key: name for name, facet in FACETS.items() for key in (name, facet.code)}
_KIND_NAMES = {key: kind for kind in KINDS for key in (kind, kind[0])}
_CODING = re.compile(r"([a-z]+)[\s:=_]*(high|low|[+−–-])(?![a-z])|(high|low)[\s:=_]+([a-z]+)")


class SheetStatement(NamedTuple):
    #: One that the user struck out has no facets.
    cited: CitedStatement
    #: The reader's own answer. None for a sentence that the user added.
    product: Statement | None


@dataclass(frozen=True)
class CodedSentence:
    row: Row
    #: Empty for a sentence that is no statement.
    facets: tuple[Coding, ...]
    #: Empty where the coder gave none.
    kind: str

    @property
    def has_notes(self) -> bool:
        return any(self.row[column] for column in self.row.cells.keys() - {*COLUMNS, *_BLIND})

    @property
    def shown(self) -> tuple[Coding, ...] | None:
        """The reader's facets, if the coder could see them."""
        return _facets(self.row, "product_facets") if self.row["product_facets"] else None

    @property
    def is_users(self) -> bool:
        """False for a row that only repeats the reader's answer, which nobody may have read."""
        same_kind = self.kind in ("", self.row["product_kind"].casefold())
        return self.facets != self.shown or not same_kind or self.row["corrected"] == "1"


def statement_id(name: str, sentence: str, *, passed_over: bool = False) -> str:
    """A blind sample's ids differ by `passed_over`, which no coder can see in a hash."""
    key = f"{name_key(name)}\n{wording_of(sentence)}\n{passed_over}"
    return "s" + hashlib.sha256(key.encode()).hexdigest()[:12]


def sheet_statements(biography: Biography) -> list[SheetStatement]:
    """Each distinct statement, and those that the user struck out."""
    distinct: dict[str, SheetStatement] = {}
    for page in biography.pages:
        rows: dict[int, tuple[Statement, Statement | None]]
        rows = {one.offset: (one, one) for one in page.statements}
        for one in page.recoded_sentences:
            if one.product or one.coded.facets:
                rows[one.offset] = one.coded, one.product
        for _, (statement, product) in sorted(rows.items()):
            row = SheetStatement(biography.cite_statement(page, statement), product)
            distinct.setdefault(wording_of(statement.sentence), row)
    return list(distinct.values())


def blind_pairs(biography: Biography) -> list[CodedPair]:
    recoded = {one.correction: one for page in biography.pages for one in page.recoded_sentences}
    return [
        CodedPair(one.product.facets if one.product else (), fix.blind_facets, fix.weight)
        for fix, one in recoded.items()
        if fix.blind_facets is not None and fix.weight
    ]


def statement_row(one: SheetStatement) -> dict[str, object]:
    cited, product = one
    return vars(cited) | {
        "facets": facets_text((own.facet, own.pole) for own in cited.facets) or NONE,
        "kind": cited.kind if cited.facets else "",
        "traits": ", ".join(dict.fromkeys(f"{own.trait} {own.pole}" for own in cited.facets)),
        "markers": ", ".join(own.marker for own in cited.markers),
        "product_facets": facets_text(product.facets) if product else NONE,
        "product_kind": product.kind if product else "",
        "corrected": int(cited.corrected),
        "statement": statement_id(cited.name, cited.sentence),
    }


class Stratum(NamedTuple):
    """The statements that the reader found, or the sentences that it passed over."""

    size: int
    #: Its first rows in a random order, each after its place in that order.
    drawn: list[tuple[bytes, dict[str, object]]]


def draw_sentences(size: int, seed: int, biography: Biography) -> tuple[Stratum, Stratum]:
    """All that one person could add to a sample. A hash orders them, whichever worker reads."""
    strata: tuple[list[tuple[bytes, Sentence]], ...] = ([], [])
    found = {page.page.url: _found_offsets(page) for page in biography.pages}
    for sentence in biography.sentences:
        place = hashlib.sha256(f"{seed}\n{biography.person.name}\n{sentence.text}".encode())
        strata[sentence.offset not in found[sentence.page.page.url]].append(
            (place.digest(), sentence)
        )
    first, second = (
        Stratum(
            len(stratum),
            [
                (place, _blind_row(biography, sentence, passed_over=bool(number)))
                for place, sentence in heapq.nsmallest(size, stratum, key=itemgetter(0))
            ],
        )
        for number, stratum in enumerate(strata)
    )
    return first, second


def write_statement_sample(
    path: Path, people: Iterable[tuple[Stratum, Stratum]], size: int
) -> None:
    """Half from each stratum, shuffled, with nothing of the reader's answers."""
    found = passed = Stratum(0, [])
    for own_found, own_passed in people:
        found, passed = _joined(found, own_found, size), _joined(passed, own_passed, size)
    first = found.drawn[: max(size // 2, size - passed.size)]
    second = passed.drawn[: size - len(first)]
    odds = len(first) / found.size / (len(second) / passed.size) if first and second else 1
    # Places in the larger stratum run lower, so their order would give the answers away.
    drawn = sorted((row for _, row in first + second), key=lambda row: str(row["statement"]))
    rows = (map((row | {ODDS: round(odds, 2) or 0.01}).get, _BLIND) for row in drawn)
    write_csv(path, _BLIND, rows, bom=True)


def coded_sentences(rows: Iterable[Row]) -> Iterator[CodedSentence]:
    """The rows that are coded. To clear a statement's facets is to strike it out."""
    for row in rows:
        kind = row["kind"].casefold()
        if kind not in {*_KIND_NAMES, *_EMPTY, *_STRUCK_OUT}:
            raise UserError(
                f'{row.place}: "{row["kind"][:40]}" is not a kind. Use {", ".join(KINDS)}.'
            )
        if kind in _STRUCK_OUT:
            yield CodedSentence(row, (), "")
        elif row["facets"].casefold() not in _EMPTY or row["product_facets"]:
            yield CodedSentence(row, _facets(row, "facets"), _KIND_NAMES.get(kind, ""))
        elif kind in _KIND_NAMES or (row["sentence"] and not row["statement"]):
            raise UserError(f'{row.place} has no facets. Write some, such as "compassion high".')


def _facets(row: Row, column: str) -> tuple[Coding, ...]:
    """From "compassion high, temper low", or the codebook's "com+ tem-"."""
    cell = row[column].casefold()
    if cell in _EMPTY | _STRUCK_OUT:
        return ()
    named = [(one[1] or one[4], one[2] or one[3]) for one in _CODING.finditer(cell)]
    if not named or name_key(_CODING.sub("", cell)) or any(n not in _FACET_NAMES for n, _ in named):
        raise UserError(
            f'{row.place}: "{row[column][:60]}" is not a list of facets with their poles. Write '
            f'"compassion high, temper low", or "{NONE}". The facets are {", ".join(FACETS)}.'
        )
    codings = dict.fromkeys(
        Coding(_FACET_NAMES[name], "high" if pole in ("high", "+") else "low")
        for name, pole in named
    )
    if len({one.facet for one in codings}) < len(codings):
        raise UserError(f"{row.place} gives a facet both poles. Keep the one that it asserts.")
    return tuple(codings)


def _found_offsets(page: AnalysedPage) -> set[int]:
    recoded = page.recoded_sentences
    kept = {one.offset for one in page.statements} - {one.offset for one in recoded}
    return kept | {one.offset for one in recoded if one.product}


def _blind_row(biography: Biography, sentence: Sentence, *, passed_over: bool) -> dict[str, object]:
    page, offset = sentence.page, sentence.offset
    cited = biography.cite_statement(page, Statement(sentence.text, offset, "", ()))
    before = " ".join(page.page.text[max(offset - _CONTEXT_CHARACTERS, 0) : offset].split())
    return vars(cited) | {
        "before": f"… {before.partition(' ')[2]}" if offset > _CONTEXT_CHARACTERS else before,
        "facets": "",
        "statement": statement_id(cited.name, cited.sentence, passed_over=passed_over),
    }


def _joined(first: Stratum, second: Stratum, size: int) -> Stratum:
    drawn = sorted(first.drawn + second.drawn, key=itemgetter(0))
    return Stratum(first.size + second.size, drawn[:size])
