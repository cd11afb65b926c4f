"""Find the parts of a text that are not prose: its contents, index, bibliography and notes.

A heading alone never decides, since "Notes" or "Sources" may as well head running prose.
"""

import re
from collections.abc import Sequence

INDEX = "an index"
CONTENTS = "a table of contents"
BIBLIOGRAPHY = "a bibliography"
NOTES = "notes"

_HEADINGS = {
    INDEX: r"(?:general |alphabetical )?index(?: (?:to|for|of) .*)?",
    CONTENTS: r"(?:table of )?contents(?: of .*)?|(?:list of )?(?:illustrations|plates|maps)",
    BIBLIOGRAPHY: r"(?:\w+ )?bibliography(?: (?:and|of) .*)?|(?:primary |secondary )?sources"
    r"|(?:list of )?(?:references|authorities)|(?:works|books) (?:cited|consulted)"
    r"|further reading|external links|see also",
    NOTES: r"(?:foot|end)[ -]?notes?|notes(?: (?:to|on) (?:chap|part).*| and references)?"
    r"|citations",
}
_HEADING = re.compile("|".join(f"({pattern})" for pattern in _HEADINGS.values()), re.IGNORECASE)
_NUMBERING = re.compile(r"^(?:[IVX]+|\d+)\. +")

# A word, a comma, and a number that ends the entry: "his modesty, ii. 137, 140;".
_PAGE_REFERENCE = re.compile(
    r"[,;] ?(?:[ivx]+[.,] ?)?\d{1,3}(?:[-–]\d{1,3})?(?: ?(?:n|ff?|sq|et seq)\b)?"
    r"(?=[,;] ?\D|[,;] |\.? ?$|\. )"
)
_COMMA_AND_NUMBER = re.compile(r", ?(?:[ivx]+[.,] ?)?\d{1,3}\b")
_FIRST_REFERENCE = re.compile(rf"[a-z]\.?\)?{_COMMA_AND_NUMBER.pattern}")
_ENDS_IN_PAGE = re.compile(r"(?<!\d)\d{1,3}\b")
_CLAUSE = re.compile(" (?:was|were|had|has|s?he|is|his|her) ")
_CROSS_REFERENCE = re.compile(r"[.,(] ?[Ss]ee (?:also )?[A-Z][^.]{1,60}\.?\)?$")
_IMPRINT = re.compile(
    r"\b\d+ [Vv]ols?\b|\bpp?\. ?\d|\bISBN\b|\b[Ii]bid\b|\bop\. cit\b|\b[Vv]ols?\. [\divxIVX]"
    r"|[.,)] \(?(?:1[5-9]|20)\d\d(?:[-–]\d+)?\)?\.?$|^[^.]{2,50}[.,] \((?:1[5-9]|20)\d\d\w?\)[.,]"
)
_CONTENTS_LINE = re.compile(r"(?i)(?:chapter|part) [\divxlc]+\b|\b[IVX]+\. |(?:\. ?){4}\d")
_FOOTNOTE = re.compile(r"\[(?:Foot-?note|FOOTNOTE|Note|Sidenote|Transcriber['’]s [Nn]ote)\b")
_NOTE_NUMBER = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡^↑])[\]).:]?\s")
_COMMON_IN_SENTENCES = (
    "was were is are had has would could did said wrote became he she He She they it"
)
_SENTENCE_WORDS = frozenset(_COMMON_IN_SENTENCES.split())
#: Entries in a row that make a list, where no heading says that there is one.
_FEWEST_ENTRIES = 5
#: Prose has 3 to 8 of the `_SENTENCE_WORDS` in a hundred words, and lists have almost none.
_LEAST_PROSE = 0.02
_MOST_NOTE_PARAGRAPHS = 10


def apparatus_named(heading: str) -> str | None:
    """The kind of apparatus that a heading announces, if any."""
    found = _HEADING.fullmatch(_NUMBERING.sub("", heading).strip(" .:*_"))
    return list(_HEADINGS)[found.lastindex - 1] if found and found.lastindex else None


def find_apparatus(paragraphs: Sequence[str], headings: Sequence[str]) -> dict[int, str]:
    """The kind of each paragraph that is not prose. `headings` has the section of each."""
    named = {path: _named_in(path) for path in set(headings)}
    found: dict[int, str] = {}
    entries: dict[int, str] = {}
    inline = None
    for at, (paragraph, path) in enumerate(zip(paragraphs, headings, strict=True)):
        if at and path != headings[at - 1]:
            inline = None
        # Where a format has no headings, they stand in the text.
        title = apparatus_named(paragraph) if len(paragraph) < 80 else None
        kind = inline = title or inline
        kind = kind or named[path]
        if kind and (title or _belongs(paragraph, kind, at - 1 in found)):
            found[at] = kind
        elif paragraph.startswith("[") and _FOOTNOTE.match(paragraph):
            found.update(dict.fromkeys(_bracketed(paragraphs, at), NOTES))
        else:
            inline = None
            if not _is_plainly_prose(paragraph) and (entry := _entry(paragraph)):
                entries[at] = entry
    return _lists(entries, paragraphs) | found


def _named_in(path: str) -> str | None:
    *above, own = path.split(" > ")
    # An index is divided by letter, and notes by chapter.
    return apparatus_named(own) or (apparatus_named(above[-1]) if above else None)


def _belongs(paragraph: str, kind: str, follows: bool) -> bool:
    if kind == NOTES and (_NOTE_NUMBER.match(paragraph) or _FOOTNOTE.match(paragraph)):
        return True
    if not _is_plainly_prose(paragraph) and _entry(paragraph):
        return True
    # A short sentence in the middle of a list is one of its entries.
    return not _is_prose(paragraph) or (follows and kind != CONTENTS and len(paragraph) < 200)


def _is_prose(paragraph: str) -> bool:
    words = paragraph.split()
    return sum(map(_SENTENCE_WORDS.__contains__, words)) >= _LEAST_PROSE * len(words)


def _is_plainly_prose(paragraph: str) -> bool:
    """The quick test that most paragraphs pass."""
    if _ENDS_IN_PAGE.search(paragraph[-8:]) or _NOTE_NUMBER.match(paragraph):
        return False
    return len(paragraph) > 400 or bool(_CLAUSE.search(paragraph))


def _entry(paragraph: str) -> str | None:
    """The kind of list in which this paragraph could be an entry, or a run of entries."""
    words = len(paragraph.split())
    # Numbers that follow one another, and not a word, are scores or a series.
    may_refer = _COMMA_AND_NUMBER.search(paragraph)
    entries = len(_FIRST_REFERENCE.findall(paragraph)) if may_refer else 0
    if entries > words / 50 and len(_PAGE_REFERENCE.findall(paragraph)) > words / 25:
        return INDEX if entries > 2 or not _is_prose(paragraph) else None
    if _is_prose(paragraph):
        return NOTES if _NOTE_NUMBER.match(paragraph) and _IMPRINT.search(paragraph) else None
    if _CROSS_REFERENCE.search(paragraph):
        return INDEX
    if len(_CONTENTS_LINE.findall(paragraph)) > words / 15:
        return CONTENTS
    return BIBLIOGRAPHY if _IMPRINT.search(paragraph) else None


def _lists(entries: dict[int, str], paragraphs: Sequence[str]) -> dict[int, str]:
    """The entries that stand in long runs, with the odd lines between them."""
    runs: list[list[int]] = []
    for at in entries:
        between = range(runs[-1][-1] + 1, at) if runs else range(0)
        if runs and len(between) <= 3 and not any(_is_prose(paragraphs[n]) for n in between):
            runs[-1].append(at)
        else:
            runs.append([at])
    found: dict[int, str] = {}
    for run in runs:
        # A PDF runs a whole column of entries together.
        references = sum(len(_PAGE_REFERENCE.findall(paragraphs[at])) for at in run)
        if len(run) >= _FEWEST_ENTRIES or references >= 2 * _FEWEST_ENTRIES:
            kinds = [entries[at] for at in run]
            kind = max(sorted(set(kinds)), key=kinds.count)
            found.update(dict.fromkeys(range(run[0], run[-1] + 1), kind))
    return found


def _bracketed(paragraphs: Sequence[str], first: int) -> range:
    """The paragraphs up to the bracket that closes a note."""
    depth = 0
    for at in range(first, min(first + _MOST_NOTE_PARAGRAPHS, len(paragraphs))):
        depth += paragraphs[at].count("[") - paragraphs[at].count("]")
        if depth <= 0:
            return range(first, at + 1)
    return range(first, first + 1)
