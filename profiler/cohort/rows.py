"""A cohort as flat tables, for the files of an export and for data frames."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from crawler.files.tables import parse_number
from profiler.cohort import mention_sheet, statement_sheet
from profiler.cohort.measurement import scores_on
from profiler.cohort.members import Member
from profiler.cohort.study import Cohort
from profiler.profiles.records import Portion, Profile
from profiler.profiles.rows import profile_columns, profile_row

Cells = Mapping[str, object]
#: The columns, and the rows. A row may lack some, or have others.
Rows = tuple[Sequence[str], Iterable[Cells]]

_DIGITS = 6
_PAGE_FIELDS = ["url", "source", "title", "revision", "dated", "fetched_at", "text_hash", "licence"]
_PORTION_COLUMNS = [
    *["name", "id", "source", "period", "date", "last_date", "words", "trait", "score", "low"],
    *["high", "verdict", "support", "statements", "disputed"],
]
_ASSOCIATION_COLUMNS = [
    *["trait", "variable", "controls", "beta", "low", "high", "p", "n"],
    *["p_uncorrected", "level", "against"],
]


def _scores(cohort: Cohort) -> Rows:
    traits = cohort.model.traits
    ours = [*profile_columns(traits), *(f"{trait}_cohort_percentile" for trait in traits)]
    columns = sorted({column for member in cohort.members for column in member.columns})
    # The user's own "words" or "id" must not pass for the product's.
    theirs = {name: f"own_{name}" if name in ours else name for name in columns}
    rows = [profile_row(member.profile) for member in cohort.members]
    for column, name in theirs.items():
        cells = _typed([member.columns.get(column, "") for member in cohort.members])
        for row, cell in zip(rows, cells, strict=True):
            row[name] = cell
    for trait in traits:
        ranked = scores_on(cohort.members, trait)
        ranked.sort()
        for row, member in zip(rows, cohort.members, strict=True):
            if own := member.score(trait):
                # The middle rank of equal scores, so that a lone person is at 50.
                rank = (
                    ranked.searchsorted(own.score) + ranked.searchsorted(own.score, "right")
                ) / 2
                row[f"{trait}_cohort_percentile"] = round(100 * float(rank) / len(ranked), 2)
    return [*ours[:2], *theirs.values(), *ours[2:]], rows


def _typed(cells: Sequence[str]) -> Sequence[object]:
    """A column of numbers as numbers, however they were written. Codes such as 007 stay text."""
    with suppress(ValueError):
        numbers = [parse_number(cell) for cell in cells]
        is_code = any(cell.isdigit() and str(int(float(cell))) != cell for cell in cells)
        if not is_code and any(number is not None for number in numbers):
            return [int(one) if one is not None and one.is_integer() else one for one in numbers]
    return [cell or None for cell in cells]


def _mentions(cohort: Cohort) -> Rows:
    mentions = (one for member in cohort.members for one in member.mentions)
    return mention_sheet.COLUMNS, map(mention_sheet.mention_row, mentions)


def _statements(cohort: Cohort) -> Rows:
    statements = (one for member in cohort.members for one in member.statements)
    return statement_sheet.COLUMNS, map(statement_sheet.statement_row, statements)


def _sources(cohort: Cohort) -> Rows:
    rows = (
        _identity(member)
        | {field: getattr(page, field) for field in [*_PAGE_FIELDS, "decision"]}
        | {"words_used": words}
        for member in cohort.members
        for page, words in member.pages
    )
    return ["name", "id", *_PAGE_FIELDS, "words_used", "decision"], rows


def _by_source(cohort: Cohort) -> Rows:
    rows = (
        _identity(member) | row
        for member in cohort.members
        if (profile := member.profile).traits
        for column, portions in [("source", profile.by_source), ("period", profile.by_period)]
        for portion in portions
        for row in _portion_rows(profile, column, portion)
    )
    return _PORTION_COLUMNS, rows


def _portion_rows(profile: Profile, column: str, portion: Portion) -> Iterator[dict[str, object]]:
    first, last = portion.dates or (None, None)
    for trait, score in portion.traits.items():
        disputed = {
            side.sentence: None
            for one in profile.disagreements
            for side in (one.high, one.low)
            if (column, one.trait, side.source) == ("source", trait, portion.name)
        }
        ends = (round(value, _DIGITS) for value in (score.score, *score.score_interval))
        yield {
            column: portion.name,
            "date": first,
            "last_date": last,
            "words": portion.words,
            "trait": trait,
            **dict(zip(["score", "low", "high"], ends, strict=True)),
            "verdict": score.verdict,
            "support": score.support,
            "statements": score.statements,
            "disputed": " | ".join(disputed),
        }


def _associations(cohort: Cohort) -> Rows:
    rows = (
        vars(one)
        | {
            "controls": "; ".join(controls),
            "beta": round(effect.beta.value, _DIGITS),
            "low": round(effect.beta.low, _DIGITS),
            "high": round(effect.beta.high, _DIGITS),
            "p": float(f"{effect.p:.{_DIGITS}g}"),
            "p_uncorrected": float(f"{effect.p_uncorrected:.{_DIGITS}g}"),
            "n": effect.n,
        }
        for one in cohort.associations
        for effect, controls in [(one.adjusted, one.controls), (one.raw, ())]
    )
    return _ASSOCIATION_COLUMNS, rows


def _measurement(cohort: Cohort) -> Rows:
    rows = cohort.measurement.rows()
    return list(rows[0]), rows


def _identity(member: Member) -> dict[str, object]:
    return {"name": member.profile.name, "id": member.profile.id}


TABLES: dict[str, Callable[[Cohort], Rows]] = {
    "scores": _scores,
    "associations": _associations,
    "measurement": _measurement,
    "statements": _statements,
    "mentions": _mentions,
    "by_source": _by_source,
    "sources": _sources,
}
