"""The passages of a page that are not prose about its person."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from crawler.people import Person, name_key

#: Labels at offsets in a text, in order. Each one holds until the next.
Outline = tuple[tuple[int, str], ...]
Span = tuple[int, int]

#: The reason on a page that was taken on the user's word, without a verdict.
SUPPLIED = "supplied by the user"
#: What the text above a page's first heading is called.
LEAD = "Introduction"
#: Few articles are longer than this.
BOOK_WORDS = 15_000

_BLANK_LINES = re.compile(r"(\n[^\S\n]*\n\s*)")
_LINE_ENDS = re.compile(r"(\n\s*)")
# "Twenty-one" is one number, so that "Chapter Twenty" does not find it.
_TENS = re.compile(r"(?i)\b(twenty|thirty|forty|fifty)-(?=\w)")


class Omission(NamedTuple):
    """A stretch of a page's text that is not used."""

    start: int
    end: int
    kind: Literal["apparatus", "other person", "repeated", "dropped"]
    reason: str


def find_passages(
    text: str, sections: Outline, person: Person, *, check_subject: bool = True
) -> tuple[Omission, ...]:
    """The apparatus of a text, and with `check_subject` what it says about other people."""
    from crawler.corpus.apparatus import find_apparatus
    from crawler.corpus.subjects import other_subjects

    # Where no line is blank, each line is a paragraph.
    pieces = (_BLANK_LINES if "\n\n" in text else _LINE_ENDS).split(text)
    paragraphs = [paragraph.replace("\n", " ") for paragraph in pieces[::2]]
    starts = [*list(accumulate(map(len, pieces), initial=0))[::2], len(text)]
    headings = (
        [label_at(sections, at) for at in starts[:-1]] if sections else [""] * len(paragraphs)
    )
    labels = {
        at: Omission(0, 0, "apparatus", kind)
        for at, kind in find_apparatus(paragraphs, headings).items()
    }
    if check_subject:
        prose = [at for at in range(len(paragraphs)) if at not in labels]
        others = other_subjects(
            [paragraphs[at] for at in prose], [headings[at] for at in prose], person
        )
        for at, name in others.items():
            labels[prose[at]] = Omission(0, 0, "other person", f"about {name}")
    passages = []
    for label, group in groupby(range(len(paragraphs)), labels.get) if labels else ():
        run = list(group)
        if label:
            passages.append(label._replace(start=starts[run[0]], end=starts[run[-1] + 1]))
    return tuple(passages)


def stored_passages(cell: str) -> tuple[Omission, ...]:
    return tuple(Omission(int(start), int(end), *rest) for start, end, *rest in json.loads(cell))


def unused_passages(
    text: str,
    sections: Outline,
    found: Sequence[Omission],
    decision: str | None,
    section_decisions: Mapping[str, str],
) -> list[Omission]:
    """The passages that were found, in order and without overlaps, as the user's decisions leave
    them. Keeping a page brings back all its prose, unless the user has said which sections.
    """
    kept, dropped = (
        sections_headed(text, sections, [h for h, one in section_decisions.items() if one == word])
        for word in ("keep", "drop")
    )
    if decision == "keep" and not kept:
        found = [passage for passage in found if passage.kind == "apparatus"]
    passages = [Omission(*span, "dropped", "dropped by you") for span in dropped]
    for passage in found:
        # Keeping a chapter does not bring back its footnotes, though keeping "Notes" does.
        heading = label_at(sections, passage.start).rpartition(" > ")[2]
        is_named = any(has_phrase(heading, phrase) for phrase in section_decisions)
        is_whole = (passage.start, passage.end) in kept
        lifted = kept if passage.kind != "apparatus" or (is_named and is_whole) else []
        spans = without([(passage.start, passage.end)], [*lifted, *dropped])
        passages += [passage._replace(start=start, end=end) for start, end in spans]
    return sorted(passages)


def label_at(outline: Outline, offset: int) -> str:
    place = bisect_right(outline, offset, key=lambda entry: entry[0])
    return outline[place - 1][1] if place else ""


def sections_headed(text: str, sections: Outline, phrases: Iterable[str]) -> list[Span]:
    """The text under the headings that have any of these phrases, with their subsections."""
    outline = {0: "", **dict(sections)}
    ends = [*list(outline)[1:], len(text)]
    return [
        (start, end)
        for (start, path), end in zip(outline.items(), ends, strict=True)
        if any(has_phrase(path or LEAD, phrase) for phrase in phrases)
    ]


def has_phrase(path: str, phrase: str) -> bool:
    """Whether a section has these whole words, so that "Part I" is not "Part II".

    ``Part II > Chapter 1`` asks for one heading under another.
    """
    headings = iter(path.split(" > "))
    return all(
        any(_spaced(part) in _spaced(heading) for heading in headings)
        for part in phrase.split(" > ")
    )


def without(spans: Iterable[Span], gaps: Iterable[Span | Omission]) -> list[Span]:
    """What is left of some stretches, which are in order, once others are taken out."""
    return list(_remainders(spans, sorted((gap[0], gap[1]) for gap in gaps)))


def _remainders(spans: Iterable[Span], gaps: list[Span]) -> Iterator[Span]:
    at = 0
    for start, end in spans:
        while at < len(gaps) and gaps[at][0] < end:
            if gaps[at][0] > start:
                yield start, gaps[at][0]
            start = max(start, gaps[at][1])
            if gaps[at][1] > end:
                break
            at += 1
        if start < end:
            yield start, end


def _spaced(text: str) -> str:
    words = name_key(_TENS.sub(r"\1", text))
    return f" {words} "
