"""The main text of any site's page, by trafilatura."""

import re
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from lxml import etree
from lxml.html import HtmlElement

from crawler.extraction.markup import text_of
from crawler.extraction.prose import Block, tidy

_NEVER_PROSE = (
    *("script", "style", "svg", "link", "meta", "img", "source", "iframe"),
    *("select", "input", "button", "nav", "footer", "figcaption"),
)
_POINTER = re.compile(
    r"(?:(?:see|read) (?:more|also|next)|related|also|watch)(?: \w+)?:.{0,250}", re.I
)
_CONTAINERS = frozenset({"body", "div", "list", "table", "row"})
_BLOCKS = _CONTAINERS | {"p", "head", "quote", "item", "cell", "lb"}
_LONGEST_HEADING = 150
_LONGEST_LABEL_WORDS = 6


def blocks(tree: HtmlElement) -> list[Block]:
    """Headings and paragraphs in order. The tree is spoilt."""
    # trafilatura copies and searches the tree many times over, so a smaller one is much quicker.
    etree.strip_elements(tree, *_NEVER_PROSE, with_tail=False)
    for box in list(tree.iter("div")):
        is_toolbar = box.get("id", "").startswith("wm-ipp")  # The Wayback Machine's.
        if is_toolbar or not _boilerplate().isdisjoint(box.get("class", "").split()):
            box.clear(keep_tail=True)
    found = _extractor()(tree)
    return _trimmed(list(_walk(found.body))) if found is not None else []


def _trimmed(found: list[Block]) -> list[Block]:
    """Without pointers to other pages, or the menus that stand before and after the prose."""
    found = [block for block in found if not _POINTER.fullmatch(block.text)]
    prose = [at for at, block in enumerate(found) if not block.level and _is_prose(block.text)]
    if not prose:
        return found
    before = [block for block in found[max(0, prose[0] - 2) : prose[0]] if block.level]
    return before + found[prose[0] : prose[-1] + 1]


def _is_prose(text: str) -> bool:
    return text.count(" ") >= _LONGEST_LABEL_WORDS or text.rstrip("\"'”’)").endswith(
        (".", "?", "!")
    )


@cache
def _boilerplate() -> frozenset[str]:
    lines = (Path(__file__).parents[1] / "data" / "boilerplate.txt").read_text(encoding="utf-8")
    return frozenset(line for line in lines.splitlines() if line and not line.startswith("#"))


@cache
def _extractor() -> Callable[[HtmlElement], Any]:
    # Its downloader, which is not used, warns on import that SOCKS proxies are unavailable.
    with warnings.catch_warnings(action="ignore"):
        from trafilatura import bare_extraction
        from trafilatura.settings import Extractor

    options = Extractor(output_format="python", fast=True, comments=False)
    return partial(bare_extraction, options=options)


def _walk(element: Any) -> Iterator[Block]:
    if element.tag == "head" and len(heading := text_of(element)) <= _LONGEST_HEADING:
        level = element.get("rend", "h2")[1:]
        # The first level is the page's title, and no section of it.
        if heading and level != "1":
            yield Block(heading, int(level) if level.isdigit() else 2)
        return
    run = element.text or ""
    for child in element:
        if child.tag == "lb" and not run.rstrip().endswith((".", "?", "!", '"', "”", ")")):
            run += " "
        elif child.tag in _BLOCKS:
            yield Block(tidy(run))
            yield from _walk(child)
            run = ""
        else:
            run += "".join(child.itertext())
        run += child.tail or ""
    yield Block(tidy(run))
