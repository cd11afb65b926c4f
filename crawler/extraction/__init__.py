"""From a page's HTML to its prose, with its verdict, sections and provenance."""

from crawler.addresses import archived_url, site_of
from crawler.corpus.pages import Page, known_licence
from crawler.extraction import wikisource
from crawler.extraction.document import Document, read_document
from crawler.extraction.lives import own_life
from crawler.extraction.markup import decode
from crawler.extraction.verdicts import Verdict, judge
from crawler.people import Person


def page_from_html(
    html: str | bytes, url: str, person: Person | None, *, strict: bool = False
) -> Page:
    """Extract and judge a page. With no person, the question is whether it is anyone's biography.

    `url` may be a file's name. `strict` applies the paper's meta-tag filter as well.
    """
    document = read_document(html if isinstance(html, str) else decode(html), url, with_leads=False)
    document = own_life(document, person)
    return as_page(document, judge(document, person, strict=strict))


def as_page(document: Document, verdict: Verdict) -> Page:
    head, wiki = document.head, document.wiki
    url = archived_url(document.url) or document.url
    source = site_of(url) or site_of(head.canonical or "") or url
    if document.work:
        source = f"{wikisource.SITE}/{document.work}"
    return Page(
        url=document.url,
        text=document.text,
        source=source,
        title=wiki.title if wiki else head.title or head.heading,
        biography=verdict.biography,
        reason=verdict.reason,
        sections=document.sections,
        dated=wiki.dated if wiki else head.dated,
        revision=wiki.revision if wiki else None,
        licence=head.licence or known_licence(source),
    )
