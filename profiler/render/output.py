"""Write results: files that appear whole or not at all, and tables that spreadsheets can trust."""

import csv
import math
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from crawler.errors import UserError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[+-][.,]?\d[\d.,]*(?:[eE][+-]?\d+|%)?")
_BINARY_SUFFIXES = (".gz", ".bz2", ".xz", ".zip", ".xlsx", ".xls", ".ods")
_SQLITE_HEADER = b"SQLite format 3\0"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` when the block succeeds."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # A pipe or a device, such as /dev/stdout.
        return
    target = path.resolve()
    draft = target.with_name(f".{os.getpid()}-{target.name[-200:]}")
    try:
        _refuse_misnamed(path)
        _refuse_database(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{path} could not be written: {error.strerror or error}.") from None


@contextmanager
def replacing_in(folder: Path, outdated: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose files all go into `folder` when the block succeeds, or none.

    The `outdated` files of `folder` are removed in the same step.
    """
    nearest = next(one for one in [folder, *folder.absolute().parents] if one.exists())
    try:
        with tempfile.TemporaryDirectory(prefix=".", dir=nearest) as scratch, ExitStack() as undo:
            drafts, earlier = Path(scratch, "new"), Path(scratch, "old")
            drafts.mkdir()
            earlier.mkdir()
            yield drafts
            targets = {folder / draft.name: draft for draft in sorted(drafts.iterdir())}
            for path in targets:
                if path.is_symlink() or (path.exists() and not path.is_file()):
                    raise UserError(
                        f"{path} is not a plain file. Move it away, or write elsewhere."
                    )
            folder.mkdir(parents=True, exist_ok=True)
            for path in filter(Path.exists, sorted({*targets, *outdated})):
                _refuse_database(path)
                if path in targets:
                    shutil.copymode(path, targets[path])
                undo.callback(path.replace(earlier / path.name).replace, path)
            for path, draft in targets.items():
                undo.callback(draft.replace(path).unlink)
            undo.pop_all()
    except OSError as error:
        raise UserError(
            f"{folder} could not be written, and is as it was: {error.strerror or error}."
        ) from None


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before the long work, an output that cannot be written or would replace data."""
    taken = {path.resolve() for path in inputs if path and path.is_file()}
    for path in filter(None, outputs):
        _refuse_misnamed(path)
        if path.is_dir():
            raise UserError(f"{path} is a folder. Give a file's name.")
        if path.resolve() in taken:
            raise UserError(f"{path} is given twice, and would be overwritten. Use another name.")
        taken.add(path.resolve())
        folder = next(folder for folder in path.absolute().parents if folder.exists())
        if not (path.exists() or (folder.is_dir() and os.access(folder, os.W_OK))):
            raise UserError(f"{folder} is not a folder that you may write to. Choose another.")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Iterable[object]], *, bom: bool = False
) -> None:
    """Write a table. Excel needs `bom` to read accents; pandas and R pass over it."""
    encoding = "utf-8-sig" if bom else "utf-8"
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as stream:
        dump_csv(stream, chain([header], rows))


def dump_csv(stream: IO[str], rows: Iterable[Iterable[object]]) -> None:
    """Text that a spreadsheet would run gets an apostrophe, which `read_table` takes off again."""
    csv.writer(stream, lineterminator="\n").writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    if isinstance(cell, str):
        runs = cell.lstrip(" ").startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(cell)
        return f"'{cell}" if runs else cell
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _refuse_misnamed(path: Path) -> None:
    if path.suffix.lower() in _BINARY_SUFFIXES:
        raise UserError(
            f"The result is plain text. Give it a name that does not end in {path.suffix}."
        )


def _refuse_database(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as stream:
            if stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise UserError(f"{path} is a database. Write the result to another file.")
