"""Find out whose the user's pages are, where a crawl has several names or none."""

import asyncio
from dataclasses import replace

from crawler.addresses import article_title
from crawler.corpus.queries import Query
from crawler.extraction.document import Document, read_document
from crawler.extraction.verdicts import judge
from crawler.extraction.verdicts.naming import names_person, subject_of
from crawler.people import Person
from crawler.web.failures import FetchError
from crawler.web.results import CrawlResult
from crawler.web.visit import Means


async def assign_urls(means: Means) -> tuple[list[Query], list[CrawlResult]]:
    """The plan's queries with their pages, and a result for each page that is nobody's."""
    queries, urls = list(means.plan.queries), means.plan.urls
    if len(queries) == 1:
        return [replace(queries[0], urls=(*queries[0].urls, *urls))], []
    found: dict[str, Query] = {}
    if not queries:
        found = {url: Query(url) for url in urls if article_title(url, means.plan.wikipedia)}
        urls = tuple(url for url in urls if url not in found)
    failures = []
    documents = await asyncio.gather(*(_read(means, url) for url in urls))
    for url, document in zip(urls, documents, strict=True):
        if isinstance(document, FetchError):
            failures.append(CrawlResult(url, problem=f"The page {document}."))
        elif owners := _owners(document, queries):
            for at in owners:
                queries[at] = replace(queries[at], urls=(*queries[at].urls, url))
        elif not queries and (name := subject_of(document)) and judge(document, None).biography:
            found[name] = Query(name, urls=(*found.get(name, Query(name)).urls, url))
        else:
            problem = "It is unclear whose biography this is. Crawl it with that one name."
            failures.append(CrawlResult(url, problem=problem))
    return [*queries, *found.values()], failures


async def _read(means: Means, url: str) -> Document | FetchError:
    try:
        fetched = means.frontier.fresh_copy(url) or await means.fetcher.page(url)
    except FetchError as error:
        return error
    means.in_hand[url] = fetched
    return await means.workers.run(read_document, fetched.html, fetched.url)


def _owners(document: Document, queries: list[Query]) -> list[int]:
    return [
        at
        for at, query in enumerate(queries)
        if query.name and names_person(document, Person(query.name))
    ]
