"""The ways of keeping test people apart from training people."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from profiler.models.features import Features
from profiler.models.folds import deal_folds
from profiler.models.methods import method_named
from profiler.models.scorer import Scorer, Targets, probability
from profiler.parallel import parallel_map
from profiler.progress import track
from profiler.stats.intervals import Array
from profiler.training.estimators import TraitClassifier
from profiler.training.sample import Sample

FOLDS = 10
REPEATS = 10
# The sample travels with each task, so a task makes several fits.
_FITS_A_TASK = 10


@dataclass(frozen=True)
class TraitPredictions:
    """Each array is by repeat, person and trait."""

    log_odds: Array
    #: Whether a verdict was given.
    sure: Array

    @classmethod
    def of(cls, scorers: Sequence[Scorer], texts: Iterable[Features]) -> "TraitPredictions":
        """One repeat, in which each text has its own scorer."""
        pairs = zip(scorers, texts, strict=True)
        log_odds = np.array([scorer.log_odds(text) for scorer, text in pairs])
        thresholds = np.array([[scorer.threshold] for scorer in scorers])
        return cls(log_odds[None], (probability(np.abs(log_odds)) >= thresholds)[None])

    @classmethod
    def joined(cls, repeats: Sequence["TraitPredictions"]) -> "TraitPredictions":
        log_odds = np.concatenate([repeat.log_odds for repeat in repeats])
        return cls(log_odds, np.concatenate([repeat.sure for repeat in repeats]))


def held_out_scorers(
    method: str, sample: Sample, repeats: int = 1, among: Array | None = None
) -> list[list[Scorer]]:
    """For each repeat of cross-validation and each person, a model that was fitted without them.

    Every method gets the same folds. With `among`, only those people are trained on.
    """
    if not method_named(method).needs.labels:
        return [[*fit_each(method, sample, [np.ones(len(sample.high), bool)])] * len(sample.high)]
    deals = [deal_folds(sample.high, FOLDS, seed) for seed in range(repeats)]
    count = deals[0].max() + 1
    allowed = True if among is None else among
    trainings = [(folds != fold) & allowed for folds in deals for fold in range(count)]
    scorers = list(fit_each(method, sample, trainings))
    return [
        [scorers[repeat * count + fold] for fold in folds] for repeat, folds in enumerate(deals)
    ]


def split_in_half(method: str, sample: Sample) -> tuple[TraitPredictions, Array]:
    """The paper's other protocol: train on one half. The mask marks the half that is tested."""
    tested = deal_folds(sample.high, 2, seed=0) == 1
    [scorer] = fit_each(method, sample, [~tested])
    return TraitPredictions.of([scorer] * len(tested), sample.features), tested


def fit_each(method: str, sample: Sample, trainings: Sequence[Array]) -> Iterator[Scorer]:
    """A model for each choice of training people, on every core."""
    needed = np.any(trainings, axis=0)
    trainings = [used[needed] for used in trainings]
    texts = list(compress(sample.features, needed))
    targets = Targets(sample.high[needed], sample.strength[needed], sample.protected[needed])
    work = partial(_fit_some, TraitClassifier(sample.traits, method), texts, targets)
    size = min(_FITS_A_TASK, (len(trainings) + 1) // 2)
    tasks = [trainings[at : at + size] for at in range(0, len(trainings), size)]
    scorers = (scorer for some in parallel_map(work, tasks) for scorer in some)
    return track(scorers, f"Fitting {method}", len(trainings))


def _fit_some(
    classifier: TraitClassifier,
    features: Sequence[Features],
    targets: Targets,
    trainings: Sequence[Array],
) -> list[Scorer]:
    return [
        classifier.fit(list(compress(features, used)), *(part[used] for part in targets)).scorer_
        for used in trainings
    ]
