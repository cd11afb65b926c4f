"""Import files and folders.

Everything but a large dump or WARC file is read, and held in a temporary file, before anything is
stored. So a fault in the last file leaves the database as it was, and no reader holds its lock.
"""

import os
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, Any

from crawler.corpus.columns import as_gender
from crawler.corpus.database import Database
from crawler.corpus.identity import Trace, are_namesakes, own_article
from crawler.corpus.names import is_label
from crawler.corpus.pages import nothing_left
from crawler.corpus.passages import BOOK_WORDS, without
from crawler.errors import UserError
from crawler.files.dates import iso_date
from crawler.files.frames import TableSource, is_frame, table_name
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
from crawler.importers.formats.rows import read_texts
from crawler.importers.store import Store, Summary
from crawler.importers.texts import Options, Text, supplied
from crawler.people import Person, name_key
from crawler.processes import batches

#: A dump or WARC file of more bytes than this is stored as it is read, and can be resumed.
STREAMED_BYTES = 10_000_000

_BULK = ("dump", "warc")
_BATCH_BYTES = 4_000_000

_File = tuple[Path, Format]


def import_paths(
    db: Database,
    paths: Iterable[TableSource] | TableSource,
    *,
    name: str | Sequence[str] | None = None,
    **options: Any,
) -> Summary:
    """Import files, folders and data frames. The keywords are the fields of `Options`.

    `name` may list several people, each of whom takes their own chapters of the files.
    """
    names = [name] if isinstance(name, str) else name or ()
    paths = [paths] if isinstance(paths, str | os.PathLike) or is_frame(paths) else list(paths)
    with read_paths(paths, Options(**options), names) as store_in:
        return store_in(db)


@contextmanager
def read_paths(
    paths: Sequence[TableSource], options: Options, names: Sequence[str] = ()
) -> Iterator[Callable[[Database], Summary]]:
    """Read and check the files, and give a function that stores their texts in a database."""
    passes = _checked(options, names)
    frames = list(filter(is_frame, paths))
    given = [Path(path).expanduser() for path in paths if not is_frame(path)]
    summary = Summary()
    held: list[_File] = []
    streamed: list[_File] = []
    for path, form in _files(given, summary):
        is_large = form in _BULK and path.stat().st_size > STREAMED_BYTES
        (streamed if is_large else held).append((path, form))
    for file in streamed:
        check_start(*file)
    # Those with ids go first and bare names last, so that the order of the rows decides nothing.
    with spool() as with_id, spool() as dated, spool() as bare:
        count = 0
        records: defaultdict[str, dict[object, tuple[Person, list[Trace]]]] = defaultdict(dict)
        for one in passes:
            in_memory = (text for frame in frames for text in read_texts(frame, one))
            for text in chain(_texts(held, set(given), one, summary), in_memory):
                queue = bare
                if isinstance(text, Text) and text.is_specific:
                    queue = with_id if text.person.wikidata_id else dated
                    key = text.record, own_article(text.person, text.page.url)
                    records[name_key(text.person.name)][key] = text.person, [text.trace]
                pickle.dump(text, queue)
                count += 1
        if not count and not streamed:
            places = ", ".join(str(table_name(path)) for path in paths)
            raise UserError(f"{places}: there is no text to import.")
        shared = [
            name for name, own in records.items() if len(own) > 1 and are_namesakes(own.values())
        ]

        def store_in(db: Database) -> Summary:
            store = Store(db, summary, shared)
            texts = options.track(_unpickled(with_id, dated, bare), "Storing", count)
            with db.transaction():
                store.add_all(texts)
            for one in passes:
                store_bulk(db, streamed, one, summary)
            return summary

        yield store_in


def _checked(options: Options, names: Sequence[str]) -> list[Options]:
    """The options for each pass over the files: one for each name."""
    aliases = [options.aliases] if isinstance(options.aliases, str) else options.aliases
    for option, given in [("--name", names), ("--alias", aliases)]:
        for name in given:
            if not name_key(name):
                raise UserError(f'{option}: "{name}" is not a name.')
    if options.aliases and len(names) != 1:
        raise UserError("--alias is one person's. Give one --name with it, or an `aliases` column.")
    gender = options.gender and as_gender(options.gender)
    if options.gender and not gender:
        raise UserError(f'--gender: "{options.gender}" is not female, male or non-binary.')
    options = replace(
        options,
        date=options.date and iso_date(options.date, "--date"),
        gender=gender,
        aliases=aliases,
    )
    return [replace(options, name=name) for name in dict.fromkeys(names)] or [options]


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
                yield from options.track(read_texts(path, options), path.name, None)
            except NoHeaderError:
                # A folder of texts may well hold their labels too.
                if path in named:
                    raise
                summary.passed_over.append(str(path))
    work = batches(documents, lambda file: file[0].stat().st_size, _BATCH_BYTES)
    texts = chain.from_iterable(options.mapper(partial(_read_documents, options.portable), work))
    first_of: dict[str, Path] = {}
    for text in options.track(texts, "Reading", len(documents)):
        if not text.page.text and Path(text.place) in named:
            raise UserError(f"{text.place} has no text. Check that it is the right file.")
        if not (options.name or text.found):
            _check_file_name(text, first_of)
        yield text if text.page.text else text.page.reason


def _check_file_name(text: Text, first_of: dict[str, Path]) -> None:
    """Refuse to make a person of ``early life.txt``, or of the title of a book of lives."""
    name, page = text.person.name, text.page
    first = first_of.setdefault(name, Path(text.place))
    in_two_folders = first.parent != Path(text.place).parent
    passages = text.survey.set_aside
    own = sum(end - start for start, end in without([(0, len(page.text))], passages))
    is_anothers = own < len(page.text) / 50
    if in_two_folders and (is_anothers or is_label(name) or not is_full_name(name)):
        raise UserError(
            f'{first} and {text.place} would both be about "{name}". Import each person\'s '
            "files with --name."
        )
    # A book's title stands over a preface at most. A real name is kept for `profiler keep`.
    if is_anothers and (is_label(name) or (own and text.survey.words > BOOK_WORDS)):
        raise UserError(
            f'{text.place} would be about "{name}", but {nothing_left(passages)}. Give --name.'
        )


def _read_documents(options: Options, files: list[_File]) -> list[Text]:
    return [options.applied(_read_document(path, form, options.name)) for path, form in files]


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
