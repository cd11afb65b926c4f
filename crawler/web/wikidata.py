"""Read a Wikidata entity: who or what it is, and where else it is described."""

import csv
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from crawler.addresses import article_url
from crawler.people import Person, without_qualifier

HUMAN = "Q5"
DISAMBIGUATION = frozenset({"Q4167410", "Q22808320"})

_YEAR_PRECISION = 9
# English, its American, British, Canadian and Australian forms, and "multiple languages".
_ENGLISH = frozenset({"Q1860", "Q7976", "Q7979", "Q44676", "Q44679", "Q20923490"})
# The Dictionary of National Biography and the 1911 Britannica, which Wikisource has in English.
_ON_WIKISOURCE = ("Q15987216", "Q867541")


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    data: dict[str, Any]

    @classmethod
    def parse(cls, body: bytes) -> "Entity":
        """A redirected id is answered under its target's. Raises ValueError if it is no entity."""
        try:
            ((key, data),) = json.loads(body)["entities"].items()
            if not re.fullmatch(r"Q\d+", key) or "missing" in data.keys():  # noqa: SIM118
                raise ValueError(key)
        except (KeyError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError("not an entity") from error
        return cls(key, data)

    @property
    def label(self) -> str | None:
        return self._text("labels", "en", "value") or self._text("labels", "mul", "value")

    @property
    def description(self) -> str | None:
        return self._text("descriptions", "en", "value")

    def sitelink(self, site: str) -> str | None:
        return self._text("sitelinks", site, "title")

    def page_on(self, site: str, mirror: str | None, home: str) -> str | None:
        """The address of the entity's page on a wiki, or on the mirror of it."""
        if (title := self.sitelink(site)) is None:
            return None
        given = None if mirror else self._text("sitelinks", site, "url")
        return given or article_url(mirror or home, title)

    def english_strings(self, prop: str) -> list[str]:
        """Identifiers or addresses, but for those that are said to be in another language."""
        values = map(_value, filter(_may_be_english, self._claims(prop)))
        return [value for value in values if isinstance(value, str)]

    def items(self, prop: str) -> list[str]:
        return _items(self._values(prop))

    def entries(self) -> list[str]:
        """The items of the entries that works have on the person (P1343, qualified by P805)."""
        claims = sorted(
            filter(_may_be_english, self._claims("P1343")),
            key=lambda claim: set(_ON_WIKISOURCE).isdisjoint(_items([_value(claim)])),
        )
        return list(dict.fromkeys(item for claim in claims for item in _qualifiers(claim, "P805")))

    def year(self, prop: str) -> int | None:
        """The year of a date, unless it is known only to the decade or century."""
        for value in self._values(prop):
            found = re.match(r"[+-]\d{1,16}(?=-)", str(_at(value, "time")))
            if found and _at(value, "precision") not in range(_YEAR_PRECISION):
                return int(found[0])
        return None

    def person(self, title: str, labels: dict[str, str]) -> Person:
        """`labels` names the items that the entity refers to. One without a label is left out."""
        aliases = [
            alias
            for language in ("en", "mul")
            for entry in _list(_at(self.data, "aliases", language))
            if isinstance(alias := _at(entry, "value"), str)
        ]
        return Person(
            name=self.label or without_qualifier(title),
            wikidata_id=self.id,
            aliases=tuple(aliases),
            description=self.description,
            gender=next((labels[item] for item in self.items("P21") if item in labels), None),
            born=self.year("P569"),
            died=self.year("P570"),
            occupations=tuple(labels[item] for item in self.items("P106") if item in labels),
        )

    def _text(self, *keys: str) -> str | None:
        value = _at(self.data, *keys)
        return value if isinstance(value, str) else None

    def _claims(self, prop: str) -> list[Any]:
        """A property's claims, the preferred first, without the deprecated."""
        claims = _list(_at(self.data, "claims", prop))
        claims = [claim for claim in claims if _at(claim, "rank") != "deprecated"]
        return sorted(claims, key=lambda claim: _at(claim, "rank") != "preferred")

    def _values(self, prop: str) -> list[Any]:
        return [value for value in map(_value, self._claims(prop)) if value is not None]


@cache
def common_labels() -> dict[str, str]:
    """The items that most people refer to, which would each cost a request to look up."""
    with (Path(__file__).parent / "data" / "items.csv").open(encoding="utf-8") as stream:
        return {row["id"]: row["label"] for row in csv.DictReader(stream)}


def _value(claim: Any) -> Any:
    return _at(claim, "mainsnak", "datavalue", "value")


def _qualifiers(claim: Any, prop: str) -> list[str]:
    return _items(_at(snak, "datavalue", "value") for snak in _list(_at(claim, "qualifiers", prop)))


def _may_be_english(claim: Any) -> bool:
    languages = _qualifiers(claim, "P407")
    return not languages or not _ENGLISH.isdisjoint(languages)


def _items(values: Iterable[Any]) -> list[str]:
    ids = (_at(value, "id") or f"Q{_at(value, 'numeric-id')}" for value in values)
    return [item for item in map(str, ids) if re.fullmatch(r"Q\d+", item)]


def _at(data: Any, *keys: str) -> Any:
    # Wikidata writes an empty object as an empty list.
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
