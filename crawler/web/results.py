"""What a crawl did for each person."""

from collections.abc import Sequence
from dataclasses import dataclass

from crawler.people import Person


@dataclass(frozen=True, slots=True)
class Candidate:
    """One of the people whom an ambiguous name could mean."""

    url: str
    description: str


@dataclass(frozen=True, slots=True)
class CrawlResult:
    query: str
    #: The stored person. None if nothing is stored for this query.
    person: Person | None = None
    #: Why the crawl gave no page to use, with the next step. None if it did its job.
    problem: str | None = None
    candidates: tuple[Candidate, ...] = ()
    #: The person's stored pages, from this crawl and earlier ones.
    kept: int = 0
    dropped: int = 0
    words: int = 0
    #: How many pages this crawl asked for and got.
    fetched: int = 0
    #: What went wrong on the way, such as a page that could not be fetched.
    notes: tuple[str, ...] = ()
    #: Links to other sites that await a contact, or leave to go beyond a mirror.
    waiting: int = 0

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
        return "\n".join([*lines, *(f"  {note}" for note in self.notes)])


def closing_words(results: Sequence[CrawlResult], contact: str | None) -> str:
    found = sum(not result.problem for result in results)
    words = f"Pages are kept for {found:,} of {len(results):,}."
    if waiting := sum(result.waiting for result in results):
        step = "add --web" if contact else "set PROFILER_CONTACT (and with a mirror, add --web)"
        words += f" Links to other sites were left ({waiting:,}): to follow them, {step}."
    return words
