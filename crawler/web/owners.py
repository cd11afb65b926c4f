"""Find out whose the user's pages are, where a crawl has several names or none."""

import asyncio
from dataclasses import dataclass, field, replace

from crawler.addresses import article_title
from crawler.corpus.queries import Query
from crawler.extraction.document import Document, read_document
from crawler.extraction.verdicts import judge
from crawler.extraction.verdicts.naming import names_person, subject_of
from crawler.people import Person
from crawler.web.failures import FetchError
from crawler.web.fetcher import Fetcher
from crawler.web.frontier import Frontier
from crawler.web.links import Fetched
from crawler.web.plan import Plan
from crawler.web.results import CrawlResult
from crawler.web.workers import Workers


@dataclass
class Assignment:
    """The plan's queries, each with its pages."""

    queries: list[Query]
    #: A result for each page that is nobody's.
    strays: list[CrawlResult] = field(default_factory=list)
    #: The pages that were fetched to learn whom they are about.
    fetched: dict[str, Fetched] = field(default_factory=dict)


async def assign_urls(
    plan: Plan, fetcher: Fetcher, frontier: Frontier, workers: Workers
) -> Assignment:
    queries, urls = list(plan.queries), plan.urls
    if len(queries) == 1:
        return Assignment([replace(queries[0], urls=(*queries[0].urls, *urls))])
    found: dict[str, Query] = {}
    if not queries:
        found = {url: Query(url) for url in urls if article_title(url, plan.wikipedia)}
        urls = tuple(url for url in urls if url not in found)
    strays, fetched = [], {}

    async def read(url: str) -> Document | FetchError:
        try:
            fetched[url] = page = frontier.fresh_copy(url) or await fetcher.page(url)
            return await workers.run(read_document, page.html, page.url)
        except FetchError as error:
            return error

    for url, document in zip(urls, await asyncio.gather(*map(read, urls)), strict=True):
        if isinstance(document, FetchError):
            strays.append(CrawlResult(url, problem=f"The page {document}."))
        elif owners := _owners(document, queries):
            for at in owners:
                queries[at] = replace(queries[at], urls=(*queries[at].urls, url))
        elif not queries and (name := subject_of(document)) and judge(document, None).biography:
            found[name] = Query(name, urls=(*found.get(name, Query(name)).urls, url))
        else:
            problem = "It is unclear whose biography this is. Crawl it with that one name."
            strays.append(CrawlResult(url, problem=problem))
    return Assignment([*queries, *found.values()], strays, fetched)


def _owners(document: Document, queries: list[Query]) -> list[int]:
    return [
        at
        for at, query in enumerate(queries)
        if query.name and names_person(document, Person(query.name))
    ]
