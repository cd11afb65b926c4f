"""Find the article on any site's page, by where its running prose is.

The names of classes and ids only raise a suspicion. A box that they call a sidebar or a share bar
stays if it holds running prose about the page's subject.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import mul

from lxml.html import HtmlElement

from crawler.cleaning import Block
from crawler.extraction.cues import cues
from crawler.extraction.layout import Box, Layout, TextBox
from crawler.extraction.markup import Head
from crawler.extraction.notices import is_notice, leads_elsewhere
from crawler.extraction.styles import styles_of

_SENTENCE_END = re.compile(r"[^\s.][.!?…。][\"'”’)\]]*(?:\s|$)")
_PRONOUN = re.compile(r"\b(?:[Ss]he|[Hh](?:e|is|er|im))\b")
_TO_THE_READER = re.compile(r"^[^\"“]*?\b(?:[Yy]our?|[Oo]ur|[Ww]e|I)\b")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_CAPITALISED = re.compile(r"[A-ZÀ-Þ][^\W\d]{2,}")
_SEPARATOR = re.compile(r"\s[-–—|·»]\s|\|")
_ELLIPSIS = re.compile(
    r"(?:…|\.\.\.)\W*(?:(?:read|see|continue)? ?(?:more|reading))?\W*$", re.IGNORECASE
)
_FEWEST_TEASERS = 3
_LONGEST_TEASER = 600
_LONGEST_CAPTION = 400
_LONGEST_HEADING = 150
_LONGEST_LABEL_WORDS = 6
#: The article's core is the smallest box with this share of the best box's prose.
_CORE_SHARE = 0.7


def blocks(tree: HtmlElement, head: Head) -> list[Block]:
    """Headings and paragraphs in order. The tree is spoilt."""
    texts = _Article(Layout(tree, styles_of(tree)), head).texts()
    found = [one for one in texts if not is_notice(one.text)]
    prose = [at for at, one in enumerate(found) if not one.level and _is_sentence(one.text)]
    if prose:
        before = [one for one in found[max(0, prose[0] - 2) : prose[0]] if one.level]
        found = before + found[prose[0] : prose[-1] + 1]
    # The first level is the page's title, unless a book has it for each chapter.
    titles = sum(one.level == 1 for one in found)
    return [
        Block(one.text, one.level if len(one.text) <= _LONGEST_HEADING else 0)
        for one in found
        if one.level != 1 or titles > 1
    ]


class _Article:
    def __init__(self, layout: Layout, head: Head) -> None:
        self._texts, self._root = layout.texts, layout.root
        title = f"{head.heading} {_SEPARATOR.split(head.title)[0]}".lower()
        self._title_words = set(re.findall(r"\w{3,}", title)) - cues("boxes")["common"]
        self._titles = [at for at, one in enumerate(self._texts) if one.level == 1]
        self._kept = [True] * len(self._texts)
        self._prose_in = list(map(_prose_in, self._texts))
        self._count()
        self._drop_furniture(self._root)
        self._count()

    def texts(self) -> list[TextBox]:
        """The core, and the parts of the article that stand beside it."""
        path = self._path_to_core()
        taken = set(range(path[-1].start, path[-1].end))
        is_outside = False
        for inner, outer in pairwise(reversed(path)):
            is_outside |= inner.element.tag in ("article", "main") and self._holds_title(inner)
            for box in _parts(outer):
                if box is not inner and self._continues(inner, box, is_outside):
                    taken.update(range(box.start, box.end))
        return [
            self._texts[at]
            for at in sorted(taken)
            if self._kept[at] and (self._texts[at].level or not _is_link(self._texts[at]))
        ]

    def _continues(self, part: Box, box: Box, is_outside: bool) -> bool:
        """`is_outside` says that the markup has put an end to the article around `part`."""
        if self._is_digest(box):
            return False
        is_alike = _kind(box) == _kind(part) and self._is_running(box)
        if is_outside:
            return is_alike and self._is_about(box, by_name=True) and not self._holds_title(box)
        is_heading = box.end - box.start == 1 and self._texts[box.start].level > 0
        return is_alike or is_heading or self._is_about(box)

    def _path_to_core(self) -> list[Box]:
        """The boxes from the page down to the smallest one that has most of the article."""
        boxes = [box for box in _boxes(self._root) if self._prose(box)] or [self._root]
        best = max(boxes, key=self._score)
        if self._score(best) <= 0:
            best = max(boxes, key=self._prose)
        if self._titles and self._prose(best):
            # Prose that stands with the title outranks more of it elsewhere.
            around = _path(self._root, self._titles[0])
            titled = [box for box in around if self._prose(box) >= self._prose(best) / 3][-1]
            if not titled.start <= best.start <= best.end <= titled.end:
                best = titled
        enough = _CORE_SHARE * self._prose(best)
        path = _path(self._root, best.start)
        path = path[: path.index(best) + 1]
        while enough and (
            inner := [box for box in path[-1].children if self._prose(box) >= enough]
        ):
            if inner[0].end - inner[0].start == 1:
                break
            path.append(inner[0])
        return path

    def _drop_furniture(self, outer: Box) -> None:
        is_list = len(outer.children) >= _FEWEST_TEASERS
        teasers = [box for box in outer.children if is_list and self._is_teaser(box)]
        listed = set(teasers) if len(teasers) >= _FEWEST_TEASERS else set()
        for box in outer.children:
            if box in listed or self._is_furniture(box):
                self._kept[box.start : box.end] = [False] * (box.end - box.start)
            elif box.children:
                self._drop_furniture(box)

    def _is_teaser(self, box: Box) -> bool:
        """Whether a box is a link to another page, with a few words from it."""
        if box.end - box.start > 6 or not _between(self._linked, box):
            return False
        texts = self._texts[box.start : box.end]
        is_cut = any(_ELLIPSIS.search(one.text[-20:]) for one in texts)
        has_headline = any(map(_is_link, texts[:3])) and not _is_link(texts[-1])
        is_brief = (
            self._prose(box) < _LONGEST_TEASER
            and sum(map(bool, self._prose_in[box.start : box.end])) < 2
        )
        return is_brief and (is_cut or has_headline or box.element.tag == "article")

    def _is_digest(self, box: Box) -> bool:
        """Whether most of a box's paragraphs are a linked headline, with a few words after it."""
        prose = [self._texts[at] for at in range(box.start, box.end) if self._prose_in[at]]
        teasers = sum(one.opens_with_link and len(one.text) < _LONGEST_TEASER for one in prose)
        return teasers >= max(_FEWEST_TEASERS, len(prose) * 2 / 3)

    def _is_furniture(self, box: Box) -> bool:
        element = box.element
        length = _between(self._length, box)
        if (
            box.end - box.start > 1
            and not self._prose(box)
            and 2 * _between(self._linked, box) > length
        ):
            return True
        if leads_elsewhere(self._texts[box.start].text) and self._running[box.start]:
            is_brief = max(self._prose_in[box.start : box.end]) < _LONGEST_TEASER
            if is_brief and not self._holds_title(box):
                return True
        kinds = _kinds_named(f"{element.tag} {element.get('class', '')} {element.get('id', '')}")
        if not kinds or self._prose(box) == self._prose(self._root) > 0:
            return False
        if self._is_section(box) and (
            kinds <= {"suspects", "pictures"} or self._is_about(box, by_name="writers" in kinds)
        ):
            return False
        if "pictures" in kinds and length < _LONGEST_CAPTION and element.find(".//img") is not None:
            return element.find(".//blockquote") is None
        is_long = self._prose(box) > min(_LONGEST_TEASER, self._prose(self._root) / 2)
        if "others" in kinds or ("captions" in kinds and not (is_long and self._is_running(box))):
            return not self._holds_title(box)
        if kinds <= {"pictures", "captions"} or self._prose(box) > self._prose(self._root) / 2:
            return False
        is_about = self._is_about(box, by_name="writers" in kinds)
        return not (is_about or (self._holds_title(box) and self._prose(box) > _LONGEST_TEASER))

    def _is_section(self, box: Box) -> bool:
        """Whether a box is prose under a heading of its own, and says nothing to the reader."""
        heading, *texts = self._texts[box.start : box.end][:20]
        if not heading.level or not self._is_running(box):
            return False
        is_label = _words_in(heading.text) <= frozenset().union(*cues("boxes").values())
        return not is_label and not any(_TO_THE_READER.search(one.text) for one in texts[:2])

    def _is_running(self, box: Box) -> bool:
        length = _between(self._length, box)
        return self._prose(box) > 0.6 * length and _between(self._linked, box) < 0.3 * length

    def _is_about(self, box: Box, *, by_name: bool = False) -> bool:
        """Whether a box is running prose about the page's subject."""
        if not self._is_running(box):
            return False
        texts = self._texts[box.start : box.end][:20]
        text = " ".join(one.text for one in texts if not one.level)[:3000]
        is_named = not self._title_words.isdisjoint(map(str.lower, _CAPITALISED.findall(text)))
        return is_named or (not by_name and bool(_PRONOUN.search(text)))

    def _holds_title(self, box: Box) -> bool:
        return bisect_left(self._titles, box.start) < bisect_left(self._titles, box.end)

    def _count(self) -> None:
        """Running totals over the kept texts, from which any box's own are one subtraction."""

        def totals(amounts: Iterable[int]) -> list[int]:
            return [0, *accumulate(map(mul, amounts, self._kept))]

        # A heading is neither prose nor a sign of its absence.
        self._length = totals(one.linked if one.level else len(one.text) for one in self._texts)
        self._linked = totals(one.linked for one in self._texts)
        self._running = totals(self._prose_in)

    def _prose(self, box: Box) -> int:
        return self._running[box.end] - self._running[box.start]

    def _score(self, box: Box) -> float:
        rest = _between(self._length, box) - self._prose(box)
        return self._prose(box) - 0.25 * rest - 0.75 * _between(self._linked, box)


def _between(totals: list[int], box: Box) -> int:
    return totals[box.end] - totals[box.start]


def _boxes(box: Box) -> Iterator[Box]:
    """Inner boxes first."""
    found, waiting = [], [box]
    while waiting:
        found.append(waiting.pop())
        waiting += found[-1].children
    return reversed(found)


def _path(root: Box, at: int) -> list[Box]:
    """The boxes that hold a text, from the outermost."""
    path = [root]
    while inner := [box for box in path[-1].children if box.start <= at < box.end]:
        path += inner
    return path


def _parts(outer: Box) -> Iterator[Box]:
    """A box's children, and the texts that stand bare between them."""
    at = outer.start
    for box in outer.children:
        yield from (Box(outer.element, bare, bare + 1) for bare in range(at, box.start))
        yield box
        at = box.end
    yield from (Box(outer.element, bare, bare + 1) for bare in range(at, outer.end))


def _kind(box: Box) -> tuple[str, str | None]:
    return box.element.tag, box.element.get("class")


def _prose_in(one: TextBox) -> int:
    if one.level or len(one.text) < 12 or _is_link(one):
        return 0
    if _SENTENCE_END.search(one.text):
        return len(one.text)
    # A long line with no full stop is prose, unless it is a list of names and titles.
    if len(one.text) <= 200 or 2 * len(_CAPITALISED.findall(one.text)) > one.text.count(" "):
        return 0
    return len(one.text)


def _is_link(one: TextBox) -> bool:
    unlinked = len(one.text) - one.linked
    return one.linked > 0.6 * len(one.text) and not (unlinked > 10 and _is_ended(one.text))


def _is_ended(text: str) -> bool:
    return text.rstrip("\"'”’) \n").endswith((".", "?", "!"))


def _is_sentence(text: str) -> bool:
    return text.count(" ") >= _LONGEST_LABEL_WORDS or _is_ended(text)


def _words_in(names: str) -> set[str]:
    return set(map(str.lower, _NAME_WORD.findall(names)))


@lru_cache(maxsize=4096)
def _kinds_named(names: str) -> frozenset[str]:
    """The kinds of furniture that a box's tag, classes and id suggest."""
    words = _words_in(names)
    kinds = ("suspects", "others", "writers", "captions", "pictures")
    return frozenset(kind for kind in kinds if not words.isdisjoint(cues("boxes")[kind]))
