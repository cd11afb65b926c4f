"""The item that the spider yields, and how a fetched page is read into it."""

from dataclasses import dataclass, replace

from crawler.corpus.pages import Page, known_licence
from crawler.extraction import as_page
from crawler.extraction.document import Document, read_document
from crawler.extraction.verdicts import Verdict, judge, judge_part
from crawler.extraction.verdicts.signals import has_biography_meta
from crawler.people import Person
from crawler.web.links import MAX_PARTS, Link, Origin


@dataclass(slots=True)
class PageItem:
    """One page about one person, extracted and judged. A pipeline may replace its `page`."""

    person: Person
    page: Page
    #: How the crawl came to the page. After a redirect, its address is not the page's.
    link: Link
    #: The next part of a biography that runs over several pages.
    next_part: Link | None
    html: str


def article_page(document: Document, person: Person, *, strict: bool) -> Page:
    """The article that the person was found by needs no other evidence."""
    verdict = Verdict(True, f"it is Wikipedia's article on {person.wikidata_id or person.name}")
    if not document.text or (strict and not has_biography_meta(document)):
        verdict = judge(document, person, strict=strict)
    return _on_wikimedia(as_page(document, verdict), "en.wikipedia.org")


def linked_page(
    html: str, url: str, link: Link, person: Person, strict: bool
) -> tuple[Page, Link | None]:
    """The page, and the link to its next part."""
    quotations = link.origin == Origin.WIKIQUOTE
    document = read_document(html, url, quotations=quotations)
    if link.part > 1:
        page = as_page(document, judge_part(document, person, link.part))
    else:
        page = as_page(document, judge(document, person, strict=strict))
    if quotations:
        return _on_wikimedia(page, "en.wikiquote.org"), None
    if page.biography and document.next_url and link.part < MAX_PARTS:
        return page, Link(document.next_url, link.origin, link.part + 1)
    return page, None


def _on_wikimedia(page: Page, source: str) -> Page:
    """A mirror's page is credited to the project that wrote it."""
    return replace(page, source=source, licence=page.licence or known_licence(source))
