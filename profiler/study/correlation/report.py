"""The pages of a differential language analysis and of a set of topics."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

from markupsafe import Markup
from matplotlib.figure import Figure

from profiler.progress import track
from profiler.render.figures import drawing, embed, save
from profiler.render.output import write_text
from profiler.render.page import render
from profiler.study.correlation import figures
from profiler.study.correlation.examples import Excerpt
from profiler.study.correlation.features import Kind
from profiler.study.correlation.figures import WIDTH
from profiler.study.correlation.results import Correlations, Finding, Study
from profiler.study.correlation.topics import Topics
from profiler.study.correlation.wording import listed, study_methods, threshold, topic_methods

#: The page holds this many rows of the table, shared among the outcomes.
TABLE_ROWS = 60_000
FORMATS = ("pdf", "png")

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
                "plates": _clouds(study, result, path) + _plots(result, chosen, path),
            }
        )
    limit = TABLE_ROWS // len(study.results)
    page = render(
        "correlations.html",
        study=study,
        outcomes=listed(list(dict.fromkeys(one.design.outcome.name for one in study.results))),
        threshold=threshold(study.settings),
        sections=sections,
        examples=examples or {},
        table=[[_row(one, study) for one in result.findings(limit)] for result in study.results],
        limit=limit if any(result.tested > limit for result in study.results) else None,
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
    outcome = result.design.outcome
    plates = []
    for pole, side in [(high, "positive"), (low, "negative")]:
        ngrams, topics = figures.cloud_content(result, pole)
        if not ngrams and not topics:
            continue
        title = f"{pole} {outcome.name}" if pole in ("low", "high") else f"{outcome.name}: {pole}"
        shown = listed(["N-grams"] * bool(ngrams) + ["topics"] * bool(topics))
        caption = f"{shown[0].upper()}{shown[1:]} that go most with {title} "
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


def _row(one: Finding, study: Study) -> list[object]:
    """The cells that ``correlations.js`` expects, rounded to keep the page small."""
    return [
        one.feature,
        " ".join(study.features.members.get(one.feature, ())),
        *(round(value, 3) for value in (one.beta, one.ci_low, one.ci_high)),
        *(float(f"{p:.2g}") for p in (one.p, one.p_corrected)),
        one.users,
        int(one.significant),
    ]


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", name.casefold()).strip("-")[:50] or "outcome"
