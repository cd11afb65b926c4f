"""Read an EPUB. Its chapters are the locators, with the printed pages where it marks them."""

import posixpath
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.extraction.document import MAX_TAGS
from crawler.extraction.markup import decode, parse, text_of
from crawler.extraction.prose import Block
from crawler.files.dates import stated_date
from crawler.files.opening import open_zip
from crawler.importers.formats.elements import MAX_DEPTH, Element, read_elements
from crawler.importers.formats.prose import (
    MAX_HEADING_CHARACTERS,
    MAX_LINES,
    Prose,
    as_read,
    check_length,
)

_BLOCKS = re.compile(r"p|div|li|d[dt]|t[dh]|blockquote|pre|section|article|aside|body|hr|h[1-6]")
_SILENT_TAGS = re.compile(r"head|title|script|style|nav|svg|figcaption|caption|rt")
_SILENT_ROLES = re.compile(
    r"\b(?:noteref|(?:foot|end|rear)notes?|toc|index|bibliography|copyright-page|colophon"
    r"|pagebreak|pagenum|fnanchor|pg-boilerplate)\b"
)


def read_epub(path: Path) -> Page:
    with open_zip(path, "an EPUB") as archive:
        container = _find(archive, "META-INF/container.xml", path, "rootfile")
        root = next((e.attributes["full-path"] for e in container), "content.opf")
        package = _find(archive, root, path, "item", "itemref", "title", "date")
        items = {e.attributes["id"]: e.attributes for e in package if e.tags[-1] == "item"}
        spine = [items[e.attributes["idref"]] for e in package if e.tags[-1] == "itemref"]
        parts = [_resolve(root, item["href"]) for item in spine if _is_chapter(item)]
        _refuse_drm(archive, parts, path)
        reader = Chapters(path, _contents(archive, root, items, path))
        for part in dict.fromkeys(parts):
            reader.read(part, decode(archive.read(part)))
    facts = {element.tags[-1]: element.text for element in reversed(package)}
    return reader.prose.page(facts.get("title", ""), stated_date(facts.get("date", "")))


def _find(archive: ZipFile, name: str, path: Path, *tags: str) -> list[Element]:
    found = (e for e in read_elements(archive.open(name), path) if e.tags[-1] in tags)
    elements = list(islice(found, MAX_LINES + 1))
    check_length(path, len(elements))
    return elements


def _resolve(part: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link)))


def _is_chapter(item: Mapping[str, str]) -> bool:
    return "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "")


def _refuse_drm(archive: ZipFile, parts: list[str], path: Path) -> None:
    # Books with no DRM list their obfuscated fonts in the same file.
    if "META-INF/encryption.xml" in archive.namelist():
        locked = _find(archive, "META-INF/encryption.xml", path, "CipherReference")
        if {unquote(element.attributes.get("URI", "")) for element in locked} & set(parts):
            raise UserError(f"{path} is encrypted with DRM. Import a copy that has none.")


def _contents(
    archive: ZipFile, root: str, items: Mapping[str, Mapping[str, str]], path: Path
) -> dict[str, Block]:
    """The heading that the table of contents gives to each part, or to an anchor in one."""
    titles: dict[str, Block] = {}
    for item in items.values():
        name, label = _resolve(root, item["href"]), ""
        if "nav" in item.get("properties", "").split():
            # No book lists so much, so only an endless list is cut.
            markup = "<".join(decode(archive.read(name)).split("<", MAX_TAGS)[:-1])
            for link in parse(markup).xpath("(//nav)[1]//a[@href]"):
                depth = max(1, len(list(link.iterancestors("li"))))
                titles.setdefault(_resolve(name, link.get("href")), Block(text_of(link), depth))
        elif item.get("media-type") == "application/x-dtbncx+xml":
            for tags, attributes, text in _find(archive, name, path, "text", "content"):
                if tags[-2:] == ("navPoint", "content"):
                    heading = Block(label, tags.count("navPoint"))
                    titles.setdefault(_resolve(name, attributes["src"]), heading)
                label = as_read(text)
    return titles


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
