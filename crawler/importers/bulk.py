"""Stream dumps and WARC files, noting how far each has got so that a new run goes on from there."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any

from crawler.corpus.database import Database
from crawler.errors import UserError
from crawler.importers.folders import Format
from crawler.importers.store import Store, Summary
from crawler.importers.texts import Options, Text
from crawler.processes import batches

_BATCH_BYTES = 4_000_000
# What a page that is passed over counts for, so that a long run of them is noted too.
_PASSED_BYTES = 1000
_FINGERPRINT_BYTES = 2**20


def read_bulk(
    path: Path, form: Format, options: Options, done: int = 0
) -> Iterator[list[Text | str]]:
    """Batches, with a text or the reason for having none for each page after the first `done`."""
    records = options.track(_reader(form).read_records(path, options.name), path.name, None)
    work = batches(islice(records, done, None), _size, _BATCH_BYTES)
    return options.mapper(partial(_as_texts, path, form, options.portable), work)


def check_start(path: Path, form: Format) -> None:
    """Refuse a file of another kind before anything is stored."""
    next(_reader(form).read_records(path, None), None)


def store_bulk(
    db: Database, files: Iterable[tuple[Path, Format]], options: Options, summary: Summary
) -> None:
    keys = []
    store = Store(db, summary)
    for path, form in files:
        key = _fingerprint(path, options)
        keys.append(key)
        noted = db.query("SELECT pages, finished FROM imports WHERE fingerprint = ?", [key])
        done, finished = noted[0] if noted else (0, False)
        summary.resumed += done
        if finished:
            continue
        try:
            for texts in read_bulk(path, form, options, done):
                with db.transaction():
                    store.add_all(texts)
                    done += len(texts)
                    db.conn.execute("REPLACE INTO imports VALUES (?, ?, 0)", [key, done])
        except UserError as error:
            if not summary.added:
                raise
            raise UserError(f"{error} The {summary.added:,} texts before it are stored.") from None
        with db.transaction():
            db.conn.execute("REPLACE INTO imports VALUES (?, ?, 1)", [key, done])
    # A dump comes in parts, so the notes are kept until the last of them is in.
    with db.transaction():
        db.conn.executemany("DELETE FROM imports WHERE fingerprint = ?", [[key] for key in keys])


def _reader(form: Format) -> ModuleType:
    return import_module(f"crawler.importers.formats.{form}")


def _size(record: Any) -> int:
    return _PASSED_BYTES + (0 if isinstance(record, str) else int(record.size))


def _as_texts(path: Path, form: Format, options: Options, records: list[Any]) -> list[Text | str]:
    as_text = _reader(form).as_text
    texts = (one if isinstance(one, str) else as_text(one, path, options.name) for one in records)
    return [text if isinstance(text, str) else options.applied(text) for text in texts]


def _fingerprint(path: Path, options: Options) -> str:
    """The same for the same job, wherever the file has moved, without reading all of it."""
    size = path.stat().st_size
    digest = hashlib.sha256(repr((size, options.name, options.date)).encode())
    with path.open("rb") as stream:
        digest.update(stream.read(_FINGERPRINT_BYTES))
        stream.seek(-min(size, _FINGERPRINT_BYTES), os.SEEK_END)
        digest.update(stream.read())
    return digest.hexdigest()
