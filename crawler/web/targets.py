"""One person of a crawl: who they prove to be, when they are stored, and how it went."""

from dataclasses import replace

from crawler.addresses import article_title, article_url
from crawler.corpus.database import Database
from crawler.corpus.identity import Trace, same_people
from crawler.corpus.people import (
    AmbiguousNameError,
    find_person,
    people_named,
    save_person,
    set_attributes,
)
from crawler.corpus.queries import Query
from crawler.people import Person, name_key, without_qualifier
from crawler.web.failures import (
    FetchError,
    MissingPageError,
    NoArticleError,
    PassingError,
    UnreachableError,
    UnresolvedError,
)
from crawler.web.frontier import Frontier
from crawler.web.links import LOOKUPS, Fetched, Link, Origin
from crawler.web.plan import Plan
from crawler.web.resolver import Resolution, check_name
from crawler.web.results import CrawlResult, sources_of


class Target:
    """A person who is not stored yet is stored with their first page, or not at all."""

    def __init__(self, query: Query, plan: Plan, frontier: Frontier) -> None:
        self.query = query
        self._plan, self._frontier = plan, frontier
        self._key = query.wikidata_id or query.title(plan.wikipedia) or query.text
        self.person: Person | None = None
        #: Why the query did not resolve, which matters little if there are pages.
        self.failure: UnresolvedError | None = None
        #: Requests under way, pages received, and links left for a crawl that may follow them.
        self.pending = self.fetched = self.waiting = 0
        self._notes: list[str] = []
        # What there is to store of a person who awaits their first page.
        self._unsaved: list[Link] = []
        self._unsaved_failures: list[tuple[Link, FetchError]] = []
        self._resolution: Resolution | None = None

    def recall(self) -> bool:
        """Take whom the query led an earlier crawl to. True if that lookup still holds."""
        known = self._frontier.looked_up(self._key)
        if known is None:
            return False
        if self.query.wikidata_id and self.query.name:
            check_name(known, self.query.name)
            known = save_person(self._frontier.db, replace(known, name=self.query.name))
        self.person = known
        due = self._frontier.due(known)
        return bool(self._article()) and not any(link.origin in LOOKUPS for link in due)

    def stored_article(self) -> Fetched | None:
        """At its address on this crawl's Wikipedia, which may not be the earlier crawl's."""
        link = self._article()
        copy = self._frontier.stored_copy(self.person, link) if self.person and link else None
        title = article_title(copy.url) if copy else None
        return (
            replace(copy, url=article_url(self._plan.wikipedia, title)) if copy and title else copy
        )

    def resolved(self, resolution: Resolution, links: list[Link]) -> list[Link]:
        """Take the person whom a lookup found, with their links. Return those to follow now."""
        self._notes += [f"{url} {error}." for url, error in resolution.failures]
        if resolution.failures and not resolution.entity:
            self._notes.append("Without Wikidata's entity, most other sources cannot be found.")
        if resolution.article:
            self._enrol(resolution, links)
            return self._claim(self.stored_person(), links)
        self.person, self._resolution = self.person or resolution.person, resolution
        return self.due(links)

    def unresolved(self, error: UnresolvedError) -> list[Link]:
        """The user's own pages are used even for someone whom Wikipedia does not give."""
        self.failure, query = error, self.query
        links = [Link(url, Origin.USER) for url in query.urls]
        if self.person is None and links and name_key(query.name or ""):
            self.person = self._by_name_alone(error)
        elif self.person:
            with self._frontier.db.transaction():
                self._record_lookup(self.person)
        return self.due(links)

    def due(self, links: list[Link]) -> list[Link]:
        """Add links to the person's, and return all of theirs that are to be followed now."""
        person, frontier = self.person, self._frontier
        if person is None:
            return []
        if not person.id:
            self._unsaved = list({link.url: link for link in links}.values())
            return list(self._unsaved)
        if links or self.query.attributes:
            with frontier.db.transaction():
                frontier.add_links(person, links)
                set_attributes(frontier.db, person, self.query.attributes)
        return self._claim(person, links)

    def stored_person(self) -> Person:
        """The person, who is stored now if they were not."""
        if self.person and self.person.id:
            return self.person
        person = self._enrol(self._resolution, self._unsaved)
        self._frontier.claim(person, self._unsaved)
        self._unsaved = []
        return person

    def links(self) -> list[Link]:
        return (
            self._frontier.links(self.person) if self.person and self.person.id else self._unsaved
        )

    def indexed(self, link: Link, found: list[Link]) -> list[Link]:
        """Take the links that a search or an entry gave. Return those to follow now."""
        if not found and link in self._unsaved:
            self._unsaved.remove(link)
            return []
        with self._frontier.db.transaction():
            self._frontier.settle(self.stored_person(), link)
            return self.due(found)

    def failed(self, link: Link, error: FetchError) -> list[Link]:
        """Record why a link gave nothing. If it is dead, return its archived copy to follow."""
        self._notes.append(f"{link.url} {error}.")
        person = self.person
        if person is None or not person.id:
            self._unsaved_failures.append((link, error))
            return []
        with self._frontier.db.transaction():
            if link.archive and isinstance(error, MissingPageError | UnreachableError):
                problem = f"{error}, so its archived copy is used"
                self._frontier.settle(person, link, problem=problem)
                return self.due([Link(link.archive, Origin.ARCHIVE)])
            self._record(person, link, error)
        return []

    def result(self) -> CrawlResult:
        failure, notes = self.failure, sorted(self._notes)
        problem, candidates = (str(failure), failure.candidates) if failure else (None, ())
        person = self.person if self.person and self.person.id else None
        sources = sources_of(self._frontier.db, person) if person else ()
        statuses = {source.status for source in sources}
        # Old pages do not make a success of a crawl that could reach nothing.
        in_vain = failure and not (failure.lasting or self.fetched or self.query.urls)
        if "kept" in statuses and not in_vain:
            notes, problem, candidates = [*filter(None, [problem]), *notes], None, ()
        elif "dropped" in statuses and not in_vain:
            notes = [*filter(None, [problem]), *notes]
            problem = (
                "No page is kept. `profiler pages` says why, and `profiler keep` overrules it."
            )
        else:
            problem = problem or "No biography could be fetched. Give one with --url."
        return CrawlResult(
            self.query.text,
            person,
            problem,
            candidates,
            sources,
            self.fetched,
            tuple(notes),
            self.waiting,
        )

    def _claim(self, person: Person, new: list[Link]) -> list[Link]:
        links = (*new, *self._frontier.due(person))
        return self._frontier.claim(person, [link for link in links if link.origin not in LOOKUPS])

    def _article(self) -> Link | None:
        return next((link for link in self.links() if link.origin == Origin.WIKIPEDIA), None)

    def _by_name_alone(self, error: UnresolvedError) -> Person | None:
        # An id that Wikidata could not be asked about is taken on trust, and a refuted one is not.
        person = Person(self.query.text, None if error.lasting else self.query.wikidata_id)
        if not self._frontier.exists:
            return person
        try:
            stored = find_person(self._frontier.db, person.name, person.wikidata_id)
        except AmbiguousNameError as ambiguity:
            self._notes.append(str(ambiguity))
            return None
        if stored and stored.wikidata_id and error.candidates:
            self._notes.append(
                f"Give {stored.wikidata_id} to add pages to the stored {stored.name}."
            )
            return None
        return stored or person

    def _enrol(self, resolution: Resolution | None, links: list[Link]) -> Person:
        frontier = self._frontier
        with frontier.db.transaction():
            self.person = self._save_resolved(resolution) if resolution else self._save_unresolved()
            frontier.add_links(self.person, links)
            for link, error in self._unsaved_failures:
                self._record(self.person, link, error)
            set_attributes(frontier.db, self.person, self.query.attributes)
        return self.person

    def _save_resolved(self, resolution: Resolution) -> Person:
        frontier = self._frontier
        known = self.person if self.person and self.person.id else None
        person = _save_identity(frontier.db, resolution, self._plan.wikipedia, known)
        keys = [self._key, person.wikidata_id, *resolution.titles[:1]]
        frontier.remember(person, filter(None, keys))
        frontier.clear_lookups(person)
        if resolution.article:
            frontier.expect_article(person, resolution.article[0].url)
        for url, error in resolution.failures:
            self._record(person, Link(url, Origin.ENTITY), error)
        return person

    def _save_unresolved(self) -> Person:
        assert self.person
        person = save_person(self._frontier.db, self.person)
        self._record_lookup(person)
        return person

    def _record_lookup(self, person: Person) -> None:
        """Note a failed lookup, so that a later crawl knows whether to make it again."""
        failure, held = self.failure, self._article()
        if failure is None or failure.candidates or (failure.lasting and self.query.wikidata_id):
            return
        if held and self._frontier.stored_page(person, held):
            return
        self._frontier.remember(person, [self._key])
        link = held or Link(article_url(self._plan.wikipedia, self._key), Origin.WIKIPEDIA)
        if self.query.wikidata_id:
            link = Link(self._plan.entity_url(self.query.wikidata_id), Origin.ENTITY)
        absent = isinstance(failure, NoArticleError)
        problem = str(failure.cause or ("does not exist" if absent else "is no person's article"))
        self._frontier.settle(person, link, problem=problem, done=failure.lasting)

    def _record(self, person: Person, link: Link, error: FetchError) -> None:
        done = not isinstance(error, PassingError)
        self._frontier.settle(person, link, problem=str(error), done=done)


def _save_identity(
    db: Database, identity: Resolution, wikipedia: str, known: Person | None
) -> Person:
    """Store the person, joined to a stored one only on evidence that they are the same.

    `known` is whom the same query led to before.
    """
    aliases = (*identity.person.aliases, *filter(None, [*identity.titles, identity.given]))
    person = replace(identity.person, aliases=aliases)
    if known and not (known.wikidata_id or person.wikidata_id):
        return save_person(db, replace(person, id=known.id))
    articles = [Trace(article_url(wikipedia, title)) for title in identity.titles]
    # A title like "John Smith (explorer)" shows that others have the name.
    shared = not identity.given and any(
        title != without_qualifier(title) for title in identity.titles
    )
    same = same_people(db, person, articles, shared=shared)
    if len(same) == 1:
        return save_person(db, replace(person, id=same[0].id))
    # An id-less namesake is easier to name if this person does not take the very same name.
    namesakes = [one for one in people_named(db, person.name) if one.wikidata_id is None]
    if namesakes and identity.titles:
        person = replace(person, name=identity.titles[0], aliases=(person.name, *person.aliases))
    return save_person(db, person)
