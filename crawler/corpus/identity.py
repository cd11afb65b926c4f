"""The one rule for whether two records are of the same person. Crawl, import and merge all use it.

1. A Wikidata id settles it where both have one, and so does a Wikipedia article that both have.
2. Other years of life, or two articles of their own, make two people.
3. Otherwise they are one if the name of either is a name or alias of the other. Where that name is
   known to be several people's, they must also have a page or a year of birth in common.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import NamedTuple
from urllib.parse import unquote

from crawler.corpus.columns import with_columns
from crawler.corpus.database import Database
from crawler.corpus.names import peerage_names
from crawler.corpus.people import (
    attributes_of,
    find_person,
    looked_up,
    people_named,
)
from crawler.corpus.years import LEAD_CHARACTERS, dated_by
from crawler.people import (
    YEARS_OF_DOUBT,
    Person,
    as_wikidata_id,
    name_key,
    without_qualifier,
    years_apart,
)

_ARTICLE = re.compile(r"https?://[^/]+/wiki/([^#?]+)")
#: Old books may put a birth a decade out, so a year that only a text gives is trusted less.
_YEARS_OF_DOUBT_IN_TEXT = 15


class Trace(NamedTuple):
    """One of a person's biographies, or as much as is known of it."""

    url: str
    digest: str = ""
    opening: str = ""


class _Match(IntEnum):
    """How strongly two records are shown to be of one person."""

    DIFFERENT = -1
    NONE = 0
    NAME = 1
    BIRTH = 2
    PAGE = 3


@dataclass(frozen=True, slots=True)
class _Record:
    person: Person
    #: The keys of all their names.
    names: frozenset[str]
    #: The titles of the articles that are named for them.
    articles: frozenset[str]
    #: Their texts' hashes and web addresses. Two people may each have a file called notes.txt.
    pages: frozenset[str]
    #: By how many years another record may differ on their birth.
    doubt: int

    @classmethod
    def of(cls, person: Person, traces: Collection[Trace]) -> "_Record":
        names = frozenset(map(name_key, _names_of(person)))
        articles = frozenset(filter(None, (_article(trace.url, names) for trace in traces)))
        pages = {trace.digest for trace in traces} | {t.url for t in traces if "://" in t.url}
        doubt = YEARS_OF_DOUBT if person.born else _YEARS_OF_DOUBT_IN_TEXT
        dated = dated_by(person, (trace.opening for trace in traces))
        return cls(dated, names, articles, frozenset(pages - {""}), doubt)


def same_people(
    db: Database, person: Person, traces: Collection[Trace] = (), *, shared: bool = False
) -> list[Person]:
    """The stored people whom this person may be: nobody, one, or several who fit equally well.

    `shared` says that the caller knows of others who have the name.
    """
    wikidata_id = person.wikidata_id or as_wikidata_id(person.name)
    if wikidata_id and (holder := find_person(db, wikidata_id)):
        return [holder]
    names = {*_names_of(person), without_qualifier(person.name)}
    named = {one.id: one for name in names for one in people_named(db, name)}
    if not named:
        crawled = looked_up(db, person.name)
        return [crawled] if crawled and not _differ(person, crawled, YEARS_OF_DOUBT) else []
    record = _Record.of(person, traces)
    matches = {
        one: _Match.DIFFERENT
        if wikidata_id and one.wikidata_id
        else _compare(record, _stored(db, one))
        for _, one in sorted(named.items())
    }
    best = max(matches.values())
    found = [one for one, match in matches.items() if match == best > _Match.NONE]
    if best != _Match.NAME:
        return found
    if shared:
        return []
    # A namesake who is certainly someone else shows that the name proves nothing.
    taken = {name_key(one.name) for one, match in matches.items() if match == _Match.DIFFERENT}
    found = [one for one in found if name_key(one.name) not in taken]
    owners = [one for one in found if name_key(one.name) == name_key(person.name)]
    owners = [one for one in owners if one.name == person.name] or owners
    return owners if len(owners) == 1 and not owners[0].wikidata_id else found


def are_namesakes(records: Iterable[tuple[Person, Collection[Trace]]]) -> bool:
    """Whether any two of these are certainly different people."""
    seen: list[_Record] = []
    for person, traces in records:
        record = _Record.of(person, traces)
        if any(_compare(record, other) == _Match.DIFFERENT for other in seen):
            return True
        seen.append(record)
    return False


def own_article(person: Person, url: str) -> str | None:
    """The title of the article at an address, on any mirror, if it is named for the person."""
    return _article(url, set(map(name_key, _names_of(person)))) if "/wiki/" in url else None


def traces_of(db: Database, person: Person) -> list[Trace]:
    rows = db.query(
        "SELECT url, text_hash, CAST(substr(text, 1, ?) AS TEXT) FROM pages "
        "WHERE person_id = ? AND biography ORDER BY id",
        [LEAD_CHARACTERS, person.id],
    )
    return [Trace(*row) for row in rows]


def filled_in(stored: Person, other: Person) -> Person:
    """A stored person, with whatever the other record adds to what is known."""
    facts = {f.name: getattr(stored, f.name) or getattr(other, f.name) for f in fields(Person)}
    return replace(Person(**facts), aliases=(other.name, *other.aliases))


def _stored(db: Database, person: Person) -> _Record:
    return _Record.of(with_columns(person, attributes_of(db, person)), traces_of(db, person))


def _names_of(person: Person) -> list[str]:
    return [person.name, *person.aliases, *peerage_names(person.name)]


def _article(url: str, names: Collection[str]) -> str | None:
    found = None if "wikiquote" in url else _ARTICLE.match(url)
    title = unquote(found[1]).replace("_", " ") if found else ""
    is_own = name_key(title) in names or name_key(without_qualifier(title)) in names
    return title if is_own else None


def _compare(one: _Record, other: _Record) -> _Match:
    a, b = one.person, other.person
    if a.wikidata_id and b.wikidata_id:
        return _Match.PAGE if a.wikidata_id == b.wikidata_id else _Match.DIFFERENT
    if one.articles & other.articles:
        return _Match.PAGE
    # An article's title may have changed, but two people hardly share a name and both years.
    same_life = a.born and a.died and (a.born, a.died) == (b.born, b.died)
    two_articles = one.articles and other.articles and not same_life
    if two_articles or _differ(a, b, max(one.doubt, other.doubt)):
        return _Match.DIFFERENT
    if name_key(a.name) not in other.names and name_key(b.name) not in one.names:
        # Only an alias is shared, and a brother may have that, and the book too.
        return _Match.BIRTH if a.born and a.born == b.born else _Match.NONE
    if one.pages & other.pages:
        return _Match.PAGE
    return _Match.BIRTH if a.born and b.born else _Match.NAME


def _differ(one: Person, other: Person, doubt: int) -> bool:
    if one.wikidata_id and other.wikidata_id:
        return one.wikidata_id != other.wikidata_id
    if years_apart(one.died, other.died):
        return True
    if one.born and other.born:
        return abs(one.born - other.born) > doubt
    born, died = one.born or other.born, one.died or other.died
    return bool(born and died and born > died)
