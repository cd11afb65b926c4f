"""Profiles and other records as the flat rows of a spreadsheet or a data frame."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

from lexicon.traits import FACETS, TRAITS
from profiler.analysis.biography import CitedStatement
from profiler.profiles.records import Portion, Profile
from profiler.render.frames import data_frame

if TYPE_CHECKING:
    import pandas

_PERSON = (
    "name",
    "id",
    "words",
    "described",
    "method",
    "held_out",
    "reason",
    "statements",
    "reader",
)
_TRAIT = (
    "probability",
    "verdict",
    "score",
    "standard_error",
    "percentile",
    "support",
    "statements",
)
_FACET = ("score", "standard_error", "verdict", "statements")
_DIGITS = 6


def profile_columns(traits: Sequence[str]) -> list[str]:
    scores = [f"{trait}_{field}" for trait in traits for field in _TRAIT]
    readings = [f"{trait}_reading{end}" for trait in TRAITS for end in ("", "_low", "_high")]
    facets = [f"{facet}_{field}" for facet in FACETS for field in _FACET]
    return [*_PERSON, *scores, *readings, *facets]


def profile_row(profile: Profile) -> dict[str, Any]:
    """The cells of `profile_columns` that this profile has."""
    row = {field: getattr(profile, field) for field in _PERSON}
    for trait, score in (profile.traits or {}).items():
        row |= {f"{trait}_{field}": getattr(score, field) for field in _TRAIT}
    for trait, mean in (profile.reading or {}).items():
        ends = {"": mean.value, "_low": mean.low, "_high": mean.high}
        row |= {f"{trait}_reading{end}": value for end, value in ends.items()}
    if profile.traits:
        for facet, own in profile.facets.items():
            row |= {f"{facet}_{field}": getattr(own, field) for field in _FACET}
    return {
        key: round(cell, _DIGITS) if isinstance(cell, float) else cell for key, cell in row.items()
    }


def to_frame(result: Any) -> "pandas.DataFrame":
    """Any result as a data frame, with a row for each profile, statement or other record."""
    if hasattr(result, "to_frame"):
        return result.to_frame()
    if isinstance(result, Mapping):
        return data_frame([{"name": name, **_flat(record)} for name, record in result.items()])
    return data_frame(list(map(_flat, result if isinstance(result, Iterable) else [result])))


def _flat(record: Any) -> Mapping[str, Any]:
    if isinstance(record, Profile):
        return profile_row(record)
    if not is_dataclass(record):
        return record if isinstance(record, Mapping) else {"value": record}
    cells = {field.name: getattr(record, field.name) for field in fields(record)}
    if isinstance(record, CitedStatement):
        cells["facets"] = ", ".join(f"{one.facet} {one.pole}" for one in record.facets)
        cells["markers"] = ", ".join(one.marker for one in record.markers)
    cells.pop("evidence", None)
    if isinstance(record, Portion):
        cells |= cells.pop("traits")
    row: dict[str, Any] = {}
    for name, cell in cells.items():
        inner = _flat(cell).items() if is_dataclass(cell) else None
        row |= {f"{name}_{key}": value for key, value in inner} if inner else {name: cell}
    return row
