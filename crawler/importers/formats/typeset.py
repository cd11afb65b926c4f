"""The parts of a typeset page: its body, and the heads, numbers and notes around it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from crawler.cleaning.lines import ends_sentence
from crawler.cleaning.running_heads import PAGE_NUMBER

_FOOTNOTE = re.compile(r"(?:\d{1,3}\.?|[*†‡])(?:\s?[A-Z“\"]|$)")
# Type this much larger than the body's is a heading, and this much smaller a note.
_LARGER, _SMALLER = 1.15, 0.92
_PARAGRAPH_GAP = 1.35


class Line(NamedTuple):
    """A line of type. Its measures are in points, with `y` upwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False


class Leaf(NamedTuple):
    """One side of a sheet."""

    lines: list[Line]
    #: The page's number as the file states it, if it does.
    label: str = ""
    #: The level and title of each bookmark that leads here.
    bookmarks: Sequence[tuple[int, str]] = ()
    is_picture: bool = False


@dataclass(frozen=True, slots=True)
class Body:
    """The measures of the running text."""

    size: float
    leading: float
    width: float

    def is_large(self, line: Line) -> bool:
        return line.size > _LARGER * self.size

    def is_short(self, line: Line) -> bool:
        return line.right - line.left < 0.8 * self.width

    def apart(self, one: Line, other: Line) -> bool:
        return abs(one.y - other.y) > _PARAGRAPH_GAP * self.leading

    def breaks(self, line: Line, following: Line, same_page: bool) -> bool:
        """Whether a paragraph ends between two lines."""
        below = same_page and following.y < line.y
        if following.text[0].islower():
            return False
        if below and self.apart(line, following):
            return True
        indented = below and following.left - line.left > 0.7 * self.size
        return ends_sentence(line.text) and (indented or self.is_short(line) or not same_page)


def measure(leaves: Sequence[Leaf]) -> Body:
    sizes: Counter[float] = Counter()
    for leaf in leaves:
        for line in leaf.lines:
            sizes[line.size] += len(line.text)
    size = sizes.most_common(1)[0][0]
    pages = [[line for line in leaf.lines if line.size == size] for leaf in leaves]
    gaps = Counter(round(a.y - b.y, 0) for page in pages for a, b in pairwise(page) if a.y > b.y)
    widths = sorted(line.right - line.left for page in pages for line in page)
    leading = min(gaps.most_common(1)[0][0] if gaps else size, 2.5 * size)
    return Body(size, leading, widths[3 * len(widths) // 4])


def margins_of(leaves: Sequence[Leaf], body: Body) -> list[set[Line]]:
    """Each page's running heads and page number: its outermost lines, where they recur."""
    edges = [_edges(leaf.lines, body) for leaf in leaves]
    wordings = Counter(key for page in edges for key in {_wording(line) for line in page})
    enough = 2 if len(leaves) < 6 else 3

    def recurs(line: Line) -> bool:
        return wordings[_wording(line)] >= enough or bool(PAGE_NUMBER.fullmatch(line.text))

    # A short chapter's head does not recur, but it stands where the others do.
    heights = Counter(round(line.y, 0) for leaf in leaves for line in leaf.lines)
    heads = Counter(round(line.y, 0) for page in edges for line in page if recurs(line))
    head_ys = {y for y, count in heads.items() if count >= max(3, 0.6 * heights[y])}
    return [
        {line for line in page if recurs(line) or round(line.y, 0) in head_ys} for page in edges
    ]


def _edges(lines: list[Line], body: Body) -> list[Line]:
    """Up to two lines at the top of a page and two at the foot that do not look like its text."""
    ordered = sorted(lines, key=lambda line: line.y)
    found = []
    for inwards in (ordered, ordered[::-1]):
        for line, inner in pairwise([*inwards[:3], *inwards[:1]][:3]):
            prose = ends_sentence(line.text) and line.size == body.size
            if prose or body.is_large(line) or not (body.apart(line, inner) or body.is_short(line)):
                break
            found.append(line)
    return found


def _wording(line: Line) -> tuple[str, float]:
    words = re.findall(r"[^\W\d]+|(?<=chapter )\d+", line.text.lower())
    return " ".join(words), round(line.y / 3, 0)


def without_notes(lines: list[Line], body: Body) -> list[Line]:
    """Footnotes go, as they would stand inside the sentence that runs over the page."""
    end = len(lines)
    for index in reversed(range(1, len(lines))):
        if lines[index].size >= _SMALLER * body.size:
            break
        if _FOOTNOTE.match(lines[index].text):
            end = index
    return lines[:end]


def locators(leaves: Sequence[Leaf], margins: list[set[Line]]) -> Iterator[str]:
    """The printed page, by the file's labels or its page numbers, and the file's if it differs."""
    offsets = Counter(
        offset
        for index, margin in enumerate(margins, 1)
        for offset in {
            int(number) - index
            for line in margin
            for number in re.findall(r"(?<!of )(?<![\d/])\d{1,4}(?!\d)", line.text)
        }
    )
    offset = max(sorted(offsets), key=offsets.__getitem__, default=0)
    if offsets[offset] < max(2, len(leaves) / 2):
        offset = 0
    for index, leaf in enumerate(leaves, 1):
        printed = leaf.label[:20] or str(index + offset if index + offset > 0 else index)
        yield f"p. {printed}" if printed == str(index) else f"p. {printed} (PDF page {index})"
