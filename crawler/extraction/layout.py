"""Lay HTML out as a browser would: the blocks of text that it shows, and the boxes around them."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from lxml import etree
from lxml.html import HtmlElement

from crawler.cleaning.marks import is_note_mark
from crawler.extraction.markup import BLOCK_TAGS
from crawler.extraction.styles import Styles

_NEVER_SHOWN = (
    *("script", "style", "title", "svg", "template", "iframe", "select", "textarea"),
    *("audio", "video", "canvas", "rt", "rp", "figcaption", "caption"),
)
_CONTROLS = frozenset({"nav", "footer", "noscript", "dialog"})
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_ROLES = ("role", "epub:type")
_APPARATUS_ROLE = re.compile(
    r"\b(?:noteref|(?:foot|end|rear)notes?|toc|index|bibliography|copyright-page|colophon"
    r"|navigation|(?:alert)?dialog|tooltip)\b"
)
_NOTE_CLASSES = frozenset(
    {"footnote", "footnotes", "endnote", "endnotes", "sidenote", "fnanchor", "pg-boilerplate"}
)
_PAGE_MARK = re.compile(r"page-?(?:num|no|break)|\bpb\b", re.IGNORECASE)
_PAGE_LABEL = re.compile(r"\W*(?:p[a-z]{0,3}\.? ?)?(?:\d{1,4}|[ivxlc]{1,7})\W*", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*(?:super|top)")
_LINE_BREAK = "\0"
_BLANK = f" \t\r\n\xa0{_LINE_BREAK}"
#: A hidden box with more of the page's text than this is the page, and a script reveals it.
_MOST_HIDDEN = 0.75
_LONGEST_MARK = 16
#: A button with more words than this was left open, and holds the text that follows it.
_LONGEST_BUTTON_WORDS = 25


@dataclass(slots=True)
class TextBox:
    """The text between two edges of blocks."""

    text: str
    #: 1 to 6 for a heading, and 0 for anything else.
    level: int
    #: How many of its characters are in links.
    linked: int
    opens_with_link: bool
    element: HtmlElement


@dataclass(slots=True, eq=False)
class Box:
    """A block element, which holds the texts from `start` up to `end`."""

    element: HtmlElement
    start: int
    end: int = 0
    children: list["Box"] = field(default_factory=list)


class Layout:
    """Hidden and struck-out text, controls, notes and the marks of notes and pages are left out.

    The tree is spoilt.
    """

    def __init__(self, tree: HtmlElement, styles: Styles) -> None:
        etree.strip_elements(tree, *_NEVER_SHOWN, with_tail=False)
        self.texts: list[TextBox] = []
        self.root = Box(tree, 0)
        self._styles = styles
        self._runs: list[str] = []
        self._linked = self._level = self._in_pre = 0
        #: The ids that the marks of notes have pointed to.
        self._notes: set[str] = set()
        self._in_note = self._opens_with_link = False
        self._read(tree, self.root, False)
        self._flush(self.root)
        self.root.end = len(self.texts)

    def _read(self, parent: HtmlElement, box: Box, in_link: bool) -> None:
        if text := parent.text:
            self._runs.append(text)
            self._linked += len(text.strip()) if in_link else 0
        for element in parent:
            tag = element.tag
            if tag == "br":
                self._runs.append(_LINE_BREAK)
            elif tag in BLOCK_TAGS:
                if not (element.text or len(element)):
                    self._flush(box)
                elif not self._is_left_out(element):
                    self._read_block(element, box, in_link)
            elif element.text or len(element):
                if not (
                    self._is_mark(element) or self._is_left_out(element) or self._is_menu(element)
                ):
                    is_link = tag == "a" and self._leads_away(element)
                    if is_link and len(self._runs) < 4 and not "".join(self._runs).strip(_BLANK):
                        self._opens_with_link = True
                    self._read(element, box, in_link or is_link)
            elif tag == "img" and (element.tail or " ")[0].isalpha():
                # An illuminated capital.
                initial = element.get("alt", "")
                self._runs.append(initial if len(initial) == 1 else " ")
            elif self._notes:
                self._check_note(element)
            if text := element.tail:
                self._runs.append(text)
                self._linked += len(text.strip()) if in_link else 0

    def _read_block(self, element: HtmlElement, outer: Box, in_link: bool) -> None:
        self._flush(outer)
        box, tag = Box(element, len(self.texts)), element.tag
        self._level = _LEVELS.get(tag, 0)
        self._in_pre += tag == "pre"
        self._read(element, box, in_link)
        self._flush(box)
        self._in_pre -= tag == "pre"
        self._level, box.end = 0, len(self.texts)
        if box.end > box.start:
            outer.children.append(box)

    def _flush(self, box: Box) -> None:
        if not self._runs:
            return
        text = "".join(self._runs)
        if text.strip(_BLANK) and not self._in_note:
            text = text if self._in_pre else " ".join(text.split())
            text = text.replace(_LINE_BREAK, " " if self._level else "\n")
            self.texts.append(
                TextBox(text, self._level, self._linked, self._opens_with_link, box.element)
            )
        self._runs, self._linked = [], 0
        self._in_note = self._opens_with_link = False

    def _leads_away(self, link: HtmlElement) -> bool:
        """A heading may be a link to itself, and a link that was never closed holds the page."""
        target = link.get("href")
        if target is None or (self._level and target.startswith("#")):
            return False
        return len(link) < 2 or link.find("p") is None or 2 * _length(link) < self._length

    def _is_left_out(self, element: HtmlElement) -> bool:
        if element.tag in _CONTROLS or self._styles.hide(element) or self._is_note(element):
            return not (len(element) and _length(element) > _MOST_HIDDEN * self._length)
        return element.tag == "button" and _length(element) <= _LONGEST_BUTTON_WORDS

    def _is_menu(self, element: HtmlElement) -> bool:
        """A list of links inside a sentence drops down only when it is pointed at."""
        if element.tag != "span" or not len(element) or not "".join(self._runs[-3:]).strip():
            return False
        return element.find("ul/li/a") is not None and element.find(".//p") is None

    def _is_note(self, element: HtmlElement) -> bool:
        for name, value in element.items():
            if name in _ROLES and _APPARATUS_ROLE.search(value):
                return True
            if name == "class" and not _NOTE_CLASSES.isdisjoint(value.split()):
                return True
            if name == "id" and value in self._notes and element.tag in ("li", "p", "div", "aside"):
                return True
        return False

    def _is_mark(self, element: HtmlElement) -> bool:
        """Whether an inline element is only the number of a note or a page."""
        if self._notes:
            self._check_note(element)
        if len(element.text or "") > _LONGEST_MARK or len(element) > 3:
            return False
        tag, target = element.tag, element.get("href", "")
        if tag == "sup" or "#" in target or _RAISED.search(element.get("style", "")):
            mark, before = "".join(element.itertext()), "".join(self._runs[-2:])
            # A link may also be a year or a count in the sentence: "in <a>1815</a>".
            is_in_sentence = tag == "a" and mark.isalnum() and before[-1:].isspace()
            if is_note_mark(mark, before) and not (is_in_sentence and not len(element)):
                if before.strip():
                    links = (link.get("href", "") for link in element.iter("a"))
                    self._notes.update(filter(None, (link.partition("#")[2] for link in links)))
                return True
        return not target and is_page_mark(element)

    def _check_note(self, element: HtmlElement) -> None:
        """An anchor that a mark points to, at the start of a block, makes that block a note."""
        is_target = (element.get("id") or element.get("name")) in self._notes
        if is_target and not any(run.strip() for run in self._runs):
            self._in_note = True

    @cached_property
    def _length(self) -> int:
        return _length(self.root.element)


def is_page_mark(element: HtmlElement) -> bool:
    """Its name is not enough, since some books put it on the words that open the page."""
    is_named = _PAGE_MARK.search(" ".join(element.values()))
    return bool(is_named and _PAGE_LABEL.fullmatch(element.text_content()))


def _length(element: HtmlElement) -> int:
    return len(etree.tostring(element, method="text", encoding="utf-8", with_tail=False).split())
