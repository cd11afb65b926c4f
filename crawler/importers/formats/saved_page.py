"""Read a web page that the user saved."""

from dataclasses import replace
from pathlib import Path

from crawler.addresses import endpoint
from crawler.errors import UserError
from crawler.extraction import as_page
from crawler.extraction.document import MAX_TAGS, read_document
from crawler.extraction.markup import decode
from crawler.extraction.verdicts import Verdict
from crawler.files.opening import MAX_PAGE_BYTES, file_name, read_bytes
from crawler.importers.folders import is_full_name, name_from
from crawler.importers.formats.subjects import person_of
from crawler.importers.texts import Text, vouched_for
from crawler.people import Person, name_key


def read_saved_page(path: Path, name: str | None) -> Text:
    html = decode(read_bytes(path, MAX_PAGE_BYTES))
    document = read_document(html, file_name(path))
    if document.oversized:
        raise UserError(f"{path} has over {MAX_TAGS:,} tags. Split it, or save it as text.")
    page = vouched_for(as_page(document, Verdict(True, "")))
    if (address := document.head.canonical) and endpoint(address):
        page = replace(page, url=address)
    person = person_of(document, name)
    if person and document.wiki and not name:
        return Text(person, page, str(path), html=html, found=True)
    if not person or not (name or _outranks(person.name, name_from(path))):
        person = Person(name_from(path))
    # The user says whose page it is, so its dates are not held against anyone.
    return Text(Person(person.name, person.wikidata_id), page, str(path), html=html)


def _outranks(titled: str, filed: str) -> bool:
    """A browser names a file after the whole title, and a downloader may call it index.html."""
    return name_key(titled) in name_key(filed) or not is_full_name(filed)
