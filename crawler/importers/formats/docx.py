"""Read a Word document. Its chapters are the locators, since Word does not store its pages."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

from crawler.cleaning import MAX_HEADING_CHARACTERS, Block
from crawler.cleaning.marks import is_note_mark, tidy
from crawler.corpus.pages import Page
from crawler.files.opening import open_zip
from crawler.importers.formats.book import MAX_LINES, book_page
from crawler.importers.formats.elements import Element, read_elements

_NOT_PROSE = re.compile(
    r"(?:toc|index|caption|bibliography|table of|(?:foot|end)note ?text)(?![a-z])|(sub)?title$"
)
# A text box is stored twice, and tracked changes keep what was taken out.
_UNSEEN = frozenset({"Fallback", "txbxContent", "del", "moveFrom", "pPrChange", "rPrChange", "rt"})
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\xad"}
_HIDING = ("vanish", "strike", "dstrike")
_OFF = ("0", "false", "off", "baseline", "subscript")

#: Whether each of `_HIDING`, and ``vertAlign`` for raised type, is set or is cleared.
_Font = dict[str, bool]


def read_docx(path: Path) -> Page:
    with open_zip(path, "a Word document") as archive:
        blocks = list(islice(_blocks(archive, path), MAX_LINES + 1))
        titles = [
            e.text for e in _part(archive, "docProps/core.xml", path) if e.tags[-1] == "title"
        ]
    return book_page(path, _with_chapters(blocks), "".join(titles))


def _with_chapters(blocks: list[Block]) -> Iterator[Block]:
    # A lone heading above all the others is the document's title.
    levels = Counter(block.level for block in blocks if block.level)
    chapters = min(levels, key=lambda level: (levels[level] == 1, level), default=0)
    chapter = ""
    for block in blocks:
        if 0 < block.level <= chapters:
            chapter = tidy(block.text)
        yield block._replace(locator=chapter)


def _blocks(archive: ZipFile, path: Path) -> Iterator[Block]:
    levels, fonts = _styles(archive, path)
    main = next((n for n in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", n)), "")
    runs: list[str] = []
    level: int | None = 0
    base: _Font = {}
    font: _Font = {}
    is_drop_capital = False
    for element in read_elements(archive.open(main or "word/document.xml"), path):
        if not _UNSEEN.isdisjoint(element.tags):
            continue
        match element.tags[-3:]:
            case (*_, "r", tag) if tag == "t" or tag in _MARKS:
                text, shown = _MARKS.get(tag, element.text), base | font
                is_mark = shown.get("vertAlign") and is_note_mark(text, "".join(runs[-2:]))
                if not (is_mark or any(map(shown.get, _HIDING))):
                    runs.append("\f" if _value(element, "type") == "page" else text)
            case ("r", "rPr", "rStyle"):
                font = fonts.get(_value(element), {}) | font
            case ("r", "rPr", _):
                font = font | _font(element)
            case (*_, "r"):
                font = {}
            case (*_, "pPr", "pStyle"):
                style = _value(element)
                level, base = levels.get(style, _named_level(style)), fonts.get(style, {})
            case (*_, "pPr", "outlineLvl"):
                level = _outline_level(element)
            case (*_, "pPr", "framePr"):
                is_drop_capital = _value(element, "dropCap") in ("drop", "margin")
            case (*_, "p") if is_drop_capital:
                # Word stores it as a paragraph of its own.
                level, base, is_drop_capital = 0, {}, False
            case (*_, "p"):
                text = "".join(runs)
                if level is not None:
                    is_heading = text.strip() and len(text) <= MAX_HEADING_CHARACTERS
                    yield Block(text, level if is_heading else 0)
                runs, level, base = [], 0, {}


def _styles(archive: ZipFile, path: Path) -> tuple[dict[str, int | None], dict[str, _Font]]:
    """Each style's font and level of heading: 0 for prose, None for contents and captions."""
    levels: dict[str, int | None] = {}
    fonts: dict[str, _Font] = {}
    level: int | None = 0
    font: _Font = {}
    for element in _part(archive, "word/styles.xml", path):
        match element.tags[1:]:
            case ("style", "name"):
                level = _named_level(_value(element))
            case ("style", "basedOn"):
                font = fonts.get(_value(element), {})
                if level == 0:
                    level = levels.get(_value(element)) or 0
            case ("style", "pPr", "outlineLvl") if level is not None:
                level = _outline_level(element)
            case ("style", "rPr", _):
                font = font | _font(element)
            case ("style",):
                name = _value(element, "styleId")
                levels[name], fonts[name] = level, font
                level, font = 0, {}
    return levels, fonts


def _font(element: Element) -> _Font:
    tag = element.tags[-1]
    return {tag: _value(element) not in _OFF} if tag in (*_HIDING, "vertAlign") else {}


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
