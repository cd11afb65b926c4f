"""Follow one person's links, and store what each one gives."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass, field

from crawler.addresses import endpoint, is_loopback
from crawler.corpus.people import set_attributes
from crawler.corpus.queries import Query
from crawler.people import Person
from crawler.web.failures import FetchError, PassingError, UnresolvedError
from crawler.web.fetcher import Fetched, Fetcher
from crawler.web.frontier import Frontier
from crawler.web.items import linked_page
from crawler.web.plan import Plan
from crawler.web.results import CrawlResult
from crawler.web.sources import Link, Origin, capped, result_links
from crawler.web.workers import Workers

_MOST_RESULTS = 20


@dataclass(frozen=True, slots=True)
class Means:
    """What all the visits of one crawl share."""

    plan: Plan
    fetcher: Fetcher
    frontier: Frontier
    workers: Workers
    #: Pages that were fetched to learn whom they are about.
    in_hand: dict[str, Fetched] = field(default_factory=dict)


class Visit:
    """A person who is not stored yet is stored with their first page, or not at all."""

    def __init__(self, means: Means, query: Query) -> None:
        self._means, self._frontier, self._plan = means, means.frontier, means.plan
        self.query = query
        self.person: Person | None = None
        #: Stores the person and their links, when the first page comes.
        self.enrol: Callable[[], Person] | None = None
        self.fetched = self.waiting = 0
        self.notes: list[str] = []
        self._begun: set[str] = set()

    async def follow(self, links: list[Link]) -> None:
        fresh = list({link.url: link for link in links if link.url not in self._begun}.values())
        self._begun.update(link.url for link in fresh)
        async with asyncio.TaskGroup() as tasks:
            for link in fresh:
                if self._may_follow(link):
                    tasks.create_task(self._follow(link))
                else:
                    self.waiting += 1

    def result(self, failure: UnresolvedError | None) -> CrawlResult:
        """`failure` is why the name did not resolve, which matters little if there are pages."""
        problem, candidates = (str(failure), failure.candidates) if failure else (None, ())
        person = self.person if self.person and self.person.id else None
        kept, dropped, words = self._frontier.tally(person) if person else (0, 0, 0)
        notes = sorted(self.notes)
        if person and self.query.attributes:
            set_attributes(self._frontier.db, person, self.query.attributes)
        # Old pages do not make a success of a crawl that could reach nothing.
        in_vain = failure and not (failure.lasting or self.fetched or self.query.urls)
        if kept and not in_vain:
            notes, problem, candidates = [*filter(None, [problem]), *notes], None, ()
        elif dropped and not in_vain:
            notes = [*filter(None, [problem]), *notes]
            problem = (
                "No page is kept. `profiler pages` says why, and `profiler keep` overrules it."
            )
        else:
            problem = problem or "No biography could be fetched. Give one with --url."
        counts = kept, dropped, words, self.fetched
        return CrawlResult(
            self.query.text, person, problem, candidates, *counts, tuple(notes), self.waiting
        )

    def _may_follow(self, link: Link) -> bool:
        place = endpoint(link.url)
        if link.origin == Origin.USER:
            # The user named it, though perhaps in an earlier crawl.
            self._plan.named.add(place)
        if place is None or place in self._plan.named or is_loopback(place[0]):
            return True
        return self._plan.follows_links and bool(self._plan.contact)

    async def _follow(self, link: Link) -> None:
        try:
            found = await (self._search if link.origin == Origin.SEARCH else self._fetch)(link)
        except FetchError as error:
            self.notes.append(f"{link.url} {error}.")
            if self.person and self.person.id:
                with self._frontier.db.transaction():
                    done = not isinstance(error, PassingError)
                    self._frontier.settle(self.person, link, problem=str(error), done=done)
        else:
            await self.follow(found)

    async def _fetch(self, link: Link) -> list[Link]:
        assert self.person
        fetched = self._means.in_hand.get(link.url)
        if fetched is None:
            stored = self._frontier.stored_copy(self.person, link) if self.person.id else None
            fetched = await self._means.fetcher.page(link.url, stored)
        page, parts = await self._means.workers.run(
            linked_page, fetched.html, fetched.url, link, self.person, self._plan.strict
        )
        with self._frontier.db.transaction():
            person = self._stored_person()
            self._frontier.store(person, link, fetched, page)
            self._frontier.add_links(person, parts)
        self.fetched += 1
        return self._due(parts)

    async def _search(self, link: Link) -> list[Link]:
        try:
            answer = await self._means.fetcher.response(link.url, api=True)
            urls = [str(result["url"]) for result in json.loads(answer.body)["results"]]
        except (FetchError, ValueError, KeyError, TypeError, RecursionError) as error:
            if isinstance(error, PassingError):
                raise
            raise PassingError(
                "gave no results: add json to search.formats in SearXNG's settings.yml"
            ) from None
        with self._frontier.db.transaction():
            person = self._stored_person()
            taken = [
                known
                for known in self._frontier.links(person)
                if known.part == 1
                and known.origin in (Origin.WIKIDATA, Origin.ARTICLE, Origin.RESULT)
            ]
            found = capped(result_links(urls[:_MOST_RESULTS]), self._plan.max_sources, taken)
            self._frontier.add_links(person, found)
            self._frontier.settle(person, link)
        return self._due(found)

    def _due(self, links: list[Link]) -> list[Link]:
        assert self.person
        due = (
            {link.url for link in self._frontier.links(self.person, due_only=True)} if links else ()
        )
        return [link for link in links if link.url in due]

    def _stored_person(self) -> Person:
        assert self.person
        if not self.person.id and self.enrol:
            self.person = self.enrol()
        return self.person
