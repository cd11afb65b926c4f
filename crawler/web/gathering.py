"""Gather a person's pages: find out who they are, list their sources, and visit them."""

import asyncio
from collections import defaultdict
from dataclasses import replace

from crawler.addresses import article_title, article_url
from crawler.corpus.people import AmbiguousNameError, find_person, people_named, save_person
from crawler.corpus.queries import Query
from crawler.people import Person, name_key
from crawler.web.failures import NoArticleError, PassingError, UnresolvedError
from crawler.web.fetcher import Fetched
from crawler.web.items import article_page
from crawler.web.plan import WIKIQUOTE
from crawler.web.recognition import save_identity
from crawler.web.resolver import Resolution, Resolver, check_name
from crawler.web.results import CrawlResult
from crawler.web.sources import (
    Link,
    Origin,
    article_links,
    capped,
    entity_links,
    known_sites,
    search_link,
)
from crawler.web.visit import Means, Visit

# More would only queue for Wikimedia's connections, with their pages in memory.
_LOOKUPS_AT_ONCE = 16


class Gatherer:
    def __init__(self, means: Means) -> None:
        self._means, self._frontier, self._plan = means, means.frontier, means.plan
        self._resolver = Resolver(means.plan, means.fetcher, means.workers)
        self._sites = known_sites()
        self._lookups = asyncio.Semaphore(_LOOKUPS_AT_ONCE)
        self._turns: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def gather(self, query: Query) -> CrawlResult:
        visit = Visit(self._means, query)
        key = query.wikidata_id or query.title(self._plan.wikipedia) or query.text
        failure = None
        async with self._turns[key.casefold()]:
            try:
                async with self._lookups:
                    links = await self._identify(visit, key)
            except UnresolvedError as error:
                failure = error
                links = self._unidentified(visit, key, error)
            person = visit.person
            # Two names in one list may be one person, whose links must be followed once.
            async with self._turns[person.id if person and person.id else visit]:
                if person and person.id:
                    if links:
                        with self._frontier.db.transaction():
                            self._frontier.add_links(person, links)
                    links = self._frontier.links(person, due_only=True)
                await visit.follow([link for link in links if link.origin != Origin.WIKIPEDIA])
        return visit.result(failure)

    async def _identify(self, visit: Visit, key: str) -> list[Link]:
        """Find the person, and return the links that are not in the frontier yet."""
        stored = None
        if known := self._frontier.looked_up(key):
            name = visit.query.name if visit.query.wikidata_id else None
            check_name(known, name)
            visit.person = (
                save_person(self._frontier.db, replace(known, name=name)) if name else known
            )
            articles = [
                one for one in self._frontier.links(known) if one.origin == Origin.WIKIPEDIA
            ]
            if articles and articles[0] not in self._frontier.links(known, due_only=True):
                return self._asked_for(visit.query, known)
            stored = self._frontier.stored_copy(known, articles[0]) if articles else None
        resolution = await self._resolve(visit.query, stored)
        if resolution.failure:
            visit.notes.append(
                f"Wikidata's entity {resolution.failure}, so only the article was used."
            )
        links = [*self._discovered(resolution), *self._asked_for(visit.query, resolution.person)]

        def enrol() -> Person:
            person = save_identity(self._frontier.db, resolution, self._plan.wikipedia, known)
            self._frontier.remember(
                person, filter(None, [key, person.wikidata_id, *resolution.titles[:1]])
            )
            self._store_article(person, resolution)
            self._frontier.add_links(person, links)
            return person

        if resolution.article:
            with self._frontier.db.transaction():
                visit.person = enrol()
            visit.fetched += 1
            return []
        visit.person, visit.enrol = known or resolution.person, enrol
        return links

    async def _resolve(self, query: Query, stored: Fetched | None) -> Resolution:
        """Where Wikipedia has no redirect from a plain spelling, a stored person's id serves."""
        try:
            return await self._resolver.resolve(query, stored)
        except NoArticleError:
            named = people_named(self._frontier.db, query.text) if self._frontier.exists else []
            if len(named) != 1 or not named[0].wikidata_id:
                raise
        return await self._resolver.resolve(replace(query, wikidata_id=named[0].wikidata_id))

    def _store_article(self, person: Person, resolution: Resolution) -> None:
        if resolution.article:
            fetched, document = resolution.article
            link = Link(fetched.url, Origin.WIKIPEDIA)
            self._frontier.move_article(person, link)
            page = article_page(document, person, strict=self._plan.strict)
            self._frontier.store(person, link, fetched, page)
            if isinstance(resolution.failure, PassingError):
                self._frontier.settle(person, link, done=False)

    def _unidentified(self, visit: Visit, key: str, error: UnresolvedError) -> list[Link]:
        """The user's own pages are used even for someone whom Wikipedia does not give."""
        query = visit.query
        links = [Link(url, Origin.USER) for url in query.urls]
        if visit.person or not links or not name_key(query.name or ""):
            return links if visit.person else []
        # An id that Wikidata could not be asked about is taken on trust, and a refuted one is not.
        person = Person(query.text, None if error.lasting else query.wikidata_id)
        try:
            stored = self._frontier.exists and find_person(
                self._frontier.db, query.text, person.wikidata_id
            )
        except AmbiguousNameError as ambiguity:
            visit.notes.append(str(ambiguity))
            return []

        def enrol() -> Person:
            saved = save_person(self._frontier.db, person)
            self._frontier.add_links(saved, links)
            if error.lasting and not query.wikidata_id:
                self._frontier.remember(saved, [key])
                absent = Link(article_url(self._plan.wikipedia, key), Origin.WIKIPEDIA)
                self._frontier.settle(saved, absent, problem="is no person's article")
            return saved

        if stored and stored.wikidata_id and error.candidates:
            visit.notes.append(
                f"Give {stored.wikidata_id} to add pages to the stored {stored.name}."
            )
            return []
        visit.person, visit.enrol = stored or person, enrol
        return links

    def _asked_for(self, query: Query, person: Person) -> list[Link]:
        title = query.title(self._plan.wikipedia)
        links = [
            Link(url, Origin.USER)
            for url in query.urls
            if not title or article_title(url, self._plan.wikipedia) != title
        ]
        return [*links, search_link(self._plan.searxng, person)] if self._plan.searxng else links

    def _discovered(self, resolution: Resolution) -> list[Link]:
        entity, quotations = resolution.entity, None
        links: list[Link] = []
        if entity:
            links += entity_links(entity, self._sites)
            if title := entity.sitelink("enwikiquote"):
                quotations = entity.sitelink("enwikiquote", "url")
                if self._plan.wikiquote or not quotations:
                    quotations = article_url(self._plan.wikiquote or WIKIQUOTE, title)
        if resolution.article:
            links += article_links(resolution.article[1].links)
        chosen = capped(links, self._plan.max_sources)
        if quotations and self._plan.max_sources:
            chosen.append(Link(quotations, Origin.WIKIQUOTE))
        return chosen
