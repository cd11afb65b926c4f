"""What every reader is given, and the record that it yields."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from crawler.corpus.headings import outline_of
from crawler.corpus.identity import Trace, own_article
from crawler.corpus.names import as_typed
from crawler.corpus.pages import SUPPLIED, Page, Survey, survey_of
from crawler.corpus.years import LEAD_CHARACTERS, dated_by
from crawler.language import is_english
from crawler.people import Person

Item = TypeVar("Item")

#: `map`, or anything that gives its results in the same order.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
#: Passes items through, given what is being done with them and how many there are.
Tracker = Callable[[Iterable[Any], str, int | None], Iterable[Any]]

NOT_A_BIOGRAPHY = "not a biography"
OTHER_PERSON = "about someone or something else"


def untracked(items: Iterable[Item], doing: str, total: int | None) -> Iterable[Item]:
    return items


@dataclass(frozen=True)
class Text:
    """One page about one person, read and not yet stored."""

    person: Person
    page: Page
    #: Where it was read, for messages: ``bios.csv line 14``.
    place: str
    html: str | None = None
    #: Whether a reader picked the person out of a bulk source, where namesakes abound.
    found: bool = False
    #: Whether it was picked out for having the name that the user gave.
    sought: bool = False

    @cached_property
    def survey(self) -> Survey:
        return survey_of(self.page, self.person)

    @property
    def trace(self) -> Trace:
        return Trace(self.page.url, self.survey.text_hash, self.page.text[:LEAD_CHARACTERS])

    @cached_property
    def record(self) -> Person:
        """The person, with the years that the text gives them."""
        return dated_by(self.person, [self.page.text])

    @property
    def is_specific(self) -> bool:
        """Whether more than a name says whom it is about."""
        person = self.record
        return bool(person.wikidata_id or person.born or own_article(person, self.page.url))


@dataclass(frozen=True, slots=True)
class Options:
    #: The person whom the files are about. A table's own names outrank it.
    name: str | None = None
    #: When the sources were published. It outranks the dates that the files state.
    date: str | None = None
    mapper: Mapper = map
    track: Tracker = untracked
    #: What evidence should cite them as, in the place of their site or file.
    source: str | None = None
    #: ``female``, ``male`` or ``non-binary``, for everyone in the files.
    gender: str | None = None
    #: The person's other names.
    aliases: Sequence[str] = ()

    @property
    def portable(self) -> "Options":
        """What a worker process can be sent."""
        return replace(self, mapper=map, track=untracked)

    def applied(self, text: Text) -> Text:
        """The text as the user describes it, with the slow work on it done by the caller."""
        person = text.person if text.found and not self.name else as_typed(text.person)
        if self.aliases and (not self.name or text.person.name == self.name):
            person = replace(person, aliases=(*person.aliases, *self.aliases))
        text = replace(
            text,
            person=replace(person, gender=person.gender or self.gender),
            page=replace(
                text.page,
                dated=self.date or text.page.dated,
                source=self.source or text.page.source,
            ),
            sought=bool(text.found and self.name and not text.person.aliases),
        )
        _ = text.survey, text.record
        return text


def supplied(page: Page, reason: str = SUPPLIED) -> Page:
    """The verdict on a text that the user chose: it is used if it can be analysed."""
    if not page.text:
        return replace(page, biography=False, reason="no text")
    if not is_english(page.text):
        return replace(page, biography=False, reason="not in English")
    # A book whose headings are only set in bold has them in its text.
    sections = page.sections or outline_of(page.text)
    return replace(page, biography=True, reason=reason, sections=sections)
