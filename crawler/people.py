"""A person, and how names are compared."""

import re
import unicodedata
from dataclasses import dataclass

#: Sources differ by a year or two, over calendars and over lies about age.
YEARS_OF_DOUBT = 2

_WIKIDATA_ID = re.compile(r"Q[1-9]\d*", re.IGNORECASE)
# Letters that Unicode does not decompose into a base and an accent.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_ACCENTED = re.compile(f"[\u0300-\u036f{''.join(_PLAIN_LETTERS)}]")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Person:
    """A public figure. Years before the common era are negative."""

    name: str
    wikidata_id: str | None = None
    aliases: tuple[str, ...] = ()
    description: str | None = None
    gender: str | None = None
    born: int | None = None
    died: int | None = None
    occupations: tuple[str, ...] = ()
    #: The row's number in one database, and 0 for someone who is not stored.
    id: int = 0


def name_key(name: str) -> str:
    """A name without its case, accents and punctuation: ``j r r tolkien``."""
    return " ".join(_WORD.findall(_plain(name)))


def value_key(value: str) -> str:
    """An attribute's value without its case and accents. Signs count: ``-1`` is not ``1``."""
    return " ".join(_plain(value).split())


def without_qualifier(title: str) -> str:
    """``David Lodge`` for ``David Lodge (author)``."""
    return re.sub(r"(?<=\S) \([^()]*\)$", "", title)


def as_wikidata_id(text: str) -> str | None:
    return text.strip().upper() if _WIKIDATA_ID.fullmatch(text.strip()) else None


def years_apart(one: int | None, other: int | None) -> bool:
    """Whether two years are both known, and are too far apart to be of one event."""
    return one is not None and other is not None and abs(one - other) > YEARS_OF_DOUBT


def id_mismatch(person: Person, name: str | None, title: str = "") -> str | None:
    """What to say if the name that came with an id shares no word with its person's."""
    words = set(name_key(" ".join([person.name, title, *person.aliases])).split())
    if name and words.isdisjoint(name_key(name).split()):
        return f"{person.wikidata_id} is {person.name}. Correct the name or the id."
    return None


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower().replace("_", " ")
    letters = unicodedata.normalize("NFKD", text).casefold().replace("_", " ")
    return _ACCENTED.sub(lambda found: _PLAIN_LETTERS.get(found[0], ""), letters)
