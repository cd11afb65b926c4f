"""Read an EPUB. Its chapters are the locators, with the printed pages where it marks them."""

import posixpath
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.extraction.document import MAX_TAGS
from crawler.extraction.markup import decode, parse, text_of
from crawler.extraction.prose import Block
from crawler.files.dates import stated_date
from crawler.files.opening import open_zip
from crawler.importers.formats.chapters import Chapters
from crawler.importers.formats.elements import Element, read_elements
from crawler.importers.formats.prose import MAX_LINES, as_read, check_length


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
