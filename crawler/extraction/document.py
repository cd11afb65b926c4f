"""Everything that is read from one page's HTML, before anyone asks whom it is about."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from crawler.cleaning import Block, clean
from crawler.corpus.pages import Outline
from crawler.extraction import article, leads, lives, mediawiki, paging, wikisource
from crawler.extraction.markup import Head, parse, read_head
from crawler.extraction.wiki import Wiki, read_wiki

#: Memory goes by tags more than by bytes.
MAX_TAGS = 200_000


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    head: Head
    text: str
    sections: Outline
    #: Present where MediaWiki made the page.
    wiki: Wiki | None = None
    #: An article's external links, each with the words around it.
    links: tuple[tuple[str, str], ...] = ()
    #: The titles of articles that are split off from a life, and the citations with an archive.
    split_titles: tuple[str, ...] = ()
    citations: tuple[leads.Citation, ...] = ()
    #: The work on Wikisource that the text is from.
    work: str | None = None
    #: Where each further life starts, in an entry there that tells several.
    life_starts: tuple[int, ...] = ()
    #: The titles that a disambiguation page lists, each with its line.
    entries: tuple[tuple[str, str], ...] = ()
    next_url: str | None = None
    #: Whether the text is Wikiquote's "Quotes about" section.
    quotations: bool = False
    #: Whether the page has more than `MAX_TAGS`, and so was not read.
    oversized: bool = False


def read_document(
    html: str,
    url: str,
    *,
    quotations: bool = False,
    transcribed: bool = False,
    with_leads: bool = True,
) -> Document:
    """`quotations` and `transcribed` say that a mirror's page is Wikiquote's or Wikisource's.

    Only the article that a crawl starts from needs its leads: links, split titles and citations.
    """
    if html.count("<") > MAX_TAGS:
        return Document(url, read_head(parse("")), "", (), oversized=True)
    tree = parse(html)
    head = read_head(tree)
    content = mediawiki.find_content(tree, html)
    if content is None:
        next_url = paging.next_page(tree, url)
        return Document(url, head, *_read(article.blocks(tree, head)), next_url=next_url)
    wiki = read_wiki(tree, html, head)
    if quotations or head.title.endswith("Wikiquote"):
        return Document(
            url, head, *_read(mediawiki.quotations_about(content)), wiki, quotations=True
        )
    if transcribed or wikisource.is_wikisource(html, head, wiki):
        entry, work = wikisource.as_entry(wiki, content), wikisource.work_of(wiki)
        text, sections = _read(wikisource.blocks(content))
        starts = lives.life_starts(content, text)
        return Document(url, head, text, sections, entry, work=work, life_starts=starts)
    links = tuple(mediawiki.external_links(content, url)) if with_leads else ()
    splits = leads.split_titles(content) if with_leads else ()
    citations = leads.archived_citations(content, url) if with_leads else ()
    text, sections = _read(mediawiki.blocks(content))
    if wiki.disambiguation or re.search(r"(?:may|can)(?: also)? refer to\b", text[:200]):
        wiki = replace(wiki, disambiguation=True)
        return Document(url, head, text, sections, wiki, entries=tuple(mediawiki.entries(content)))
    return Document(url, head, text, sections, wiki, links, splits, citations)


def _read(blocks: Iterable[Block]) -> tuple[str, Outline]:
    prose = clean(blocks)
    return prose.text, prose.sections
