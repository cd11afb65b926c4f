"""Read who wrote what, from a table, PAN's feeds, a profiler database or memory."""

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from crawler.corpus.database import Database
from crawler.corpus.pages import pages_of
from crawler.corpus.people import all_people
from crawler.errors import UserError
from crawler.files.frames import as_cell, read_rows
from crawler.files.opening import extension, open_bytes
from crawler.files.tables import Row
from crawler.people import Person, name_key

#: What people call each column. Where a table has several, the first one listed counts.
AUTHOR = (
    *("author", "author_id", "authorid", "user_id", "userid", "user", "username", "screen_name"),
    *("participant", "participant_id", "subject_id", "speaker", "writer", "handle", "uid"),
    *("group_id", "name", "id"),
)
TEXT = ("text", "message", "body", "content", "post", "tweet", "status", "essay", "comment")

_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0")
_IDENTIFIER = re.compile(r"(^|_)(id|name|author|user)(_|$)")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")

#: A path, pairs of author and text, a data frame, or a mapping of columns.
MessageSource = str | os.PathLike[str] | Iterable[Any]


class Message(NamedTuple):
    author: str
    text: str


class PersonAuthor(str):
    """The author of a database's messages: a name that remembers who its person is."""

    wikidata_id: str
    #: The `name_key` of each name and alias that nobody else in the database has.
    name_keys: list[str]
    #: The pages that the messages come from, which a quotation must credit.
    urls: tuple[str, ...]


def author_key(author: str) -> str:
    """What all spellings of one author share, despite case, Unicode form, or ``1.0`` for ``1``."""
    key = " ".join(unicodedata.normalize("NFKC", author).casefold().split())
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(key)) else key


def level_key(level: str) -> str:
    """The same for a class or a category, which may also end in a stray full stop."""
    return author_key(level).removesuffix(".")


def read_messages(source: MessageSource) -> Iterator[Message]:
    """Stream messages in the source's order, each author under their first spelling."""
    spellings: dict[str, str] = {}
    authors: dict[str, str] = {}
    for author, text in _pairs(source):
        if author not in spellings:
            spellings[author] = authors.setdefault(author_key(author), author)
        yield Message(spellings[author], text)


def _pairs(source: MessageSource) -> Iterator[tuple[str, str]]:
    if isinstance(source, str | os.PathLike) and _is_database(Path(source)):
        return _paragraphs(Path(source))
    if isinstance(source, str | os.PathLike | Mapping) or hasattr(source, "columns"):
        return _table(read_rows(source, [TEXT]))
    return _given(source)


def _given(pairs: Iterable[Any]) -> Iterator[tuple[str, str]]:
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, str | Mapping) or len(pair) != 2 or not as_cell(pair[0]):
            raise UserError(f"Message {number} is not a pair of an author and a text.")
        author = pair[0] if isinstance(pair[0], PersonAuthor) else as_cell(pair[0])
        cell = as_cell(pair[1])
        yield from ((author, text) for text in _texts(cell) or [cell])


def _table(rows: Iterable[Row]) -> Iterator[tuple[str, str]]:
    column = ""
    for row in rows:
        column = column or _author_column(row.cells, str(row.path))
        if not row[column]:
            raise UserError(f"{row.place} has no author. Add one or remove the row.")
        texts = _texts(row["text"])
        # In any other table, such a message is JSON that someone pasted.
        if texts is None and "json" in extension(row.path):
            raise UserError(f'{row.place}: "text" must be text, or a list of texts.')
        yield from ((row[column], text) for text in texts or [row["text"]])


def _texts(cell: str) -> list[str] | None:
    """One message, or all of a JSON list as in PAN's feeds. None for a list of other things."""
    if not cell.startswith(('["', "[]", "[{", "[null")):
        return [cell]
    try:
        texts = json.loads(cell)
    except (ValueError, RecursionError):
        return [cell]
    if any(isinstance(text, list | dict) for text in texts):
        return None
    # An empty feed keeps its author.
    return list(map(as_cell, texts)) or [""]


def _author_column(columns: Collection[str], place: str) -> str:
    column = next((name for name in AUTHOR if name in columns), None)
    # Beside a column such as `member_id`, a bare `id` is more likely the message's.
    if column is None or (column == "id" and sum(map(bool, map(_IDENTIFIER.search, columns))) > 1):
        raise UserError(
            f'{place}: call the column that says who wrote each message "author". '
            f"The columns are: {', '.join(columns)[:120]}"
        )
    return column


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with open_bytes(path) as stream:
        return stream.read(15) == b"SQLite format 3"


def _paragraphs(path: Path) -> Iterator[tuple[str, str]]:
    with Database(path) as db:
        people = all_people(db)
        namesakes = Counter(author_key(person.name) for person in people)
        bearers = Counter(key for person in people for key in _keys(person))
        for person in people:
            pages = pages_of(db, person)
            marked = f"{person.name} ({person.wikidata_id or person.id})"
            subject = PersonAuthor(
                person.name if namesakes[author_key(person.name)] == 1 else marked
            )
            subject.wikidata_id = person.wikidata_id or ""
            subject.name_keys = [key for key in _keys(person) if bearers[key] == 1] + [
                name_key(marked)
            ]
            subject.urls = tuple(page.url for page in pages)
            for page in pages:
                yield from ((subject, text) for text in _PARAGRAPH_BREAK.split(page.text))


def _keys(person: Person) -> list[str]:
    return list(dict.fromkeys(map(name_key, (person.name, *person.aliases))))
