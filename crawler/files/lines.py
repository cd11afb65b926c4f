"""Split a text file into records, as delimited cells or JSON objects, each with its line."""

import csv
import json
import logging
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from crawler.errors import UserError
from crawler.files.opening import MAX_TEXT_CHARACTERS

logger = logging.getLogger(__name__)

#: Cells in a row, or values in a JSON object. Each takes far more memory than its comma does.
MAX_VALUES = 2_000_000

_HEAD_CHARACTERS = 1_000_000
_JSON_START = re.compile(r'\[?\s*\{\s*["}]|\[\s*\]')
_HALF_PAIR = re.compile(r"\\u[dD][89a-fA-F]")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_BETWEEN = re.compile(r"\s*,?\s*")
_DECODER = json.JSONDecoder(strict=False)


class Lines:
    """A file's lines, of which the first few can be looked at before all are read."""

    def __init__(self, path: Path, stream: IO[str], head_lines: int) -> None:
        self._path, self._stream = path, stream
        self.head: list[str] = []
        length = 0
        while len(self.head) < head_lines and length < _HEAD_CHARACTERS and (line := self._next()):
            self.head.append(line)
            length += len(line)

    def are_json(self) -> bool:
        return bool(_JSON_START.match(self._opening()))

    def cells(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        source = chain(self.head, iter(self._next, ""))
        #: Lines to be read again, and those of the row that is being read.
        again: deque[str] = deque()
        row: list[str] = []

        def lines() -> Iterator[str]:
            # A quoted cell may run over lines, so it is the row that has the limit.
            length = marks = 0
            while text := again.popleft() if again else next(source, ""):
                length = (length if row else 0) + len(text)
                marks = (marks if row else 0) + text.count(separator)
                if length > MAX_TEXT_CHARACTERS or marks > MAX_VALUES:
                    raise self._too_long(line)
                row.append(text)
                yield text

        csv.field_size_limit(MAX_TEXT_CHARACTERS)
        reader = partial(csv.reader, delimiter=separator, skipinitialspace=True, strict=True)
        rows, line = reader(lines()), 1
        while True:
            try:
                cells, fault = next(rows), ""
            except StopIteration:
                return
            except csv.Error as error:
                cells, fault = [], str(error)
            is_stray = (fault or len(row) > 1) and _are_rows(row, separator)
            if is_stray and separator == "\t":
                # Most programs that write tabs quote nothing, so the mark is part of the text.
                cells = row[0].rstrip("\n").split("\t")
                again.extendleft(reversed(row[1:]))
                del row[1:]
                rows = reader(lines())
            elif fault:
                raise UserError(
                    f"{self._path} line {line}: a quotation mark is out of place ({fault}). "
                    'Inside a quoted cell, write it twice: "".'
                )
            elif is_stray:
                logger.warning(
                    f"{self._path} lines {line} to {line + len(row) - 1} look like rows, but "
                    "quotation marks make them one. If a mark is part of a text, quote that "
                    'cell and write the mark twice: "".'
                )
            yield line, cells
            line += len(row)
            row.clear()

    def objects(self) -> Iterator[tuple[int, dict[str, str]]]:
        """The objects of JSON Lines, which are streamed, or of one JSON array."""
        lines = chain(self.head, iter(self._next, ""))
        if self._opening().startswith("["):
            yield from self._array(lines)
            return
        for line, text in enumerate(map(str.strip, lines), 1):
            if text:
                self._check_values(line, text)
                record, end = self._decode(text, 0, line)
                if end < len(text):
                    raise self._not_json(line)
                yield line, record

    def _array(self, lines: Iterator[str]) -> Iterator[tuple[int, dict[str, str]]]:
        """An array's objects may run over lines, so it is held whole."""
        parts, length = [], 0
        for part in lines:
            parts.append(part)
            length += len(part)
            if length > MAX_TEXT_CHARACTERS:
                raise UserError(
                    f"{self._path} is JSON of over {MAX_TEXT_CHARACTERS:,} characters. "
                    "Save it as JSON Lines, with one object a line."
                )
        text = "".join(parts).rstrip()
        self._check_values(1, text)
        if not text.endswith("]"):
            raise self._not_json(1 + text.count("\n"))
        line, start, end = 1, 0, text.index("[") + 1
        while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text) - 1:
            line += text.count("\n", start, gap.end())
            start = gap.end()
            record, end = self._decode(text, start, line)
            yield line, record

    def _decode(self, text: str, start: int, line: int) -> tuple[dict[str, str], int]:
        try:
            record, end = _DECODER.raw_decode(text, start)
            cells = {
                key: (value if type(value) is str else as_text(value)).strip()
                for key, value in record.items()
            }
        except (ValueError, RecursionError, AttributeError):
            raise self._not_json(line) from None
        if _HALF_PAIR.search(text, start, end):
            cells = {_storable(key): _storable(value) for key, value in cells.items()}
        return cells, end

    def _check_values(self, line: int, text: str) -> None:
        if len(text) > MAX_VALUES and _STRING.sub("", text).count(",") > MAX_VALUES:
            raise self._too_long(line)

    def _opening(self) -> str:
        return "".join(line[:100] for line in self.head).lstrip()

    def _next(self) -> str:
        line = self._stream.readline(MAX_TEXT_CHARACTERS + 1)
        if len(line) > MAX_TEXT_CHARACTERS:
            raise UserError(f"{self._path} has a line of over {MAX_TEXT_CHARACTERS:,} characters.")
        # Exports of a fixed width pad their cells with it.
        return line.replace("\0", "") or line

    def _too_long(self, line: int) -> UserError:
        return UserError(
            f"{self._path} line {line} starts a row of over {MAX_TEXT_CHARACTERS:,} characters or "
            f"{MAX_VALUES:,} values. Look for a quotation mark that is not closed, or split it."
        )

    def _not_json(self, line: int) -> UserError:
        return UserError(
            f"{self._path} line {line} is not a JSON object. JSON Lines has one a line."
        )


def _are_rows(lines: list[str], separator: str) -> bool:
    """Whether each line has as many cells as the first. In prose, a space follows a comma."""

    def marks(line: str) -> int:
        return line.count(separator) - (separator != "\t") * line.count(f"{separator} ")

    first = marks(lines[0])
    filled = (line for line in lines if not line.isspace())
    return first > 0 and all(marks(line) == first and line[0] != separator for line in filled)


def as_text(value: object) -> str:
    """A workbook's or JSON's value as the cell that it would be in a text file."""
    match value:
        case None:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case list() | dict():
            return json.dumps(value)
    return str(value)


def _storable(text: str) -> str:
    # JSON can spell half a surrogate pair, which SQLite and terminals refuse.
    return text.encode(errors="replace").decode()
