"""The columns of a user's table that say who a person is: gender, aliases and years."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from crawler.people import Person, name_key

ALIAS_COLUMNS = ("aliases", "alias")
BIRTH_COLUMNS = ("born", "birth", "birth_year", "birthyear", "year_of_birth", "birth_date", "dob")
DEATH_COLUMNS = ("died", "death", "death_year", "year_of_death", "death_date")

_GENDERS = {
    **dict.fromkeys(["f", "female", "woman", "w", "she", "she her"], "female"),
    **dict.fromkeys(["m", "male", "man", "he", "he him"], "male"),
    **dict.fromkeys(["non binary", "nonbinary", "they", "they them"], "non-binary"),
}
_YEAR = re.compile(r"(?<!\d)(\d{4})(?!\d)|^(?:c\. ?)?(-?\d{1,3})(?:\.0| ?[AB]\.? ?[CD].*)?$")
_NO_ALIAS = frozenset({"", "na", "n a", "nan", "null", "none"})


def with_columns(person: Person, cells: Mapping[str, str]) -> Person:
    """The user's word on gender outranks what is stored. Years only fill a gap."""

    def first(columns: Iterable[str]) -> str:
        return next(filter(None, map(cells.get, columns)), "")

    return replace(
        person,
        aliases=(*person.aliases, *_aliases(first(ALIAS_COLUMNS))),
        gender=as_gender(first(["gender", "sex"])) or person.gender,
        born=person.born or _year(first(BIRTH_COLUMNS)),
        died=person.died or _year(first(DEATH_COLUMNS)),
    )


def as_gender(text: str) -> str | None:
    return _GENDERS.get(name_key(text))


def _aliases(cell: str) -> list[str]:
    names = re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else ",", cell)
    if cell.startswith('["'):
        with suppress(ValueError, RecursionError):
            names = [str(name) for name in json.loads(cell)]
    return [name.strip() for name in names if name_key(name) not in _NO_ALIAS]


def _year(cell: str) -> int | None:
    found = _YEAR.search(cell)
    if not found:
        return None
    year = int(found[1] or found[2])
    return -abs(year) if "bc" in name_key(cell).replace(" ", "") else year
