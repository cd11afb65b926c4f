"""MediaWiki's pages, in the old parser's markup and Parsoid's, under any skin or none."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree
from lxml.html import HtmlElement

from crawler.cleaning import Block
from crawler.cleaning.marks import is_note_mark, tidy
from crawler.corpus.apparatus import apparatus_named, find_apparatus
from crawler.extraction.layout import is_page_mark
from crawler.extraction.markup import absolute, text_of
from crawler.extraction.styles import Styles
from crawler.extraction.wiki import linked_title

_CONTENT = [
    etree.XPath(f"descendant::{path}[1]")
    for path in (
        "div[@id='mw-content-text']",
        "div[@id='bodyContent']",
        "*[self::div or self::body][contains(@class, 'mw-parser-output')]",
        "body[@data-parsoid or contains(@class, 'mediawiki') or section/@data-mw-section-id]",
    )
]
_SIGNS = re.compile(
    r"mw-content-text|mw-parser-output|data-mw-section-id|MediaWiki|wg(?:PageName|Wikibase)"
    r"|id=.firstHeading|class=.firstHeading|mediawiki"
)
_NOT_PROSE = re.compile(
    r"(?:^| )(?:infobox|navbox|vertical-navbox|sidebar|thumb|gallery|hatnote|dablink|rellink|toc"
    r"|reflist|refbegin|references?|mw-ref|mw-references-wrap|metadata|noprint|noexcerpt|mbox"
    r"|ambox|sistersitebox|side-box|shortdescription|printfooter|catlinks|mw-editsection"
    r"|editsection|autonumber|mw-empty-elt|mw-cite-backlink|error|IPA|haudio|ext-phonos|rt-commentedText|sortkey"
    r"|mwe-math-mathml-a11y|noarticletext|coordinates|siteSub|contentSub|jump-to-nav|mw-jump)"
    r"(?:$|[ _-])"
)
_QUOTATION = re.compile("cquote|pullquote|quotebox")
_CONJUNCTION = re.compile(r",? (?:and|&) |, ")
_ATTRIBUTION = re.compile(r"\bThis (?:article|entry)\b|public domain|Wikimedia|Wikisource")
_STYLES = Styles()
_MAY_BE_FURNITURE = (
    *("sup", "span", "style", "script", "br", "div", "small", "table", "figure"),
    *("s", "del", "strike"),
)
_HEADINGS = {f"h{level}": level for level in range(2, 7)}
_WRAPPERS = frozenset(
    {"div", "section", "figure", "blockquote", "dl", "center", "tbody", "tr", "td", "dd"}
)
EMPTY_BRACKETS = re.compile(
    r" \((?:[A-Z][a-z]+(?: pronunciation)?:)?[ ,;]*\)"
    r"|(?<=\()(?:[A-Z][a-z]+(?: pronunciation)?: ?(?=[,;]))?[ ,;]+"
)
_POINTER = re.compile(r'For |This (?:article|page)|See |Main article|"[^"]+" redirects')
_SHORTEST_QUOTATION = 8
_LINE_CHARACTERS = 200

_ABOUT = re.compile(r"(?:quot(?:e|ation)s )?about\b", re.IGNORECASE)


def find_content(tree: HtmlElement, html: str) -> HtmlElement | None:
    """The element that holds the article, or None if MediaWiki did not make this page."""
    found = next((match[0] for path in _CONTENT if (match := path(tree))), None)
    if found is None and '"wgWikibaseItemId"' in html:
        return tree.find("body")
    return found if found is not None and _SIGNS.search(html) else None


def blocks(content: HtmlElement) -> Iterator[Block]:
    """The prose, without the appendices of notes and links."""
    return without_appendices(
        Block(EMPTY_BRACKETS.sub("", plain_text(element)), level)
        for level, element in _parts(content)
        if element.tag not in ("ul", "ol")
    )


def without_appendices(blocks: Iterable[Block]) -> Iterator[Block]:
    """Under a heading such as "Sources" or "Notes and references", only running prose stays."""
    appendix = None
    for block in blocks:
        if block.level and (not appendix or block.level <= appendix.level):
            names = _CONJUNCTION.split(tidy(block.text))
            appendix = Block(names[0], block.level) if all(map(apparatus_named, names)) else None
        if (
            block.level
            or not appendix
            or not (
                _ATTRIBUTION.search(block.text) or find_apparatus([block.text], [appendix.text])
            )
        ):
            yield block


def list_items(content: HtmlElement) -> Iterator[tuple[list[str], HtmlElement]]:
    """Each item of the page's lists, with the headings that it stands under."""
    headings: dict[int, str] = {}
    for level, element in _parts(content):
        if level:
            headings = {above: text for above, text in headings.items() if above < level}
            headings[level] = tidy(plain_text(element))
        elif element.tag in ("ul", "ol"):
            yield from ((list(headings.values()), item) for item in element.iterchildren("li"))


def external_links(content: HtmlElement, url: str) -> list[tuple[str, str]]:
    """The links under "External links", each with the words around it."""
    return [
        (absolute(url, link.get("href", "")), words)
        for headings, item in list_items(content)
        if any(heading.lower().startswith("external link") for heading in headings)
        and (words := text_of(item)[:_LINE_CHARACTERS])
        for link in item.iter("a")
        if link.get("href", "").startswith(("http://", "https://", "//"))
    ]


def entries(content: HtmlElement) -> Iterator[tuple[str, str]]:
    """The titles that a disambiguation page lists, each with its line."""
    for headings, outer in list_items(content):
        if "See also" in headings:
            continue
        for item in outer.iter("li"):
            link = next(item.iter("a"), None)
            if link is not None and "new" not in link.classes:
                href = link.get("href", "").partition("#")[0].replace("./", "/wiki/", 1)
                if title := linked_title(href) or link.get("title"):
                    line = item.text_content()[:_LINE_CHARACTERS].strip().partition("\n")[0]
                    yield title.replace("_", " "), tidy(line)


def plain_text(element: HtmlElement) -> str:
    """An element's words, without citation marks, edit links and hidden text."""
    for inner in list(element.iterdescendants(*_MAY_BE_FURNITURE)):
        if inner.tag == "br":
            inner.text = " "
        elif inner.tag in ("style", "script") or _is_furniture(inner) or _is_mark(inner):
            inner.clear(keep_tail=True)
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def _is_mark(element: HtmlElement) -> bool:
    if element.tag != "sup" or (parent := element.getparent()) is None:
        return is_page_mark(element)
    before = parent.text if (previous := element.getprevious()) is None else previous.tail
    return is_note_mark(element.text_content(), before or "")


def _parts(parent: HtmlElement) -> Iterator[tuple[int, HtmlElement]]:
    """Headings with their levels, and paragraphs and lists with level 0."""
    for element in parent:
        tag = element.tag
        if tag in _HEADINGS:
            yield _HEADINGS[tag], element
        elif _is_furniture(element):
            continue
        elif tag in ("p", "ul", "ol"):
            yield 0, element
        elif tag in ("blockquote", "dd", "td") and element.find(".//p") is None:
            if tag != "dd" or _is_quotation(text_of(element)):
                yield 0, element
        elif tag in _WRAPPERS or (tag == "table" and _QUOTATION.search(element.get("class", ""))):
            yield from _parts(element)


def _is_quotation(indented: str) -> bool:
    """Old articles indent their quotations, and also their pointers to other articles."""
    return len(indented.split()) >= _SHORTEST_QUOTATION and not _POINTER.match(indented)


def _is_furniture(element: HtmlElement) -> bool:
    """MediaWiki's classes are a fixed vocabulary, but a section's id is made from its heading."""
    return bool(
        _NOT_PROSE.search(element.get("class", ""))
        or _NOT_PROSE.fullmatch(element.get("id", ""))
        or _STYLES.hide(element)
    )


def quotations_about(content: HtmlElement) -> Iterator[Block]:
    """What others said of a person, from Wikiquote. The rest of its page is the person's own."""
    for headings, item in list_items(content):
        if headings and _ABOUT.match(headings[0]):
            # A list inside a quotation gives its source.
            etree.strip_elements(item, "ul", "ol", "dl", with_tail=False)
            yield Block(headings[0], 2)
            yield Block(plain_text(item))
