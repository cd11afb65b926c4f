"""The pages of a differential language analysis and of a set of topics."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from numpy.typing import NDArray

from profiler.progress import listed, track
from profiler.render.figures import drawing, embed, save
from profiler.render.output import write_text
from profiler.render.page import render
from profiler.study.correlation import figures
from profiler.study.correlation.examples import Excerpt
from profiler.study.correlation.features import Kind, min_authors
from profiler.study.correlation.figures import WIDTH
from profiler.study.correlation.results import Correlations, Finding, Study
from profiler.study.correlation.topics import Topics
from profiler.study.correlation.wording import (
    conclusions,
    pole_name,
    study_methods,
    threshold,
    topic_methods,
)

#: Past this many tests, the page leaves out the phrases that are significant for no outcome.
MOST_TESTS = 1_500_000
FORMATS = ("pdf", "png")

# On paper, this many of each outcome's features stand in for the searchable table.
_PRINTED = 20
_FIGURES = ("cloud-positive", "cloud-negative", "coefficients", "frequency")
_KINDS: dict[Kind, str] = {
    "ngram": "Words and phrases (open)",
    "topic": "Topics (open)",
    "category": "Lexicon categories (closed)",
}


@dataclass(frozen=True, slots=True)
class _Plate:
    title: str
    image: Markup
    caption: str


def write_report(
    study: Study,
    folder: str | Path,
    *,
    plot: Sequence[str] = (),
    examples: Mapping[str, Sequence[Excerpt]] | None = None,
) -> Path:
    """Write ``index.html``, and each figure for print under ``figures/``.

    `plot` names the features to plot, in place of the strongest.
    """
    chosen = study.columns(plot)
    stems: set[str] = set()
    sections = []
    for result in track(study.results, "Drawing figures", len(study.results)):
        stem = _slug(result.contrast.name)
        stem += f"-{len(stems)}" if stem in stems else ""
        stems.add(stem)
        path = Path(folder, "figures", stem)
        # A figure that this run has no cause to draw must not pass for one of its results.
        for name, extension in product(_FIGURES, FORMATS):
            path.with_name(f"{stem}-{name}.{extension}").unlink(missing_ok=True)
        sections.append(
            {
                "result": result,
                "kinds": _kinds(result),
                "strongest": result.discoveries[:_PRINTED],
                "plates": _clouds(study, result, path) + _plots(result, chosen, path),
            }
        )
    columns = _searchable(study)
    page = render(
        "correlations.html",
        study=study,
        outcomes=listed(list(dict.fromkeys(one.design.outcome.name for one in study.results))),
        threshold=threshold(study.settings),
        sections=sections,
        examples=examples or {},
        conclusions=conclusions(study),
        notes=study.join.notes(names=False) + study.omissions,
        features=_features(study, columns),
        tests=[_tests(result, columns) for result in study.results],
        is_whole=len(columns) == len(study.features.names),
        min_authors=min_authors(study.settings.min_share, len(study.authors)),
        methods=study_methods(study),
    )
    write_text(Path(folder, "index.html"), page)
    return Path(folder, "index.html")


def write_topics_report(topics: Topics, folder: str | Path) -> Path:
    with drawing(WIDTH, 2.2) as figure:
        axes = figure.add_subplot(xlabel="Iteration", ylabel="Log-likelihood per word")
        axes.plot(list(topics.likelihood), list(topics.likelihood.values()), ".-")
        trace = embed(figure, "The log-likelihood per word as sampling went on")
    rows = zip(topics.use.frequency.tolist(), topics.use.names, strict=True)
    page = render(
        "topics.html",
        topics=topics,
        rows=sorted(rows, reverse=True),
        trace=trace,
        methods=topic_methods(topics),
    )
    write_text(Path(folder, "topics.html"), page)
    return Path(folder, "topics.html")


def _kinds(result: Correlations) -> list[tuple[str, int, int, Finding]]:
    """The comparison of vocabularies: each kind's tests, discoveries and strongest feature."""
    groups: dict[Kind, list[Finding]] = {kind: [] for kind in _KINDS}
    for finding in result.findings():
        groups[finding.kind].append(finding)
    return [
        (_KINDS[kind], len(found), sum(one.significant for one in found), found[0])
        for kind, found in groups.items()
        if found
    ]


def _clouds(study: Study, result: Correlations, path: Path) -> list[_Plate]:
    low, high = result.contrast.poles
    plates = []
    for pole, side in [(high, "positive"), (low, "negative")]:
        ngrams, topics = figures.cloud_content(result, pole)
        if not ngrams and not topics:
            continue
        title = pole_name(result, pole)
        kinds = {"n-grams": ngrams, "topics": topics}
        shown = " and ".join(kind for kind, found in kinds.items() if found)
        caption = f"The {shown} that go most with {title} "
        caption += f"({_sample(result)}; {threshold(study.settings)})."
        with drawing(WIDTH, WIDTH) as figure:
            figures.draw_differential_cloud(figure, ngrams, topics, study.features)
            words = ", ".join(one.feature for one in [*ngrams[:15], *topics])
            plates.append(
                _Plate(
                    title[0].upper() + title[1:],
                    _publish(figure, path, f"cloud-{side}", words),
                    caption,
                )
            )
    return plates


def _plots(result: Correlations, chosen: list[int], path: Path) -> list[_Plate]:
    columns = {name: column for column, name in enumerate(result.features.names)}
    if chosen:
        plotted = [one for one in result.findings() if columns[one.feature] in chosen]
        compared = plotted
    else:
        plotted, compared = _strongest(result, 3, 1), _strongest(result, 8, 2)
        compared += islice((one for one in result.discoveries if one.kind == "category"), 6)
    plates = []
    if compared:
        caption = f"Coefficients with uncorrected 95% intervals ({_sample(result)})."
        caption += "" if all(one.significant for one in compared) else " Hollow: not significant."
        with drawing(WIDTH, 0.7 + 0.17 * len(compared)) as figure:
            figures.draw_coefficients(figure, result, compared)
            image = _publish(figure, path, "coefficients", caption)
        plates.append(_Plate("Coefficients", image, caption))
    if plotted and result.design.outcome.kind == "numeric":
        caption = (
            f"Standardised frequency by {result.contrast.name}, smoothed by second-order LOESS "
            f"({_sample(result)}). Grey lines mark quartiles, and ticks the values observed."
        )
        with drawing(WIDTH, 3.4) as figure:
            figures.draw_curves(figure, result, [columns[one.feature] for one in plotted])
            image = _publish(figure, path, "frequency", caption)
        plates.append(_Plate(f"Frequency by {result.contrast.name}", image, caption))
    return plates


def _strongest(result: Correlations, ngrams: int, topics: int) -> list[Finding]:
    poles = (figures.cloud_content(result, pole) for pole in result.contrast.poles)
    return [one for words, themes in poles for one in [*words[:ngrams], *themes[:topics]]]


def _publish(figure: Figure, path: Path, name: str, description: str) -> Markup:
    for extension in FORMATS:
        save(figure, path.with_name(f"{path.name}-{name}.{extension}"))
    return embed(figure, description)


def _sample(result: Correlations) -> str:
    controls = listed([control.name for control in result.design.controls])
    return f"N = {len(result.design.rows):,}" + (f"; adjusted for {controls}" if controls else "")


def _searchable(study: Study) -> NDArray[np.intp]:
    features = study.features
    if len(features.names) * len(study.results) <= MOST_TESTS:
        return np.arange(len(features.names))
    phrases = np.array([" " in name and name not in features.members for name in features.names])
    significant = np.any([result.significant for result in study.results], axis=0)
    return np.flatnonzero(significant | ~phrases)


def _features(study: Study, columns: NDArray[np.intp]) -> dict[str, object]:
    """What ``correlations.js`` needs to know of the features, once for all outcomes."""
    features = study.features
    return {
        "names": [features.names[column] for column in columns],
        "users": features.users[columns].tolist(),
        "words": [" ".join(features.members.get(features.names[column], ())) for column in columns],
    }


def _tests(result: Correlations, columns: NDArray[np.intp]) -> str:
    """A line for each feature, rounded to keep the page small, and empty if it was not tested."""
    fit = result.coefficients
    thousandths = [1000 * beta for beta in (fit.beta, fit.beta - fit.margin, fit.beta + fit.margin)]
    rows = np.column_stack([*thousandths, fit.p, result.p_corrected, result.significant])
    line = "{:.0f} {:.0f} {:.0f} {:.2g} {:.2g} {:g}"
    return "\n".join(
        "" if math.isnan(row[0]) else line.format(*row) for row in rows[columns].tolist()
    )


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", name.casefold()).strip("-")[:50] or "outcome"
