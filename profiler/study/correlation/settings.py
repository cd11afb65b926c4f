"""The choices of a study. This module imports nothing heavy, as the command's help reads it."""

from dataclasses import dataclass
from typing import Literal, get_args

from crawler.errors import UserError

Correction = Literal["bonferroni", "fdr", "none"]

MAX_TOPICS = 10_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """For `correlate`. The steps and thresholds are those of Schwartz and others (2013)."""

    #: The most words in an n-gram. With 0, only topics and categories are tested.
    ngrams: int = 3
    min_share: float = 0.01
    min_words: int = 100
    pmi: bool = True
    anscombe: bool = True
    correction: Correction = "bonferroni"
    alpha: float = 0.001
    #: Whether a significant feature must also pass the test that assumes no normal curve.
    saddlepoint: bool = True

    def __post_init__(self) -> None:
        _check_share(self.min_share)
        _check("ngrams", self.ngrams, 0 <= self.ngrams <= 5, "a number from 0 to 5")
        _check("min-words", self.min_words, self.min_words >= 0, "0 or more")
        _check("alpha", self.alpha, 0 < self.alpha < 1, "a level between 0 and 1, such as 0.05")
        known = get_args(Correction)
        _check("correction", self.correction, self.correction in known, " or ".join(known))


@dataclass(frozen=True, kw_only=True)
class TopicSettings:
    """For `fit_topics`."""

    topics: int = 100
    #: As in Mallet, the sum of the prior over all topics.
    alpha: float = 0.3
    beta: float = 0.01
    iterations: int = 200
    seed: int = 0
    min_share: float = 0.01
    keep_stop_words: bool = False

    def __post_init__(self) -> None:
        _check_share(self.min_share)
        _check("topics", self.topics, 2 <= self.topics <= MAX_TOPICS, f"from 2 to {MAX_TOPICS:,}")
        _check("alpha", self.alpha, 1e-6 <= self.alpha <= 1e6, "a positive number, such as 0.3")
        _check("beta", self.beta, 1e-6 <= self.beta <= 1e6, "a positive number, such as 0.01")
        _check("iterations", self.iterations, self.iterations > 0, "1 or more")
        _check("seed", self.seed, 0 <= self.seed < 2**31, "a whole number from 0 to 2 billion")


def _check_share(share: float) -> None:
    _check("min-share", share, 0 <= share <= 1, "a share from 0 to 1, such as 0.05 for 5%")


def _check(name: str, value: object, valid: bool, wanted: str) -> None:
    if not valid:
        raise UserError(f"--{name} is {value}. Give {wanted}.")
