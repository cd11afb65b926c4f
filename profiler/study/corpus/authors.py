"""Read what is known of each author, and join it to the authors of the messages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from crawler.errors import UserError
from crawler.files.frames import read_rows
from crawler.files.tables import Row, column_key
from crawler.people import as_wikidata_id, name_key
from lexicon.traits import TRAITS
from profiler.progress import counted
from profiler.study.corpus.messages import AUTHOR, PersonAuthor, author_key
from profiler.study.corpus.variables import Variable, parse_variable
from profiler.training.labels import has_labels, labels_of

#: A path, a data frame, a mapping of columns, or `Authors`.
AuthorSource = Any

_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Join:
    """Who is in both files, and who is in only one."""

    matched: list[str]
    without_row: list[str]
    without_messages: list[str]

    def notes(self, *, names: bool = True) -> list[str]:
        """Who was left out, with near matches. A page that is sent on gets no `names`."""
        notes = []
        for lack, authors, others in [
            ("messages but no row in the table", self.without_row, self.without_messages),
            ("a row but no messages", self.without_messages, self.without_row),
        ]:
            if authors:
                ending = f": {_some(authors, others)}" if names else "."
                notes.append(f"Left out {counted(len(authors), 'author')} with {lack}{ending}")
        return notes


@dataclass(frozen=True)
class Authors:
    """A table of authors. An author may have several rows, as long as they agree."""

    rows: list[Row]

    @cached_property
    def columns(self) -> list[str]:
        """The table's own, and then the traits that its labels may give."""
        return list(dict.fromkeys([*self._headers, *(TRAITS if has_labels(self.rows) else ())]))

    @cached_property
    def names(self) -> list[str]:
        """Each author once, in the table's order."""
        return [self.rows[rows[0]]["author"] for rows in self._by_key.values()]

    def column(self, name: str) -> str:
        """The column that a name means, whatever its case."""
        if column_key(name) not in self.columns:
            others = ", ".join(column for column in self.columns if column != "author")
            raise UserError(f'The authors have no column "{name}". They have: {others or "none"}.')
        return column_key(name)

    def named(self, names: str | Sequence[str]) -> dict[str, str]:
        """Each column meant, and its spelling. A name that is no column may list several."""
        return {
            self.column(part): part.strip()
            for name in ([names] if isinstance(names, str) else names)
            for part in ([name] if column_key(name) in self.columns else name.split(","))
        }

    def join(self, authors: Sequence[str]) -> Join:
        """Match the messages' authors to rows. It is an error if none match."""
        found = [self._rows_of(author) for author in authors]
        used = {row for rows in found for row in rows}
        unused = (row["author"] for number, row in enumerate(self.rows) if number not in used)
        join = Join(
            [author for author, rows in zip(authors, found, strict=True) if rows],
            [author for author, rows in zip(authors, found, strict=True) if not rows],
            list(dict.fromkeys(unused)),
        )
        if not join.matched:
            raise UserError(
                f"No author is in both files. The messages have {_some(join.without_row, [])} "
                f"The table has {_some(join.without_messages, [])} "
                'In both, call the column that tells authors apart "author".'
            )
        return join

    def variable(self, name: str, authors: Sequence[str], *, categorical: bool = False) -> Variable:
        """A column's values for these authors, in their order. One without a row is missing."""
        name = self.column(name)
        cells = self.rows if name in self._headers else self._poles(name)
        column = parse_variable(cells, name, categorical=categorical)
        values = np.full(len(authors), np.nan)
        known = column.known
        for position, author in enumerate(authors):
            rows = [row for row in self._rows_of(author) if known[row]]
            for row in rows:
                values[position] = column.values[row]
                if column.values[row] != column.values[rows[0]]:
                    raise UserError(
                        f'{self.rows[row].place}: "{author}" has another {column.name} on line '
                        f"{self.rows[rows[0]].line}. Keep one row for each author."
                    )
        return replace(column, values=values)

    def _poles(self, trait: str) -> list[Row]:
        """A trait that has no column of its own, as high or low by the labels."""
        named = [replace(row, cells=row.cells | {"name": row["author"]}) for row in self.rows]
        poles = {True: "high", False: "low", None: ""}
        return [
            replace(row, cells={trait: poles[label.high.get(trait)]})
            for row, label in zip(self.rows, labels_of(named), strict=True)
        ]

    def _rows_of(self, author: str) -> list[int]:
        if not isinstance(author, PersonAuthor):
            return self._by_key.get(author_key(author), [])
        # As everywhere in a database, the id decides, and else a name or alias does.
        identity = author.wikidata_id
        if identity in self._by_identity:
            return self._by_identity[identity]
        for key in author.name_keys:
            rows = self._by_name.get(key, [])
            if rows := [row for row in rows if not (identity and _identity(self.rows[row]))]:
                return rows
        return []

    @cached_property
    def _headers(self) -> list[str]:
        return list({column: None for row in self.rows for column in row.cells})

    @cached_property
    def _by_key(self) -> Mapping[str, list[int]]:
        return _index([author_key(row["author"]) for row in self.rows])

    @cached_property
    def _by_name(self) -> Mapping[str, list[int]]:
        return _index([name_key(row["author"]) for row in self.rows])

    @cached_property
    def _by_identity(self) -> Mapping[str, list[int]]:
        return _index([_identity(row) for row in self.rows])


def read_authors(source: AuthorSource) -> Authors:
    """Read a table, PAN's labels, a labels file or a data frame."""
    if isinstance(source, Authors):
        return source
    rows = list(read_rows(source, [AUTHOR]))
    if not rows:
        raise UserError("The table of authors has no rows under its header.")
    for row in rows:
        if not row["author"] and not _identity(row):
            raise UserError(f"{row.place} has no author. Add one or remove the row.")
    return Authors(rows)


def _identity(row: Row) -> str:
    return as_wikidata_id(row["id"]) or as_wikidata_id(row["author"]) or ""


def _index(keys: list[str]) -> dict[str, list[int]]:
    index = defaultdict(list)
    for number, key in enumerate(keys):
        if key:
            index[key].append(number)
    return dict(index)


def _some(names: list[str], others: list[str]) -> str:
    shown = [f'"{name[:60]}"{_near(name, others)}' for name in names[:_SHOWN]]
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return f"{', '.join(shown) or 'none'}{more}."


def _near(name: str, others: list[str]) -> str:
    if not others or name.isdecimal():
        return ""
    from rapidfuzz import fuzz, process

    near = process.extractOne(name, others, scorer=fuzz.ratio, processor=name_key, score_cutoff=85)
    return f' (is it "{near[0]}"?)' if near else ""
