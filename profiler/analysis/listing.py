"""The mentions and statements of stored people, or of plain text."""

from collections.abc import Iterator
from itertools import chain

from lexicon.markers import Lexicon, default_lexicon
from profiler.analysis.biography import Biography, CitedMention, CitedStatement
from profiler.analysis.finders import READER, Reader
from profiler.analysis.pipeline import Analyser, analyse, analyse_text
from profiler.database import Database
from profiler.selection import EVERYTHING, Names, Selection


def mentions(
    db: Database,
    names: Names = None,
    *,
    lexicon: Lexicon | None = None,
    selection: Selection = EVERYTHING,
) -> Iterator[CitedMention]:
    """The mentions of the named people, or of everyone, with the user's corrections applied."""
    people, analyser = selection.people(db, names), Analyser(lexicon or default_lexicon())
    return chain.from_iterable(analyse(db, people, Biography.cited_mentions, analyser, selection))


def text_mentions(
    text: str, name: str = "", *, lexicon: Lexicon | None = None
) -> list[CitedMention]:
    """The mentions in a text, which is stored nowhere. Without a name, its subject is inferred."""
    analyser = Analyser(lexicon or default_lexicon())
    return analyse_text(text, name, Biography.cited_mentions, analyser)


def statements(
    db: Database,
    names: Names = None,
    *,
    reader: Reader = READER,
    lexicon: Lexicon | None = None,
    selection: Selection = EVERYTHING,
) -> Iterator[CitedStatement]:
    """The sentences that tell what the named people are like, or everyone."""
    people = selection.people(db, names)
    analyser = Analyser(lexicon or default_lexicon(), reader=reader)
    return chain.from_iterable(analyse(db, people, Biography.cited_statements, analyser, selection))


def text_statements(
    text: str, name: str = "", *, reader: Reader = READER, lexicon: Lexicon | None = None
) -> list[CitedStatement]:
    """The statements in a text that is stored nowhere. Without a name, its subject is inferred."""
    analyser = Analyser(lexicon or default_lexicon(), reader=reader)
    return analyse_text(text, name, Biography.cited_statements, analyser)
