"""Profile a cohort, measure it, and relate its scores to the user's groups and ratings."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

from crawler.corpus.people import attributes_of
from crawler.errors import UserError
from crawler.files.frames import TableSource, is_frame
from crawler.people import Person
from lexicon.markers import Lexicon
from profiler.analysis.biography import MIN_WORDS
from profiler.analysis.finders import READER, Reader
from profiler.analysis.pipeline import Analyser
from profiler.cohort.associations import Association, associations
from profiler.cohort.columns import Absence, columns_added, facts_of
from profiler.cohort.measurement import Measurement, measure
from profiler.cohort.members import Member, read_members
from profiler.cohort.variables import StudyDesign, read_design
from profiler.database import Database
from profiler.models.model import Model
from profiler.progress import counted
from profiler.render.frames import data_frame
from profiler.selection import EVERYTHING, Names, Selection

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, repr=False)
class Cohort:
    members: Sequence[Member]
    #: Of those who were asked for, the names of those who have no scores, by the reason.
    left_out: dict[str, list[str]]
    design: StudyDesign
    measurement: Measurement
    associations: Sequence[Association]
    model: Model
    analyser: Analyser
    selection: Selection

    def __repr__(self) -> str:
        people = counted(len(self.members), "person", "people")
        return f"<Cohort of {people}, {self.measurement.scored:,} scored by {self.model.method}>"

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        from profiler.cohort.report import notebook_view

        return notebook_view(self)

    def to_frame(self, table: str = "scores") -> "pandas.DataFrame":
        """Any table of an export, by its file's name: "associations", "statements" and so on."""
        from profiler.cohort.rows import TABLES

        if (rows_of := TABLES.get(table.removesuffix(".csv"))) is None:
            raise UserError(f'A cohort has no table "{table}". It has: {", ".join(TABLES)}.')
        columns, rows = rows_of(self)
        return data_frame(list(rows)).reindex(columns=columns)


def study_cohort(
    db: Database,
    names: Names | TableSource = None,
    *,
    group: str | None = None,
    ratings: Sequence[str] = (),
    controls: Sequence[str] = (),
    model: Model | None = None,
    lexicon: Lexicon | None = None,
    reader: Reader = READER,
    selection: Selection = EVERYTHING,
    absent: Sequence[Absence] = (),
) -> Cohort:
    """Study the named people, or everyone. `group`, `ratings` and `controls` name their columns.

    `names` may be a data frame or the `Path` of a names file. Its columns are then kept, and its
    rows that are nobody in the database count as `absent`.
    """
    model = model or Model.shipped()
    analyser = model.analyser(lexicon, reader)
    with ExitStack() as stack:
        if is_frame(names) or isinstance(names, PathLike):
            names, absent = stack.enter_context(columns_added(db, names))
        asked = EVERYTHING.people(db, names)
        if not (people := selection.people(db, asked)):
            raise UserError("A cohort needs people. Give some names, or None for everyone.")
        # A misspelt column is refused before the analysis, which is slow.
        design = _design(db, people, group, ratings, controls)
        members = read_members(db, people, model, analyser, selection)
    return Cohort(
        members,
        _left_out(absent, asked, members, selection),
        design,
        measure(members, model.traits, design),
        associations(members, model, design),
        model,
        analyser,
        selection,
    )


def _design(
    db: Database,
    people: Sequence[Person],
    group: str | None,
    ratings: Sequence[str],
    controls: Sequence[str],
) -> StudyDesign:
    facts = [facts_of(db, person) for person in people]
    return read_design(
        [(one.name, own | attributes_of(db, one)) for one, own in zip(people, facts, strict=True)],
        group,
        [ratings] if isinstance(ratings, str) else ratings,
        [controls] if isinstance(controls, str) else controls,
        born=[own.get("born", "") for own in facts],
    )


def _left_out(
    absent: Sequence[Absence],
    asked: Sequence[Person],
    members: Sequence[Member],
    selection: Selection,
) -> dict[str, list[str]]:
    names = defaultdict(list)
    for one in absent:
        names[one.reason].append(one.name)
    profiles = {member.person: member.profile for member in members}
    for person in asked:
        if (profile := profiles.get(person)) is None:
            names[f"not selected by {', '.join(selection.where)}"].append(person.name)
        elif profile.words < MIN_WORDS:
            names[f"under {MIN_WORDS} words of usable text"].append(person.name)
        elif profile.reason:
            names[profile.reason].append(person.name)
    return dict(names)
