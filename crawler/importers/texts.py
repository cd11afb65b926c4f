"""What every reader is given, and the record that it yields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from crawler.corpus.pages import SUPPLIED, Page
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


@dataclass(frozen=True, slots=True)
class Text:
    """One page about one person, read and not yet stored."""

    person: Person
    page: Page
    #: Where it was read, for messages: ``bios.csv line 14``.
    place: str
    attributes: Mapping[str, str] = field(default_factory=dict)
    html: str | None = None
    #: Whether a reader picked the person out of a bulk source, where namesakes abound.
    found: bool = False


@dataclass(frozen=True, slots=True)
class Options:
    #: The person whom the files are about. A table's own names outrank it.
    name: str | None = None
    #: When the sources were published. It outranks the dates that the files state.
    date: str | None = None
    mapper: Mapper = map
    track: Tracker = untracked

    def applied(self, text: Text | str) -> Text | str:
        if not self.date or isinstance(text, str):
            return text
        return replace(text, page=replace(text.page, dated=self.date))


def supplied(page: Page, reason: str = SUPPLIED) -> Page:
    """The verdict on a text that the user chose: it is used if it can be analysed."""
    if not page.text:
        return replace(page, biography=False, reason="no text")
    if not is_english(page.text):
        return replace(page, biography=False, reason="not in English")
    return replace(page, biography=True, reason=reason)
