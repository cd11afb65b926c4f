"""Read a Wikidata entity: who or what it is, and where else it is described."""

import csv
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from crawler.people import Person, without_qualifier

HUMAN = "Q5"
DISAMBIGUATION = frozenset({"Q4167410", "Q22808320"})

_YEAR_PRECISION = 9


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

    def sitelink(self, site: str, part: str = "title") -> str | None:
        return self._text("sitelinks", site, part)

    def strings(self, prop: str) -> list[str]:
        return [value for value in self._values(prop) if isinstance(value, str)]

    def items(self, prop: str) -> list[str]:
        ids = (_at(value, "id") or f"Q{_at(value, 'numeric-id')}" for value in self._values(prop))
        return [item for item in map(str, ids) if re.fullmatch(r"Q\d+", item)]

    def year(self, prop: str) -> int | None:
        """The year of a date, unless it is known only to the decade or century."""
        for value in self._values(prop):
            found = re.match(r"[+-]\d{1,16}(?=-)", str(_at(value, "time")))
            if found and _at(value, "precision") not in range(_YEAR_PRECISION):
                return int(found[0])
        return None

    def person(self, title: str, labels: dict[str, str]) -> Person:
        """`labels` names the items that the entity refers to."""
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
            gender=next((labels.get(item, item) for item in self.items("P21")), None),
            born=self.year("P569"),
            died=self.year("P570"),
            occupations=tuple(labels.get(item, item) for item in self.items("P106")),
        )

    def _text(self, *keys: str) -> str | None:
        value = _at(self.data, *keys)
        return value if isinstance(value, str) else None

    def _values(self, prop: str) -> list[Any]:
        """A property's values, the preferred first. Deprecated and empty claims are left out."""
        claims = _list(_at(self.data, "claims", prop))
        values = (
            _at(claim, "mainsnak", "datavalue", "value")
            for claim in sorted(claims, key=lambda claim: _at(claim, "rank") != "preferred")
            if _at(claim, "rank") != "deprecated"
        )
        return [value for value in values if value is not None]


@cache
def common_labels() -> dict[str, str]:
    """The items that most people refer to, which would each cost a request to look up."""
    with (Path(__file__).parent / "data" / "items.csv").open(encoding="utf-8") as stream:
        return {row["id"]: row["label"] for row in csv.DictReader(stream)}


def _at(data: Any, *keys: str) -> Any:
    # Wikidata writes an empty object as an empty list.
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
