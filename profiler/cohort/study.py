"""Profile a cohort, and measure it."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexicon.markers import Lexicon, default_lexicon
from profiler.analysis.finders import READER, Reader
from profiler.cohort.measurement import Measurement, measure
from profiler.cohort.members import Member, read_members
from profiler.database import Database
from profiler.models.model import Model
from profiler.selection import EVERYTHING, Names, Selection


@dataclass(frozen=True)
class Cohort:
    members: Sequence[Member]
    measurement: Measurement
    model: Model
    lexicon: Lexicon
    reader: Reader
    selection: Selection


def study_cohort(
    db: Database,
    names: Names = None,
    *,
    group: str | None = None,
    ratings: Sequence[str] = (),
    model: Model | None = None,
    lexicon: Lexicon | None = None,
    reader: Reader = READER,
    selection: Selection = EVERYTHING,
) -> Cohort:
    """`group` and `ratings` name columns that the people got from a names file."""
    model, lexicon = model or Model.shipped(), lexicon or default_lexicon()
    members = read_members(db, names, model, lexicon, reader, selection)
    return Cohort(
        members, measure(members, model.traits, group, ratings), model, lexicon, reader, selection
    )
