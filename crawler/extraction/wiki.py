"""What a MediaWiki page says of itself: its title, item, revision and categories."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote

from lxml.html import HtmlElement

from crawler.extraction.markup import Head

_EDITED = re.compile(r"last (?:edited|modified)\D{0,30}(?:\d\d:\d\d, )?(\d{1,2} \w+ \d{4})")
# Hidden categories such as "All articles with links needing disambiguation" are about its links.
_DISAMBIGUATION = re.compile(
    r"(?!.*\b(?:links?|articles|needing)\b).*disambiguation pages|Disambiguation", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Wiki:
    """What MediaWiki says about one of its pages."""

    title: str
    wikidata_id: str | None
    revision: str | None
    dated: str | None
    categories: tuple[str, ...]
    wikipedia: bool
    missing: bool
    disambiguation: bool
    #: Whether the title that was asked for redirects to one section of this page.
    section_redirect: bool


def read_wiki(tree: HtmlElement, html: str, head: Head) -> Wiki:
    categories = _setting(html, "wgCategories") or [
        unquote(link.partition("Category:")[2].partition("#")[0]).replace("_", " ")
        for link in tree.xpath(
            "//div[@id='catlinks']//a/@href | //link[@rel='mw:PageProp/Category']/@href"
        )
    ]
    categories = [str(name) for name in categories] if isinstance(categories, list) else []
    item = _setting(html, "wgWikibaseItemId")
    revision = _setting(html, "wgRevisionId") or _setting(html, "wgCurRevisionId")
    if not revision and (found := re.search(r"(?:/revision/|amp;oldid=)(\d+)", html)):
        revision = found[1]
    title = _setting(html, "wgPageName") or linked_title(head.canonical or "") or head.heading
    return Wiki(
        title=str(title or re.sub(r" [-–] Wiki.*", "", head.title)).replace("_", " "),
        wikidata_id=item if isinstance(item, str) and re.fullmatch(r"Q\d+", item) else None,
        revision=str(revision) if revision else None,
        dated=_edited(html) or head.dated,
        categories=tuple(filter(None, categories)),
        wikipedia="ikipedia" in html,
        missing='class="noarticletext' in html,
        disambiguation=any(
            sign in html for sign in ('id="disambig', "PageProp/disambiguation", "dmbox-disambig")
        )
        or any(map(_DISAMBIGUATION.fullmatch, categories)),
        section_redirect="#" in str(_setting(html, "wgInternalRedirectTargetUrl")),
    )


def _setting(html: str, name: str) -> object:
    """One of the values that MediaWiki hands to its scripts."""
    at = html.find(name)
    if at >= 0 and (found := re.compile(r'"?\s*[:=]\s*').match(html, at + len(name))):
        with suppress(ValueError, RecursionError):
            return json.JSONDecoder(strict=False).raw_decode(html, found.end())[0]
    return None


def linked_title(link: str) -> str:
    return unquote(link.partition("/wiki/")[2])


def _edited(html: str) -> str | None:
    if found := _EDITED.search(html, max(0, html.rfind("lastmod"))):
        with suppress(ValueError):
            return datetime.strptime(found[1], "%d %B %Y").date().isoformat()
    return None
