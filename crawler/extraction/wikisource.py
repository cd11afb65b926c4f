"""An entry of a dictionary or encyclopedia on Wikisource, without the transcribers' additions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml.html import HtmlElement

from crawler.cleaning import Block
from crawler.extraction import mediawiki
from crawler.extraction.markup import Head, text_of
from crawler.extraction.wiki import Wiki

SITE = "en.wikisource.org"
#: A work whose entries on people are their lives.
REFERENCE_WORK = re.compile(r"Dictionary|[Cc]yclop|Biograph|Lives\b|Compendium|Reference Work")

_ADDITION = re.compile(
    r"ws-noexport|ws-?header|wst-header|header_?(?:template|Container|notes)|ws-data|pagenum"
    r"|licen[sc]e(?:Container|Banner|tpl)|sidenote|smallrefs",
    re.IGNORECASE,
)
_BLOCK_TAGS = frozenset(
    {"p", "div", "table", "ul", "ol", "dl", "blockquote", "center", "figure", "section", "hr"}
    | {f"h{level}" for level in range(1, 7)}
)
# The DNB ends on its authorities in brackets and the Britannica on a note, then the writer signs.
_APPENDIX = re.compile(
    r"\[[^\]]{20}.*\][\s.A-Z-]*|(?:Authorities|Bibliography|Literature)\b\.? ?[—:-].*"
    r"|\(?(?:[A-Z][A-Za-z-]{0,3}[.*;]+ ?){2,8}\)?"
)
_CROSS_REFERENCE = re.compile(r" ?[\[(]q\. ?v\.[\])]")
_YEAR = re.compile(r"\b1[5-9]\d\d\b")


def is_wikisource(html: str, head: Head, wiki: Wiki) -> bool:
    work, _, entry = wiki.title.partition("/")
    return bool(
        re.search(r"Wikisource(?:, the free online library)?$", head.title)
        or '"enwikisource"' in html
        or (entry and REFERENCE_WORK.search(work))
    )


def work_of(wiki: Wiki) -> str:
    """``1911 Encyclopædia Britannica`` for one of its entries. Another page is a work itself."""
    return wiki.title.partition("/")[0]


def as_entry(wiki: Wiki, content: HtmlElement) -> Wiki:
    """The page's item and its last edit say nothing of whom the text describes, or when."""
    header = " ".join(map(text_of, content.xpath(".//*[@id='ws-year' or @id='header_year_text']")))
    edition = re.findall(r"Edition of (\d{4})", text_of(content)[:2000])
    years = _YEAR.findall(header) or _YEAR.findall(work_of(wiki)) or edition
    return replace(
        wiki,
        title=_natural_name(wiki.title.rpartition("/")[2]) or wiki.title,
        wikidata_id=None,
        dated=years[-1] if years else None,
        categories=(),
    )


def blocks(content: HtmlElement) -> Iterator[Block]:
    for element in list(content.iterdescendants("div", "span", "table")):
        if _ADDITION.search(f"{element.get('class', '')} {element.get('id', '')}"):
            element.clear(keep_tail=True)
    for box in list(content.iter("div")):
        _wrap_bare_text(box)
    for block in mediawiki.blocks(content):
        if block.level or not _APPENDIX.fullmatch(block.text):
            yield block._replace(text=_CROSS_REFERENCE.sub("", block.text))


def _natural_name(entry: str) -> str:
    """``Sir Isaac Newton`` for ``Newton, Sir Isaac (1642-1727)``."""
    family, *rest = re.sub(r" \([^()]*\)$", "", entry).split(", ")
    return ", ".join([" ".join([*rest[:1], family]), *rest[1:]])


def _wrap_bare_text(box: HtmlElement) -> None:
    """Transcluded pages leave text straight in a ``div``, where the parser has made no ``p``."""
    paragraph = box.makeelement("p")
    paragraph.text, box.text = box.text, None
    children = list(box)
    box.insert(0, paragraph)
    for child in children:
        if child.tag in _BLOCK_TAGS:
            paragraph = box.makeelement("p")
            paragraph.text, child.tail = child.tail, None
            child.addnext(paragraph)
        else:
            paragraph.append(child)
