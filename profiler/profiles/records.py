"""What a profile holds. These fields are also the keys of its JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from profiler.analysis.biography import CitedMention
from profiler.stats.intervals import Estimate


@dataclass(frozen=True)
class Evidence(CitedMention):
    """A mention that describes the person, as it bears on one trait."""

    #: The pole that it points to: "high" or "low".
    pole: str
    #: What it adds to the score.
    weight: float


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
class TraitScore:
    #: That the person would be labelled high on this trait.
    probability: float
    verdict: str
    #: The log-odds, which is the scale for statistics.
    score: float
    #: How much the score would vary with other text of the same kind and length.
    standard_error: float
    #: The 95% interval of the probability that follows from it.
    interval: tuple[float, float]
    #: Among the people whom the model was trained on.
    percentile: float
    #: The baseline, descriptions and topics, which add up to the score.
    parts: dict[str, float]
    evidence: Sequence[Evidence]
    #: The other words that weighed most, each way, and what each adds to the score.
    words: dict[str, float]
    passages: Sequence[Passage]
    #: The scores of alternate paragraphs, and of each source by itself where there are several.
    halves: tuple[float, float]
    by_source: dict[str, float]


@dataclass(frozen=True)
class Profile:
    name: str
    id: str | None
    words: int
    method: str
    sources: Sequence[str]
    #: None where there is too little text, or the wrong kind. `reason` then says which.
    traits: dict[str, TraitScore] | None
    reason: str | None
    #: How often each word is used of the person. A denied one reads "not shy" or "no tact".
    descriptions: dict[str, int] = field(default_factory=dict)
    #: From the descriptions' loadings alone, without any model or labels.
    reading: dict[str, Estimate] | None = None
    #: The readings of alternate paragraphs.
    reading_halves: dict[str, tuple[float, float]] = field(default_factory=dict)
    #: Whether the person was in the training data, and so is scored by a fold's model.
    held_out: bool = False
    #: The probability, on either side, from which that model gives a verdict.
    threshold: float | None = None

    @property
    def described(self) -> int:
        return sum(self.descriptions.values())
