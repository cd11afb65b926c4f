"""Read a file that is one text about one person."""

from importlib import import_module
from pathlib import Path

from crawler.corpus.pages import Page
from crawler.importers.folders import Format, name_from
from crawler.importers.texts import Text, vouched_for
from crawler.people import Person


def read_file(path: Path, form: Format, name: str | None) -> Text:
    if form == "html":
        from crawler.importers.formats.saved_page import read_saved_page

        return read_saved_page(path, name)
    return Text(Person(name or name_from(path)), vouched_for(_read(path, form)), str(path))


def _read(path: Path, form: Format) -> Page:
    module = "plain" if form == "markdown" else form
    # Each reader has libraries of its own, which the others should not wait for.
    page: Page = getattr(import_module(f"crawler.importers.formats.{module}"), f"read_{form}")(path)
    return page
