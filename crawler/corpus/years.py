"""The years of a life, as a text's opening states them."""

import re

_OPENING_CHARACTERS = 1500
YEAR = r"\b(1\d{3}|20\d\d)\b"
_SPAN = re.compile(rf"[(,][^()]{{0,80}}?{YEAR}[^()\d]{{0,40}}[-–—][^()]{{0,40}}?{YEAR}")
_OPEN_SPAN = re.compile(rf"[^(]{{0,40}}\({YEAR} ?[-–—] ?\)")
BORN = re.compile(rf"(?:\b[Bb]orn\b|\(b\.)(?:[^.;]|(?<=\b[A-Z]\w\w)\.|(?<=\b\w)\.){{0,70}}?{YEAR}")
_KIN = re.compile(
    r"\b(?:father|mother|son|daughter|wife|husband|brother|sister|child|uncle|aunt|nephew|niece)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!\b[JS]r)(?<!\bb)\. ")


def birth_year(text: str) -> int | None:
    """The year in which a text's opening says that its subject was born."""
    opening = text[:_OPENING_CHARACTERS]
    if found := _OPEN_SPAN.match(opening):
        return int(found[1])
    claims = []
    # Later brackets hold reigns, terms of office and other people's lives.
    span = _SPAN.search(opening)
    is_life = span and span.start() < 80 and 15 < int(span[2]) - int(span[1]) < 115
    if span and is_life and not _KIN.search(span[0]):
        claims.append(span)
    for found in BORN.finditer(opening):
        sentence = _SENTENCE_END.split(opening[: found.start()])[-1]
        if not _KIN.search(sentence[-60:]):
            claims.append(found)
    return int(min(claims, key=lambda claim: claim.start())[1]) if claims else None
