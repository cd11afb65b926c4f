"""Choose the links that may lead to a person's other biographies."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from scrapy.http import Response

from crawler.addresses import archived_url, article_title, article_url, endpoint, site_of
from crawler.corpus.queries import Query
from crawler.errors import UserError
from crawler.extraction.document import Document
from crawler.extraction.leads import Citation, is_split_from
from crawler.files.tables import read_table
from crawler.people import Person, name_key
from crawler.web.contact import config_folder
from crawler.web.failures import FetchError, ForbiddenError, MissingPageError, PassingError
from crawler.web.fetcher import as_entity, successful
from crawler.web.links import INDEXES, LOOKUPS, Link, Origin
from crawler.web.plan import WIKIQUOTE, WIKISOURCE, Plan
from crawler.web.resolver import Resolution
from crawler.web.wikidata import Entity

MAX_SOURCES_A_SITE = 3
_MOST_RESULTS = 20
# Each costs a request to Wikidata, and most are in other languages.
_MOST_ENTRIES = 24

_LIFE = re.compile(
    r"biograph|\bbios?\b|obituar|\bobits?\b|\bprofile\b|\blife\b|memoir|encyclop|who was"
)
# An article cites hundreds of pages, so a citation must promise more than a listed link.
_CITED_LIFE = re.compile(
    r"\bbiograph|\bbios?\b|obituar|\bobits?\b|\bprofile\b|\bdie[sd]\b|\bis dead\b|\bdead at\b"
)
# Catalogues, shops, social networks, and files that are not pages.
_NEVER = re.compile(
    r"(?:^|[./])(?:wiki\w+\.org|imdb|twitter|x\.com|facebook|instagram|youtube|linkedin|tiktok"
    r"|amazon|worldcat|viaf|doi\.org|jstor|books\.google|gutenberg\.org"
    r"|archive\.org/(?:details|search))\b|\.(?:pdf|jpe?g|png|gif|mp[34]|ogg|zip|docx?)$",
    re.IGNORECASE,
)
_WIKISOURCE_ENTRY = re.compile(r"https?://en\.(?:m\.)?wikisource\.org/wiki/([^:?]+/[^?]+)$")
_UNCOUNTED = (*LOOKUPS, *INDEXES, Origin.USER, Origin.WIKIQUOTE)
_ON_WIKIMEDIA = (Origin.SPLIT, Origin.WIKISOURCE)


@dataclass(frozen=True, slots=True)
class Formatter:
    """How a Wikidata property's value becomes an address: a row of ``sites.csv``."""

    url: str
    #: Where the biography is, relative to the page on which `url` lands, if it is not that page.
    then: str = ""


def discovered(plan: Plan, resolution: Resolution, sites: dict[str, Formatter]) -> list[Link]:
    """The links that a person's entity and article give, best first, within the caps."""
    entity, limit = resolution.entity, plan.max_sources
    if not limit:
        return []
    links = list(entity_links(entity, sites)) if entity else []
    if resolution.article:
        person = replace(resolution.person, aliases=resolution.names)
        links = _with_the_articles(links, plan, resolution.article[1], person)
    links = [_on_wikisource(plan, link) for link in links]
    if entity is None:
        return capped(links, limit)
    entries = [Link(plan.entity_url(item), Origin.ENTRY) for item in entity.entries()]
    entries = entries[:_MOST_ENTRIES]
    # Room is left for the texts that the entries may lead to.
    chosen = capped(links, limit - min(len(entries), (limit + 1) // 2)) + entries
    if url := entity.page_on("enwikiquote", plan.wikiquote, WIKIQUOTE):
        chosen.append(Link(url, Origin.WIKIQUOTE))
    return chosen


def asked_for(plan: Plan, query: Query, person: Person) -> list[Link]:
    """The user's own pages, other than the article, and a query to their search engine."""
    title = query.title(plan.wikipedia)
    links = [
        Link(url, Origin.USER)
        for url in query.urls
        if not title or article_title(url, plan.wikipedia) != title
    ]
    if plan.searxng:
        terms = " ".join([f'"{person.name}"', *person.occupations[:1], "biography"])
        url = f"{plan.searxng}/search?q={quote(terms)}&format=json&language=en"
        links.append(Link(url, Origin.SEARCH))
    return links


def indexed(
    plan: Plan, index: Link, answer: Response | FetchError, held: Iterable[Link]
) -> list[Link]:
    """The links that a search or an entry's entity gives, beside those that the person has."""
    found = _results(answer) if index.origin == Origin.SEARCH else _entry_text(plan, answer)
    counted = [link for link in held if link.part == 1 and link.origin not in _UNCOUNTED]
    return capped([_on_wikisource(plan, link) for link in found], plan.max_sources, counted)


def beside(link: Link, landed: str, sites: dict[str, Formatter]) -> Link | None:
    """The biography, where an identifier leads only to a page next to it."""
    for site in sites.values():
        if site.then and link.url.startswith(site.url.partition("$1")[0]):
            return Link(urljoin(landed, site.then), link.origin)
    return None


def known_sites() -> dict[str, Formatter]:
    """Formatters by Wikidata property. The user's own file comes first, and overrides."""
    sites: dict[str, Formatter] = {}
    for folder in (config_folder(), Path(__file__).parent / "data"):
        if not (folder / "sites.csv").is_file():
            continue
        for row in read_table(folder / "sites.csv", ["property", "url"]):
            if not re.fullmatch(r"[Pp]\d+", row["property"]) or "$1" not in (row["url"] or "$1"):
                raise UserError(f"{row.place} needs a property like P1417 and an address with $1.")
            sites.setdefault(
                row["property"].upper(), Formatter(row["url"], row.cells.get("then", ""))
            )
    return sites


def entity_links(entity: Entity, sites: dict[str, Formatter]) -> Iterator[Link]:
    for prop, site in sites.items():
        if not site.url:
            continue
        for value in entity.english_strings(prop):
            if site.url != "$1":
                yield Link(site.url.replace("$1", quote(value, "/:,()%")), Origin.WIKIDATA)
            elif _may_be_a_life(value):
                yield Link(value, Origin.WIKIDATA)


def article_links(links: Iterable[tuple[str, str]]) -> Iterator[Link]:
    """The external links whose words or address promise a life."""
    for url, words in links:
        if _LIFE.search(name_key(f"{words} {unquote(url)}")) and _may_be_a_life(url):
            yield Link(url, Origin.ARTICLE)


def capped(links: Iterable[Link], limit: int, taken: Sequence[Link] = ()) -> list[Link]:
    """The first links that fit the caps for a person and for a site, beside those `taken`."""
    chosen = {link.url: link for link in taken}
    sites = Counter(map(_capped_site, taken))
    for link in links:
        site = _capped_site(link)
        room = len(chosen) < limit and (site is None or sites[site] < MAX_SOURCES_A_SITE)
        if room and endpoint(link.url) and link.url not in chosen:
            chosen[link.url] = link
            sites[site] += 1
    return list(chosen.values())[len(taken) :]


def _with_the_articles(
    links: list[Link], plan: Plan, article: Document, person: Person
) -> list[Link]:
    """The entity's links among the article's, each with the archived copy that it cites."""
    splits = [
        Link(article_url(plan.wikipedia, title), Origin.SPLIT)
        for title in article.split_titles
        if is_split_from(title, person)
    ]
    cited = [Link(one.url, Origin.ARTICLE) for one in article.citations if _cites_life(one, person)]
    citations = {url: one for one in article.citations for url in (one.url, one.archive)}
    chosen = []
    for link in (*splits, *links, *article_links(article.links), *cited):
        citation = citations.get(link.url)
        if citation is None:
            chosen.append(link)
        elif citation.dead and link.origin == Origin.ARTICLE:
            # The address itself may have passed to someone else.
            chosen.append(Link(citation.archive, Origin.ARCHIVE))
        else:
            chosen.append(Link(citation.url, link.origin, archive=citation.archive))
    return chosen


def _cites_life(citation: Citation, person: Person) -> bool:
    """Whether a citation promises a life, and names the person or has a title like "Obituary"."""
    words = name_key(f"{citation.words} {unquote(citation.url)}")
    named = name_key(person.name).split()[-1:]
    is_theirs = set(named) <= set(words.split()) or re.search(r'["“]\w+["”]', citation.words)
    return bool(_CITED_LIFE.search(words) and is_theirs and _may_be_a_life(citation.url))


def _may_be_a_life(url: str) -> bool:
    return bool(_WIKISOURCE_ENTRY.match(url)) or not _NEVER.search(url)


def _on_wikisource(plan: Plan, link: Link) -> Link:
    """One spelling for an entry that several links lead to, on the mirror if there is one."""
    if found := _WIKISOURCE_ENTRY.match(link.url):
        return replace(link, url=article_url(plan.wikisource or WIKISOURCE, unquote(found[1])))
    return link


def _capped_site(link: Link) -> str | None:
    return None if link.origin in _ON_WIKIMEDIA else site_of(archived_url(link.url) or link.url)


def _entry_text(plan: Plan, answer: Response | FetchError) -> list[Link]:
    try:
        entry = as_entity(successful(answer))
    except MissingPageError:
        return []
    url = entry.page_on("enwikisource", plan.wikisource, WIKISOURCE)
    return [Link(url, Origin.WIKISOURCE)] if url else []


def _results(answer: Response | FetchError) -> list[Link]:
    try:
        body = json.loads(successful(answer).body)
        urls = [str(result["url"]) for result in body["results"][:_MOST_RESULTS]]
        suspended = [": ".join(engine) for engine in body.get("unresponsive_engines") or ()]
    except (FetchError, ValueError, KeyError, TypeError, RecursionError) as error:
        if isinstance(error, PassingError) and not isinstance(error, ForbiddenError):
            raise
        raise PassingError(
            "gave no results: add json to search.formats in SearXNG's settings.yml"
        ) from None
    if suspended and not urls:
        engines = "; ".join(suspended)[:200]
        raise PassingError(f"gave no results, as SearXNG's engines are suspended ({engines})")
    return [Link(url, Origin.RESULT) for url in urls if _may_be_a_life(url)]
