"""The evaluation report: one page, with its plots."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from profiler.render.figures import HIGH, LOW, MUTED, drawing, embed
from profiler.render.output import write_text
from profiler.render.page import render
from profiler.stats.intervals import Estimate
from profiler.training.diagnostics import Slice
from profiler.training.evaluate import Evaluation
from profiler.training.tables import GROUPINGS, introduction, sections
from profiler.traits import CAVEAT, title


def write_evaluation(found: Evaluation, path: str | Path) -> None:
    plots = {
        "Accuracy": _accuracy,
        "Verdicts and calibration": _calibration,
        "Beside the baselines": _comparison,
        "Amount of text": _groups,
        "More text, and more training": _curves,
    }
    shown = sections(found)
    page = render(
        "evaluation.html",
        method=found.method,
        introduction=introduction(found),
        caveat=CAVEAT,
        sections=shown,
        plots={one.heading: plots[one.heading](found) for one in shown if one.heading in plots},
    )
    write_text(Path(path), page)


def _accuracy(found: Evaluation) -> Markup:
    figures, names = found.figures, [title(trait) for trait in found.figures["auc"]]
    with drawing(9, 0.9 + 0.3 * len(names)) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        _rows(
            left,
            names,
            list(figures["accuracy"].values()),
            "Accuracy, and the majority baseline (|)",
        )
        baselines = [one.value for one in figures["majority_baseline"].values()]
        left.plot(baselines, range(len(names)), "|", color=HIGH, markersize=12, markeredgewidth=2)
        left.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        _rows(right, names, list(figures["auc"].values()), "AUC")
        right.axvline(0.5, color=MUTED, linestyle=":")
        return embed(figure, "Accuracy and AUC of each trait")


def _calibration(found: Evaluation) -> Markup:
    with drawing(9, 3.3) as figure:
        left, right = figure.subplots(1, 2)
        said, seen, cases = np.array(found.calibration.bins).T
        left.plot([0, 1], [0, 1], ":", color=MUTED)
        left.plot(said, seen, color=LOW, linewidth=1)
        left.scatter(said, seen, 10 + 90 * cases / cases.max(), color=LOW)
        left.set(title="Calibration", xlabel="Predicted probability", ylabel="Share labelled high")
        right.plot(*np.array(found.calibration.accuracy_by_coverage).T, color=LOW)
        baseline = found.figures["majority_baseline"]["mean"].value
        right.axhline(baseline, color=MUTED, linestyle=":", label="majority baseline")
        right.set(title="Accuracy against coverage", xlabel="Cases answered, most confident first")
        right.legend()
        for axis in (right.xaxis, right.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        return embed(figure, "Calibration, and accuracy against coverage")


def _comparison(found: Evaluation) -> Markup:
    names = [rival.name for rival in found.comparison]
    panels = {"Mean AUC": [rival.auc["mean"] for rival in found.comparison]}
    if "auc_within_occupations" in found.figures:
        panels["Within occupations"] = [one.auc_within_occupations for one in found.comparison]
    with drawing(9, 0.9 + 0.3 * len(names)) as figure:
        [row] = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)
        for axes, (name, estimates) in zip(row, panels.items(), strict=True):
            _rows(axes, names, estimates, name)
            axes.axvline(0.5, color=MUTED, linestyle=":")
        return embed(figure, "Each method's AUC beside the baselines")


def _groups(found: Evaluation) -> Markup:
    with drawing(9, 5.2) as figure:
        panels = figure.subplots(2, 2, sharey=True).flat
        for axes, (grouping, groups) in zip(panels, found.groups.items(), strict=True):
            names = [f"{group.name}\nn = {group.people:,}" for group in groups]
            _columns(axes, names, [group.accuracy["mean"] for group in groups], GROUPINGS[grouping])
            baselines = [group.majority_baseline["mean"].value for group in groups]
            axes.plot(
                baselines, "_", color=HIGH, markersize=16, markeredgewidth=2, label="baseline"
            )
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        figure.axes[0].legend()
        return embed(figure, "Mean accuracy by word count and by markers per word")


def _curves(found: Evaluation) -> Markup:
    both: dict[str, Sequence[Slice]] = {
        "Mean AUC by words of text": found.cut_texts,
        "Mean AUC by people trained on": found.learning_curve,
    }
    curves = {name: slices for name, slices in both.items() if slices}
    with drawing(9, 2.8) as figure:
        [row] = figure.subplots(1, len(curves), sharey=True, squeeze=False)
        for axes, (name, slices) in zip(row, curves.items(), strict=True):
            estimates = [one.auc["mean"] for one in slices]
            _columns(axes, [one.name for one in slices], estimates, name)
            axes.plot([one.value for one in estimates], color=LOW, linewidth=1)
        return embed(figure, "AUC by length of text and by size of the training set")


def _rows(axes: Axes, names: Sequence[str], estimates: Sequence[Estimate], name: str) -> None:
    places = range(len(names))
    axes.hlines(places, [one.low for one in estimates], [one.high for one in estimates], color=LOW)
    axes.plot([one.value for one in estimates], places, "o", color=LOW)
    axes.set_yticks(places, names)
    axes.set(title=name, ylim=(len(names) - 0.5, -0.5))
    axes.grid(axis="x")


def _columns(axes: Axes, names: Sequence[str], estimates: Sequence[Estimate], name: str) -> None:
    places = range(len(names))
    axes.vlines(places, [one.low for one in estimates], [one.high for one in estimates], color=LOW)
    axes.plot([one.value for one in estimates], "o", color=LOW)
    axes.set_xticks(places, names)
    axes.set(title=name, xlim=(-0.5, len(names) - 0.5))
    axes.grid(axis="y")
