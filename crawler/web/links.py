"""A link: an address to fetch for a person, and how it came to be known."""

from dataclasses import dataclass
from enum import StrEnum

#: How many discovered links are followed for a person, and how many numbered pages of each.
MAX_SOURCES = 20
MAX_PARTS = 10


class Origin(StrEnum):
    #: The person's article, and a Wikidata entity that their lookup needed and did not get.
    WIKIPEDIA = "wikipedia"
    ENTITY = "entity"
    #: An article that is split off from theirs, such as "Early life of".
    SPLIT = "split"
    WIKIQUOTE = "wikiquote"
    #: The Wikidata entity of an entry on the person in some work, and that entry's text.
    ENTRY = "entry"
    WIKISOURCE = "wikisource"
    #: Another site, by an identifier on the entity or by a link in the article.
    WIKIDATA = "wikidata"
    ARTICLE = "article"
    #: The archived copy of a dead link.
    ARCHIVE = "archive"
    USER = "user"
    #: A query to the user's search engine, and one of its results.
    SEARCH = "search"
    RESULT = "result"


#: The links that the resolver fetches, and those that lead to other links and to no text.
LOOKUPS = (Origin.WIKIPEDIA, Origin.ENTITY)
INDEXES = (Origin.ENTRY, Origin.SEARCH)


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    origin: Origin
    #: 2 and up for the later pages of one biography.
    part: int = 1
    #: The copy to fetch if this address proves dead.
    archive: str | None = None


@dataclass(frozen=True, slots=True)
class Fetched:
    """What a link gave, and the address at which it was found."""

    url: str
    html: str
    etag: str | None = None
    last_modified: str | None = None
