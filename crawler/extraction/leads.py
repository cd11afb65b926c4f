"""Where a Wikipedia article points for more of a life: split-off articles and archived pages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from crawler.addresses import archived_url
from crawler.extraction.markup import absolute, text_of
from crawler.extraction.wiki import linked_title
from crawler.people import Person, name_key, without_qualifier

# Wikipedia's own titles are in sentence case. "The Private Life of Henry VIII" is a film.
_TOPIC = (
    r"(?:(?:[Ee]arly|[Ll]ater?|[Ff]inal|[Pp]ersonal|[Pp]rivate|[Pp]ublic|[Ff]amily) "
    r"(?:[a-z]+ ){0,2}(?:life|years|image|relationships)"
    r"|[Cc]hildhood|[Yy]outh|[Pp]ersonality|[Cc]haracter)(?:,? [a-z]+){0,5}?"
)
_SPLIT_TITLE = re.compile(rf"{_TOPIC} of (?P<name>[^a-z].*)|(?P<owner>.+)'s? {_TOPIC}")
_WIKILINKS = etree.XPath(
    """.//a[contains(@title, " of ") or contains(@href, "_of_") or contains(@title, "'")]"""
)
_ARCHIVE_LINKS = etree.XPath(
    ".//a[contains(@href, '/web/') or text() = 'Archived' or text() = 'the original']"
)
_CITATION_CHARACTERS = 300


class Citation(NamedTuple):
    """A cited page that has an archived copy."""

    url: str
    archive: str
    #: Whether the article sends its readers to the copy.
    dead: bool
    words: str


def is_split_from(title: str, person: Person) -> bool:
    """Whether a title is like ``Early life of Isaac Newton``, for this person."""
    found = _SPLIT_TITLE.fullmatch(title)
    names = {name_key(without_qualifier(name)) for name in (person.name, *person.aliases)}
    return bool(found and name_key(without_qualifier(found["name"] or found["owner"])) in names)


def split_titles(content: HtmlElement) -> tuple[str, ...]:
    """The linked titles that name a part of someone's life."""
    titles = (_title(link) for link in _WIKILINKS(content) if "new" not in link.classes)
    return tuple(dict.fromkeys(filter(_SPLIT_TITLE.fullmatch, titles)))


def archived_citations(content: HtmlElement, url: str) -> tuple[Citation, ...]:
    return tuple({citation.url: citation for citation in _citations(content, url)}.values())


def _citations(content: HtmlElement, url: str) -> Iterator[Citation]:
    for link in _ARCHIVE_LINKS(content):
        entry = next(link.iterancestors("cite", "li"), None)
        if entry is None:
            continue
        target, label = absolute(url, link.get("href", "")), link.text
        if label in ("Archived", "the original"):
            # The title's link comes first, and leads to the original only while that is alive.
            titled = next((one for one in entry.iter("a") if _is_external(one)), link)
            if titled is link:
                continue
            other = absolute(url, titled.get("href", ""))
            original, archive = (other, target) if label == "Archived" else (target, other)
        else:
            original, archive = archived_url(target) or "", target
        if original and archive:
            yield Citation(
                original, archive, label != "Archived", text_of(entry)[:_CITATION_CHARACTERS]
            )


def _title(link: HtmlElement) -> str:
    href = link.get("href", "").partition("#")[0].replace("./", "/wiki/", 1)
    if _is_external(link):
        return ""
    return str(linked_title(href) or link.get("title", "")).replace("_", " ")


def _is_external(link: HtmlElement) -> bool:
    href = link.get("href", "")
    return "//" in href[:8] and "wikipedia.org/" not in href[:32]
