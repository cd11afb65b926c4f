"""Find the headings of plain text, which only their wording and the space around them mark."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from crawler.corpus.apparatus import apparatus_named
from crawler.corpus.passages import Outline

_LONGEST_LINE = 100
_MOST_WORDS = 12
_MOST_IN_A_ROW = 4
#: Typists set a chapter off with at least this many blank lines, and a paragraph with fewer.
_WIDE_GAP = 3

_DEPTHS = {"part": 1, "title": 2, "chapter": 3, "numeral": 4}
#: The level of a title that ranks under every numbered heading.
_SUBHEADING = 5
_NUMBER_WORDS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty thirty forty first second third fourth fifth
sixth seventh eighth ninth tenth last"""
_NUMBERED = re.compile(
    r"(?i:(?P<kind>part|book|volume|chapter|chap\.|lecture|section) +(?:the )?"
    rf"(?P<number>\d+|[ivxlc]+|(?:{'|'.join(_NUMBER_WORDS.split())})(?:-\w+)?))\b[ .:—–-]*"
    r"|(?P<numeral>[IVX]+|[XL][IVXL]+|\d\d?(?=\.))(?:\.?$|[.:—–-]+ *(?!\w\.)|  +)"
)
_UNDERLINE = re.compile(r"\s*[=~_-]{3,}\s*")
_ENDS_SENTENCE = re.compile(r"""[.!?…*\]][)\]"'”’_\d]*$""")
_CLAUSE = re.compile(
    r"\b(?:was|were|is|had|s?he|they|we|yours|dear)\b|^by |^I [a-z]", re.IGNORECASE
)
_YEARS = re.compile(r"\(?\d{3,4} ?[-–—]+ ?\d{2,4}\)?\.?")
_PAGE_NUMBER = re.compile(r"^\d{1,3} | \d{1,3}\.?$")


class Heading(NamedTuple):
    #: Where it stands in the text, with any rule that underlines it.
    start: int
    end: int
    level: int
    title: str


@dataclass(frozen=True, slots=True)
class _Line:
    """A line that is worded like a heading."""

    start: int
    end: int
    title: str
    kind: Literal["part", "chapter", "numeral", "title"]
    number: str
    #: The blank lines above it.
    gap: int
    #: Whether the text above it stops in the middle of a sentence.
    interrupts: bool
    #: A level that the typist gave, as in ``== Life ==``.
    marked: int = 0


# A text is searched before it is cleaned and again after, and is usually the same.
@lru_cache(maxsize=1)
def find_headings(text: str) -> tuple[Heading, ...]:
    lines = list(_candidates(text))
    # A running head comes back page after page, and sooner or later inside a sentence.
    counts = Counter(line.title for line in lines)
    running = {line.title for line in lines if line.interrupts and counts[line.title] > 2}
    lines = [line for line in lines if line.title not in running]
    runs = [kept for run in _runs(lines, text) if (kept := _headings_in(run))]
    if runs and not text[runs[-1][-1].end :].strip():
        runs.pop()
    return tuple(_ranked(runs))


def outline_of(text: str) -> Outline:
    """The sections of a text that is stored with its headings in it."""
    outline = []
    above: list[Heading] = []
    for heading in find_headings(text):
        above = [*(outer for outer in above if outer.level < heading.level), heading]
        outline.append((heading.start, " > ".join(outer.title for outer in above)))
    return tuple(outline)


def _candidates(text: str) -> Iterator[_Line]:
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    filled = [number for number, line in enumerate(lines) if line and not line.isspace()]
    previous = None
    for at, number in enumerate(filled):
        if len(lines[number]) > 2 * _LONGEST_LINE:
            continue
        above = filled[at - 1] if at else -_WIDE_GAP - 1
        gap = number - above - 1
        is_clear = not at or above == previous or _ENDS_SENTENCE.search(lines[above].rstrip()[-9:])
        below = lines[number + 1].strip() if number + 1 < len(lines) else ""
        underlined = bool(_UNDERLINE.fullmatch(below))
        if not (gap or is_clear) or not (wording := _wording(lines[number], gap)):
            continue
        # With no blank line below it, a heading is much shorter than a line of prose.
        is_short = len(below) > max(50, 2 * len(wording[0])) and not below[0].islower()
        runs_over = (len(wording[0]) < 45 or wording[0].isupper()) and _wording(below, 0)
        if below and not (underlined or is_short or runs_over or _YEARS.fullmatch(below)):
            continue
        previous = number + 1 if underlined else number
        marks = len(lines[number]) - len(lines[number].lstrip("=#"))
        end = starts[previous + 1] - 1
        yield _Line(starts[number], end, *wording, gap, not is_clear and gap < _WIDE_GAP, marks)


def _wording(
    line: str, gap: int
) -> tuple[str, Literal["part", "chapter", "numeral", "title"], str] | None:
    """A line's title, kind and number, if it could be a heading."""
    line = re.sub(r"\[\w{1,3}\]$", "", line.strip(" \t\f=#*_"))
    if not line or len(line) > _LONGEST_LINE:
        return None
    title = " ".join(line.split())
    if not (numbered := _NUMBERED.match(line)):
        is_title = apparatus_named(title) or _is_title(title, set_off=gap >= _WIDE_GAP)
        return (title, "title", "") if is_title else None
    rest = " ".join(line[numbered.end() :].split())
    if not line[0].isalnum() or line[0].islower():
        return None
    if rest and not _is_title(rest, set_off=bool(numbered["kind"]) or gap >= _WIDE_GAP):
        return None
    if numbered["numeral"]:
        return title, "numeral", numbered["numeral"]
    is_part = numbered["kind"].lower() in ("part", "book", "volume")
    return title, "part" if is_part else "chapter", numbered["number"].upper()


def _is_title(text: str, *, set_off: bool) -> bool:
    words = text.split()
    if (
        not (text[0].isupper() or text.isupper())
        or text[0] in "[("
        or len(words) > _MOST_WORDS
        or _PAGE_NUMBER.search(text)
    ):
        return False
    if not (text[-1].isalnum() or text[-1] in ".)") or all(len(word) < 3 for word in words):
        return False
    capitalised = all(not word[0].islower() for word in words if len(word) > 5)
    capitalised = capitalised and not words[-1].islower()
    if set_off and capitalised:
        return True
    if _CLAUSE.search(text):
        return False
    if text.endswith("."):
        # Initials before a name are a letter's signature.
        return (text.isupper() and not re.match(r"\w\.", text)) or (set_off and len(words) < 4)
    return capitalised or len(words) <= 6


def _runs(lines: list[_Line], text: str) -> Iterator[list[_Line]]:
    """The lines, in groups that have no prose between them."""
    run: list[_Line] = []
    for line in lines:
        if run and text[run[-1].end : line.start].strip():
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _headings_in(run: list[_Line]) -> list[_Line]:
    """A number and its title are one heading. Of a list of titles, only the last heads any text."""
    first = run[0]
    if first.interrupts and first.kind in ("title", "numeral") and not apparatus_named(first.title):
        return _headings_in(run[1:]) if 1 < len(run) <= _MOST_IN_A_ROW else []
    joined = [run[0]]
    for line in run[1:]:
        last = joined[-1]
        is_bare = last.kind != "title" and last.title.upper().rstrip(".").endswith(last.number)
        goes_on = is_bare or (not line.gap and last.gap and last.title.isupper())
        if line.kind == "title" and goes_on and not line.marked:
            joint = ". " if line.gap or is_bare else " "
            joined[-1] = replace(
                last, end=line.end, title=last.title.rstrip(".") + joint + line.title
            )
        else:
            joined.append(line)
    kinds = Counter(line.kind for line in joined if not line.marked)
    if len(run) <= 2 * _MOST_IN_A_ROW and max(kinds.values(), default=0) <= 2:
        return joined
    tail = [joined.pop()]
    while joined and joined[-1].gap and _DEPTHS[joined[-1].kind] < _DEPTHS[tail[0].kind]:
        tail.insert(0, joined.pop())
    named = [line for line in joined if apparatus_named(line.title)]
    return named[:1] + (tail if tail[0].gap else [])


def _ranked(runs: list[list[_Line]]) -> list[Heading]:
    """Parts hold chapters, which hold numerals. A title's place depends on the numbering."""
    lines = [line for run in runs for line in run]
    series = [line for line in lines if line.kind == "chapter"]
    series = series or [line for line in lines if line.kind == "numeral"]
    # Where each life has its own chapters, a title stands above them.
    restarts = sum(line.number in ("1", "I", "ONE") for line in series[1:]) or any(
        count > 1 for count in Counter(line.number for line in series).values()
    )
    pairs = [pair for run in runs for pair in pairwise(run) if pair[0].kind == "title"]
    over = {above.start for above, line in pairs if series and line.kind == series[0].kind}
    under = {line.start for _, line in pairs if line.gap < _WIDE_GAP}
    titles = [line for line in lines[1:] if line.kind == "title"]
    wide = any(line.gap >= _WIDE_GAP for line in lines[1:] if line.kind != "numeral")
    capitals = any(line.title.isupper() and not apparatus_named(line.title) for line in titles)

    def level(line: _Line) -> int:
        if line.marked or line.kind != "title":
            return line.marked or _DEPTHS[line.kind]
        is_major = line.gap >= _WIDE_GAP if wide else line.title.isupper() or not capitals
        if line.start in under:
            return _SUBHEADING
        if is_major and (restarts or not series or (line.start in over and len(over) > 1)):
            return _DEPTHS["title"]
        if apparatus_named(line.title) or (is_major and (wide or line.start < series[0].start)):
            return _DEPTHS[series[0].kind if series else "chapter"]
        return _SUBHEADING

    return [Heading(line.start, line.end, level(line), line.title) for line in lines]
