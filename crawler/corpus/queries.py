"""Whom to crawl: names as people type them, and files of names."""

import re
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from crawler.addresses import article_title
from crawler.corpus.database import Database
from crawler.corpus.people import find_person, looked_up, nobody_called, was_crawled
from crawler.errors import UserError
from crawler.files.frames import TableSource, is_frame, read_rows, table_name
from crawler.files.opening import extension, open_text
from crawler.files.tables import MISSING, WORKBOOKS, Row, column_key
from crawler.people import Person, as_wikidata_id, id_mismatch, name_key, without_qualifier

MAX_NAME_CHARACTERS = 300
NAME_COLUMNS = ("name", "names", "person", "full_name")
ID_COLUMNS = ("id", "wikidata_id", "wikidata", "qid")

_URL = ("url", "urls")
_HEADER_LINES = 50
_PARTICLES = re.compile(
    r"(?<= )(?:D[aeiou]s?|De[lnr]|Della|V[ao]n|La|Le|Of|The|Y|Bin|Ibn|Zu|Ter|Al(?=-))\b(?=[ -])"
)
# A comma in a name has a space after it.
_CELLS = re.compile(r"[\t;]|,(?![\s_]|[JS]r\b)")
_UNPRINTABLE = re.compile("[\x00-\x1f\u200b\u200e\u200f\ufeff\ud800-\udfff]")
# What a word processor puts in place of the marks in Wikipedia's titles.
_TYPESET = str.maketrans("’\u2010\u2011", "'--")
_WIKIDATA_URL = re.compile(r"^https?://(?:\w+\.)?wikidata\.org/(?:wiki|entity)/")


@dataclass(frozen=True, slots=True)
class Query:
    """One person, as the user asked for them."""

    #: A name, a Wikipedia address or a Wikidata id.
    text: str
    wikidata_id: str | None = None
    urls: tuple[str, ...] = ()
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, text: str) -> "Query":
        text = unicodedata.normalize("NFC", " ".join(_UNPRINTABLE.sub(" ", text).split()))
        return cls(text, as_wikidata_id(_WIKIDATA_URL.sub("", text)))

    @property
    def name(self) -> str | None:
        """The text, unless it is an address or an id."""
        return None if "://" in self.text or as_wikidata_id(self.text) else self.text

    def title(self, wikipedia: str | None = None) -> str | None:
        """The article that is given by its address, alone or among the person's pages."""
        for url in self.urls if self.name else [self.text]:
            title = article_title(url, wikipedia)
            if title and (not self.name or _is_titled(title, self.name)):
                return title
        return None

    def find(self, db: Database) -> Person | None:
        """The stored person whom a crawl of this query would find."""
        key = self.wikidata_id or self.title()
        if key and (crawled := looked_up(db, key)):
            if self.wikidata_id and (mismatch := id_mismatch(crawled, self.name)):
                raise UserError(f"{self.text}: {mismatch}")
            return crawled
        person = find_person(db, self.text, self.wikidata_id)
        if person and key and not self.wikidata_id and was_crawled(db, person):
            # They were crawled from another article, so they are a namesake.
            return None
        return person

    def get(self, db: Database) -> Person:
        """Like `find`, but nobody is an error."""
        if person := self.find(db):
            return person
        raise nobody_called(db, self.wikidata_id or self.title() or self.text)

    def shard(self, shards: int) -> int:
        """Which of the shards, from 1, crawls this person, whatever the list's order."""
        return zlib.crc32((self.wikidata_id or name_key(self.text)).encode()) % shards + 1


def spellings(name: str) -> list[str]:
    """The titles to try for a name, likeliest first, since Wikipedia minds letter case."""
    name = name.translate(_TYPESET)
    capitals = re.sub(r"(?<=\b\w\.)(?=\w)", " ", name).title()
    capitals = re.sub(r"(?<=\bMc)\w|(?<= )[IVX][ivx]+\b", lambda found: found[0].upper(), capitals)
    proper = _PARTICLES.sub(lambda found: found[0].lower(), capitals)
    typed = name[:1].upper() + name[1:]
    titles = [proper, capitals, typed] if name.islower() or name.isupper() else [typed, proper]
    if name.isupper() and " " not in name:
        titles.insert(0, typed)
    family, _, given = titles[0].partition(", ")
    if given and not re.match(r"[JS]r\b", given):
        titles.append(f"{given} {family}")
    dotted = re.sub(r"(?<!\S)([A-HJ-UW-Z])(?= )", r"\1.", proper)
    return list(dict.fromkeys([*titles, capitals, dotted]))


def read_names(table: TableSource) -> list[Query]:
    """A table with a `name` or `id` column, or a plain list with one name a line."""
    columns: list[str] = []
    path = table_name(table)
    if not (is_table := is_frame(table) or extension(path) in WORKBOOKS):
        with open_text(path, quiet=True) as stream:
            head = list(islice(iter(lambda: stream.readline(100_000), ""), _HEADER_LINES))
        columns = _columns(head)
        is_table = len(columns) > 1 or "".join(head).lstrip().startswith(("{", "["))
    if is_table:
        queries = [_query(row) for row in read_rows(table, [NAME_COLUMNS + ID_COLUMNS])]
    else:
        queries = list(_listed(path, headed=bool(columns)))
    if not queries:
        raise UserError(f"{path} has no names. Write one name a line, or a table with `name`.")
    return queries


def _is_titled(title: str, name: str) -> bool:
    return name_key(without_qualifier(title)) == name_key(name)


def _columns(head: list[str]) -> list[str]:
    """The header's cells, if one of these lines is a header."""
    for line in head:
        cells = [column_key(cell.strip('" \n')) for cell in re.split(r"[,;\t|]", line)]
        if set(cells) & {*NAME_COLUMNS, *ID_COLUMNS}:
            return [cell for cell in cells if cell]
    return []


def _listed(path: Path, *, headed: bool) -> Iterator[Query]:
    with open_text(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(100_000), ""), 1):
            name = line.strip().strip(",;\t")
            if headed:
                headed = not _columns([line])
            elif name.startswith("#"):
                continue
            elif len(name) > MAX_NAME_CHARACTERS or ("://" not in name and _CELLS.search(name)):
                raise UserError(
                    f'{path} line {number} is not one name. Give a table a header with "name".'
                )
            elif name_key(name):
                quoted = re.fullmatch(r'"((?:[^"]|"")*)"', name)
                yield Query.of(quoted[1].replace('""', '"') if quoted else name)


def _query(row: Row) -> Query:
    cells = dict(row.cells)
    asked = Query.of(cells.pop("name", ""))
    wikidata_id = asked.wikidata_id
    for column in ID_COLUMNS:
        # An id column may also hold the researcher's own numbers, which stay as an attribute.
        if found := Query.of(cells.get(column, "")).wikidata_id:
            wikidata_id = found
            del cells[column]
        elif column != "id" and cells.pop(column, "").casefold() not in MISSING:
            raise UserError(f'{row.place}: "{row[column]}" is not a Wikidata id, such as Q7259.')
    urls = tuple(
        url
        for column in _URL
        for url in cells.pop(column, "").split()
        if url.lower() not in MISSING
    )
    if not asked.text and not wikidata_id:
        raise UserError(f"{row.place} has no name. Fill it in or remove the row.")
    return Query(asked.text or wikidata_id or "", wikidata_id, urls, cells)
