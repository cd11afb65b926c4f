"""The years of a life, as a text's opening states them."""

import re
from collections.abc import Iterable
from dataclasses import replace

from crawler.corpus.names import NAME, NameMatcher, bare_words
from crawler.people import Person

_OPENING_CHARACTERS = 1500
LEAD_CHARACTERS = 400
_LIFETIMES = range(16, 115)
YEAR = r"\b(1\d{3}|20\d\d)\b"
_SPAN = re.compile(rf"[(,][^()]{{0,80}}?{YEAR}[^()\d]{{0,40}}[-–—][^()]{{0,40}}?{YEAR}")
_OPEN_SPAN = re.compile(rf"[^(]{{0,40}}\({YEAR} ?[-–—] ?\)")
BORN = re.compile(rf"(?:\b[Bb]orn\b|\(b\.)(?:[^.;]|(?<=\b[A-Z]\w\w)\.|(?<=\b\w)\.){{0,70}}?{YEAR}")
_KIN = re.compile(
    r"\b(?:father|mother|son|daughter|wife|husband|brother|sister|child|uncle|aunt|nephew|niece)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!\b[JS]r)(?<!\bb)\. ")
_LIFE_SPAN = re.compile(
    rf"\((?!r\.|reign|fl\.)[^()]{{0,200}}?{YEAR}[^()\d]{{0,40}}[-–—] ?"
    rf"(?:\)|[^()]{{0,40}}?{YEAR})"
)
# "born on 5 May 1821" or "born in Leeds in 1821", and not "born to John Smith (1790–1850)".
_OWN_BIRTH = re.compile(
    rf"(?:(?<!-)\b[Bb]orn|\(b\.)"
    r"(?:[,;]? (?:in|on|at|near|the|of|c\.|\d\d?(?:[a-z]{2})?|[A-ZÀ-Þ][\w.'’-]*+)){0,12}?"
    rf",? {YEAR}"
)
_LOWER_WORD = re.compile(r" (?:[a-z]{4,}|was|is|had|met|and)\b|['’]s ")


def birth_year(text: str) -> int | None:
    """The year in which a text's opening says that its subject was born."""
    opening = text[:_OPENING_CHARACTERS]
    if found := _OPEN_SPAN.match(opening):
        return int(found[1])
    claims = []
    # Later brackets hold reigns, terms of office and other people's lives.
    span = _SPAN.search(opening)
    is_life = span and span.start() < 80 and int(span[2]) - int(span[1]) in _LIFETIMES
    if span and is_life and not _KIN.search(span[0]):
        claims.append(span)
    for found in BORN.finditer(opening):
        sentence = _SENTENCE_END.split(opening[: found.start()])[-1]
        if not _KIN.search(sentence[-60:]):
            claims.append(found)
    return int(min(claims, key=lambda claim: claim.start())[1]) if claims else None


def dated_by(person: Person, texts: Iterable[str]) -> Person:
    """The person, with the years that the first of their texts to state any gives them."""
    if person.born is not None:
        return person
    for text in texts:
        born, died = stated_years(text, person)
        if born:
            return replace(person, born=born, died=person.died or died)
    return person


def stated_years(text: str, person: Person) -> tuple[int | None, int | None]:
    """The years of birth and death that a text's opening gives for this person by name.

    It must leave no doubt, since another year of birth makes another person.
    """
    opening = text[:LEAD_CHARACTERS].partition("\n\n")[0]
    claims = filter(None, [_LIFE_SPAN.search(opening), _OWN_BIRTH.search(opening)])
    claim = min(claims, key=lambda found: found.start(), default=None)
    if claim is None or _KIN.search(opening[: claim.end()]):
        return None, None
    before = opening[: claim.start()].strip(" ,(")
    # "Born in 1815, Ada Lovelace…" has the name after the year.
    names = NAME.findall(before or opening[claim.end() :][:80])
    matcher = NameMatcher.of(person)
    own = [name for name in names if matcher.matches(bare_words(name))]
    if not own or (before and not before.startswith(own[0])):
        return None, None
    # A surname alone opens many a paragraph, and may be a relative's.
    if max(len(bare_words(name)) for name in own) < min(2, len(bare_words(person.name))):
        return None, None
    if claim.re is _OWN_BIRTH:
        bearer = re.sub(r",? (?:who )?was$", "", before)
        others = tuple(name for name in names if name not in (*own, "He", "She"))
        is_anothers = bearer.endswith(others) and _LOWER_WORD.search(bearer)
        return (None if is_anothers else int(claim[1])), None
    born, died = int(claim[1]), int(claim[2] or 0)
    # Brackets that come after more than the name hold a reign or a term of office.
    if _LOWER_WORD.search(before) or (died and died - born not in _LIFETIMES):
        return None, None
    return born, died or None
