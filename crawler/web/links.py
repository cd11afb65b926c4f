"""A link: an address to fetch for a person, and how it came to be known."""

from dataclasses import dataclass
from enum import StrEnum

#: How many discovered links are followed for a person, and how many numbered pages of each.
MAX_SOURCES = 12
MAX_PARTS = 10


class Origin(StrEnum):
    WIKIPEDIA = "wikipedia"
    #: A Wikidata entity that a lookup needed and did not get.
    ENTITY = "entity"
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
