"""The ways of keeping test people apart from training people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from profiler.models.classifier import deal_folds
from profiler.models.features import Features
from profiler.models.scorers import Scorer, probability
from profiler.stats.intervals import Array
from profiler.training.methods import fit_each
from profiler.training.sample import Sample

FOLDS = 10
REPEATS = 10


@dataclass(frozen=True)
class Predictions:
    """Each array is by repeat, person and trait."""

    log_odds: Array
    #: Whether a verdict was given.
    sure: Array

    @classmethod
    def of(cls, scorers: Sequence[Scorer], texts: Sequence[Features]) -> "Predictions":
        """One repeat, in which each text has its own scorer."""
        pairs = zip(scorers, texts, strict=True)
        log_odds = np.array([scorer.log_odds(text) for scorer, text in pairs])
        thresholds = np.array([[scorer.threshold] for scorer in scorers])
        return cls(log_odds[None], (probability(np.abs(log_odds)) >= thresholds)[None])

    @classmethod
    def joined(cls, repeats: Sequence["Predictions"]) -> "Predictions":
        log_odds = np.concatenate([repeat.log_odds for repeat in repeats])
        return cls(log_odds, np.concatenate([repeat.sure for repeat in repeats]))


def held_out_scorers(
    method: str, sample: Sample, repeats: int = 1, among: Array | None = None
) -> list[list[Scorer]]:
    """For each repeat of cross-validation and each person, a model that was fitted without them.

    Every method gets the same folds. With `among`, only those people are trained on.
    """
    deals = [deal_folds(sample.high, FOLDS, seed) for seed in range(repeats)]
    count = deals[0].max() + 1
    allowed = True if among is None else among
    trainings = [(folds != fold) & allowed for folds in deals for fold in range(count)]
    scorers = list(fit_each(method, sample, trainings))
    return [
        [scorers[repeat * count + fold] for fold in folds] for repeat, folds in enumerate(deals)
    ]


def split_in_half(method: str, sample: Sample) -> tuple[Predictions, Array]:
    """The paper's other protocol: train on one half. The mask marks the half that is tested."""
    tested = deal_folds(sample.high, 2, seed=0) == 1
    [scorer] = fit_each(method, sample, [~tested])
    return Predictions.of([scorer] * len(tested), sample.features), tested
