"""Find the files in a folder, and tell from each one's name what it is and whom it is about."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from crawler.errors import UserError
from crawler.files.opening import extension, file_name, open_text
from crawler.files.tables import WORKBOOKS
from crawler.people import name_key

Format = Literal["table", "plain", "markdown", "html", "pdf", "docx", "epub", "dump", "warc"]

_EXTENSIONS: dict[Format, Iterable[str]] = {
    "table": [".jsonl", ".ndjson", ".json", ".csv", ".tsv", *WORKBOOKS],
    "plain": [".txt", ".text"],
    "markdown": [".md", ".markdown"],
    "html": [".html", ".htm", ".xhtml"],
    "pdf": [".pdf"],
    "docx": [".docx"],
    "epub": [".epub"],
    "dump": [".xml"],
    "warc": [".warc"],
}
_FORMATS = {ending: form for form, endings in _EXTENSIONS.items() for ending in endings}
# Hidden files, Office's lock files, and what an archiver saves beside the files.
_CLUTTER = re.compile(r"\.|~\$|__MACOSX$|(readme|licen[cs]e)(\.|$)", re.IGNORECASE)
_TABBED_HEADER = re.compile(r"(?=(.*\t)?name(\t|$))(.*\t)?text(\t|$)", re.IGNORECASE)


def format_of(path: Path) -> Format | None:
    if not path.is_file():
        return "table"  # A pipe has no extension to go by.
    # Wikimedia names the parts of a dump like ``articles1.xml-p1p41242.bz2``.
    form = _FORMATS.get(extension(path).partition("-")[0])
    if form == "plain":
        # Excel saves a table as "Unicode Text" under the same extension.
        with open_text(path, quiet=True) as stream:
            if _TABBED_HEADER.match(stream.readline(1000)):
                return "table"
    return form


def files_in(path: Path) -> Iterator[Path]:
    """A folder's files at any depth, in one order on every machine."""

    def refuse(error: OSError) -> None:
        raise UserError(f"{error.filename}: {error.strerror}. Give a folder that you can read.")

    seen = set()
    for folder, inner, names in os.walk(path, onerror=refuse, followlinks=True):
        # A link may lead back to a folder above it.
        if (real := os.path.realpath(folder)) in seen:
            inner.clear()
            continue
        seen.add(real)
        # A browser saves a page's pictures and frames in a folder that is named after it.
        assets = {f"{Path(name).stem}_files" for name in names if ".htm" in name.lower()}
        inner[:] = sorted(name for name in inner if not (_CLUTTER.match(name) or name in assets))
        files = (Path(folder, name) for name in sorted(names) if not _CLUTTER.match(name))
        yield from filter(Path.is_file, files)


def name_from(path: Path) -> str:
    """``Ada Lovelace`` for ``ada_lovelace.txt`` or ``Ada Lovelace (2).pdf``."""
    name = file_name(path)
    name = re.sub(r" \(\d\d?\)$| - Wikipedia$", "", name[: name.lower().rindex(extension(path))])
    name = name.replace("_" if re.search("[_ ]", name) else "-", " ").strip()
    if not name_key(name):
        raise UserError(f"{path}: the file's name is nobody's name. Give --name.")
    return name.title() if name.islower() else name


def is_full_name(name: str) -> bool:
    """Whether a file's name could hardly be a label, as ``index`` and ``chapter 1`` are."""
    words = name_key(name).split()
    return len(words) > 1 and "".join(words).isalpha()


def unknown_format(path: Path) -> UserError:
    known = ", ".join(next(iter(endings)) for endings in _EXTENSIONS.values())
    return UserError(f"{path}: import does not read this kind of file. It reads {known} and .csv.")
