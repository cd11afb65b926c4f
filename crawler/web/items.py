"""The item that the spider yields, and how a fetched page is read into it."""

from dataclasses import dataclass, replace

from crawler.addresses import same_address
from crawler.corpus.pages import Page, known_licence
from crawler.extraction import as_page
from crawler.extraction.document import Document, read_document
from crawler.extraction.leads import is_split_from
from crawler.extraction.lives import own_life
from crawler.extraction.verdicts import Verdict, judge, judge_entry, judge_part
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
    #: What the page leads on to: its next part, or the copy of what used to be there.
    next_link: Link | None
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
    """The page, and the link that it leads on to."""
    quotations, transcribed = link.origin == Origin.WIKIQUOTE, link.origin == Origin.WIKISOURCE
    document = read_document(
        html, url, quotations=quotations, transcribed=transcribed, with_leads=False
    )
    document = own_life(document, person)
    page = as_page(document, _verdict(document, link, person, strict))
    if quotations:
        return _on_wikimedia(page, "en.wikiquote.org"), None
    if link.origin == Origin.SPLIT:
        return _on_wikimedia(page, "en.wikipedia.org"), None
    if page.biography and document.next_url and link.part < MAX_PARTS:
        return page, Link(document.next_url, link.origin, link.part + 1)
    # Many a dead link redirects to its site's front page.
    if link.archive and not page.biography and not same_address(url, link.url):
        return page, Link(link.archive, Origin.ARCHIVE)
    return page, None


def _verdict(document: Document, link: Link, person: Person, strict: bool) -> Verdict:
    wiki = document.wiki
    if link.part > 1:
        return judge_part(document, person, link.part)
    if link.origin == Origin.SPLIT and wiki and not is_split_from(wiki.title, person):
        return Verdict(False, f'it only redirects to "{wiki.title}"')
    if link.origin == Origin.WIKISOURCE and not strict:
        return judge_entry(document, person)
    return judge(document, person, strict=strict)


def _on_wikimedia(page: Page, source: str) -> Page:
    """A mirror's page is credited to the project that wrote it."""
    return replace(page, source=source, licence=page.licence or known_licence(source))
