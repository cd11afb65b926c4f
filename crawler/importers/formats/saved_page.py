"""Read a web page that the user saved, and the person whom it says that it is about."""

import re
from dataclasses import replace
from pathlib import Path

from crawler.addresses import endpoint
from crawler.errors import UserError
from crawler.extraction import as_page
from crawler.extraction.cues import cues
from crawler.extraction.document import MAX_TAGS, Document, read_document
from crawler.extraction.markup import decode
from crawler.extraction.verdicts import Verdict
from crawler.extraction.verdicts.namesakes import life_years
from crawler.extraction.verdicts.naming import subject_of
from crawler.files.opening import MAX_PAGE_BYTES, file_name, read_bytes
from crawler.importers.folders import is_full_name, name_from
from crawler.importers.texts import Text, supplied
from crawler.people import Person, name_key, without_qualifier

_OPENING_CHARACTERS = 1500


def read_saved_page(path: Path, name: str | None) -> Text:
    html = decode(read_bytes(path, MAX_PAGE_BYTES))
    document = read_document(html, file_name(path), with_leads=False)
    if document.oversized:
        raise UserError(f"{path} has over {MAX_TAGS:,} tags. Split it, or save it as text.")
    page = supplied(as_page(document, Verdict(True, "")))
    if (address := document.head.canonical) and endpoint(address):
        page = replace(page, url=address)
    person = person_of(document, name)
    if person and document.wiki and not name:
        return Text(person, page, str(path), html=html, found=True)
    if not person or not (name or _outranks(person.name, name_from(path))):
        person = Person(name_from(path))
    return Text(Person(person.name, person.wikidata_id), page, str(path), html=html)


def _outranks(titled: str, filed: str) -> bool:
    """A browser names a file after the whole title, and a downloader may call it index.html."""
    return name_key(titled) in name_key(filed) or not is_full_name(filed)


def person_of(document: Document, name: str | None) -> Person | None:
    """`name` outranks the page's title. An article's titles are its subject's aliases."""
    born, died = life_years(document)
    if (wiki := document.wiki) and name_key(wiki.title):
        titles = (without_qualifier(wiki.title), wiki.title)
        if not name:
            # Without an id, only the whole title tells one John Smith from another.
            title = titles[0] if wiki.wikidata_id else wiki.title
            return Person(title, wiki.wikidata_id, titles, born=born, died=died)
        if name_key(name) in map(name_key, titles):
            return Person(name, wiki.wikidata_id, born=born, died=died)
    name = name or _titled(document)
    return Person(name, born=born) if name and name_key(name) else None


def _titled(document: Document) -> str | None:
    """The name in the title, if the text treats it as a person's and not as a place or a site."""
    honorifics = cues("names")["honorifics"]
    words = (subject_of(document) or "").split()
    # "Vice President" goes, and a King who has that surname keeps it.
    ranks = [at for at, word in enumerate(words[:-2] or words[:1]) if name_key(word) in honorifics]
    words = words[max(ranks, default=-1) + 1 :]
    title = name_key(document.head.title or document.head.heading).split()
    if len(words) < 2 or not set(name_key(words[-1]).split()) <= set(title):
        return None
    name = " ".join(word.title() if word.isupper() and len(word) > 3 else word for word in words)
    if f"{name_key(name)} jr " in f"{' '.join(title)} ":
        name += " Jr."
    whole = (
        rf"(?<!the )(?<!of )(?<!in )\b{re.escape(words[0])} (?:\S+ ){{0,3}}?{re.escape(words[-1])}"
    )
    return name if re.search(whole, document.text[:_OPENING_CHARACTERS], re.IGNORECASE) else None
