"""Import files and folders.

Everything but a large dump or WARC file is read, and held in a temporary file, before anything is
stored. So a fault in the last file leaves the database as it was, and no reader holds its lock.
"""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, Any

from crawler.corpus.database import Database
from crawler.errors import UserError
from crawler.files.dates import iso_date
from crawler.files.spool import spool
from crawler.files.tables import NoHeaderError
from crawler.importers.bulk import check_start, read_bulk, store_bulk
from crawler.importers.folders import (
    Format,
    files_in,
    format_of,
    is_full_name,
    name_from,
    unknown_format,
)
from crawler.importers.formats.rows import read_rows
from crawler.importers.store import Summary, add_namesakes, store, taking_turns
from crawler.importers.texts import Options, Text, supplied
from crawler.people import Person, name_key
from crawler.processes import batches

#: A dump or WARC file of more bytes than this is stored as it is read, and can be resumed.
STREAMED_BYTES = 10_000_000

_BULK = ("dump", "warc")
_BATCH_BYTES = 4_000_000

_File = tuple[Path, Format]


def import_paths(db: Database, paths: Iterable[str | Path], **options: Any) -> Summary:
    """Import files and folders. The keywords are the fields of `Options`."""
    with read_paths(paths, Options(**options)) as store_in:
        return store_in(db)


@contextmanager
def read_paths(
    paths: Iterable[str | Path], options: Options
) -> Iterator[Callable[[Database], Summary]]:
    """Read and check the files, and give a function that stores their texts in a database."""
    if options.name is not None and not name_key(options.name):
        raise UserError(f'--name: "{options.name}" is not a name.')
    options = replace(options, date=options.date and iso_date(options.date, "--date"))
    given = [Path(path).expanduser() for path in paths]
    summary = Summary()
    held: list[_File] = []
    streamed: list[_File] = []
    for path, form in _files(given, summary):
        is_large = form in _BULK and path.stat().st_size > STREAMED_BYTES
        (streamed if is_large else held).append((path, form))
    for file in streamed:
        check_start(*file)
    # Texts with ids go first, so that a bare name is seen to fit several people if it does.
    with spool() as with_id, spool() as without_id:
        count = 0
        for text in _texts(held, set(given), options, summary):
            has_id = isinstance(text, Text) and text.person.wikidata_id
            pickle.dump(options.applied(text), with_id if has_id else without_id)
            count += 1
        if not count and not streamed:
            raise UserError(f"{', '.join(map(str, given))}: there is no text to import.")

        def store_in(db: Database) -> Summary:
            add_namesakes(db, (text.person for text in _unpickled(with_id)), summary)
            texts = options.track(_unpickled(with_id, without_id), "Storing", count)
            with db.transaction():
                for text in taking_turns(db, texts):
                    store(db, text, summary)
            store_bulk(db, streamed, options, summary)
            return summary

        yield store_in


def _files(given: list[Path], summary: Summary) -> Iterator[_File]:
    for path in given:
        if not path.exists():
            raise UserError(f"{path}: no such file or folder. Check the name.")
        for file in files_in(path) if path.is_dir() else [path]:
            if form := format_of(file):
                yield file, form
            elif file == path:
                raise unknown_format(path)
            else:
                summary.passed_over.append(str(file))


def _texts(
    files: list[_File], named: set[Path], options: Options, summary: Summary
) -> Iterator[Text | str]:
    documents = []
    for path, form in files:
        if form in _BULK:
            yield from chain.from_iterable(read_bulk(path, form, options))
        elif form != "table":
            documents.append((path, form))
        else:
            try:
                yield from options.track(read_rows(path, options.name), path.name, None)
            except NoHeaderError:
                # A folder of texts may well hold their labels too.
                if path in named:
                    raise
                summary.passed_over.append(str(path))
    work = batches(documents, lambda file: file[0].stat().st_size, _BATCH_BYTES)
    texts = chain.from_iterable(options.mapper(partial(_read_documents, options.name), work))
    labelled: dict[str, Path] = {}
    for text in options.track(texts, "Reading", len(documents)):
        path, name = Path(text.place), text.person.name
        if not text.page.text and path in named:
            raise UserError(f"{path} has no text. Check that it is the right file.")
        # Where each person has a folder, all their chapter1.txt would become one person's.
        is_label = not (options.name or text.found or is_full_name(name))
        if is_label and (first := labelled.setdefault(name, path)).parent != path.parent:
            raise UserError(
                f'{first} and {path} would both be about "{name}". Import each person\'s files '
                "with --name."
            )
        yield text if text.page.text else text.page.reason


def _read_documents(name: str | None, files: list[_File]) -> list[Text]:
    return [_read_document(path, form, name) for path, form in files]


def _unpickled(*spools: IO[bytes]) -> Iterator[Any]:
    for file in spools:
        end = file.seek(0, os.SEEK_END)
        file.seek(0)
        while file.tell() < end:
            yield pickle.load(file)


def _read_document(path: Path, form: Format, name: str | None) -> Text:
    # Each reader has libraries of its own, which the others should not wait for.
    module = {"html": "saved_page", "markdown": "plain"}.get(form, form)
    reader = import_module(f"crawler.importers.formats.{module}")
    if form == "html":
        text: Text = reader.read_saved_page(path, name)
        return text
    page = getattr(reader, f"read_{form}")(path)
    return Text(Person(name or name_from(path)), supplied(page), str(path))
