"""Whom a page names: a given person, or whoever its title says."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crawler.extraction.cues import cues
from crawler.people import Person, name_key, without_qualifier

if TYPE_CHECKING:
    from crawler.extraction.document import Document

_SEPARATOR = re.compile(r"\s[-–—|:·•»/]+\s|:\s|\|")
_AROUND_A_NAME = re.compile(
    r"\(.*|^(?:an? |the )?(?:short |brief )?(?:biography|life|profile|obituary|about)(?: of)?\b"
    r"|\b(?:biography|obituary|profile|bio)\b.*",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[a-z0-9)][.?!]")
_OPENING_CHARACTERS = 600
_EARLY_CHARACTERS = 3000
_FIRST_WORDS_CHARACTERS = 50
_MANY_MENTIONS = 4
_MOST_NAMES = 30
_LONGEST_NAME = 6


@dataclass(frozen=True, slots=True)
class Names:
    """The ways in which a text may name someone. All matching is on `name_key`'s words."""

    #: A whole name, with any middle names, or inverted as in a dictionary.
    whole: re.Pattern[str]
    #: The words that stand for the person alone, such as a surname.
    short: frozenset[str]
    words: frozenset[str]

    @classmethod
    def of(cls, person: Person) -> "Names":
        titles = cues("names")["honorifics"] | cues("names")["suffixes"]
        patterns, words = [], set()
        short: set[str] = set()
        for name in (person.name, *person.aliases[:_MOST_NAMES]):
            plain = re.split(r", | (?:of|the) ", without_qualifier(name))[0]
            parts = [word for word in name_key(plain).split() if word not in titles]
            # "Prince Andrew" is not just any Andrew.
            *given, last = parts if len(parts) > 1 else name_key(plain).split() or ["_"]
            words.update(name_key(name).split())
            if given:
                spelt = [word for word in given if len(word) > 2] or given[:1]
                # "Pat" for "Patricia", and the other way about.
                first = "|".join(rf"{word[:3]}\w*" if word == spelt[0] else word for word in spelt)
                patterns += [
                    rf"(?:{first}|{given[0]})(?: \w+){{0,3}}? {last}",
                    f"{last} (?:{first})",
                ]
            elif name == person.name:
                patterns.append(last)
            if name == person.name:
                short.update(word for word in parts if len(word) > 2 or word == last)
        return cls(re.compile(rf"\b(?:{'|'.join(patterns)})\b"), frozenset(short), frozenset(words))

    def find(self, key: str) -> re.Match[str] | None:
        """The first naming of the person, other than as "the wife of" them."""
        for found in self.whole.finditer(key):
            before = key[max(0, found.start() - 60) : found.start()].split()
            before = [word for word in before if word not in cues("names")["honorifics"]]
            if before[-1:] != ["of"] or cues("names")["relatives"].isdisjoint(before[-2:]):
                return found
        return None


def titles(document: "Document") -> list[str]:
    """The parts of a page's heading and titles: ``Ada Lovelace``, ``Biography``, the site."""
    head = document.head
    # Where the title is only the site's, the heading above the text may be the name.
    heading = head.heading or next((path for at, path in document.sections if not at), "")
    whole = [heading.rpartition(" > ")[2], head.meta.get("og:title", ""), head.title]
    return [part.strip() for title in whole for part in _SEPARATOR.split(title[:300]) if part]


def prose_of(document: "Document", characters: int) -> str:
    """The start of a page's text, without any menus, captions and questions."""
    text = document.text[: 2 * characters + 2000]
    prose = (part for part in text.split("\n\n") if _SENTENCE_END.search(part))
    return "\n\n".join(part for part in prose if not part.endswith("?"))[:characters]


def opening_of(document: "Document") -> str:
    return f"{document.text[:150]} {prose_of(document, _OPENING_CHARACTERS)}"


def subject_of(document: "Document") -> str | None:
    """The name of whoever the page seems to be about."""
    if document.wiki:
        return document.wiki.title or None
    opening = set(name_key(opening_of(document)).split())
    first_words = set(name_key(prose_of(document, _FIRST_WORDS_CHARACTERS)).split())
    for title in titles(document):
        name, *rest = map(str.strip, _AROUND_A_NAME.sub("", title).split(","))
        if rest and rest[0] and " " not in name and _is_capitalised(rest[0].split()):
            # Either a name is inverted, or it is a list of topics.
            if name_key(name) not in first_words:
                continue
            name = f"{rest[0]} {name.title()}"
        words = name_key(name).split()
        if words and words[-1] in opening and _is_capitalised(name.split()):
            return name
    return None


def is_titled_for(document: "Document", person: Person) -> bool:
    names = Names.of(person)
    parts = [document.wiki.title] if document.wiki else titles(document)
    return any(names.find(name_key(part)) for part in parts)


def names_person(document: "Document", person: Person) -> bool:
    """Whether the page is titled for the person, or else dwells on them from the start."""
    if is_titled_for(document, person):
        return True
    names = Names.of(person)
    opening, text = name_key(opening_of(document)), name_key(prose_of(document, _EARLY_CHARACTERS))
    counts = Counter(text.split())
    mentions = max((counts[word] for word in names.short), default=0)
    subject = subject_of(document) or ""
    titled = name_key(subject).split()
    if titled and names.words.issuperset(titled) and not names.short.isdisjoint(titled):
        # "Victoria" is a title for Queen Victoria, if the opening has the rest of her name.
        return bool(names.find(opening)) or set(name_key(person.name).split()) <= {*opening.split()}
    if document.wiki:
        return bool(names.find(opening[:_FIRST_WORDS_CHARACTERS]))
    # A page that is titled for one person may well name their relatives and rivals.
    rival = len(titled) > 1 and (titled[-1] in names.short or counts[titled[-1]] >= mentions)
    if rival and Names.of(Person(subject)).find(text):
        return False
    return bool(names.find(opening) or (mentions >= _MANY_MENTIONS and names.find(text)))


def _is_capitalised(words: list[str]) -> bool:
    """Whether words are written as a name is, with at most particles in lower case."""
    inner = all(word[0].isupper() or word in cues("names")["particles"] for word in words[1:-1])
    return (
        len(words) <= _LONGEST_NAME and inner and words[0][0].isupper() and not words[-1].islower()
    )
