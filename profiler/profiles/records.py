"""What a profile holds. These fields are also the keys of its JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from profiler.analysis.biography import CitedStatement
from profiler.render.frames import data_frame
from profiler.stats.intervals import Estimate
from profiler.traits import CAVEAT, POLES, title

if TYPE_CHECKING:
    import pandas

#: The values of `support`.
CLEAR, CONTESTED, THIN, NOTHING_SAID = "clear", "contested", "thin", "nothing said"


@dataclass(frozen=True)
class Evidence(CitedStatement):
    """A sentence, as it bears on one trait or facet.

    Where it has a `marker`, `offset` is that word's position in the page, as a mention's is.
    """

    #: The pole that it points to: "high" or "low".
    pole: str
    #: What it adds to the score.
    weight: float
    trait: str
    # The rest are those of the mention that tells of this trait, if the sentence holds one.
    marker: str | None = None
    word: str = ""
    start: int = 0
    about: str = "subject"
    degree: str = ""
    tier: str | None = None
    loading: float | None = None
    product_about: str | None = None


@dataclass(frozen=True)
class Passage:
    """A sentence whose topic moved a score. It need not say anything of character."""

    sentence: str
    url: str
    locator: str
    weight: float
    #: Its words that weighed most.
    words: Sequence[str]


@dataclass(frozen=True)
class Score:
    #: The log-odds, which is the scale for statistics.
    score: float
    #: For a portrait, the share of what is said that is high, drawn towards a half where little
    #: is said. For a fitted model, the chance that the person would be labelled high.
    probability: float
    #: "high", "low" or "unclear".
    verdict: str
    standard_error: float
    #: The 95% intervals of the probability, and of the score.
    interval: tuple[float, float]
    score_interval: tuple[float, float]
    #: What the statements come to by themselves: a clear lead for one pole, some on each side,
    #: too few for a verdict, or none.
    support: str
    #: The number of distinct statements, and of those that point to each pole.
    statements: int
    for_high: int
    for_low: int


@dataclass(frozen=True)
class FacetScore(Score):
    trait: str
    evidence: Sequence[Evidence] = field(repr=False)
    #: The scores of alternate passages.
    halves: tuple[float, float] = field(repr=False)


@dataclass(frozen=True)
class TraitScore(Score):
    #: Among the profile's `reference`, from 1 to 99.
    percentile: float
    #: The baseline, what is said of the person, and the topics, which add up to the score.
    parts: dict[str, float]
    #: The clearest first.
    evidence: Sequence[Evidence] = field(repr=False)
    #: The other words that weighed most, each way, and what each adds to the score.
    words: dict[str, float] = field(repr=False)
    passages: Sequence[Passage] = field(repr=False)
    #: The scores of alternate paragraphs, and of each source by itself where there are several.
    halves: tuple[float, float]
    by_source: dict[str, float]


@dataclass(frozen=True)
class Portion:
    """The portrait of one source's text, or of one decade's, whatever the profile's method."""

    name: str
    #: The earliest and the latest date of its pages, where any has one.
    dates: tuple[str, str] | None
    words: int
    statements: int
    traits: dict[str, Score]
    urls: Sequence[str] = field(repr=False)


@dataclass(frozen=True)
class Disagreement:
    """The clearest sentences of two sources that lean opposite ways."""

    trait: str
    #: None where they differ on the trait, by telling of different facets.
    facet: str | None
    high: Evidence
    low: Evidence


@dataclass(frozen=True)
class Profile:
    name: str
    id: str | None
    words: int
    method: str
    sources: Sequence[str]
    #: None where there is too little text, or the wrong kind. `reason` then says which.
    traits: dict[str, TraitScore] | None = field(repr=False)
    reason: str | None
    #: What tells the person from a namesake, where it is known.
    description: str | None = None
    born: int | None = None
    died: int | None = None
    #: The number of distinct statements.
    statements: int = 0
    #: What found them: "shipped", or "llm" and the name of the user's language model.
    reader: str | None = None
    #: A few plain sentences, from the clearest facets.
    summary: Sequence[str] = ()
    #: What would fill a thin profile out.
    advice: str | None = None
    #: All seventeen, from the statements alone, whatever the method.
    facets: dict[str, FacetScore] = field(default_factory=dict, repr=False)
    by_source: Sequence[Portion] = field(default=(), repr=False)
    by_period: Sequence[Portion] = field(default=(), repr=False)
    disagreements: Sequence[Disagreement] = field(default=(), repr=False)
    #: The addresses that a crawl got no text from, each with a sentence on why.
    missing_sources: dict[str, str] = field(default_factory=dict)
    #: How often each word is used of the person. A denied one reads "not shy" or "no tact".
    descriptions: dict[str, int] = field(default_factory=dict, repr=False)
    #: The portrait from -1 to 1, whatever the method: (high - low) / (high + low + 2).
    reading: dict[str, Estimate] | None = field(default=None, repr=False)
    #: The readings of alternate paragraphs.
    reading_halves: dict[str, tuple[float, float]] = field(default_factory=dict, repr=False)
    #: Whom the percentiles are among.
    reference: str = field(default="", repr=False)
    #: Whether the person was in the training data, and so is scored by a fold's model.
    held_out: bool = field(default=False, repr=False)
    #: The probability, on either side, from which a verdict is given.
    threshold: float | None = field(default=None, repr=False)

    @property
    def described(self) -> int:
        return sum(self.descriptions.values())

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each trait and then each facet, or none where there are no scores."""
        scores = {**self.traits, **self.facets} if self.traits else {}
        return data_frame(
            [
                {
                    "name": self.name,
                    "trait": one.trait if isinstance(one, FacetScore) else scale,
                    "facet": scale if isinstance(one, FacetScore) else None,
                    "score": one.score,
                    "low": one.score_interval[0],
                    "high": one.score_interval[1],
                    "verdict": one.verdict,
                    "support": one.support,
                    "for_high": one.for_high,
                    "for_low": one.for_low,
                }
                for scale, one in scores.items()
            ]
        )

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        from profiler.render.page import render

        return render("notebook.html", profile=self, caveat=CAVEAT, poles=POLES, title=title)
