"""Catch the biography of another person of the same name, by its dates and calling."""

import re
from typing import TYPE_CHECKING

from crawler.corpus.years import BORN, YEAR, birth_year
from crawler.extraction.cues import cues
from crawler.extraction.verdicts.naming import Names, prose_of
from crawler.people import Person, name_key, years_apart

if TYPE_CHECKING:
    from crawler.extraction.document import Document

_FIRST_CHARACTERS = 300
_OPENING_CHARACTERS = 1500
_IS_A = re.compile(r"\b(?:is|was) an? ([^.;]{3,120})")


def life_years(document: "Document") -> tuple[int | None, int | None]:
    """The years of birth and death in an article's categories, or else in its opening."""
    categories = "\n".join(document.wiki.categories if document.wiki else ())
    born, died = (re.search(rf"(?m)^(\d+) {end}$", categories) for end in ("births", "deaths"))
    return int(born[1]) if born else birth_year(document.text), int(died[1]) if died else None


def namesake(document: "Document", person: Person) -> str | None:
    """Why this is someone else's life, if it is."""
    if person.born is not None and person.born > 1000:
        # A birth that is stated later than the first lines may be a child's.
        early = _declared_year(document) or birth_year(prose_of(document, _FIRST_CHARACTERS))
        stated = early or birth_year(prose_of(document, _OPENING_CHARACTERS))
        years = [int(year) for year in re.findall(YEAR, document.text[:20_000])]
        claims = [stated or 0, *map(int, BORN.findall(document.text[:_OPENING_CHARACTERS]))]
        if not all(years_apart(year, person.born) for year in claims):
            return None
        if stated and person.born not in (years[:2] if early else years):
            return f"its subject was born in {stated}, and {person.name} in {person.born}"
        lived = range(person.born, (person.died or person.born + 110) + 1)
        if len(years) >= 4 and sum(year in lived for year in years) < len(years) / 10:
            return f"its dates lie outside the life of {person.name}, born in {person.born}"
        if person.born in years:
            return None
    if _is_junior(document, person):
        return f'its title says "Jr.", and no name of {person.name} does'
    own = _callings(" ".join([*person.occupations, person.description or ""]))
    said = _IS_A.search(document.text[:400])
    theirs = _callings(said[1]) if said else set()
    if own and theirs and own.isdisjoint(_callings(document.text[:5000])):
        calling = person.description or ", ".join(person.occupations)
        return (
            f"its subject is known for {' and '.join(sorted(theirs))}, unlike this one ({calling})"
        )
    return None


def _is_junior(document: "Document", person: Person) -> bool:
    """Only Wikidata's aliases are full enough to show that someone was never called so."""
    names, title = Names.of(person), name_key(document.head.title)
    found = names.find(title) if person.wikidata_id and "jr" not in names.words else None
    return bool(found and title[found.end() :].split()[:1] == ["jr"])


def _declared_year(document: "Document") -> int | None:
    found = re.search(YEAR, document.head.meta.get("birthdate", ""))
    return int(found[1]) if found else birth_year(document.head.title)


def _callings(text: str) -> set[str]:
    words = set(name_key(text).split())
    return {calling for calling, cue in cues("callings").items() if not cue.isdisjoint(words)}
