"""Choose the links that may lead to a person's other biographies."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from scrapy.http import Response

from crawler.addresses import article_title, article_url, endpoint, site_of
from crawler.corpus.queries import Query
from crawler.errors import UserError
from crawler.files.tables import read_table
from crawler.people import Person, name_key
from crawler.web.contact import config_folder
from crawler.web.failures import FetchError, PassingError
from crawler.web.fetcher import successful
from crawler.web.links import Link, Origin
from crawler.web.plan import WIKIQUOTE, Plan
from crawler.web.resolver import Resolution
from crawler.web.wikidata import Entity

MAX_SOURCES_A_SITE = 3
_MOST_RESULTS = 20

_LIFE = re.compile(
    r"biograph|\bbios?\b|obituar|\bobits?\b|\bprofile\b|\blife\b|memoir|encyclop|who was"
)
# Catalogues, shops, social networks, and files that are not pages.
_NEVER = re.compile(
    r"(?:^|[./])(?:wiki\w+\.org|imdb|twitter|x\.com|facebook|instagram|youtube|linkedin|tiktok"
    r"|amazon|worldcat|viaf|doi\.org|jstor|books\.google|archive\.org/(?:details|search))\b"
    r"|\.(?:pdf|jpe?g|png|gif|mp[34]|ogg|zip|docx?)$",
    re.IGNORECASE,
)


def discovered(plan: Plan, resolution: Resolution, sites: dict[str, str]) -> list[Link]:
    """The links that a person's entity and article give."""
    entity, quotations = resolution.entity, None
    links: list[Link] = []
    if entity:
        links += entity_links(entity, sites)
        if title := entity.sitelink("enwikiquote"):
            quotations = entity.sitelink("enwikiquote", "url")
            if plan.wikiquote or not quotations:
                quotations = article_url(plan.wikiquote or WIKIQUOTE, title)
    if resolution.article:
        links += article_links(resolution.article[1].links)
    chosen = capped(links, plan.max_sources)
    if quotations and plan.max_sources:
        chosen.append(Link(quotations, Origin.WIKIQUOTE))
    return chosen


def asked_for(plan: Plan, query: Query, person: Person) -> list[Link]:
    """The user's own pages, other than the article, and a query to their search engine."""
    title = query.title(plan.wikipedia)
    links = [
        Link(url, Origin.USER)
        for url in query.urls
        if not title or article_title(url, plan.wikipedia) != title
    ]
    return [*links, search_link(plan.searxng, person)] if plan.searxng else links


def known_sites() -> dict[str, str]:
    """URL templates by Wikidata property. The user's own file comes first, and overrides."""
    templates: dict[str, str] = {}
    for folder in (config_folder(), Path(__file__).parent / "data"):
        if not (folder / "sites.csv").is_file():
            continue
        for row in read_table(folder / "sites.csv", ["property", "url"]):
            if not re.fullmatch(r"[Pp]\d+", row["property"]) or "$1" not in (row["url"] or "$1"):
                raise UserError(f"{row.place} needs a property like P1417 and an address with $1.")
            templates.setdefault(row["property"].upper(), row["url"])
    return templates


def entity_links(entity: Entity, sites: dict[str, str]) -> Iterator[Link]:
    for prop, template in sites.items():
        for value in entity.strings(prop) if template else ():
            filled = value if template == "$1" else template.replace("$1", quote(value, "/:,()%"))
            if template != "$1" or not _NEVER.search(filled):
                yield Link(filled, Origin.WIKIDATA)


def article_links(links: Iterable[tuple[str, str]]) -> Iterator[Link]:
    """The external links whose words or address promise a life."""
    for url, words in links:
        if _LIFE.search(name_key(f"{words} {unquote(url)}")) and not _NEVER.search(url):
            yield Link(url, Origin.ARTICLE)


def search_link(searxng: str, person: Person) -> Link:
    terms = " ".join([f'"{person.name}"', *person.occupations[:1], "biography"])
    return Link(f"{searxng}/search?q={quote(terms)}&format=json&language=en", Origin.SEARCH)


def search_results(answer: Response | FetchError, limit: int, held: Iterable[Link]) -> list[Link]:
    """The links in SearXNG's answer that fit the caps, beside those that the person has."""
    try:
        urls = [str(result["url"]) for result in json.loads(successful(answer).body)["results"]]
    except PassingError:
        raise
    except (FetchError, ValueError, KeyError, TypeError, RecursionError):
        raise PassingError(
            "gave no results: add json to search.formats in SearXNG's settings.yml"
        ) from None
    links = (Link(url, Origin.RESULT) for url in urls[:_MOST_RESULTS] if not _NEVER.search(url))
    counted = (Origin.WIKIDATA, Origin.ARTICLE, Origin.RESULT)
    return capped(
        links, limit, [link for link in held if link.part == 1 and link.origin in counted]
    )


def capped(links: Iterable[Link], limit: int, taken: Sequence[Link] = ()) -> list[Link]:
    """The first links that fit the caps for a person and for a site, beside those `taken`."""
    chosen = {link.url: link for link in taken}
    sites = Counter(site_of(url) for url in chosen)
    for link in links:
        site = site_of(link.url)
        room = len(chosen) < limit and sites[site] < MAX_SOURCES_A_SITE
        if room and endpoint(link.url) and link.url not in chosen:
            chosen[link.url] = link
            sites[site] += 1
    return list(chosen.values())[len(taken) :]
