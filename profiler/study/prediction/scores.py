"""How good held-out predictions are, beside a baseline that reads no text."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from profiler.stats.audit import confusion
from profiler.stats.intervals import (
    Array,
    Estimate,
    auc_of_classes,
    percentile_interval,
    proportion,
    resamples,
)
from profiler.study.prediction.crank import pan_f1
from profiler.study.prediction.outcomes import Outcome

# Resamples are scored together, up to this many cells at a time.
_CELLS = 2_000_000


@dataclass(frozen=True)
class Metric:
    model: Estimate
    #: The figure from giving everyone the most common class, or the mean.
    baseline: float


@dataclass(frozen=True)
class Scores:
    authors: int
    #: The first is the headline: ``accuracy`` or ``r2``.
    figures: dict[str, Metric]
    #: A row for each true class and a column for each predicted one.
    confusion: Array | None = None
    #: The share of the most common class.
    mode: float | None = None
    #: The chance that two authors drawn at random are of one class.
    homogeneity: float | None = None

    @property
    def ranks_above_chance(self) -> bool:
        auc = self.figures["auc"].model if "auc" in self.figures else Estimate()
        return auc.low > 0.5 or auc.value > 1 - 1e-9

    @property
    def better_than_guessing(self) -> bool | None:
        """Whether the intervals of the headline and the AUC clear their baselines."""
        if not self.figures:
            return None
        headline = next(iter(self.figures.values()))
        beaten = headline.model.low > headline.baseline
        return beaten and ("auc" not in self.figures or self.ranks_above_chance)


def score(
    outcome: Outcome, truth: Array, predicted: Array, class_scores: Array | None = None
) -> Scores:
    """Figures with intervals, over the authors with both a truth and a prediction."""
    known = ~np.isnan(truth) & ~np.isnan(predicted)
    truth, predicted = truth[known], predicted[known]
    if not len(truth):
        return Scores(0, {})
    baseline = np.full(len(truth), outcome.baseline(truth))
    measure = _of_classes(len(outcome.levels)) if outcome.levels else _of_numbers
    draws = np.array(list(resamples(len(truth))), np.int32)
    with np.errstate(divide="ignore", invalid="ignore"):
        whole = measure(np.stack([truth, truth]), np.stack([predicted, baseline]))
        parts = np.array_split(draws, min(draws.size // _CELLS + 1, len(draws)))
        drawn = [measure(truth[rows], predicted[rows]) for rows in parts]
    figures = {
        name: Metric(_interval(ours, np.hstack([d[name] for d in drawn])), float(theirs))
        for name, (ours, theirs) in whole.items()
    }
    if outcome.levels or outcome.is_year:
        ours, theirs = (
            pan_f1(truth.tolist(), guesses.round().tolist(), years=outcome.is_year)
            for guesses in (predicted, baseline)
        )
        figures["pan_f1"] = Metric(Estimate(ours), theirs)
    if not outcome.levels:
        return Scores(len(truth), figures)
    matrix = confusion(truth.astype(int), predicted.astype(int), range(len(outcome.levels)))
    accuracy = proportion(int(matrix.trace()), len(truth))
    leading = {"accuracy": Metric(accuracy, figures.pop("accuracy").baseline)}
    if class_scores is not None:
        leading["auc"] = Metric(auc_of_classes(truth, class_scores[known]), 0.5)
    shares = matrix.sum(axis=1) / len(truth)
    return Scores(
        len(truth), leading | figures, matrix, float(shares.max()), float(shares @ shares)
    )


def conclusion(outcome: Outcome, scores: Scores) -> str:
    """What the held-out figures come to, in a sentence."""
    name, figures = outcome.name, scores.figures
    if not figures:
        return f"The model of {name} was not tested, so its accuracy is unknown."
    verdict = "better than guessing" if scores.better_than_guessing else "no better than guessing"
    if not outcome.levels:
        error = figures["absolute_error"]
        return (
            f"The model predicts {name} {verdict}: R² is {figures['r2'].model:z.2f}, and it is off "
            f"by {_three_digits(error.model.value)} on average, against "
            f"{_three_digits(error.baseline)} for always guessing the mean."
        )
    accuracy, auc = figures["accuracy"], figures["auc"].model
    ranking = ""
    if scores.ranks_above_chance and not scores.better_than_guessing:
        ranking = ", though its probabilities rank authors better than chance"
    return (
        f"The model predicts {name} {verdict}: it is right for {accuracy.model.value:.1%} of "
        f"held-out authors, against {accuracy.baseline:.1%} for always guessing the most common "
        f"class{ranking} (AUC {auc:.2f})."
    )


def _three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _interval(value: float, draws: Array) -> Estimate:
    """Draws that all agree, as when a few authors are all predicted right, give no interval."""
    found = percentile_interval(value, draws)
    return found if found.low < found.high else Estimate(found.value)


def _of_numbers(truth: Array, predicted: Array) -> dict[str, Array]:
    """A figure for each row."""
    errors, variance = predicted - truth, truth.var(axis=1)
    variance[variance == 0] = np.nan
    return {
        "r2": 1 - (errors**2).mean(axis=1) / variance,
        "explained_variance": 1 - errors.var(axis=1) / variance,
        "absolute_error": np.abs(errors).mean(axis=1),
    }


def _of_classes(classes: int) -> Callable[[Array, Array], dict[str, Array]]:
    def measure(truth: Array, predicted: Array) -> dict[str, Array]:
        cells = (truth * classes + predicted).astype(int)
        matrices = np.reshape(
            [np.bincount(row, minlength=classes**2) for row in cells], (-1, classes, classes)
        )
        hits, members = matrices.diagonal(axis1=1, axis2=2), matrices.sum(axis=2)
        f1 = 2 * hits / np.maximum(members + matrices.sum(axis=1), 1)
        return {
            "accuracy": hits.sum(axis=1) / truth.shape[1],
            "balanced_accuracy": np.nanmean(hits / members, axis=1),
            # Weighted by the classes' sizes, as in the paper.
            "f1": (f1 * members).sum(axis=1) / truth.shape[1],
        }

    return measure
