"""A cohort's figures: its effects, distributions, coverage and reliability."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from textwrap import fill
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from crawler.people import name_key
from lexicon.traits import FACETS
from profiler.cohort import tables
from profiler.cohort.associations import Association
from profiler.cohort.measurement import RELIABLE, Measurement, grouped
from profiler.cohort.members import Member
from profiler.cohort.study import Cohort
from profiler.render.figures import HIGH, INK, LOW, MUTED, RULE, SERIES
from profiler.stats.intervals import Estimate, mean_of
from profiler.traits import title

#: In inches, the width of a journal's page.
WIDTH = 7.2
#: The tables have the rest.
_MOST_PANELS, _MOST_GROUPS = 4, 12
# Beyond this, dots are stored as one picture, which keeps the files small.
_MOST_DOTS = 2000
_LIST_HEIGHT = 4.9


class Plot(NamedTuple):
    #: The heading of its section, and the end of its file's name.
    section: str
    name: str
    caption: str
    height: float
    draw: Callable[[Figure], None]


def plots(cohort: Cohort) -> Iterator[Plot]:
    if not (found := cohort.measurement).scored:
        return
    families = groupby(cohort.associations, attrgetter("variable"))
    for number, (variable, family) in enumerate(families, 1):
        panels = [list(own) for _, own in groupby(family, attrgetter("level"))]
        sizes = cohort.design.levels.count
        largest = sorted(panels, key=lambda own: -sizes(own[0].level))[:_MOST_PANELS]
        slug = "-".join(re.findall("[a-z0-9]+", name_key(variable)))[:40]
        yield Plot(
            tables.ASSOCIATIONS,
            f"effects-{number}-{slug}".rstrip("-"),
            f"Standardised associations with {variable}, with their 95% intervals."
            + (
                f" These are the {_MOST_PANELS} largest groups."
                if len(panels) > _MOST_PANELS
                else ""
            ),
            _LIST_HEIGHT + 0.7,
            partial(_effects, [own for own in panels if own in largest]),
        )
    groups = grouped(cohort.members, cohort.design)
    groups = groups[1:] or groups
    names = {name for name, _ in sorted(groups, key=lambda one: -len(one[1]))[:_MOST_GROUPS]}
    yield Plot(
        tables.SCORES,
        "distributions",
        "Each dot is a person, and is hollow where nothing is said of the trait. The black marks "
        "are the means, with their 95% intervals."
        + f" These are the {_MOST_GROUPS} largest groups."
        * (len(groups) > _MOST_GROUPS),
        1.1 + 0.5 * len(names),
        partial(_distributions, [one for one in groups if one[0] in names], found.traits),
    )
    yield Plot(
        tables.COVERAGE,
        "coverage",
        "How much the sources say of each trait and facet, and of each person.",
        _LIST_HEIGHT,
        partial(_coverage, found, cohort.members),
    )
    yield Plot(
        tables.RELIABILITY,
        "reliability",
        f"Split-half reliability, with its 95% interval. The dotted line is at {RELIABLE:.2f}.",
        _LIST_HEIGHT - 0.4,
        partial(_reliability, found),
    )


def _effects(panels: Sequence[Sequence[Association]], figure: Figure) -> None:
    [row] = figure.subplots(1, len(panels), squeeze=False)
    betas = [effect.beta for panel in panels for one in panel for effect in (one.adjusted, one.raw)]
    # One wild interval, of a facet that few people have, must not squash the rest.
    ends = [min(max(-one.low, one.high), max(abs(one.value), 1)) for one in betas]
    reach = np.nanmax([0.25, *ends]) * 1.05
    for axes, panel in zip(row, panels, strict=True):
        first = panel[0]
        _scales(axes, [one.trait for one in panel], labelled=axes is row[0])
        axes.axvline(0, color=MUTED, linewidth=0.8)
        _intervals(axes, [one.adjusted.beta for one in panel], -0.17, LOW, LOW, "adjusted")
        _intervals(axes, [one.raw.beta for one in panel], 0.21, "#9aa5b1", "white", "raw")
        name = f"{first.level} against {first.against}" if first.level else first.variable
        axes.set_title(fill(name, 70 // len(panels), max_lines=3, placeholder="…"))
        axes.set(xlim=(-reach, reach), xlabel="β")
        axes.xaxis.set_major_locator(MaxNLocator(8 if len(panels) == 1 else 4, steps=[1, 2, 5]))
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


def _distributions(
    groups: Sequence[tuple[str, Sequence[Member]]], traits: Sequence[str], figure: Figure
) -> None:
    [row] = figure.subplots(1, len(traits), sharex=True, squeeze=False)
    many = sum(len(members) for _, members in groups) > _MOST_DOTS
    for axes, trait in zip(row, traits, strict=True):
        random, means = np.random.default_rng(0), []
        for place, (_, members) in enumerate(groups):
            own = [one for member in members if (one := member.score(trait))]
            scores, colour = np.array([one.score for one in own]), SERIES[place % 6]
            axes.scatter(
                scores,
                place + random.uniform(-0.33, 0.2, len(own)),
                s=9,
                facecolors=[colour if one.statements or one.score else "white" for one in own],
                edgecolors=colour,
                linewidths=0.5,
                alpha=0.6,
                rasterized=many,
            )
            # The interval of two people's mean would run far off the scale.
            means.append(mean_of(scores) if len(own) > 2 else Estimate())
        axes.axvline(0, color=RULE, linewidth=0.8, zorder=0)
        _intervals(axes, means, 0.35, INK, "white")
        labels = [
            fill(f"{name} ({len(members):,})", 20, max_lines=3, placeholder="…")
            for name, members in groups
        ]
        _label_rows(axes, labels if axes is row[0] else [])
        axes.set(ylim=(len(groups) - 0.4, -0.5))
        axes.set_title(fill(title(trait), 17), fontsize=8)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    figure.supxlabel("Score (log-odds)", fontsize=9)


def _coverage(found: Measurement, members: Sequence[Member], figure: Figure) -> None:
    left, right = figure.subplots(1, 2, width_ratios=[1, 1])
    _scales(left, list(found.coverage))
    counts = np.array([list(vars(one).values()) for one in found.coverage.values()])
    colours = {"clear": LOW, "contested": HIGH, "thin": "#9fc2e0", "nothing said": RULE}
    for (name, colour), own, end in zip(colours.items(), counts.T, counts.cumsum(1).T, strict=True):
        left.hlines(range(len(own)), end - own, end, color=colour, linewidth=8, label=name)
    left.set(xlabel="People", xlim=(0, found.scored))
    profiles = [member.profile for member in members if member.profile.traits]
    words, statements = [one.words for one in profiles], [one.statements for one in profiles]
    right.scatter(words, statements, 10, LOW, alpha=0.5, lw=0, rasterized=len(words) > _MOST_DOTS)
    right.set(xlabel="Words of text", ylabel="Statements", xlim=(0, None))
    right.xaxis.set_major_formatter("{x:,.0f}")
    for axis, ticks in [(left.xaxis, 5), (right.xaxis, 3), (right.yaxis, 8)]:
        axis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5]))
    figure.legend(loc="outside lower center", ncols=4)


def _reliability(found: Measurement, figure: Figure) -> None:
    axes = figure.subplots()
    _scales(axes, list(found.reliability))
    axes.axvline(RELIABLE, color=MUTED, linestyle=":")
    _intervals(axes, list(found.reliability.values()), 0, LOW, LOW)
    axes.set(xlim=(-0.02, 1.02), xlabel="Split-half reliability")


def _scales(axes: Axes, scales: Sequence[str], *, labelled: bool = True) -> None:
    """A row for each, with the traits in bold on a band."""
    names = [scale if scale in FACETS else title(scale) for scale in scales]
    _label_rows(axes, names if labelled else [])
    axes.set_ylim(len(scales) - 0.5, -0.5)
    for place, scale in enumerate(scales):
        if scale not in FACETS:
            axes.axhspan(place - 0.5, place + 0.5, color="#f2f4f6", linewidth=0, zorder=0)
    for label, scale in zip(axes.get_yticklabels(), scales, strict=False):
        label.set_fontweight("normal" if scale in FACETS else "bold")


def _label_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.tick_params(axis="y", length=0, labelcolor=INK)


def _intervals(
    axes: Axes, estimates: Sequence[Estimate], shift: float, colour: str, face: str, name: str = ""
) -> None:
    places = np.arange(len(estimates)) + shift
    lows, highs = [one.low for one in estimates], [one.high for one in estimates]
    axes.hlines(places, lows, highs, color=colour, linewidth=1.1)
    values = [one.value for one in estimates]
    axes.plot(values, places, "o", color=colour, markerfacecolor=face, markersize=3.5, label=name)
