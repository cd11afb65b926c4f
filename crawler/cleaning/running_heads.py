"""Take out what a printed page puts between the lines of a text: heads, numbers and footnotes."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from crawler.cleaning.lines import TextLine, ends_sentence, is_unfinished

PAGE_NUMBER = re.compile(
    r"[-–—\[({ ]*(?:p(?:age|g|\.)\.? ?)?(?P<number>\d{1,4}|[ivxl]{1,7})(?: ?(?:of|/) ?\d+)?"
    r"[-–—\])}. ]*",
    re.IGNORECASE,
)

_HEAD = re.compile(r"(?:\[?(\d{1,3})\]? )?(\W?[A-Z].*?[^\d,; ])(?: \[?(\d{1,3})\]?)?")
_DIVISION = re.compile(r"(?i)(?:chapter|part|book|volume|section|letter|no)\.?")
_FOOTNOTE = re.compile(r"(?:\d{1,2}\.? |[*†‡¹²³⁴-⁹]+ ?|\(\d\d?\) )[A-Z“\"]|\[(?:Foot|Side)note")
_INLINE_HEAD = re.compile(
    r" (?:\d{1,3} ([A-Z]{2,20}(?: [A-Z'’]{1,20}){1,7})"
    r"|([A-Z]{2,20}(?: [A-Z'’]{1,20}){1,7}) \d{1,3})(?= [a-z])"
)
_CAPITALS = re.compile(r" [A-Z][A-Z]+ [A-Z][A-Z]")
_SAMPLE_LINES = 12
_LONGEST_HEAD = 70
_MOST_PAGES = 1200
_MOST_NOTE_LINES = 20


@dataclass(frozen=True, slots=True)
class _Head:
    """A line that is worded like a running head. A bare page number has no `wording`."""

    wording: str
    number: str
    capitals: bool


def without_running_heads(lines: list[TextLine]) -> list[TextLine]:
    """The line that follows a head opens a page."""
    heads = {
        at: head
        for at, line in enumerate(lines)
        if len(line.text) <= _LONGEST_HEAD and (head := _as_head(line.text))
    }
    running = _running(lines, heads) if heads else set()
    for at in running:
        if at + 1 < len(lines):
            lines[at + 1].opens_page = True
    kept = [line for at, line in enumerate(lines) if at not in running]
    for above, line in pairwise(kept):
        # A short last line of a page looks like a heading, until its sentence goes on.
        if line.opens_page and above.block.level and line.text[0].islower():
            above.block = above.block._replace(level=0)
    _remove_inline_heads(kept)
    return _without_footnotes(kept)


def _as_head(text: str) -> _Head | None:
    if found := PAGE_NUMBER.fullmatch(text):
        return _Head("", found["number"], False)
    if not (found := _HEAD.fullmatch(text)) or _DIVISION.fullmatch(title := found[2]):
        return None
    words = re.findall(r"[^\W\d_]+", title)
    is_title = words[-1][0].isupper() and not any(w.islower() and len(w) > 4 for w in words)
    number = found[1] or found[3] or ""
    if title.isupper() or (is_title and (number or not ends_sentence(title))):
        return _Head(" ".join(words).lower(), number, title.isupper() and len(title) > 3)
    return None


def _running(lines: list[TextLine], heads: dict[int, _Head]) -> set[int]:
    """A head shows itself by its page numbers, or by standing inside a sentence."""
    counts = Counter(head.wording for head in heads.values())
    numbers = defaultdict(set)
    for head in heads.values():
        numbers[head.wording].add(head.number)
    found = set()
    for _, pairs in groupby(enumerate(heads), lambda pair: pair[1] - pair[0]):
        run = [at for _, at in pairs]
        above = lines[run[0] - 1].text if run[0] else "."
        below = lines[run[-1] + 1].text if run[-1] + 1 < len(lines) else "."
        goes_on = below[0].islower()
        is_numbered = len(run) <= 3 and any(not heads[at].wording for at in run)
        for at in run:
            head, line = heads[at], lines[at]
            recurs = counts[head.wording] > 1
            is_short = len(line.text) < 0.7 * max(len(above), len(below))
            # The last words of a wrapped sentence may be capitalised too, but stand close.
            is_apart = line.opens_page or bool(line.gap) or (goes_on and is_short)
            is_inside = len(run) <= 4 and (goes_on or is_unfinished(above))
            if line.block.level:
                is_running = is_inside and goes_on and not ends_sentence(above)
            elif not head.wording:
                is_folio = head.number.isdigit() and line.text[-1] != "."
                is_year = head.number.isdigit() and int(head.number) > _MOST_PAGES
                is_running = is_apart and (is_folio or goes_on) and not is_year
            elif head.number and (head.capitals or len(numbers[head.wording]) > 2):
                is_running = is_apart or recurs
            else:
                is_marked = head.capitals or (is_short and (recurs or head.number or is_numbered))
                is_running = is_apart and (
                    (is_inside and bool(is_marked)) or (recurs and (is_numbered or line.opens_page))
                )
            if is_running:
                found.add(at)
    # A chapter's title may be its running head as well, and comes first.
    known = {heads[at].wording for at in found} - {""}
    first = {heads[at].wording: at for at in reversed(heads)}
    return found | {
        at
        for at, head in heads.items()
        if head.wording in known
        and lines[at].gap
        and (head.number or at != first[head.wording] or not lines[at].block.level)
    }


def _remove_inline_heads(lines: list[TextLine]) -> None:
    """Where the line breaks were lost, a head is the same capitals beside changing numbers."""
    # Each page has one, so a few pages show whether to search them all.
    sample = " ".join(line.text for line in lines[len(lines) // 2 :][:_SAMPLE_LINES])
    if len(lines) > 2 * _SAMPLE_LINES and not _CAPITALS.search(sample):
        return
    suspects = [line for line in lines if _CAPITALS.search(line.text)]
    forms = defaultdict(set)
    for line in suspects:
        for found in _INLINE_HEAD.finditer(line.text):
            forms[found[1] or found[2]].add(found[0])
    for line in suspects:
        line.text = _INLINE_HEAD.sub(
            lambda found: "" if len(forms[found[1] or found[2]]) > 1 else found[0], line.text
        )


def _without_footnotes(lines: list[TextLine]) -> list[TextLine]:
    """The notes at the foot of a page stand inside the sentence that runs over it."""
    kept: list[TextLine] = []
    notes: int | None = None
    for line in lines:
        is_resumed = notes is not None and line.text[0].islower() and (line.gap or line.opens_page)
        if is_resumed and not is_unfinished(kept[-1].text):
            del kept[notes:]
            line.opens_page, notes = True, None
        elif notes is None:
            if line.gap and _FOOTNOTE.match(line.text) and kept and is_unfinished(kept[-1].text):
                notes = len(kept)
        elif len(kept) - notes > _MOST_NOTE_LINES or (line.gap and not _FOOTNOTE.match(line.text)):
            notes = None
        kept.append(line)
    return kept
