"""Join into paragraphs the lines that were broken to fit a width or a page."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from crawler.cleaning.lines import TextLine, ends_sentence, is_unfinished
from crawler.cleaning.spelling import Spelling

# No editor wraps text wider than this, so a longer line is a whole paragraph.
_WIDEST_WRAP = 132
_NARROWEST_WRAP = 30


def paragraphs_of(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    """Each heading, and the lines of each paragraph, with no word broken between them."""
    spelling = Spelling([line.text for line in lines])
    paragraph: list[TextLine] = []
    for line, runs_on in zip(lines, _running_on(lines), strict=True):
        line.text = spelling.mend_inside(line.text)
        initial, _, rest = line.text[:80].partition(" ")
        if len(initial) < 3 and not runs_on and spelling.is_drop_capital(initial, rest):
            line.text = line.text.replace(" ", "", 1)
        last = paragraph[-1] if paragraph else None
        if last and len(last.text) < 3 and spelling.is_drop_capital(last.text, line.text):
            line.text = paragraph.pop().text + line.text
        elif last and runs_on:
            last.text, line.text = spelling.mend(last.text, line.text)
        elif last:
            yield paragraph
            paragraph = []
        if line.text:
            paragraph.append(line)
    if paragraph:
        yield paragraph


def _running_on(lines: list[TextLine]) -> list[bool]:
    """Whether each line goes on with the paragraph of the line above it."""
    spacing = _line_spacing(lines)
    stanzas: list[list[TextLine]] = []
    for line in lines:
        if not stanzas or line.gap > spacing or line.block.level or stanzas[-1][-1].block.level:
            stanzas.append([])
        stanzas[-1].append(line)
    found = []
    above = None
    for stanza in stanzas:
        found.append(above is not None and _bridges(above, stanza[0]))
        if len(stanza) > 1:
            width = max(len(line.text) for line in stanza)
            found += [_wraps(one.text, other, width) for one, other in pairwise(stanza)]
        above = stanza[-1]
    return found


def _line_spacing(lines: list[TextLine]) -> int:
    """The blank lines between the lines of a paragraph: 1 in a double-spaced text."""
    gaps = Counter(
        line.gap
        for above, line in pairwise(lines)
        if line.text[0].islower()
        and not line.opens_page
        and _NARROWEST_WRAP < len(above.text) <= _WIDEST_WRAP
        and is_unfinished(above.text)
    )
    gap, count = gaps.most_common(1)[0] if gaps else (0, 0)
    return gap if count >= max(2, len(lines) / 8) else 0


def _wraps(above: str, line: TextLine, width: int) -> bool:
    had_room = len(above) + len(line.text.partition(" ")[0]) < 0.8 * width
    has_ended = ends_sentence(above) and (had_room or width > _WIDEST_WRAP)
    is_whole = len(above) > _WIDEST_WRAP and not (line.opens_page and is_unfinished(above))
    return line.runs_on or line.text[0].islower() or not (has_ended or is_whole)


def _bridges(above: TextLine, line: TextLine) -> bool:
    """Whether a sentence runs over blank lines, a page's end or a break between two blocks."""
    if above.block.level or line.block.level:
        return False
    if line.runs_on or (line.opens_page and is_unfinished(above.text)):
        return True
    if not line.text[0].islower() or ends_sentence(above.text):
        return False
    return line.opens_page or is_unfinished(above.text) or above.text in ("A", "I", "O")
