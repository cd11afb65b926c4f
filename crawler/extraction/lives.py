"""Take one person's life out of an entry that tells several.

The 1911 Britannica has one entry for a family or for all the rulers of a name, and the DNB and
Appletons' end many a life on those of relatives. Each opens on an emphasised name and its years.
"""

import re
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from lxml import etree
from lxml.html import HtmlElement

from crawler.corpus.passages import label_at
from crawler.extraction.markup import text_of
from crawler.people import Person, years_apart

if TYPE_CHECKING:
    from crawler.extraction.document import Document

_EMPHASISED = etree.XPath(
    ".//*[self::b or contains(@class, 'smallcaps') or contains(@style, 'small-caps')]"
)
_NUMERAL = re.compile(r"(?:\(?(?:[IVX]+|\d+)[.)] ?)?")
_CAPITALS = re.compile(rf"{_NUMERAL.pattern}((?:[A-ZÀ-Þ]{{3,}},? ){{1,4}})")
_YEARS = re.compile(r"[^()]{0,80}\(([^()]*\b\d{2,4}\b[^()]*)\)")
_NAME_AND_YEARS = re.compile(
    rf"{_NUMERAL.pattern}(?:[A-ZÀ-Þ][\w.'’-]++ ?){{1,4}}(?:, [^()]{{3,40}})?\([^()]*\d{{3}}"
)
# Appletons' has "b. in Boston, 1 May, 1807; d. there, 1886" for brackets, and runs its lives on.
_ABBREVIATED = re.compile(r".{0,150}?, b\. [^;]{0,80}?(\d{4})(?:; d\. [^;]{0,80}?(\d{4}))?")
_RELATIVE = re.compile(
    r"(?:\n\n|— ?)(?=(?:His|Her|Their|Another|[A-Z][\w ]{2,30}['’]s) [a-z -]{3,25}, [A-Z]"
    r"[^;\n]{0,100}?, b\. )"
)
_COLLECTIVE = re.compile(r"[^.(\n]{0,100}(?:\([^\d)]*\))?[^.(\n]{0,100}\b(?:name of|family)\b")
# "Character.—" heads a part of one life.
_RUN_IN_HEADING = re.compile(r"[.:]? ?[—–]")
_OPENING_CHARACTERS = 60
# A name, its titles and its years.
_HEAD_CHARACTERS = 300


def life_starts(content: HtmlElement, text: str) -> tuple[int, ...]:
    """Where the lives after the entry's first paragraph start, in the `text` of its `content`."""
    collective = bool(_COLLECTIVE.match(text))
    starts = {found.end() for found in _RELATIVE.finditer(text)}
    for paragraph in content.iter("p"):
        if _opens_life(paragraph, collective=collective):
            at = text.find(f"\n\n{text_of(paragraph)[:_OPENING_CHARACTERS]}")
            if at >= 0:
                starts.add(at + 2)
    return tuple(sorted(starts))


def own_life(document: "Document", person: Person | None) -> "Document":
    """The entry cut down to the life that has the person's years."""
    if not document.life_starts or person is None:
        return document
    text = document.text
    spans = list(pairwise([0, *document.life_starts, len(text)]))
    start, end = max(spans, key=lambda span: _agreement(text[slice(*span)], person))
    # Where none agrees, the first is left to the verdict, unless it only introduces the others.
    if not start and _COLLECTIVE.match(text):
        return document
    later = [(at - start, path) for at, path in document.sections if start < at < end]
    heading = label_at(document.sections, start)
    sections = [(0, heading), *later] if heading else later
    return replace(
        document, text=text[start:end].rstrip("\n —"), sections=tuple(sections), life_starts=()
    )


def _opens_life(paragraph: HtmlElement, *, collective: bool) -> bool:
    text = text_of(paragraph)[:_HEAD_CHARACTERS]
    if found := _CAPITALS.match(text):
        return bool(_YEARS.match(text, found.end()))
    if collective and _NAME_AND_YEARS.match(text):
        return True
    if emphasised := _EMPHASISED(paragraph):
        before, name, after = text.partition(text_of(emphasised[0]) or " ")
        if _RUN_IN_HEADING.match(after) or not re.match(r"[A-ZÀ-Þ]\w", name):
            return False
        if _YEARS.match(after):
            return len(before) < _OPENING_CHARACTERS
        return collective and bool(_NUMERAL.fullmatch(before))
    return False


def _years(life: str) -> tuple[int | None, int | None]:
    """Birth and death as they follow a name: ``(288?–337)``, ``(d. 1450)``."""
    opening = life[:_HEAD_CHARACTERS].partition("\n")[0]
    if found := _YEARS.match(opening):
        sign = -1 if re.search(r"b\. ?c\.", found[1], re.IGNORECASE) else 1
        first, *rest = (sign * int(year) for year in re.findall(r"\b\d{2,4}\b", found[1]))
        return (None, first) if found[1].startswith("d.") else (first, rest[-1] if rest else None)
    if found := _ABBREVIATED.match(opening):
        return int(found[1]), int(found[2]) if found[2] else None
    return None, None


def _agreement(life: str, person: Person) -> int:
    """A point for each year that is near the person's, and another if it is the very year."""
    pairs = zip(_years(life), (person.born, person.died), strict=True)
    return sum((not years_apart(a, b)) + (a == b) for a, b in pairs if a and b)
