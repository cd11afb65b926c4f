"""Resolve a name, an address or an id to one human, through Wikipedia and Wikidata."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from crawler.addresses import article_url
from crawler.corpus.people import people_named
from crawler.corpus.queries import MAX_NAME_CHARACTERS, Query, spellings
from crawler.extraction.document import Document, read_document
from crawler.extraction.verdicts import judge
from crawler.extraction.verdicts.namesakes import life_years
from crawler.people import Person, id_mismatch, name_key, without_qualifier
from crawler.web.failures import (
    FetchError,
    MissingPageError,
    NoArticleError,
    PassingError,
    UnresolvedError,
)
from crawler.web.fetcher import Fetcher
from crawler.web.frontier import Frontier
from crawler.web.links import Fetched
from crawler.web.plan import Plan
from crawler.web.results import Candidate
from crawler.web.wikidata import DISAMBIGUATION, HUMAN, Entity, common_labels
from crawler.web.workers import Workers

_MOST_CANDIDATES = 50
_MOST_LABELS = 10


@dataclass(frozen=True, slots=True)
class Resolution:
    person: Person
    #: The titles under which Wikipedia gave this person.
    titles: tuple[str, ...] = ()
    article: tuple[Fetched, Document] | None = None
    entity: Entity | None = None
    #: The addresses of the entities that Wikidata did not give, and why.
    failures: tuple[tuple[str, FetchError], ...] = ()
    #: The name that the user gave with an id. On Wikipedia it may be a namesake's title.
    given: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The person's aliases and titles."""
        return (*self.person.aliases, *self.titles)


class Resolver:
    def __init__(self, plan: Plan, fetcher: Fetcher, frontier: Frontier, workers: Workers) -> None:
        self._plan = plan
        self._fetcher = fetcher
        self._frontier = frontier
        self._workers = workers
        self._labels: dict[str, asyncio.Future[str | FetchError | None]] = {}

    def first_url(self, query: Query, stored: Fetched | None) -> str:
        """The address that `resolve` asks for first."""
        if stored:
            return stored.url
        if query.wikidata_id:
            return self._plan.entity_url(query.wikidata_id)
        title = query.title(self._plan.wikipedia) or _titles(query.name)[0]
        return article_url(self._plan.wikipedia, title)

    async def resolve(self, query: Query, stored: Fetched | None) -> Resolution:
        """`stored` is the article that the query led to before."""
        try:
            return await self._look_up(query, stored)
        except NoArticleError:
            # Where Wikipedia has no redirect from a plain spelling, a stored person's id serves.
            named = people_named(self._frontier.db, query.text) if self._frontier.exists else []
            if len(named) != 1 or not named[0].wikidata_id:
                raise
        return await self._look_up(replace(query, wikidata_id=named[0].wikidata_id), None)

    async def _look_up(self, query: Query, stored: Fetched | None) -> Resolution:
        title = query.title(self._plan.wikipedia)
        try:
            if stored:
                return await self._by_title(title or "", stored=stored)
            if query.wikidata_id:
                return await self._by_id(query.wikidata_id, query.name)
            return await (self._by_title(title) if title else self._by_name(query.name))
        except MissingPageError:
            raise NoArticleError(
                "Wikipedia has no article of this name. Check the spelling, or give the "
                "article's address, a Wikidata id, or other pages with --url."
            ) from None
        except FetchError as error:
            raise _unreachable("Wikipedia", self._plan.wikipedia, error) from None

    async def _by_name(self, name: str | None) -> Resolution:
        refusal = None
        for title in _titles(name):
            try:
                return await self._by_title(title)
            except MissingPageError:
                continue
            except UnresolvedError as error:
                # "Ice cube" is a thing, and "Ice Cube" is a person.
                if error.candidates:
                    raise
                refusal = refusal or error
        raise refusal or MissingPageError()

    async def _by_id(self, wikidata_id: str, name: str | None) -> Resolution:
        try:
            entity = await self._entity(wikidata_id)
        except FetchError as error:
            # The article of that name will do, if it carries the same id.
            with suppress(FetchError, UnresolvedError):
                if (named := await self._by_name(name)).person.wikidata_id == wikidata_id:
                    return named
            if isinstance(error, MissingPageError):
                raise UnresolvedError(f"Wikidata has no {wikidata_id}. Check the id.") from None
            raise _unreachable("Wikidata", self._plan.wikidata, error) from None
        title = entity.sitelink("enwiki")
        resolution = await self._human(entity, title or wikidata_id)
        check_name(resolution.person, name, title or "")
        if title:
            with suppress(MissingPageError):
                resolution = await self._by_title(title, entity=entity)
        return replace(resolution, given=name)

    async def _by_title(
        self, title: str, *, entity: Entity | None = None, stored: Fetched | None = None
    ) -> Resolution:
        url = stored.url if stored else article_url(self._plan.wikipedia, title)
        fetched = await self._fetcher.page(url, stored)
        document = await self._workers.run(read_document, fetched.html, fetched.url)
        wiki = document.wiki
        if wiki and wiki.missing:
            raise MissingPageError
        if wiki and wiki.disambiguation:
            raise self._ambiguous(document, wiki.title)
        found = (wiki and wiki.title) or document.head.heading or title
        if entity and wiki and wiki.wikidata_id not in (None, entity.id):
            # The person's title redirects to something larger, such as their band.
            raise MissingPageError
        if wiki and wiki.section_redirect and not entity:
            raise UnresolvedError(
                f'Wikipedia has only a section on this, in "{found}". Give other pages with --url.'
            )
        url = article_url(self._plan.wikipedia, found)
        article = replace(fetched, url=url), replace(document, url=url)
        titles = tuple(filter(None, [found, title]))
        failures = []
        if entity is None and wiki and wiki.wikidata_id:
            try:
                entity = await self._entity(wiki.wikidata_id)
            except FetchError as error:
                failures.append((self._plan.entity_url(wiki.wikidata_id), error))
        if entity and DISAMBIGUATION.intersection(entity.items("P31")):
            raise self._ambiguous(document, found)
        if entity:
            return replace(await self._human(entity, found), titles=titles, article=article)
        if not (verdict := judge(document, None)).biography:
            raise UnresolvedError(f'"{found}" is not a person: {verdict.reason}.')
        born, died = life_years(document)
        wikidata_id = wiki.wikidata_id if wiki else None
        # Without an id, the qualifier is all that tells namesakes apart.
        name = without_qualifier(found) if wikidata_id else found
        person = Person(name, wikidata_id, (without_qualifier(found),), born=born, died=died)
        return Resolution(person, titles, article, failures=tuple(failures))

    async def _human(self, entity: Entity, title: str) -> Resolution:
        kinds = entity.items("P31")
        if HUMAN not in kinds:
            kind = entity.description or (await self._label(kinds[0]) if kinds else None)
            raise UnresolvedError(
                f'"{entity.label or title}" is not a human being'
                f"{f' ({kind})' if isinstance(kind, str) else ''}. Give one real person's name."
            )
        items = [*entity.items("P21"), *entity.items("P106")[:_MOST_LABELS]]
        labels, failures = dict(common_labels()), []
        for item, label in zip(items, await asyncio.gather(*map(self._label, items)), strict=True):
            if isinstance(label, str):
                labels[item] = label
            elif isinstance(label, PassingError):
                failures.append((self._plan.entity_url(item), label))
        return Resolution(entity.person(title, labels), entity=entity, failures=tuple(failures))

    async def _entity(self, wikidata_id: str) -> Entity:
        return await self._fetcher.entity(self._plan.entity_url(wikidata_id))

    async def _label(self, item: str) -> str | FetchError | None:
        """An item's English label, asked for once in a crawl, or why it could not be had."""

        async def look_up() -> str | FetchError | None:
            try:
                return (await self._entity(item)).label
            except FetchError as error:
                return error

        if item in common_labels():
            return common_labels()[item]
        if item not in self._labels:
            self._labels[item] = asyncio.ensure_future(look_up())
        return await self._labels[item]

    def _ambiguous(self, document: Document, title: str) -> UnresolvedError:
        words = set(name_key(without_qualifier(title)).split())
        candidates = [
            Candidate(article_url(self._plan.wikipedia, entry), description)
            for entry, description in document.entries
            if not words.isdisjoint(name_key(f"{entry} {description}").split())
        ]
        return UnresolvedError(
            "This name is ambiguous. Give the address or Wikidata id of the person whom you mean.",
            tuple(candidates[:_MOST_CANDIDATES]),
        )


def _titles(name: str | None) -> list[str]:
    if name is None or not name_key(name) or len(name) > MAX_NAME_CHARACTERS:
        raise UnresolvedError(
            "This is not a name, a Wikidata id or an article on the English Wikipedia. "
            "Give other pages with --url."
        )
    return spellings(name)


def check_name(person: Person, name: str | None, title: str = "") -> None:
    if mismatch := id_mismatch(person, name, title):
        raise UnresolvedError(mismatch)


def _unreachable(service: str, url: str, error: FetchError) -> UnresolvedError:
    return UnresolvedError(
        f"{service}'s page at {url} {error}. {error.advice}".rstrip(), cause=error
    )
