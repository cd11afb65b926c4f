"""Parse HTML, and read what a page says about itself."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urldefrag, urljoin

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode

from crawler.cleaning.marks import tidy

_BLOCK_TAGS = """address article aside blockquote body center dd details dialog div dl dt fieldset
figure footer form h1 h2 h3 h4 h5 h6 header hr li main menu nav ol p pre section summary table tbody
td tfoot th thead tr ul"""
BLOCK_TAGS = frozenset(_BLOCK_TAGS.split())

# A browser reads on after these, and libxml2 does not.
_CLOSING = re.compile(r"</(?:body|html|BODY|HTML)>")
# libxml2 stops at 256 open elements, which a page reaches by leaving one open in each paragraph.
_DEEPEST = 100
_TALLEST = 20

_DATE_KEYS = [
    "article:modified_time",
    "datemodified",
    "dc:modified",
    "dcterms.modified",
    "article:published_time",
    "datepublished",
    "dcterms.issued",
    "dc.date",
    "date",
]
_CREATIVE_COMMONS = re.compile(r"creativecommons\.org/licenses/([a-z-]+)/(\d\.\d)")


@dataclass(frozen=True, slots=True)
class Head:
    """A page's own account of itself."""

    title: str
    heading: str
    #: Meta tags and OpenGraph, and the dates in JSON-LD, under lower-case names.
    meta: dict[str, str]
    #: The schema.org types of the page and of its main subject, in lower case.
    types: frozenset[str]
    canonical: str | None
    licence: str | None

    @property
    def dated(self) -> str | None:
        for key in _DATE_KEYS:
            with suppress(ValueError):
                return date.fromisoformat(self.meta.get(key, "")[:10]).isoformat()
        return None


def decode(body: bytes, charset: str | None = None) -> str:
    """A page's text as a browser decodes it. `charset` is the one that the server declared."""
    return html_to_unicode(f"text/html; charset={charset}" if charset else None, body)[1]


def parse(html: str) -> HtmlElement:
    """A web page's tree. One that is too broken for lxml alone is read as a book is."""
    tree, is_whole = _parsed(html)
    return tree if is_whole else parse_tolerantly(html)


def parse_tolerantly(html: str) -> HtmlElement:
    """The tree of markup that Beautiful Soup has repaired, which takes ten times as long."""
    from bs4 import BeautifulSoup

    # It warns of XHTML, and of text that looks like a file's name.
    with warnings.catch_warnings(action="ignore"):
        soup = BeautifulSoup(_CLOSING.sub("", html).encode(errors="replace").decode(), "lxml")
    tags = soup.find_all(True)
    depths, heights = {id(soup): 0}, dict.fromkeys(map(id, [soup, *tags]), 0)
    for tag in tags:
        depths[id(tag)] = depths[id(tag.parent)] + 1
    for tag in reversed(tags):
        heights[id(tag.parent)] = max(heights[id(tag.parent)], heights[id(tag)] + 1)
        if depths[id(tag)] > _DEEPEST and heights[id(tag)] > _TALLEST:
            # It was left open. A paragraph ends at the next one, and other tags can go.
            tag.hidden, tag.name = tag.name not in BLOCK_TAGS, "p"
    return _parsed(soup.decode())[0]


def _parsed(html: str) -> tuple[HtmlElement, bool]:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    # By default lxml.html asks Python for each element's class, which slows every search.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    tree = etree.fromstring(_CLOSING.sub("", html).encode(errors="replace") or b" ", parser)
    is_whole = not parser.error_log.filter_from_fatals()
    return parser.makeelement("html") if tree is None else tree, is_whole


def text_of(element: HtmlElement) -> str:
    return tidy(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def absolute(base: str, link: str) -> str:
    """A link's whole address without its fragment, or nothing if it is malformed."""
    try:
        return urldefrag(urljoin(base, link.strip())).url
    except ValueError:
        return ""


def read_head(tree: HtmlElement) -> Head:
    meta: dict[str, str] = {}
    for tag in tree.iter("meta"):
        if name := tag.get("name") or tag.get("property") or tag.get("itemprop"):
            meta.setdefault(name.lower(), tag.get("content", "").strip())
    types = set()
    for thing in _linked_data(tree):
        types.update(re.findall(r"\w+", str(thing.get("@type", "")).lower()))
        for key in ("dateModified", "datePublished", "birthDate"):
            if key in thing:
                meta.setdefault(key.lower(), str(thing[key]))
    links = {tag.get("rel", "").lower(): tag.get("href") for tag in tree.iter("link")}
    licence = links.get("license") or links.get("copyright") or ""
    commons = _CREATIVE_COMMONS.search(licence)
    return Head(
        title=next(map(text_of, tree.iter("title")), ""),
        heading=next(filter(None, map(text_of, tree.iter("h1"))), ""),
        meta=meta,
        types=frozenset(types),
        canonical=links.get("canonical") or meta.get("og:url"),
        licence=f"CC {commons[1].upper()} {commons[2]}" if commons else None,
    )


def _linked_data(tree: HtmlElement) -> Iterator[dict[str, Any]]:
    """JSON-LD's top things and their subjects. An article's author is neither."""
    things = []
    for script in tree.iter("script"):
        if script.get("type") == "application/ld+json":
            with suppress(ValueError, RecursionError):
                things.append(json.loads(script.text or "", strict=False))
    while things:
        thing = things.pop()
        if isinstance(thing, list):
            things += thing
        elif isinstance(thing, dict):
            yield thing
            things += [thing.get("mainEntity"), thing.get("about")]
            if isinstance(graph := thing.get("@graph"), list):
                things += [node for node in graph if not _is_byline(node)]


def _is_byline(node: Any) -> bool:
    return isinstance(node, dict) and node.get("@type") == "Person" and "birthDate" not in node
