"""Profile a cohort, measure it, and relate its scores to the user's groups and ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

from crawler.corpus.people import attributes_of
from crawler.errors import UserError
from crawler.files.frames import TableSource, is_frame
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
    if is_frame(names) or isinstance(names, PathLike):
        with columns_added(db, names) as (named, absent):
            return study_cohort(
                db,
                named,
                group=group,
                ratings=ratings,
                controls=controls,
                model=model,
                lexicon=lexicon,
                reader=reader,
                selection=selection,
                absent=absent,
            )
    model = model or Model.shipped()
    analyser = model.analyser(lexicon, reader)
    asked = EVERYTHING.people(db, names)
    if not (people := selection.people(db, asked)):
        raise UserError("A cohort needs people. Give some names, or None for everyone.")
    # A slip in a column's name shows before the long reading.
    facts = [facts_of(db, person) for person in people]
    design = read_design(
        [(one.name, own | attributes_of(db, one)) for one, own in zip(people, facts, strict=True)],
        group,
        [ratings] if isinstance(ratings, str) else ratings,
        [controls] if isinstance(controls, str) else controls,
        born=[own.get("born", "") for own in facts],
    )
    members = read_members(db, people, model, analyser, selection)
    chosen = set(people)
    reasons = [
        *((one.reason, one.name) for one in absent),
        *((f"outside {', '.join(selection.where)}", o.name) for o in asked if o not in chosen),
        *((_why_unscored(one), one.person.name) for one in members if not one.profile.traits),
    ]
    left_out: dict[str, list[str]] = {}
    for reason, name in reasons:
        left_out.setdefault(reason, []).append(name)
    return Cohort(
        members,
        left_out,
        design,
        measure(members, model.traits, design),
        associations(members, model, design),
        model,
        analyser,
        selection,
    )


def _why_unscored(member: Member) -> str:
    if member.profile.words < MIN_WORDS:
        return f"under {MIN_WORDS} words of usable text"
    return str(member.profile.reason)
