"""All that was read about one person, and the way back from it to the sources."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from crawler.corpus.pages import Page, count_words
from crawler.corpus.passages import label_at
from crawler.people import Person
from lexicon.markers import Lexicon
from lexicon.mentions import Mention
from lexicon.sentences import sentence_spans
from lexicon.statements import Statement
from profiler.analysis.corrections import RecodedSentence
from profiler.selection import Span

#: The paper leaves out people with less text than this.
MIN_WORDS = 100
#: The values of `about` that describe the person, and the sign that each gives a loading.
SIGNS = {"subject": 1, "denied": -1}


@dataclass(frozen=True)
class AnalysedPage:
    page: Page
    #: The stretches of its text that are selected. Nothing that was found lies outside them.
    spans: Sequence[Span]
    mentions: Sequence[Mention] = ()
    #: The paper's markers, whomever they describe.
    adjectives: Sequence[Mention] = ()
    #: What the product had said of the mentions that the user has coded, by offset.
    recoded: dict[int, str] | None = None
    statements: Sequence[Statement] = ()
    #: The sentences that the user has coded, whether as statements or as none.
    recoded_sentences: Sequence[RecodedSentence] = ()

    @cached_property
    def words(self) -> int:
        return sum(count_words(self.page.text[start:end]) for start, end in self.spans)

    def mentions_in(self, statement: Statement) -> Sequence[Mention]:
        first = bisect_left(self._offsets, statement.offset)
        last = bisect_left(self._offsets, statement.offset + len(statement.sentence))
        return self.mentions[first:last]

    def is_recoded(self, offset: int) -> bool:
        """Whether this place is in a sentence that the user has coded."""
        place = bisect_right(self.recoded_sentences, offset, key=lambda one: one.offset)
        return place > 0 and self.recoded_sentences[place - 1].holds(offset)

    @cached_property
    def _offsets(self) -> list[int]:
        return [mention.offset for mention in self.mentions]


class Sentence(NamedTuple):
    text: str
    page: AnalysedPage
    offset: int
    paragraph: int
    mentions: Sequence[Mention]
    adjectives: Sequence[Mention]


@dataclass(frozen=True)
class CitedMention:
    """A mention with its person, its source, and what the lexicon says of its marker."""

    name: str
    id: str | None
    marker: str
    about: str
    sentence: str
    start: int
    url: str
    word: str
    degree: str
    confidence: float
    tier: str
    trait: str
    loading: float
    #: The word's position in the page's text.
    offset: int
    #: The page or chapter of a book.
    locator: str
    section: str
    #: The product's own answer, where `about` is the user's.
    product_about: str | None
    #: The site or file, and the date of its text where that is known.
    source: str
    date: str | None


@dataclass(frozen=True)
class FacetPole:
    facet: str
    trait: str
    #: "high" or "low".
    pole: str


@dataclass(frozen=True)
class Highlight:
    """A marker in a statement."""

    marker: str
    word: str
    #: The word's position in the sentence.
    start: int


@dataclass(frozen=True)
class CitedStatement:
    """A statement with its person and its source."""

    name: str
    id: str | None
    sentence: str
    url: str
    #: The sentence's position in the page's text.
    offset: int
    kind: str
    confidence: float
    facets: Sequence[FacetPole]
    markers: Sequence[Highlight]
    #: The site or file, and the date of its text where that is known.
    source: str
    date: str | None
    #: The page or chapter of a book.
    locator: str
    section: str
    #: Whether the kind and facets are the user's own coding.
    corrected: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Biography:
    person: Person
    pages: Sequence[AnalysedPage]
    lexicon: Lexicon
    #: The addresses that a crawl got no text from, each with a sentence on why.
    missing: Mapping[str, str] = field(default_factory=dict)
    #: The name of whatever found the statements, if they were looked for.
    reader: str | None = None

    @property
    def words(self) -> int:
        return sum(page.words for page in self.pages)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Each sentence once, however many pages repeat it."""
        unique: dict[str, Sentence] = {}
        for sentence in self._all_sentences():
            unique.setdefault(" ".join(sentence.text.split()), sentence)
        return list(unique.values())

    def cited_mentions(self) -> list[CitedMention]:
        return [self.cite(page, mention) for page in self.pages for mention in page.mentions]

    def cite(self, analysed: AnalysedPage, mention: Mention) -> CitedMention:
        marker, page = self.lexicon[mention.marker], analysed.page
        return CitedMention(
            **vars(mention),
            name=self.person.name,
            id=self.person.wikidata_id,
            url=page.url,
            tier=marker.tier,
            trait=marker.trait,
            loading=marker.loading,
            locator=label_at(page.locators, mention.offset),
            section=label_at(page.sections, mention.offset),
            product_about=(analysed.recoded or {}).get(mention.offset),
            source=page.source,
            date=page.dated,
        )

    def cited_statements(self) -> list[CitedStatement]:
        return [self.cite_statement(page, one) for page in self.pages for one in page.statements]

    def cite_statement(self, analysed: AnalysedPage, statement: Statement) -> CitedStatement:
        page = analysed.page
        return CitedStatement(
            name=self.person.name,
            id=self.person.wikidata_id,
            sentence=statement.sentence,
            url=page.url,
            offset=statement.offset,
            kind=statement.kind,
            confidence=statement.confidence,
            facets=[FacetPole(one.facet, one.trait, one.pole) for one in statement.facets],
            markers=[
                Highlight(one.marker, one.word, one.offset - statement.offset)
                for one in self.markers_of(analysed, statement)
            ],
            source=page.source,
            date=page.dated,
            locator=label_at(page.locators, statement.offset),
            section=label_at(page.sections, statement.offset),
            corrected=analysed.is_recoded(statement.offset),
        )

    def markers_of(self, analysed: AnalysedPage, statement: Statement) -> list[Mention]:
        """Those that describe the person, and those for a deed that shows the same trait."""
        return [
            one
            for one in analysed.mentions_in(statement)
            if one.about in SIGNS
            or (
                one.about == "work_or_act"
                and any(self.lexicon[one.marker].trait == own.trait for own in statement.facets)
            )
        ]

    def _all_sentences(self) -> Iterator[Sentence]:
        paragraph = 0
        for page in self.pages:
            text = page.page.text
            spans = [
                (first + start, first + end)
                for first, last in page.spans
                for start, end in sentence_spans(text[first:last])
            ]
            mentions, adjectives = (
                _by_span(found, spans) for found in (page.mentions, page.adjectives)
            )
            previous = 0
            for number, (start, end) in enumerate(spans):
                paragraph += not number or "\n" in text[previous:start]
                found = mentions.get(number, ()), adjectives.get(number, ())
                yield Sentence(text[start:end], page, start, paragraph, *found)
                previous = end


def _by_span(mentions: Sequence[Mention], spans: list[Span]) -> dict[int, list[Mention]]:
    starts = [start for start, _ in spans]
    grouped: dict[int, list[Mention]] = {}
    for mention in mentions:
        grouped.setdefault(bisect_right(starts, mention.offset) - 1, []).append(mention)
    return grouped
