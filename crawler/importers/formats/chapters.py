"""Turn the XHTML parts of a book into prose, under the headings of its table of contents."""

import re
from collections.abc import Mapping
from pathlib import Path

from lxml import etree

from crawler.errors import UserError
from crawler.extraction.prose import Block
from crawler.importers.formats.elements import MAX_DEPTH
from crawler.importers.formats.prose import MAX_HEADING_CHARACTERS, Prose, as_read

_BLOCKS = re.compile(r"p|div|li|d[dt]|t[dh]|blockquote|pre|section|article|aside|body|hr|h[1-6]")
_SILENT_TAGS = re.compile(r"head|title|script|style|nav|svg|figcaption|caption|rt")
_SILENT_ROLES = re.compile(
    r"\b(?:noteref|(?:foot|end|rear)notes?|toc|index|bibliography|copyright-page|colophon"
    r"|pagebreak|pagenum|fnanchor|pg-boilerplate)\b"
)


class Chapters:
    """Reads the parts one after another. `contents` has the heading for each link into them."""

    def __init__(self, path: Path, contents: Mapping[str, Block]) -> None:
        self.prose = Prose(path)
        self._path, self._contents = path, contents
        self._part = self._page = ""
        self._chapters: list[Block] = []
        self._runs: list[str] = []
        self._level = 0
        self._runs_on = False
        self._depth = 0
        #: The depth at which a stretch that is not prose began, or 0 outside one.
        self._silent = 0

    def read(self, part: str, markup: str) -> None:
        self._part, self._depth, self._silent = part, 0, 0
        # A long chapter is split into parts, of which only the first is in the contents.
        self._enter(self._contents.get(part))
        # The parser calls the four methods below, and builds no tree.
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        etree.fromstring(markup.encode(errors="replace") or b" ", parser)

    def start(self, tag: str, given: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise UserError(f"{self._path} nests its XML over {MAX_DEPTH} deep. Export it again.")
        roles = " ".join(given.get(name, "") for name in ("epub:type", "role", "class"))
        if _BLOCKS.fullmatch(tag) and not self._silent:
            self._flush()
            self._level = int(tag[1]) if tag[1:].isdecimal() else 0
        self._enter(self._contents.get(f"{self._part}#{given.get('id')}"))
        if "pagebreak" in roles and (page := given.get("title") or given.get("aria-label")):
            self._turn_to(page)
        if tag == "br":
            self.data(" ")
        if not self._silent and (_SILENT_TAGS.fullmatch(tag) or _SILENT_ROLES.search(roles)):
            self._silent = self._depth

    def end(self, tag: str) -> None:
        if self._silent == self._depth:
            self._silent = 0
        elif _BLOCKS.fullmatch(tag) and not self._silent:
            self._flush()
        self._depth -= 1

    def data(self, text: str) -> None:
        if not self._silent:
            self._runs.append(text)

    def close(self) -> None:
        self._flush()

    def _enter(self, chapter: Block | None) -> None:
        if chapter and chapter.text:
            above = [outer for outer in self._chapters if outer.level < chapter.level]
            self._chapters = [*above, Block(chapter.text[:MAX_HEADING_CHARACTERS], chapter.level)]
            self.prose.heading(chapter.level, chapter.text)

    def _turn_to(self, page: str) -> None:
        # A page that ends inside a word leaves the whole word to the next one.
        done, _, rest = "".join(self._runs).rpartition(" ")
        if done.strip() and not self._level:
            self._runs = [done]
            self._flush()
            self._runs, self._runs_on = [rest], True
        self._page = "p. " + re.sub(r"(?i)^(?:page|p\.) ?", "", as_read(page)[:20])

    def _flush(self) -> None:
        text = as_read("".join(self._runs))
        if text and not self._level:
            # Two levels name a chapter in its part, or a section in its chapter.
            places = [*(chapter.text for chapter in self._chapters[:2]), self._page]
            self.prose.locator = ", ".join(filter(None, places))
            self.prose.add(text, runs_on=self._runs_on)
        elif not self._contents:
            self._enter(Block(text, self._level))
        elif not any(text.casefold() in chapter.text.casefold() for chapter in self._chapters):
            self.prose.heading(MAX_DEPTH + self._level, text)
        self._runs, self._level, self._runs_on = [], 0, False
