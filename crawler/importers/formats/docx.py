"""Read a Word document. Its chapters are the locators, since Word does not store its pages."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

from crawler.corpus.pages import Page
from crawler.extraction.prose import Block
from crawler.files.opening import open_zip
from crawler.importers.formats.elements import Element, read_elements
from crawler.importers.formats.prose import MAX_HEADING_CHARACTERS, MAX_LINES, Prose, as_read

_NOT_PROSE = re.compile(r"toc|index|caption|bibliography|table of|(sub)?title$")
# A text box is stored twice, and tracked changes keep what was taken out.
_UNSEEN = frozenset({"Fallback", "txbxContent", "del", "moveFrom", "pPrChange"})
_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def read_docx(path: Path) -> Page:
    with open_zip(path, "a Word document") as archive:
        blocks = list(islice(_blocks(archive, path), MAX_LINES + 1))
        titles = [
            e.text for e in _part(archive, "docProps/core.xml", path) if e.tags[-1] == "title"
        ]
    # A lone heading above all the others is the document's title.
    levels = Counter(block.level for block in blocks if block.level)
    chapters = min(levels, key=lambda level: (levels[level] == 1, level), default=0)
    prose = Prose(path)
    for text, level in blocks:
        if not level:
            prose.add(text)
            continue
        prose.heading(level, text)
        if level <= chapters:
            prose.locator = text
    return prose.page("".join(titles))


def _blocks(archive: ZipFile, path: Path) -> Iterator[Block]:
    levels = _style_levels(archive, path)
    main = next((n for n in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", n)), "")
    runs: list[str] = []
    level: int | None = 0
    for element in read_elements(archive.open(main or "word/document.xml"), path):
        if not _UNSEEN.isdisjoint(element.tags):
            continue
        match element.tags[-2:]:
            case ("r", "t"):
                runs.append(element.text)
            case ("r", mark) if mark in _MARKS:
                runs.append(_MARKS[mark])
            case ("pPr", "pStyle"):
                style = _value(element)
                level = levels.get(style, _named_level(style))
            case ("pPr", "outlineLvl"):
                level = _outline_level(element)
            case (_, "p"):
                if level is not None and (text := as_read("".join(runs))):
                    yield Block(text, level if len(text) <= MAX_HEADING_CHARACTERS else 0)
                runs, level = [], 0


def _style_levels(archive: ZipFile, path: Path) -> dict[str, int | None]:
    """Each style's level of heading: 0 for prose, and None for contents, captions and the like."""
    levels: dict[str, int | None] = {}
    level: int | None = 0
    for element in _part(archive, "word/styles.xml", path):
        match element.tags[1:]:
            case ("style", "name"):
                level = _named_level(_value(element))
            case ("style", "basedOn") if level == 0:
                level = levels.get(_value(element)) or 0
            case ("style", "pPr", "outlineLvl") if level is not None:
                level = _outline_level(element)
            case ("style",):
                levels[_value(element, "styleId")], level = level, 0
    return levels


def _named_level(style: str) -> int | None:
    # Word stores its built-in styles under English names, whatever language it shows.
    if found := re.fullmatch(r"heading ?([1-9])", style.lower()):
        return int(found[1])
    return None if _NOT_PROSE.match(style.lower()) else 0


def _outline_level(element: Element) -> int:
    value = _value(element)
    return int(value) + 1 if re.fullmatch("[0-8]", value) else 0


def _value(element: Element, name: str = "val") -> str:
    return next((v for key, v in element.attributes.items() if key.endswith(f":{name}")), "")


def _part(archive: ZipFile, name: str, path: Path) -> Iterator[Element]:
    """The elements of a part that a document may lack."""
    if name in archive.namelist():
        yield from read_elements(archive.open(name), path)
