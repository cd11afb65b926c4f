"""Choose the links that may lead to a person's other biographies."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote, unquote

from crawler.addresses import endpoint, site_of
from crawler.errors import UserError
from crawler.files.tables import read_table
from crawler.people import Person, name_key
from crawler.web.contact import config_folder
from crawler.web.wikidata import Entity

MAX_SOURCES = 12
MAX_SOURCES_A_SITE = 3
MAX_PARTS = 10

_LIFE = re.compile(
    r"biograph|\bbios?\b|obituar|\bobits?\b|\bprofile\b|\blife\b|memoir|encyclop|who was"
)
# Catalogues, shops, social networks, and files that are not pages.
_NEVER = re.compile(
    r"(?:^|[./])(?:wiki\w+\.org|imdb|twitter|x\.com|facebook|instagram|youtube|linkedin|tiktok"
    r"|amazon|worldcat|viaf|doi\.org|jstor|books\.google|archive\.org/(?:details|search))\b"
    r"|\.(?:pdf|jpe?g|png|gif|mp[34]|ogg|zip|docx?)$",
    re.IGNORECASE,
)


class Origin(StrEnum):
    """How a link came to be known."""

    WIKIPEDIA = "wikipedia"
    WIKIQUOTE = "wikiquote"
    WIKIDATA = "wikidata"
    ARTICLE = "article"
    USER = "user"
    SEARCH = "search"
    RESULT = "result"


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    origin: Origin
    #: 2 and up for the later pages of one biography.
    part: int = 1


def known_sites() -> dict[str, str]:
    """URL templates by Wikidata property. The user's own file comes first, and overrides."""
    templates: dict[str, str] = {}
    for folder in (config_folder(), Path(__file__).parent / "data"):
        if not (folder / "sites.csv").is_file():
            continue
        for row in read_table(folder / "sites.csv", ["property", "url"]):
            if not re.fullmatch(r"[Pp]\d+", row["property"]) or "$1" not in (row["url"] or "$1"):
                raise UserError(f"{row.place} needs a property like P1417 and an address with $1.")
            templates.setdefault(row["property"].upper(), row["url"])
    return templates


def entity_links(entity: Entity, sites: dict[str, str]) -> Iterator[Link]:
    for prop, template in sites.items():
        for value in entity.strings(prop) if template else ():
            filled = value if template == "$1" else template.replace("$1", quote(value, "/:,()%"))
            if template != "$1" or not _NEVER.search(filled):
                yield Link(filled, Origin.WIKIDATA)


def article_links(links: Iterable[tuple[str, str]]) -> Iterator[Link]:
    """The external links whose words or address promise a life."""
    for url, words in links:
        if _LIFE.search(name_key(f"{words} {unquote(url)}")) and not _NEVER.search(url):
            yield Link(url, Origin.ARTICLE)


def search_link(searxng: str, person: Person) -> Link:
    terms = " ".join([f'"{person.name}"', *person.occupations[:1], "biography"])
    return Link(f"{searxng}/search?q={quote(terms)}&format=json&language=en", Origin.SEARCH)


def result_links(urls: Iterable[str]) -> Iterator[Link]:
    return (Link(url, Origin.RESULT) for url in urls if not _NEVER.search(url))


def capped(links: Iterable[Link], limit: int, taken: Sequence[Link] = ()) -> list[Link]:
    """The first links that fit the caps for a person and for a site, beside those `taken`."""
    chosen = {link.url: link for link in taken}
    sites = Counter(site_of(url) for url in chosen)
    for link in links:
        site = site_of(link.url)
        room = len(chosen) < limit and sites[site] < MAX_SOURCES_A_SITE
        if room and endpoint(link.url) and link.url not in chosen:
            chosen[link.url] = link
            sites[site] += 1
    return list(chosen.values())[len(taken) :]
