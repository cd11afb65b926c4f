"""Profiles of stored people, or of plain text."""

from collections.abc import Iterator
from functools import partial

from crawler.corpus.pages import Page
from crawler.people import Person
from lexicon.markers import Lexicon
from profiler.analysis.pipeline import analyse, analyse_pages
from profiler.database import Database
from profiler.models.model import Model
from profiler.profiles.profile import profile_of
from profiler.profiles.records import Profile
from profiler.selection import EVERYTHING, Names, Selection


def score(
    db: Database,
    names: Names = None,
    *,
    model: Model | None = None,
    lexicon: Lexicon | None = None,
    selection: Selection = EVERYTHING,
) -> Iterator[Profile]:
    """The profiles of the named people, or of everyone, by the shipped model unless given one."""
    model = model or Model.shipped()
    people = selection.people(db, names)
    return analyse(db, people, partial(profile_of, model), model.analyser(lexicon), selection)


def score_text(
    text: str, name: str = "", *, model: Model | None = None, lexicon: Lexicon | None = None
) -> Profile:
    """The profile of a text, which is stored nowhere. Without a name, its subject is inferred."""
    model = model or Model.shipped()
    pages = [(Person(name), Page("", text, ""))]
    return next(analyse_pages(pages, partial(profile_of, model), model.analyser(lexicon)))
