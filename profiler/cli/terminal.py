"""Results on standard output, for programs and for people."""

import json
import math
import shutil
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from profiler.progress import printable
from profiler.render.tables import Section


def plain(value: Any) -> Any:
    """A value as JSON can hold it: records become objects, and NaN becomes null."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def print_json(value: object) -> None:
    print(json.dumps(plain(value)))


def print_paragraph(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    wrapper = textwrap.TextWrapper(
        width, indent, " " * len(indent), break_long_words=False, break_on_hyphens=False
    )
    print(wrapper.fill(text))


def print_sections(sections: Iterable[Section]) -> None:
    for section in sections:
        for table in section.tables:
            print_table(*table)
        print_paragraph(printable(section.note))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> None:
    """Aligned columns of plain text. Nothing is cut or wrapped, so a pipe gets it all."""
    from rich.cells import cell_len

    table = [[printable(" ".join(cell.split())) for cell in row] for row in [header, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["─" * width for width in widths])
    if title:
        print(f"\n{printable(title)}")
    for row in table:
        cells = (
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        print("  ".join(cells).rstrip())
