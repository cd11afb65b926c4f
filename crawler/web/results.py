"""What a crawl did for each person, and what became of each of their sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from crawler.corpus.database import Database
from crawler.people import Person

#: Of the links that gave no page, a `failed` one is final, and a `pending` one will be tried.
Status = Literal["kept", "dropped", "failed", "pending"]

_WAITING = "has not been fetched yet"


@dataclass(frozen=True, slots=True)
class Candidate:
    """One of the people whom an ambiguous name could mean."""

    url: str
    description: str


@dataclass(frozen=True, slots=True)
class SourceResult:
    url: str
    status: Status
    words: int
    reason: str


@dataclass(frozen=True, slots=True)
class CrawlResult:
    query: str
    #: The stored person. None if nothing is stored for this query.
    person: Person | None = None
    #: Why the crawl gave no page to use, with the next step. None if it did its job.
    problem: str | None = None
    candidates: tuple[Candidate, ...] = ()
    #: The person's stored pages and fruitless links, from this crawl and earlier ones.
    sources: tuple[SourceResult, ...] = ()
    #: How many pages this crawl asked for and got.
    fetched: int = 0
    #: What went wrong on the way, such as a page that could not be fetched.
    notes: tuple[str, ...] = ()
    #: Links to other sites that await a contact, or leave to go beyond a mirror.
    waiting: int = 0

    @property
    def kept(self) -> int:
        return sum(source.status == "kept" for source in self.sources)

    @property
    def dropped(self) -> int:
        return sum(source.status == "dropped" for source in self.sources)

    @property
    def words(self) -> int:
        return sum(source.words for source in self.sources if source.status == "kept")

    def summary(self) -> str:
        if self.problem or self.person is None:
            lines = [f"{self.query}: {self.problem}"]
            lines += [f"  {one.description}  {one.url}" for one in self.candidates]
        else:
            identity = f" ({self.person.wikidata_id})" if self.person.wikidata_id else ""
            lines = [
                f"{self.person.name}{identity}: {self.kept} kept ({self.words:,} words), "
                f"{self.dropped} dropped, {self.fetched} fetched now"
            ]
        for source in self.sources:
            words = f"{source.words:,} words" if source.status in ("kept", "dropped") else ""
            reason = "" if source.status == "kept" else f": {source.reason}"
            lines.append(f"  {source.status:<8}{words:>12}  {source.url}{reason}")
        listed = {source.url for source in self.sources if source.status in ("failed", "pending")}
        notes = [note for note in self.notes if note.partition(" ")[0] not in listed]
        return "\n".join([*lines, *(f"  {note}" for note in notes)])


def sources_of(db: Database, person: Person) -> tuple[SourceResult, ...]:
    """The kept pages, longest first, then the dropped ones, then the links that gave no page."""
    from crawler.corpus.decisions import why
    from crawler.corpus.pages import pages_of

    pages = sorted(pages_of(db, person, kept_only=False), key=lambda one: (-one.kept, -one.words))
    stored = [
        SourceResult(page.url, "kept" if page.kept else "dropped", page.words, why(db, page))
        for page in pages
    ]
    return (*stored, *unfetched(db, person))


def unfetched(db: Database, person: Person) -> list[SourceResult]:
    sources = []
    for url, origin, problem, checked_at, _ in _fruitless(db, person):
        subject = "the name of an occupation or gender" if _is_label(person, url, origin) else "it"
        status: Status = "failed" if checked_at else "pending"
        sources.append(SourceResult(url, status, 0, f"{subject} {problem}"))
    return sources


def missing_sources(db: Database, person: Person) -> dict[str, str]:
    """The addresses that a crawl knew of and got no text from, each with a sentence on why."""
    names = {
        "entity": "Wikidata's entity",
        "wikipedia": "Wikipedia's article",
        "search": "The search",
    }
    missing = {}
    for url, origin, problem, checked_at, replaced in _fruitless(db, person):
        has_no_article = origin == "wikipedia" and checked_at
        if not (replaced or has_no_article or _is_label(person, url, origin)):
            missing[url] = f"{names.get(origin, url)} {problem}."
    return missing


def closing_words(results: Sequence[CrawlResult], contact: str | None) -> str:
    found = sum(not result.problem for result in results)
    words = f"Pages are kept for {found:,} of {len(results):,}."
    if waiting := sum(result.waiting for result in results):
        step = "add --web" if contact else "set PROFILER_CONTACT (and with a mirror, add --web)"
        words += f" Links to other sites were left ({waiting:,}): to follow them, {step}."
    return words


def _is_label(person: Person, url: str, origin: str) -> bool:
    return origin == "entity" and not url.endswith(f"/{person.wikidata_id}.json")


def _fruitless(db: Database, person: Person) -> list[tuple[str, str, str, str | None, bool]]:
    """Each such link's address, origin, problem and time, and whether its archived copy serves."""
    return db.conn.execute(
        """
        SELECT url, origin, coalesce(problem, ?), checked_at,
            archive IN (SELECT url FROM links WHERE person_id = link.person_id)
        FROM links AS link
        WHERE person_id = ? AND page_id IS NULL AND (problem NOT NULL OR checked_at IS NULL)
        ORDER BY url
        """,
        [_WAITING, person.id],
    ).fetchall()
