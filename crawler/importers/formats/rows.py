"""Read a table with a text in each row."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import PureWindowsPath

from crawler.cleaning import clean, typed_blocks
from crawler.corpus.columns import ALIAS_COLUMNS, with_columns
from crawler.corpus.pages import Page, known_licence, text_hash
from crawler.corpus.queries import ID_COLUMNS, MAX_NAME_CHARACTERS, NAME_COLUMNS
from crawler.errors import UserError
from crawler.files.dates import iso_date
from crawler.files.frames import TableSource, read_rows
from crawler.files.opening import file_name
from crawler.files.tables import MISSING, Row
from crawler.importers.texts import Options, Text, supplied
from crawler.people import Person, as_wikidata_id, name_key
from crawler.processes import batches

MAX_ATTRIBUTE_CHARACTERS = 200

_TEXT = ("text", "biography", "bio")
_PAGE_COLUMNS = {"url", "date", "title", "source", "revision", "licence", "license"}
_OWN_COLUMNS = {*NAME_COLUMNS, *_TEXT, *ID_COLUMNS, *ALIAS_COLUMNS, *_PAGE_COLUMNS}
# A row costs as much as this much text, however short it is.
_ROW_CHARACTERS, _BATCH_CHARACTERS = 2000, 3_000_000
_WEB_ADDRESS = re.compile(r"https?://(?:[^/?#@]*@)?([^/?#]+)", re.IGNORECASE)
_ABSOLUTE_PATH = re.compile(r"file:|[/\\~]|[a-z]:[/\\]", re.IGNORECASE)


def read_texts(table: TableSource, options: Options) -> Iterator[Text]:
    """`options.name` is the person for rows that name nobody."""
    rows = read_rows(table, [_TEXT] if options.name else [NAME_COLUMNS, _TEXT])
    work = batches(rows, lambda row: len(row["text"]) + _ROW_CHARACTERS, _BATCH_CHARACTERS)
    return chain.from_iterable(options.mapper(partial(_as_texts, options.portable), work))


def _as_texts(options: Options, rows: list[Row]) -> list[Text]:
    texts = (
        Text(with_columns(_person(row, options.name), row.cells), supplied(_page(row)), row.place)
        for row in rows
    )
    return list(map(options.applied, texts))


def _person(row: Row, default: str | None) -> Person:
    name = next(filter(None, (row[column] for column in NAME_COLUMNS)), default or "")
    if not name_key(name[:MAX_NAME_CHARACTERS]):
        raise UserError(f"{row.place} has no name. Add one, or give --name.")
    if len(name) > MAX_NAME_CHARACTERS:
        raise UserError(f'{row.place}: "{name[:40]}…" is too long for a name. Check the columns.')
    # An `id` that is not Wikidata's is the table's own row number.
    ids = (as_wikidata_id(row[column].rpartition("/")[2]) for column in reversed(ID_COLUMNS))
    return Person(name, next(filter(None, ids), None))


def _page(row: Row) -> Page:
    text = _joined(row["text"])
    text = (text.replace("\r\n", "\n") if "\r" in text else text).replace("\0", "")
    prose = clean(typed_blocks(text))
    given = {column: row[column] for column in _PAGE_COLUMNS if row[column].lower() not in MISSING}
    for column in given.keys() & {"url", "source"}:
        if _ABSOLUTE_PATH.match(given[column]):
            given[column] = PureWindowsPath(given[column]).name
    url = given.get("url") or f"{file_name(row.path)}#{text_hash(text)[:8]}"
    address = _WEB_ADDRESS.match(url)
    site = address[1].lower().removeprefix("www.") if address else ""
    return Page(
        url,
        prose.text,
        given.get("source") or site or file_name(row.path),
        given.get("title", ""),
        sections=prose.sections,
        dated=iso_date(given["date"], row.place) if "date" in given else None,
        revision=given.get("revision"),
        licence=given.get("licence") or given.get("license") or known_licence(site),
        attributes={
            column: value
            for column, value in row.cells.items()
            if column not in _OWN_COLUMNS and 0 < len(value) <= MAX_ATTRIBUTE_CHARACTERS
        },
    )


def _joined(cell: str) -> str:
    """JSON may hold a text as the list of its paragraphs."""
    if cell.startswith('["'):
        with suppress(ValueError, TypeError, RecursionError):
            return "\n\n".join(json.loads(cell)).encode(errors="replace").decode()
    return cell
