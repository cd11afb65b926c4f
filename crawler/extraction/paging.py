"""Find the next part of a text that runs over numbered pages."""

import re

from lxml.html import HtmlElement

from crawler.addresses import PAGE_NUMBER, numbered
from crawler.extraction.markup import absolute, text_of

_NEXT = re.compile(r"\W*(?:next|continue|more)\b.{0,20}|[›»>→]+", re.IGNORECASE)


def next_page(tree: HtmlElement, url: str) -> str | None:
    """A link to this same address with the next number.

    ``rel="next"`` alone is not enough: on many sites it leads to the next person.
    """
    stem, number = numbered(url)
    following = str(number + 1)
    for link in tree.iter("a", "link"):
        href = link.get("href", "")
        rooted = href if len(href) > 7 else f"/{href}"
        if following not in href[-30:] or not PAGE_NUMBER.search(rooted):
            continue
        target = absolute(url, href)
        if numbered(target) == (stem, number + 1) and _leads_on(link, following):
            return target
    return None


def _leads_on(link: HtmlElement, number: str) -> bool:
    words = text_of(link).lower()
    return (
        "next" in link.get("rel", "").lower()
        or words in (number, f"page {number}", f"part {number}")
        or bool(_NEXT.fullmatch(words))
    )
