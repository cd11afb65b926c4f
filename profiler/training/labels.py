"""Read a table of what people are known or thought to be like."""

import re
import statistics
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

from crawler.errors import UserError
from crawler.files.frames import TableSource, read_rows, table_name
from crawler.files.tables import MISSING, Row
from crawler.people import as_wikidata_id
from lexicon.traits import TRAITS
from profiler.traits import SYNONYMS

# For each letter of a code: its trait, the high and the low letter, and its share's column.
_MBTI = [
    ("extraversion", "E", "I", "share_ei"),
    ("intellect", "N", "S", "share_sn"),
    ("agreeableness", "F", "T", "share_tf"),
    ("conscientiousness", "J", "P", "share_jp"),
]
_SLOAN = [
    ("extraversion", "S", "R"),
    ("emotional_stability", "C", "L"),
    ("conscientiousness", "O", "U"),
    ("agreeableness", "A", "E"),
    ("intellect", "I", "N"),
]
_MBTI_CODE = re.compile(r"([EI][SN][TF][JP])(\s*[-–_ ]?\s*[AT])?")
_SLOAN_CODE = re.compile(r"[SRX][CLX][OUX][AEX][INX]")

#: Each column that can name a trait: the trait, and whether the column is its reverse.
_COLUMNS = {name: (SYNONYMS.get(name, name), False) for name in [*TRAITS, *SYNONYMS]}
_COLUMNS["neuroticism"] = ("emotional_stability", True)
_WORDS = dict.fromkeys(["high", "y", "yes", "true"], True) | dict.fromkeys(
    ["low", "n", "no", "false"], False
)
# What a code without a count or a share is worth: about the median of those that have them.
_USUAL_VOTES = {"votes": 20.0, "sloan_votes": 4.0}
_USUAL_SHARE = 0.9
# Imagined votes for each side, which keep a few real ones from counting as certainty.
_PRIOR_VOTES = 1.0
# The weight of a `sloan` letter beside the MBTI letter for the same trait.
_SECOND_OPINION = 0.5


@dataclass(frozen=True, slots=True)
class Label:
    """One person's row."""

    name: str
    wikidata_id: str | None
    place: str
    #: Whether the person is on the high pole of each trait that the row gives.
    high: Mapping[str, bool]
    #: How clearly, from 0 to about 1, by vote shares and counts or by the size of a number.
    strength: Mapping[str, float]
    #: Every cell of the row, for baselines and audits.
    cells: Mapping[str, str] = field(default_factory=dict)


def read_labels(table: TableSource) -> list[Label]:
    rows = list(read_rows(table, [("name",)]))
    if not has_labels(rows):
        raise UserError(
            f"{table_name(table)} has no labels. Give rows with `mbti`, `sloan` or a column "
            f"for a trait ({', '.join(TRAITS)})."
        )
    return labels_of(rows)


def has_labels(rows: list[Row]) -> bool:
    return any(row.cells.keys() & {"mbti", "sloan", *_COLUMNS} for row in rows)


def labels_of(rows: list[Row]) -> list[Label]:
    """A trait's own column outranks `mbti`, which outranks `sloan`.

    A column of numbers is split at its median.
    """
    given = {column for row in rows for column in row.cells}
    columns = {column: _column(rows, column) for column in _COLUMNS if column in given}
    for first, second in combinations(columns, 2):
        if _COLUMNS[first][0] == _COLUMNS[second][0] and any(
            one and other and one * other < 0
            for one, other in zip(columns[first], columns[second], strict=True)
        ):
            raise UserError(
                f"{rows[0].path}: {first} and {second} are one trait, and disagree. Keep one."
            )
    labels = []
    for number, row in enumerate(rows):
        if not row["name"] and not row["id"]:
            raise UserError(f"{row.place} has no name. Add one or remove the row.")
        mbti, sloan = _mbti(row), _sloan(row)
        own = {_COLUMNS[name][0]: value for name in columns if (value := columns[name][number])}
        chosen = sloan | mbti | own
        joined = {
            trait: (mbti[trait] + _SECOND_OPINION * sloan[trait]) / (1 + _SECOND_OPINION)
            for trait in (mbti.keys() & sloan.keys()) - own.keys()
        }
        high = {trait: value > 0 for trait, value in chosen.items()}
        strength = {
            trait: max(value if high[trait] else -value, 0.0)
            for trait, value in (chosen | joined).items()
        }
        identity = as_wikidata_id(row["id"])
        labels.append(Label(row["name"], identity, row.place, high, strength, row.cells))
    return labels


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).rstrip(".")


def _mbti(row: Row) -> dict[str, float]:
    if row["mbti"].casefold() in MISSING:
        return {}
    code = _MBTI_CODE.fullmatch(_plain(row["mbti"]).upper())
    if not code:
        raise UserError(
            f'{row.place}: "{row["mbti"][:40]}" is not an MBTI type (E/I, S/N, T/F, J/P). '
            "Correct it or leave it empty."
        )
    strengths = {}
    for letter, (trait, high, _, column) in zip(code[1], _MBTI, strict=True):
        share = row.number(column)
        if share is not None and not 0 <= share <= 100:
            raise UserError(f"{row.place}: {column} is {share:g}. Give a share from 0 to 1.")
        share = _USUAL_SHARE if share is None else share / 100 if share > 1 else share
        # A tied vote still has the letter that the source gave it.
        margin = max(2 * share - 1, 0.05) * _trust(row, "votes")
        strengths[trait] = margin if letter == high else -margin
    return strengths


def _sloan(row: Row) -> dict[str, float]:
    code = _plain(row["sloan"]).upper()
    if code.casefold() in MISSING:
        return {}
    if not _SLOAN_CODE.fullmatch(code):
        raise UserError(
            f'{row.place}: "{row["sloan"][:40]}" is not a SLOAN code (S/R, C/L, O/U, A/E, I/N). '
            "Correct it or leave it empty."
        )
    trust = _trust(row, "sloan_votes")
    return {
        trait: trust if letter == high else -trust
        for letter, (trait, high, _) in zip(code, _SLOAN, strict=True)
        if letter != "X"
    }


def _trust(row: Row, column: str) -> float:
    # A count of votes has no decimals, so "1,234" is not ambiguous here.
    count = Row(row.path, row.line, {column: re.sub(r"[,.](?=\d{3}\b)", "", row[column])})
    votes = max(count.number(column) or _USUAL_VOTES[column], 1.0)
    return votes / (votes + 2 * _PRIOR_VOTES)


def _column(rows: list[Row], column: str) -> list[float | None]:
    """A trait's column as signed strengths, never 0."""
    sign = -1 if _COLUMNS[column][1] else 1
    words = [_plain(row[column]).casefold() for row in rows]
    if any(word in _WORDS for word in words):
        for row, word in zip(rows, words, strict=True):
            if word not in _WORDS and word not in MISSING:
                raise UserError(
                    f'{row.place}: {column} is "{row[column][:40]}". '
                    "Use high/low, y/n or numbers, one kind for the whole column."
                )
        return [sign * (2.0 * _WORDS[word] - 1) if word in _WORDS else None for word in words]
    numbers = [row.number(column) for row in rows]
    known = sorted(sign * number for number in numbers if number is not None)
    if len(set(known)) < 2:
        return [None if number is None else sign * (2.0 * (number > 0) - 1) for number in numbers]
    # The gap between two neighbouring values that is nearest to the median, so ties stay together.
    gaps = [rank for rank in range(1, len(known)) if known[rank - 1] < known[rank]]
    rank = min(gaps, key=lambda rank: abs(2 * rank - len(known)))
    cut = (known[rank - 1] + known[rank]) / 2
    spread = statistics.fmean(abs(value - cut) for value in known)
    return [None if number is None else (sign * number - cut) / spread for number in numbers]
