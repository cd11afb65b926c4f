"""Which people a command covers, and which of their text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain

from crawler.corpus.database import Database
from crawler.corpus.pages import StoredPage
from crawler.corpus.people import all_people, get_person
from crawler.errors import UserError
from crawler.files.tables import column_key
from crawler.people import Person, name_key, value_key

Span = tuple[int, int]
#: One name or id, several, or None for everyone.
Names = str | Sequence[str | Person] | None

#: What the text above a page's first heading is called.
LEAD = "Introduction"


@dataclass(frozen=True)
class Selection:
    """By default, everyone and all their kept pages. Case and accents never matter."""

    #: Conditions such as ``country=France``. Those on one column are alternatives.
    where: Sequence[str] = ()
    #: Words from the name of a site or file, such as ``britannica``.
    sources: Sequence[str] = ()
    #: Words from a heading. Its subsections go with it.
    sections: Sequence[str] = ()
    skipped_sections: Sequence[str] = ()
    #: ``1990``, ``1990-06`` or ``1990-06-15``. A page with no date counts as new when stored.
    before: str | None = None

    def __post_init__(self) -> None:
        for name in ("where", "sources", "sections", "skipped_sections"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        if self.before is not None:
            _first_day(self.before)

    def people(self, db: Database, names: Names = None) -> list[Person]:
        """The named people, or with None everyone, who meet the conditions."""
        if names is None and not (names := all_people(db)):
            raise UserError(f"{db.path} has nobody in it. Crawl or import people first.")
        names = [names] if isinstance(names, str) else names
        named = (name if isinstance(name, Person) else get_person(db, name) for name in names)
        people = list(dict.fromkeys(named))
        for column, values in self._conditions().items():
            known = attribute_values(db, column)
            keys = {person_id: value_key(value) for person_id, value in known.items()}
            if unknown := [value for value in values if value_key(value) not in keys.values()]:
                choices = ", ".join(sorted(set(known.values()))[:20])
                raise UserError(f'Nobody has {column} "{unknown[0]}". There are: {choices}.')
            wanted = set(map(value_key, values))
            people = [person for person in people if keys.get(person.id) in wanted]
        if self.where and not people:
            raise UserError(f"Nobody here meets all of {', '.join(self.where)}. Drop a condition.")
        self._check_names(db)
        return people

    def spans(self, page: StoredPage) -> list[Span]:
        """The stretches of a page's text that count."""
        if self.sources and not _names_any(page.source, self.sources):
            return []
        if self.before and (page.dated or page.fetched_at) >= _first_day(self.before):
            return []
        if not (self.sections or self.skipped_sections):
            return [(0, len(page.text))]
        outline = {0: "", **dict(page.sections)}
        ends = [*list(outline)[1:], len(page.text)]
        return [
            (start, end)
            for (start, heading), end in zip(outline.items(), ends, strict=True)
            if (not self.sections or _names_any(heading or LEAD, self.sections))
            and not _names_any(heading or LEAD, self.skipped_sections)
        ]

    def describe(self) -> str:
        """The limits on text in words, or an empty string where there are none."""
        limits = {
            "sources named": self.sources,
            "sections headed": self.sections,
            "all but the sections headed": self.skipped_sections,
            "pages dated before": [self.before] if self.before else [],
        }
        return "; ".join(
            f"{kind} " + " or ".join(f'"{value}"' for value in values)
            for kind, values in limits.items()
            if values
        )

    def _check_names(self, db: Database) -> None:
        """A name that no page has would select, or leave out, nothing in silence."""
        for phrase in self.sources:
            known = [source for (source,) in db.conn.execute("SELECT DISTINCT source FROM pages")]
            if not any(_names_any(source, [phrase]) for source in known):
                raise UserError(
                    f'No page comes from "{phrase}". There are: {", ".join(known[:20])}.'
                )
        for phrase in [*self.sections, *self.skipped_sections]:
            headings = db.conn.execute(
                "SELECT json_extract(value, '$[1]') FROM pages, json_each(sections)"
            )
            if not any(_names_any(heading, [phrase]) for (heading,) in chain([(LEAD,)], headings)):
                raise UserError(
                    f'No page has a heading "{phrase}". Plain text and tables have none.'
                )

    def _conditions(self) -> dict[str, list[str]]:
        conditions: dict[str, list[str]] = {}
        for condition in self.where:
            column, equals, value = condition.partition("=")
            if not equals:
                raise UserError(f'"{condition}" is not a condition. Write it as COLUMN=VALUE.')
            conditions.setdefault(column_key(column), []).append(value.strip())
        return conditions


EVERYTHING = Selection()


def attribute_values(db: Database, column: str) -> dict[int, str]:
    """One column of the cohort, by `Person.id`."""
    sql = "SELECT person_id, value FROM attributes WHERE attribute = ?"
    if values := dict(db.conn.execute(sql, [column_key(column)])):
        return values
    columns = [row[0] for row in db.query("SELECT DISTINCT attribute FROM attributes ORDER BY 1")]
    advice = f"There are: {', '.join(columns)}." if columns else "Add some with `profiler cohort`."
    raise UserError(f'Nobody has a column called "{column}". {advice}')


def _names_any(title: str, phrases: Sequence[str]) -> bool:
    return any(f" {name_key(phrase)}" in f" {name_key(title)}" for phrase in phrases)


def _first_day(text: str) -> str:
    """A year, month or day in ISO form, shortened so that it sorts before any date within it."""
    try:
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            raise ValueError(text)
        date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        raise UserError(f'"{text}" is not a date. Write 1990, 1990-06 or 1990-06-15.') from None
    return re.sub(r"(-01){1,2}$", "", text)
