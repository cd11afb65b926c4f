"""The paper's binary matrix of people by markers."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from profiler.analysis.biography import Biography
from profiler.analysis.pipeline import Analyser, analyse
from profiler.database import Database
from profiler.models.paper import paper_markers
from profiler.selection import EVERYTHING, Selection
from profiler.traits import trait_named


def matrix(
    db: Database, trait: str, *, selection: Selection = EVERYTHING
) -> Iterator[dict[str, object]]:
    """A row for each person: their name, and 1 or 0 for each of the trait's markers.

    Someone with no text has None instead, and namesakes have their ids after their name.
    """
    people = selection.people(db)
    counts = Counter(person.name for person in people)
    row = partial(
        _row, paper_markers(trait_named(trait)), {name for name in counts if counts[name] > 1}
    )
    return analyse(db, people, row, Analyser(mentions=False, adjectives=True), selection)


def _row(markers: list[str], shared_names: set[str], biography: Biography) -> dict[str, object]:
    person = biography.person
    name = f"{person.name} ({person.wikidata_id})" if person.name in shared_names else person.name
    found = {mention.marker for page in biography.pages for mention in page.adjectives}
    return {"name": name} | {one: int(one in found) if biography.words else None for one in markers}
