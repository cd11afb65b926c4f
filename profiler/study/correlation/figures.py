"""The figures of a differential language analysis, 6.5 inches wide to fit a journal's page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from profiler.render.figures import HIGH, INK, LOW, MUTED, RULE, SERIES
from profiler.study.correlation.clouds import Area, Word, cloud_height, draw_cloud, lettering
from profiler.study.correlation.curves import frequency_curves
from profiler.study.correlation.features import FeatureTable
from profiler.study.correlation.results import Correlations, Finding

WIDTH = 6.5
CLOUD_WORDS = 70
CLOUD_TOPICS = 6

_POINTS = 72
_LEGEND = 44
_SMALLEST, _LARGEST = 9.0, 36.0
_TOPIC_HEIGHT = 88
# The paper's colours: grey for rare, through blue, to red for frequent.
_FREQUENCY = LinearSegmentedColormap.from_list("frequency", ["#7b8591", LOW, "#6b3a8c", "#b3202c"])
_PER_MILLION = LogNorm(10, 10_000, clip=True)


def cloud_content(result: Correlations, pole: str) -> tuple[list[Finding], list[Finding]]:
    """The strongest significant n-grams and topics of one pole, without the redundant ones."""
    features = result.features
    found = {one.feature: one for one in result.discoveries if one.goes_with == pole}
    frequency = dict(zip(features.names, features.frequency.tolist(), strict=True))
    ngrams = prune((name for name in found if found[name].kind == "ngram"), frequency)
    topics = distinct(
        {name: features.members[name] for name in found if found[name].kind == "topic"}
    )
    return (
        [found[name] for name in islice(ngrams, CLOUD_WORDS)],
        [found[name] for name in islice(topics, CLOUD_TOPICS)],
    )


def draw_differential_cloud(
    figure: Figure, ngrams: Sequence[Finding], topics: Sequence[Finding], features: FeatureTable
) -> None:
    """N-grams in the middle, sized by coefficient and coloured by frequency, among the topics.

    The figure gets the height that they need.
    """
    words = [
        Word(one.feature, _size(one.beta, ngrams), _FREQUENCY(_PER_MILLION(1e6 * one.frequency)))
        for one in ngrams
    ]
    width = WIDTH * _POINTS
    middle = cloud_height(words, width) + 12 if words else 0
    above, below = topics[:3], topics[3:]
    floor = _LEGEND if words else 0
    centre = floor + (_TOPIC_HEIGHT if below else 0) + middle / 2
    top = centre + middle / 2 + (_TOPIC_HEIGHT if above else 0)
    figure.set_size_inches(WIDTH, top / _POINTS)
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, top))
    axes.set_axis_off()
    for row, bottom in [(above, top - _TOPIC_HEIGHT), (below, floor)]:
        for place, topic in enumerate(row):
            x = width / 2 + (place - (len(row) - 1) / 2) * width / 3
            area = Area(x, bottom + _TOPIC_HEIGHT / 2, width / 3 - 8, _TOPIC_HEIGHT - 8)
            _draw_topic(axes, topic, features.members[topic.feature], area)
    if words:
        # A few words look better in a heap than in a line.
        across = min(width - 8, max(2.4 * (middle * width) ** 0.5, width / 2))
        scale = draw_cloud(axes, words, Area(width / 2, centre, across, middle - 8))
        keys = {_signed(beta): beta for beta in np.linspace(ngrams[-1].beta, ngrams[0].beta, 3)}
        _draw_legend(axes, {key: scale * _size(beta, ngrams) for key, beta in keys.items()})


def _size(beta: float, ngrams: Sequence[Finding]) -> float:
    # A narrow range of coefficients is not stretched over all the sizes.
    ends = [min(abs(ngrams[-1].beta), 0.7 * abs(ngrams[0].beta)), abs(ngrams[0].beta)]
    return float(np.interp(abs(beta), ends, [_SMALLEST, _LARGEST]))


def _draw_topic(axes: Axes, topic: Finding, shares: dict[str, float], area: Area) -> None:
    corner = (area.x - area.width / 2, area.y - area.height / 2)
    style = "round,pad=0,rounding_size=7"
    axes.add_patch(
        FancyBboxPatch(corner, area.width, area.height, style, fc="#f4f6f4", ec=RULE, lw=0.5)
    )
    title = f"{topic.feature}   β = {_signed(topic.beta)}"
    axes.text(area.x, corner[1] + 4, title, size=6.5, color=MUTED, ha="center")
    top = max(shares.values())
    words = [Word(word, 4 + 12 * (share / top) ** 0.5, "#1f5c45") for word, share in shares.items()]
    draw_cloud(axes, words, Area(area.x, area.y + 5, area.width - 6, area.height - 15))


def _draw_legend(axes: Axes, sizes: dict[str, float]) -> None:
    axes.text(98, 16, "coefficient, β", size=7, color=MUTED, ha="right")
    for place, (beta, size) in enumerate(sizes.items()):
        axes.text(118 + 32 * place, 16, "a", size=size, color=MUTED, ha="center")
        axes.text(118 + 32 * place, 5.5, beta, size=7, color=MUTED, ha="center")
    axes.text(322, 16, "per million words", size=7, color=MUTED, ha="right")
    strip = axes.inset_axes((332, 16, 105, 5), transform=axes.transData)
    bar = axes.figure.colorbar(ScalarMappable(_PER_MILLION, _FREQUENCY), strip, location="bottom")
    bar.set_ticks([10, 100, 1000, 10_000], labels=["≤10", "100", "1,000", "≥10,000"])
    strip.set_frame_on(False)
    strip.minorticks_off()
    strip.tick_params(labelsize=7, length=2, pad=2)
    for spine in strip.spines.values():
        spine.set_visible(False)


def draw_coefficients(figure: Figure, result: Correlations, findings: Sequence[Finding]) -> None:
    """Coefficients with their 95% intervals. A hollow point is not significant."""
    axes = figure.add_subplot()
    ordered = sorted(findings, key=lambda one: one.beta)
    for row, one in enumerate(ordered):
        colour = HIGH if one.beta > 0 else LOW
        axes.plot([one.ci_low, one.ci_high], [row, row], color=colour, lw=1.2)
        axes.plot(one.beta, row, "o", ms=4.5, color=colour, mfc=colour if one.significant else "w")
    labels = [_label(one.feature, result.features) for one in ordered]
    axes.set_yticks(range(len(ordered)), [text for text, _ in labels], color=INK)
    for tick, (_, fonts) in zip(axes.get_yticklabels(), labels, strict=True):
        tick.set_fontfamily(fonts)
    axes.axvline(0, color=MUTED, lw=0.6)
    axes.set_ylim(-0.7, len(ordered) - 0.3)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y", lw=0.4)
    low, high = (pole[:30] for pole in result.contrast.poles)
    axes.set_xlabel(f"← {low}      Standardised coefficient, β      {high} →")


def draw_curves(figure: Figure, result: Correlations, columns: Sequence[int]) -> None:
    """The standardised frequency plot, with the outcome's quartiles and a rug of its values."""
    axes, outcome = figure.add_subplot(), result.design.outcome
    grid, curves = frequency_curves(result.features, columns, result.design)
    for quartile in np.quantile(outcome.values, [0.25, 0.5, 0.75]):
        axes.axvline(quartile, color=RULE, lw=0.8)
    axes.axhline(0, color=RULE, lw=0.8)
    seen = np.unique(outcome.values[(grid[0] <= outcome.values) & (outcome.values <= grid[-1])])
    marks = seen[:: len(seen) // 400 + 1]
    axes.vlines(marks, 0, 0.02, transform=axes.get_xaxis_transform(), color=MUTED, lw=0.5)
    fonts: dict[str, None] = {}
    # In the order of their right-hand ends, the legend reads like the curves.
    for place, curve in enumerate(np.argsort(-curves[-1])):
        text, needed = _label(result.features.names[columns[curve]], result.features)
        fonts |= dict.fromkeys(needed)
        dashes = "-" if curves[-1, curve] > curves[0, curve] else "--"
        axes.plot(
            grid, curves[:, curve], dashes, color=SERIES[place % len(SERIES)], label=f" {text}"
        )
    axes.margins(x=0)
    axes.set(xlabel=outcome.name, ylabel="Standardised frequency, z")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), prop={"family": list(fonts), "size": 8})


def _label(feature: str, features: FeatureTable) -> tuple[str, tuple[str, ...]]:
    if not feature.startswith("topic:"):
        return lettering(feature)
    words = [lettering(word) for word in islice(features.members[feature], 3)]
    fonts = tuple({font: None for _, needed in words for font in needed})
    return f"{feature} ({', '.join(text for text, _ in words)})", fonts


def _signed(beta: float) -> str:
    return f"{beta:.2f}".replace("-", "−")


def prune(ngrams: Iterable[str], frequency: Mapping[str, float]) -> Iterator[str]:
    """Of n-grams from the strongest down, keep those that add information.

    By the paper's rule, one that repeats words needs a new word that is rarer than all of those.

    >>> list(prune(["day", "beautiful day", "the day"], {"day": 9, "beautiful": 2, "the": 50}))
    ['day', 'beautiful day']
    """
    shown: set[str] = set()
    for ngram in ngrams:
        words = set(ngram.split(" "))
        repeated = [frequency[word] for word in words & shown]
        if not repeated or any(frequency[word] < min(repeated) for word in words - shown):
            shown |= words
            yield ngram


def distinct(topics: Mapping[str, Iterable[str]]) -> Iterator[str]:
    """Of topics from the strongest down, keep those that share under a third of their words."""
    shown: list[set[str]] = []
    for name, leading in topics.items():
        words = set(leading)
        if all(3 * len(words & other) < len(words) for other in shown):
            shown.append(words)
            yield name
