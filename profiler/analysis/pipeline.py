"""Take people through analysis in batches, on every core, with the database at the edges."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from crawler.corpus.pages import Page, text_hash
from crawler.errors import UserError
from crawler.people import Person
from crawler.processes import batches
from crawler.web.results import missing_sources
from lexicon.markers import Lexicon, default_lexicon
from lexicon.mentions import Mention
from lexicon.statements import Statement
from profiler.analysis.biography import AnalysedPage, Biography
from profiler.analysis.corrections import (
    Correction,
    RecodedSentence,
    SentenceCorrection,
    apply_corrections,
    apply_sentence_corrections,
    corrections_of,
    sentence_corrections_of,
)
from profiler.analysis.finders import READER, AdjectiveFinder, Finder, MentionFinder, Reader
from profiler.analysis.store import Analysis, store_analyses, stored_analyses
from profiler.database import Database
from profiler.parallel import parallel_map
from profiler.progress import track
from profiler.selection import EVERYTHING, Selection, Span

Result = TypeVar("Result")
Found = TypeVar("Found", Mention, Statement, RecodedSentence)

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
    #: The reader of statements, if they are wanted.
    reader: Reader | None = None

    @property
    def finders(self) -> list[Finder]:
        wanted: list[Finder | None] = [
            MentionFinder(self.lexicon) if self.mentions else None,
            AdjectiveFinder() if self.adjectives else None,
            self.reader,
        ]
        return [finder for finder in wanted if finder]


@dataclass(frozen=True)
class _Job:
    person: Person
    #: By the hash of their text, so that a text which is stored twice is read once.
    pages: dict[str, tuple[Page, list[Span]]]
    #: What each finder has found in each text.
    found: dict[str, dict[str, list[Any]]]
    corrections: Sequence[Correction] = ()
    sentence_corrections: Sequence[SentenceCorrection] = ()
    missing: dict[str, str] = field(default_factory=dict)


def analyse(
    db: Database,
    people: Sequence[Person],
    finish: Callable[[Biography], Result],
    analyser: Analyser,
    selection: Selection = EVERYTHING,
) -> Iterator[Result]:
    """Yield `finish` of each person's biography, in order. New analyses are saved as they come.

    Anyone whom a language model could not read whole is passed over, and reported by an error at
    the end.
    """
    stored = (_stored_job(db, person, analyser, selection) for person in people)
    jobs, failure = _with_answers(stored, analyser, db)

    def results() -> Iterator[Result]:
        for analyses, finished in parallel_map(
            partial(_work, analyser, finish), _batches(jobs, analyser)
        ):
            if analyses:
                store_analyses(db, analyses)
            yield from finished
        if failure:
            raise failure

    return track(results(), "Reading people", len(people))


def analyse_pages(
    pages: Iterable[tuple[Person, Page]],
    finish: Callable[[Biography], Result],
    analyser: Analyser,
    db: Database | None = None,
) -> Iterator[Result]:
    """The same for single pages that are stored nowhere. `db` keeps a language model's answers."""
    unstored = (
        _Job(
            person,
            {text_hash(page.text): (page, [(0, len(page.text))])},
            {finder.field: {} for finder in analyser.finders},
        )
        for person, page in pages
    )
    jobs, failure = _with_answers(unstored, analyser, db)
    if failure:
        raise failure
    for _, finished in parallel_map(partial(_work, analyser, finish), _batches(jobs, analyser)):
        yield from finished


def analyse_text(
    text: str, name: str, finish: Callable[[Biography], Result], analyser: Analyser
) -> Result:
    """The same for one text, which is first cleaned as an import would clean it."""
    from crawler.cleaning import clean_text

    return next(analyse_pages([(Person(name), Page("", clean_text(text), ""))], finish, analyser))


def _stored_job(db: Database, person: Person, analyser: Analyser, selection: Selection) -> _Job:
    pages: dict[str, tuple[Page, list[Span]]] = {}
    for page, spans in selection.pages(db, person):
        pages.setdefault(page.text_hash, (page, spans))
    found = {finder.field: stored_analyses(db, person, finder) for finder in analyser.finders}
    corrections = corrections_of(db, person) if analyser.mentions else ()
    sentences = sentence_corrections_of(db, person) if analyser.reader else ()
    return _Job(person, pages, found, corrections, sentences, missing_sources(db, person))


def _with_answers(
    jobs: Iterable[_Job], analyser: Analyser, db: Database | None
) -> tuple[Iterable[_Job], UserError | None]:
    """The jobs that can go on, and what is wrong with the others.

    A language model is asked from here and not by the workers, so that one estimate, one limit on
    requests and one writer of answers cover the whole run.
    """
    if (reader := analyser.reader) in (None, READER):
        return jobs, None
    # A stored profile does not wait for the masking's patterns to compile.
    from profiler.analysis.llm.reader import LanguageModel, unread_error

    if not isinstance(reader, LanguageModel):
        return jobs, None
    jobs = list(jobs)
    texts = [(page.text, job.person, spans) for job in jobs for page, spans in job.pages.values()]
    readings = reader.read(texts, db)
    places = ((job, key) for job in jobs for key in job.pages)
    for (job, key), reading in zip(places, readings, strict=True):
        job.found[reader.field][key] = reading.statements
    unread = {reading.person for reading in readings if reading.unread}
    return [job for job in jobs if job.person not in unread], unread_error(readings)


def _batches(jobs: Iterable[_Job], analyser: Analyser) -> Iterator[list[_Job]]:
    def work(job: _Job) -> int:
        total = 0
        for key, (page, _) in job.pages.items():
            unread = (one.cost for one in analyser.finders if key not in job.found[one.field])
            total += len(page.text) * max(unread, default=1)
        return max(total, _LEAST_CHARACTERS)

    return batches(jobs, work, _BATCH_CHARACTERS)


def _work(
    analyser: Analyser, finish: Callable[[Biography], Result], jobs: list[_Job]
) -> tuple[list[Analysis], list[Result]]:
    analyses = []
    for finder in analyser.finders:
        new = [
            (job, key) for job in jobs for key in job.pages if key not in job.found[finder.field]
        ]
        texts = [(job.pages[key][0].text, job.person) for job, key in new]
        for (job, key), found in zip(new, finder.find(texts) if new else [], strict=True):
            job.found[finder.field][key] = found
            version = finder.version(job.person)
            analyses.append(Analysis(job.person.id, key, finder, version, found))
    return analyses, [finish(_biography(job, analyser)) for job in jobs]


def _biography(job: _Job, analyser: Analyser) -> Biography:
    lexicon, reader = analyser.lexicon, analyser.reader.name if analyser.reader else None
    pages = []
    for key, (page, spans) in job.pages.items():
        found = {kind: by_text[key] for kind, by_text in job.found.items()}
        found["mentions"], recoded = apply_corrections(
            page.text, found.get("mentions", []), job.corrections, lexicon
        )
        found["statements"], found["recoded_sentences"] = apply_sentence_corrections(
            page.text, found.get("statements", []), job.sentence_corrections
        )
        selected = {kind: _within(records, spans) for kind, records in found.items()}
        pages.append(AnalysedPage(page, spans, recoded=recoded, **selected))
    return Biography(job.person, pages, lexicon, job.missing, reader)


def _within(found: list[Found], spans: list[Span]) -> list[Found]:
    """Both are in the order of the text."""
    offsets = [one.offset for one in found]
    places = (slice(bisect_left(offsets, start), bisect_left(offsets, end)) for start, end in spans)
    return [one for place in places for one in found[place]]
