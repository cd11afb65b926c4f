"""What the opening of a life says about whose it is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from crawler.corpus.names import NAME, NameMatcher, bare_words, words
from crawler.people import Person, name_key

# "John Keats (1795–1821)", "John Keats was born" and "John Keats, the poet, was born".
_OPENING = re.compile(
    rf"((?>{NAME.pattern}))(?:,[^.()]{{0,80}}?)?"
    r"(?: ?\((?:[^()]|\([^()]*\)){0,300}?(?:\bborn\b|\bb\. |\d{3}[^()\d]{0,40}[-–—]|, \d{4}\))"
    r"|,? (?:who )?(?:was )?born\b)"
)
_DEFINITION = re.compile(rf"((?>{NAME.pattern}))(?: \([^()]*\))?,? (?:was|is) an? ")
_SUBJECT = re.compile(r"(.{0,400}?) (?:was|is) ")
_BRACKETS = re.compile(r"\([^()]*\)")
_NAMED = rf"[ ,]+[\"“]?((?>{NAME.pattern}))(?![ ,]*\d)"
_BIRTH_NAME = re.compile(rf"\b(?:born|née){_NAMED}")
_OTHER_NAME = re.compile(
    rf"(?:known (?:\w+ ){{0,3}}?as|performs (?:\w+ ){{0,5}}?as|name(?: of)?|pseudonym){_NAMED}"
)
_PARENT = r"(?:(?:[Hh]is|[Hh]er) (?:father|mother),?|(?:son|daughter) of|\d,? to|born to)"
_MOST_NAMES = 6


def opening_name(paragraph: str, *, is_first: bool = False) -> str | None:
    """Whose life a paragraph opens. A text's first need only say "John Keats was a poet"."""
    found = _OPENING.match(paragraph) or (_DEFINITION.match(paragraph) if is_first else None)
    return found[1] if found and name_key(found[1].split()[0]) not in words("common") else None


def with_other_names(person: Person, paragraph: str) -> Person:
    """In "Samuel Clemens (1835–1910), known as Mark Twain, was…" both names are one person's."""
    subject = _SUBJECT.match(paragraph)
    if not subject or _kin().search(subject[1]):
        return person
    names = _BIRTH_NAME.findall(subject[1]) + _OTHER_NAME.findall(paragraph)
    if first := NAME.match(paragraph):
        names += NAME.findall(_BRACKETS.sub("", subject[1])) if "(" in subject[1] else [first[0]]
    own = NameMatcher.of(person) if len(names) > 1 else None
    if own and any(own.matches_in_full(bare_words(name)) for name in names):
        return replace(person, aliases=(*names[:_MOST_NAMES], *person.aliases))
    return person


def namesakes_paragraphs(opening: str, own: NameMatcher, paragraphs: Sequence[str]) -> range:
    """Where a text opens with someone else of the person's surname, the part that is theirs."""
    name = bare_words(opening)
    is_ruler = own.is_other_ruler(opening)
    if not is_ruler and (name in own.forms or not any(map(own.has_given_with, name[1:]))):
        return range(0)
    given = [word for word in name if word not in own.surnames]
    # A short form has some of the letters: Bella for Isabella, Tony for Antonio.
    is_short = any(short[:3] in word for short in own.given if short[2:] for word in given)
    is_like = is_short or not given or any(map(own.has_given, given))
    if is_like and not is_ruler and not _needs_both(opening, own, paragraphs):
        return range(0)
    for at, paragraph in enumerate(paragraphs):
        later = opening_name(paragraph) or ""
        is_new = at and later != opening and not own.is_other_ruler(later)
        if is_new and own.matches_in_full(bare_words(later)):
            return range(at)
    if not (is_like or is_ruler):
        # A book may well begin with the father, but then it goes on to name the son.
        text = " ".join(paragraphs)
        unrelated = " ".join(one for one in text.split(". ") if not _kin().search(one))
        theirs = max(1, *(_uses(word, name[-1], text) for word in given))
        if any(_uses(word, name[-1], unrelated) >= theirs for word in own.given if word[1:]):
            return range(0)
    return range(len(paragraphs))


def _needs_both(opening: str, own: NameMatcher, paragraphs: Sequence[str]) -> bool:
    """John Adams and John Quincy Adams are two people in a text that needs both names."""
    name, text = bare_words(opening), " ".join(paragraphs)
    for form in own.forms:
        if set(name) < set(form) and all(word[1:] for word in form):
            return " ".join(form).title() in text
        if form[1:] and form[0] == name[0] and set(form) < set(name) and name[1] not in form:
            parent = rf"{_PARENT} {form[0].title()}(?: and \w+)? {form[-1].title()}\b(?!,? Sr)"
            return text.count(" ".join(name[:2]).title()) > 2 and bool(re.search(parent, text))
    return False


def _uses(given: str, surname: str, text: str) -> int:
    """How often a text has a given name, on its own or before the surname."""
    return len(re.findall(rf"{given.title()}\b(?: (?:\w\. )?{surname.title()}|(?! [A-Z]))", text))


@cache
def _kin() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words('kin'))})s?\b")
