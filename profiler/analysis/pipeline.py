"""Take people through analysis in batches, on every core, with the database at the edges."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from typing import TypeVar

from crawler.corpus.pages import Page, pages_of, text_hash
from crawler.people import Person
from crawler.processes import batches
from lexicon.markers import Lexicon, default_lexicon
from lexicon.mentions import Mention
from profiler.analysis.biography import AnalysedPage, Biography
from profiler.analysis.corrections import Correction, apply_corrections, corrections_of
from profiler.analysis.finders import AdjectiveFinder, Finder, MentionFinder
from profiler.analysis.store import Analysis, store_analyses, stored_mentions
from profiler.database import Database
from profiler.parallel import parallel_map
from profiler.progress import track
from profiler.selection import EVERYTHING, Selection, Span

Result = TypeVar("Result")

# About 50 encyclopedia articles: enough to outweigh the trip to a worker.
_BATCH_CHARACTERS = 1_500_000
# Making a profile costs as much as reading this, however short its text.
_LEAST_CHARACTERS = 7_500


@dataclass(frozen=True)
class Analyser:
    """What to look for in the text."""

    lexicon: Lexicon = field(default_factory=default_lexicon)
    mentions: bool = True
    adjectives: bool = False

    @property
    def finders(self) -> list[Finder]:
        finders: list[Finder] = [MentionFinder(self.lexicon), AdjectiveFinder()]
        return list(compress(finders, [self.mentions, self.adjectives]))


@dataclass(frozen=True)
class _Job:
    person: Person
    #: By the hash of their text, so that a text which is stored twice is read once.
    pages: dict[str, tuple[Page, list[Span]]]
    #: What each finder has found in each text.
    found: dict[str, dict[str, list[Mention]]]
    corrections: Sequence[Correction] = ()


def analyse(
    db: Database,
    people: Sequence[Person],
    finish: Callable[[Biography], Result],
    analyser: Analyser,
    selection: Selection = EVERYTHING,
) -> Iterator[Result]:
    """Yield `finish` of each person's biography, in order. New analyses are saved as they come."""

    def results() -> Iterator[Result]:
        jobs = (_stored_job(db, person, analyser, selection) for person in people)
        for analyses, finished in parallel_map(partial(_work, analyser, finish), _batches(jobs)):
            if analyses:
                store_analyses(db, analyses)
            yield from finished

    return track(results(), "Reading people", len(people))


def analyse_pages(
    pages: Iterable[tuple[Person, Page]], finish: Callable[[Biography], Result], analyser: Analyser
) -> Iterator[Result]:
    """The same for single pages that are in no database."""
    jobs = (
        _Job(
            person,
            {text_hash(page.text): (page, [(0, len(page.text))])},
            {finder.field: {} for finder in analyser.finders},
        )
        for person, page in pages
    )
    for _, finished in parallel_map(partial(_work, analyser, finish), _batches(jobs)):
        yield from finished


def _stored_job(db: Database, person: Person, analyser: Analyser, selection: Selection) -> _Job:
    pages: dict[str, tuple[Page, list[Span]]] = {}
    for page in pages_of(db, person):
        if spans := selection.spans(page):
            pages.setdefault(page.text_hash, (page, spans))
    found = {finder.field: stored_mentions(db, person, finder) for finder in analyser.finders}
    return _Job(person, pages, found, corrections_of(db, person) if analyser.mentions else ())


def _batches(jobs: Iterable[_Job]) -> Iterator[list[_Job]]:
    def size(job: _Job) -> int:
        return max(sum(len(page.text) for page, _ in job.pages.values()), _LEAST_CHARACTERS)

    return batches(jobs, size, _BATCH_CHARACTERS)


def _work(
    analyser: Analyser, finish: Callable[[Biography], Result], jobs: list[_Job]
) -> tuple[list[Analysis], list[Result]]:
    analyses = []
    for finder in analyser.finders:
        new = [
            (job, key) for job in jobs for key in job.pages if key not in job.found[finder.field]
        ]
        texts = [(job.pages[key][0].text, job.person) for job, key in new]
        for (job, key), mentions in zip(new, finder.find(texts) if new else [], strict=True):
            job.found[finder.field][key] = mentions
            version = finder.version(job.person)
            analyses.append(Analysis(job.person.id, key, finder.name, version, mentions))
    return analyses, [finish(_biography(job, analyser.lexicon)) for job in jobs]


def _biography(job: _Job, lexicon: Lexicon) -> Biography:
    pages = []
    for key, (page, spans) in job.pages.items():
        mentions, adjectives = (
            job.found.get(kind, {}).get(key, []) for kind in ("mentions", "adjectives")
        )
        mentions, recoded = apply_corrections(page.text, mentions, job.corrections, lexicon)
        selected = _within(mentions, spans), _within(adjectives, spans)
        pages.append(AnalysedPage(page, spans, *selected, recoded))
    return Biography(job.person, pages, lexicon)


def _within(mentions: list[Mention], spans: list[Span]) -> list[Mention]:
    return [one for one in mentions if any(start <= one.offset < end for start, end in spans)]
