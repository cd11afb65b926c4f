"""Read an EPUB. Its chapters are the locators, with the printed pages where it marks them."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from lxml.html import HtmlElement

from crawler.cleaning import MAX_HEADING_CHARACTERS, Block
from crawler.cleaning.marks import tidy
from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.extraction.layout import Layout
from crawler.extraction.markup import decode, text_of
from crawler.extraction.styles import styles_of
from crawler.files.dates import stated_date
from crawler.files.opening import open_zip
from crawler.importers.formats.book import MAX_LINES, book_page, book_tree, check_length
from crawler.importers.formats.elements import MAX_DEPTH, Element, read_elements

# Unicode sets this character aside for a program's own use. Here it marks places in the text.
_PLACE = "\ufdd0"
_PLACES = re.compile(f"{_PLACE}(\\d+){_PLACE}")
# A page that ends inside a word leaves the whole word to the next one.
_INSIDE_A_WORD = re.compile(rf"(?<!\S)([^\s{_PLACE}]+)({_PLACE}\d+{_PLACE})(?=\S)")


def read_epub(path: Path) -> Page:
    with open_zip(path, "an EPUB") as archive:
        container = _find(archive, "META-INF/container.xml", path, "rootfile")
        root = next((e.attributes["full-path"] for e in container), "content.opf")
        package = _find(archive, root, path, "item", "itemref", "title", "date")
        items = {e.attributes["id"]: e.attributes for e in package if e.tags[-1] == "item"}
        spine = [items[e.attributes["idref"]] for e in package if e.tags[-1] == "itemref"]
        parts = [_resolve(root, item["href"]) for item in spine if _is_chapter(item)]
        _refuse_drm(archive, parts, path)
        chapters = _Chapters(archive, path, _contents(archive, root, items, path))
        blocks = (block for part in dict.fromkeys(parts) for block in chapters.read(part))
        facts = {element.tags[-1]: element.text for element in reversed(package)}
        return book_page(path, blocks, facts.get("title", ""), stated_date(facts.get("date", "")))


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
            for link in book_tree(path, decode(archive.read(name))).xpath("(//nav)[1]//a[@href]"):
                depth = max(1, len(list(link.iterancestors("li"))))
                titles.setdefault(_resolve(name, link.get("href")), Block(text_of(link), depth))
        elif item.get("media-type") == "application/x-dtbncx+xml":
            for tags, attributes, text in _find(archive, name, path, "text", "content"):
                if tags[-2:] == ("navPoint", "content"):
                    heading = Block(label, tags.count("navPoint"))
                    titles.setdefault(_resolve(name, attributes["src"]), heading)
                label = tidy(text)
    return titles


class _Chapters:
    """Reads the parts one after another. `contents` has the heading for each link into them."""

    def __init__(self, archive: ZipFile, path: Path, contents: Mapping[str, Block]) -> None:
        self._archive, self._path, self._contents = archive, path, contents
        self._page = ""
        self._chapters: list[Block] = []

    def read(self, part: str) -> Iterator[Block]:
        tree = book_tree(self._path, decode(self._archive.read(part)))
        links = (_resolve(part, link.get("href", "")) for link in tree.iter("link"))
        sheets = {
            name for name in links if name.endswith(".css") and name in self._archive.NameToInfo
        }
        styles = styles_of(tree, (decode(self._archive.read(name)) for name in sheets))
        places = self._mark_places(tree, part)
        # A long chapter is split into parts, of which only the first is in the contents.
        yield from self._enter(self._contents.get(part))
        for box in Layout(tree, styles).texts:
            pieces = _PLACES.split(_INSIDE_A_WORD.sub(r"\2\1", box.text))
            runs_on = False
            for number, text in zip(["", *pieces[1::2]], pieces[::2], strict=True):
                if isinstance(place := places.get(number), str):
                    self._page = place
                else:
                    yield from self._enter(place)
                if text.strip() and not box.level:
                    # Two levels name a chapter in its part, or a section in its chapter.
                    names = [*(chapter.text for chapter in self._chapters[:2]), self._page]
                    yield Block(text, 0, ", ".join(filter(None, names)), runs_on)
                    runs_on = True
            if box.level:
                yield from self._heading(Block(tidy("".join(pieces[::2])), box.level))

    def _mark_places(self, tree: HtmlElement, part: str) -> dict[str, Block | str]:
        """Put a number into the text wherever a chapter or a printed page begins."""
        places: dict[str, Block | str] = {}
        for element in tree.xpath("//body//*[@id or @title or @aria-label or @role]"):
            place: Block | str | None = self._contents.get(f"{part}#{element.get('id')}")
            if not place and "pagebreak" in " ".join(element.values()):
                label = element.get("title") or element.get("aria-label") or ""
                place = label and "p. " + re.sub(r"(?i)^(?:page|p\.) ?", "", tidy(label)[:20])
            if place:
                mark = element.makeelement("span")
                mark.text = f"{_PLACE}{len(places)}{_PLACE}"
                element.addprevious(mark)
                places[str(len(places))] = place
        return places

    def _heading(self, heading: Block) -> Iterator[Block]:
        if not self._contents:
            yield from self._enter(heading)
        elif not any(heading.text.casefold() in one.text.casefold() for one in self._chapters):
            yield Block(heading.text, MAX_DEPTH + heading.level)

    def _enter(self, chapter: Block | None) -> Iterator[Block]:
        if chapter and chapter.text:
            above = [outer for outer in self._chapters if outer.level < chapter.level]
            self._chapters = [*above, Block(chapter.text[:MAX_HEADING_CHARACTERS], chapter.level)]
            yield chapter
