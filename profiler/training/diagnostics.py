"""A model beside its rivals, and how it depends on training, text, and who the people are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import methodcaller

import numpy as np

from profiler.models.features import Features
from profiler.models.folds import deal_folds
from profiler.models.scorer import Scorer
from profiler.stats.audit import Audit, audit_classes
from profiler.stats.calibration import calibration
from profiler.stats.intervals import Array, Estimate
from profiler.training.measures import ByTrait, Measures
from profiler.training.protocols import TraitPredictions, held_out_scorers
from profiler.training.sample import Sample

CUTS = (100, 300, 1000, 3000)
WELL_DESCRIBED = 10

# Fewer people than this make an AUC that is mostly noise.
_FEWEST_PEOPLE = 30
_EIGHTHS = (1, 2, 4)


@dataclass(frozen=True)
class Rival:
    name: str
    accuracy: ByTrait
    auc: ByTrait
    #: The evaluated method's mean AUC less this one's, on the same resamples.
    auc_behind: Estimate
    auc_within_occupations: Estimate
    auc_within_occupations_behind: Estimate
    #: Among the people with ten or more descriptions.
    auc_well_described: Estimate


@dataclass(frozen=True)
class Slice:
    """The figures for some of the people, some of their text, or some of the training."""

    name: str
    people: int
    auc: ByTrait
    accuracy: Estimate
    majority_baseline: Estimate
    verdict_share: Estimate
    verdict_accuracy: Estimate
    calibration_error: float


def well_described(sample: Sample) -> Array:
    return np.array([len(one.descriptions) >= WELL_DESCRIBED for one in sample.features])


def rivals(measures: Measures, scores: Mapping[str, Array], method: str) -> list[Rival]:
    """Compare scores that are by person and trait, and above 0 for high."""
    high, strata = measures.sample.high, measures.occupations
    overall = {name: measures.auc(own[None]) for name, own in scores.items()}
    # Occupation cannot order people who share one, and its folds' noise would only mislead.
    within = {
        name: overall[name] * np.nan
        if strata is None or name == "occupation"
        else measures.auc(own[None], strata=strata)
        for name, own in scores.items()
    }

    def mean(draws: Array) -> Estimate:
        return measures.estimates(draws)["mean"]

    return [
        Rival(
            name,
            accuracy=measures.estimates(measures.share((own > 0) == high, ~np.isnan(high))),
            auc=measures.estimates(overall[name]),
            auc_behind=mean(overall[method] - overall[name]),
            auc_within_occupations=mean(within[name]),
            auc_within_occupations_behind=mean(within[method] - within[name]),
            auc_well_described=mean(measures.auc(own[None], well_described(measures.sample))),
        )
        for name, own in scores.items()
    ]


def learning_curve(measures: Measures, method: str, whole: TraitPredictions) -> list[Slice]:
    """The same test folds, after training on an eighth, a quarter, half and all of the rest."""
    sample = measures.sample
    if len(sample.examples) < 2 * _FEWEST_PEOPLE:
        return []
    eighths = deal_folds(sample.high, 8, seed=1)
    curve = []
    for count in _EIGHTHS:
        among = eighths < count
        [scorers] = held_out_scorers(method, sample, among=among)
        curve.append((among.sum(), TraitPredictions.of(scorers, sample.features)))
    curve.append((len(eighths), whole))
    return [_slice(f"{0.9 * size:,.0f}", measures, predictions) for size, predictions in curve]


def cut_texts(measures: Measures, scorers: Sequence[Scorer]) -> list[Slice]:
    """The same people and models, with only the opening of each text."""
    sample = measures.sample
    long = np.array([example.words >= CUTS[-1] for example in sample.examples])
    among = long if long.sum() >= _FEWEST_PEOPLE else None
    texts: dict[str, Iterable[Features]]
    texts = {f"{words:,}": map(methodcaller("opening", words), sample.features) for words in CUTS}
    return [
        _slice(name, measures, TraitPredictions.of(scorers, cut), among)
        for name, cut in (texts | {"all": sample.features}).items()
    ]


def by_category(measures: Measures, predictions: TraitPredictions) -> list[Slice]:
    names = np.array([one.label.cells.get("category", "") for one in measures.sample.examples])
    return [
        _slice(str(name), measures, predictions, names == name)
        for name, people in zip(*np.unique(names, return_counts=True), strict=True)
        if name and people >= _FEWEST_PEOPLE
    ]


def by_gender(sample: Sample, predictions: TraitPredictions) -> dict[str, Audit]:
    genders = np.array([example.gender for example in sample.examples])
    audits = {}
    for trait, high, scores in zip(
        sample.traits, sample.high.T, predictions.log_odds[0].T, strict=True
    ):
        known = ~np.isnan(high)
        poles = [np.where(side[known], "high", "low") for side in (high == 1, scores > 0)]
        audits[trait] = audit_classes(poles[0], poles[1], genders[known], ["low", "high"])
    return audits


def _slice(
    name: str, measures: Measures, predictions: TraitPredictions, among: Array | None = None
) -> Slice:
    sample, figures = measures.sample, measures.summary(predictions, among, occupations=False)
    rows = np.ones(len(sample.examples), dtype=bool) if among is None else among
    cells = np.ix_(rows, sample.in_mean)
    means = ["accuracy", "majority_baseline", "verdict_share", "verdict_accuracy"]
    return Slice(
        name,
        int(rows.sum()),
        figures["auc"],
        **{measure: figures[measure]["mean"] for measure in means},
        calibration_error=calibration(predictions.log_odds[0][cells], sample.high[cells]).error,
    )
