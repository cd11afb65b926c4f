"""Which people a command covers, and which of their text."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from crawler.corpus.database import Database
from crawler.corpus.pages import StoredPage, pages_of
from crawler.corpus.passages import LEAD, has_phrase, sections_headed, without
from crawler.corpus.passages import Span as Span
from crawler.corpus.people import all_people, attributes_of, get_person, with_years
from crawler.corpus.queries import read_names
from crawler.errors import UserError
from crawler.files.frames import is_frame
from crawler.files.tables import column_key, parse_number
from crawler.people import Person, name_key, value_key

#: One name or id, several, a data frame with a `name` column, or None for everyone.
Names = str | Sequence[str | Person] | None

_CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|==?|<|>)\s*(.*)", re.DOTALL)
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
#: What is known of a person without any column, from Wikidata or their texts.
FACTS = ("born", "died", "gender")
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}")


class _Condition(NamedTuple):
    column: str
    sign: str
    value: str

    def holds(self, value: str) -> bool:
        if self.sign not in _ORDERS:
            return _is_same(value, self.value) == (self.sign == "=")
        if _ISO_DATE.fullmatch(value) and _ISO_DATE.fullmatch(self.value):
            # A date is compared as far as both go, so that 1850-06-01 is not after 1850.
            length = min(len(value), len(self.value))
            return _ORDERS[self.sign](value[:length], self.value[:length])
        number = _number(value)
        return number is not None and _ORDERS[self.sign](number, _number(self.value))


@dataclass(frozen=True)
class Selection:
    """By default, everyone and all their kept pages. Case and accents never matter."""

    #: Conditions such as ``country=France`` or ``born>1850``. Values given to one column with
    #: ``=`` are alternatives. A column that differs between a person's texts chooses texts.
    where: Sequence[str] = ()
    #: Words from the name of a site or file, such as ``britannica``.
    sources: Sequence[str] = ()
    #: Whole words from a heading. Its subsections go with it.
    sections: Sequence[str] = ()
    skipped_sections: Sequence[str] = ()
    #: ``1990``, ``1990-06`` or ``1990-06-15``. A page with no date counts as new when stored.
    before: str | None = None
    #: The same forms. A page with no date is left out.
    after: str | None = None

    def __post_init__(self) -> None:
        for name in ("where", "sources", "sections", "skipped_sections"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        for text in (self.before, self.after):
            if text is not None:
                _check_date(text)
        if self.before and self.after and _days(self.after)[1] >= _days(self.before)[0]:
            raise UserError(f"No date is both after {self.after} and before {self.before}.")

    def people(self, db: Database, names: Names = None) -> list[Person]:
        """The named people, or with None everyone, who meet the conditions."""
        if names is None and not (names := all_people(db)):
            raise UserError(f"{db.path} has nobody in it. Crawl or import people first.")
        if is_frame(names):
            names = [query.get(db) for query in read_names(names)]
        names = [names] if isinstance(names, str) else names
        named = (name if isinstance(name, Person) else get_person(db, name) for name in names)
        people = list(dict.fromkeys(named))
        for column, conditions in self._conditions.items():
            values = _column(db, column)
            _check_values(column, conditions, set(chain(*values.values())))
            people = [
                person
                for person in people
                if any(_meets(value, conditions) for value in values.get(person.id, ()))
            ]
        if self.where and not people:
            raise UserError(f"Nobody here meets all of {', '.join(self.where)}. Drop a condition.")
        self._check_names(db)
        return people

    def pages(self, db: Database, person: Person) -> Iterator[tuple[StoredPage, list[Span]]]:
        """A person's kept pages that count, each with the stretches of it that do."""
        own = attributes_of(db, person) if self.where else {}
        per_text = {
            column: conditions
            for column, conditions in self._conditions.items()
            if column not in own and column not in FACTS
        }
        for page in pages_of(db, person):
            if _all_met(page.attributes, per_text) and (spans := self.spans(page)):
                yield page, spans

    def spans(self, page: StoredPage) -> list[Span]:
        """The stretches of a page's text that count."""
        if self.sources and not any(_is_source(page.source, name) for name in self.sources):
            return []
        if (self.before or self.after) and not self._is_in_period(page):
            return []
        if not (self.sections or self.skipped_sections):
            return page.spans
        spans = [(0, len(page.text))]
        if self.sections:
            spans = sections_headed(page.text, page.sections, self.sections)
        skipped = sections_headed(page.text, page.sections, self.skipped_sections)
        return without(spans, [*skipped, *page.unused])

    def describe(self) -> str:
        """The limits on text in words, or an empty string where there are none."""
        limits = {
            "sources named": self.sources,
            "sections headed": self.sections,
            "all but the sections headed": self.skipped_sections,
            "pages dated after": [self.after] if self.after else [],
            "pages dated before": [self.before] if self.before else [],
        }
        return "; ".join(
            f"{kind} " + " or ".join(f'"{value}"' for value in values)
            for kind, values in limits.items()
            if values
        )

    def _is_in_period(self, page: StoredPage) -> bool:
        """A page that is dated by its year alone may be of any day in it, so all must pass."""
        first, last = _days((page.dated or page.fetched_at)[:10])
        if self.after and not (page.dated and first > _days(self.after)[1]):
            return False
        return not self.before or last < _days(self.before)[0]

    def _check_names(self, db: Database) -> None:
        """A name that no page has would select, or leave out, nothing in silence."""
        for name in self.sources:
            known = [source for (source,) in db.conn.execute("SELECT DISTINCT source FROM pages")]
            if not any(_is_source(source, name) for source in known):
                raise UserError(f'No page comes from "{name}". There are: {", ".join(known[:20])}.')
        for phrase in [*self.sections, *self.skipped_sections]:
            headings = db.conn.execute(
                "SELECT json_extract(value, '$[1]') FROM pages, json_each(sections)"
            )
            if not any(has_phrase(heading, phrase) for (heading,) in chain([(LEAD,)], headings)):
                raise UserError(
                    f'No page has a heading "{phrase}". See `profiler pages NAME --sections`.'
                )

    @cached_property
    def _conditions(self) -> dict[str, list[_Condition]]:
        conditions: dict[str, list[_Condition]] = {}
        for text in self.where:
            if not (found := _CONDITION.fullmatch(text.strip())):
                raise UserError(
                    f'"{text}" is not a condition. Write it as COLUMN=VALUE, or put a comparison '
                    'in quotation marks: "born>1850".'
                )
            column, sign, value = column_key(found[1]), found[2].replace("==", "="), found[3]
            if sign in _ORDERS and _number(value) is None and not _ISO_DATE.fullmatch(value):
                raise UserError(f'In "{text}", {sign} needs a number or a date after it.')
            conditions.setdefault(column, []).append(_Condition(column, sign, value))
        return conditions


EVERYTHING = Selection()


def _column(db: Database, column: str) -> dict[int, list[str]]:
    """Each person's value in a column, or else those of their texts, by `Person.id`."""
    sql = "SELECT person_id, value FROM attributes WHERE attribute = ?"
    own = {person_id: [value] for person_id, value in db.query(sql, [column])}
    others: dict[int, list[str]] = {}
    if column in FACTS:
        for person in all_people(db):
            known = (
                person if getattr(person, column) or person.id in own else with_years(db, person)
            )
            if getattr(known, column) is not None:
                others[person.id] = [str(getattr(known, column))]
    else:
        sql = "SELECT DISTINCT person_id, value FROM pages, json_each(attributes)"
        for person_id, value in db.query(f"{sql} WHERE key = ? AND kept", [column]):
            others.setdefault(person_id, []).append(value)
    if own or others:
        return others | own
    rows = db.query(
        "SELECT attribute FROM attributes UNION SELECT key FROM pages, json_each(pages.attributes)"
    )
    known_columns = ", ".join(name for (name,) in rows)
    advice = f"There are: {known_columns}." if rows else "Add some with `profiler cohort`."
    raise UserError(f'Nobody has a column called "{column}". {advice}')


def _check_values(column: str, conditions: Sequence[_Condition], values: set[str]) -> None:
    for _, sign, wanted in conditions:
        if sign in _ORDERS:
            # Someone whose year is "c. 1850" would be left out in silence.
            odd = sorted(one for one in values if not (_ISO_DATE.fullmatch(one) or is_number(one)))
            if odd:
                raise UserError(f'{column} cannot be compared, as "{odd[0]}" is not a number.')
        elif not any(_is_same(value, wanted) for value in values):
            choices = ", ".join(sorted(values)[:20])
            raise UserError(f'Nobody has {column} "{wanted}". There are: {choices}.')


def _all_met(attributes: Mapping[str, str], conditions: Mapping[str, list[_Condition]]) -> bool:
    return all(
        key in attributes and _meets(attributes[key], own) for key, own in conditions.items()
    )


def _meets(value: str, conditions: Sequence[_Condition]) -> bool:
    alternatives = [one.holds(value) for one in conditions if one.sign == "="]
    others = [one.holds(value) for one in conditions if one.sign != "="]
    return all(others) and (any(alternatives) or not alternatives)


def _is_same(value: str, wanted: str) -> bool:
    return value_key(value) == value_key(wanted)


def is_number(text: str) -> bool:
    """A missing value is one that no comparison holds for."""
    try:
        parse_number(text)
    except ValueError:
        return False
    return True


def _number(text: str) -> float | None:
    """A number, or a date's year."""
    if _ISO_DATE.fullmatch(text):
        return int(text[:4])
    return parse_number(text) if is_number(text) else None


def _is_source(source: str, name: str) -> bool:
    """The last word may be cut short, but not a number: "vol1" is not "vol10"."""
    key = name_key(name)
    whole = r"(?!\d)" if key[-1:].isdigit() else r"\b" if re.search(r"\b[ivx]+$", key) else ""
    return bool(re.search(rf"\b{re.escape(key)}{whole}", name_key(source)))


def _days(text: str) -> tuple[str, str]:
    """Bounds that sort as the first and the last day of a year, a month or a day do."""
    return f"{text}-01-01"[:10], f"{text}-12-31"[:10] if len(text) == 4 else f"{text}-31"[:10]


def _check_date(text: str) -> None:
    try:
        if not _ISO_DATE.fullmatch(text):
            raise ValueError(text)
        date.fromisoformat(_days(text)[0])
    except ValueError:
        raise UserError(f'"{text}" is not a date. Write 1990, 1990-06 or 1990-06-15.') from None
