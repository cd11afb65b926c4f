"""Profiles and other records as the flat rows of a spreadsheet or a data frame."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from crawler.errors import UserError
from lexicon.traits import FACETS, TRAITS
from profiler.profiles.records import Profile

if TYPE_CHECKING:
    import pandas

_PERSON = ("name", "id", "words", "described", "method", "held_out", "reason", "statements")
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
    for facet, own in profile.facets.items() if profile.traits else ():
        row |= {f"{facet}_{field}": getattr(own, field) for field in _FACET}
    return {
        key: round(cell, _DIGITS) if isinstance(cell, float) else cell for key, cell in row.items()
    }


def to_frame(records: Iterable[Any]) -> "pandas.DataFrame":
    """Profiles, mentions or the rows of a matrix as a data frame. It needs pandas."""
    try:
        import pandas
    except ImportError:
        raise UserError("Data frames need pandas. Install it with `pip install pandas`.") from None
    return pandas.DataFrame([_flat(record) for record in records])


def _flat(record: Any) -> Mapping[str, Any]:
    if isinstance(record, Profile):
        return profile_row(record)
    return record if isinstance(record, Mapping) else vars(record)
