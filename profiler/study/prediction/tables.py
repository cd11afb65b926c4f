"""The tables of a fit and of an audit, as the terminal and the report both show them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from profiler.progress import counted, listed
from profiler.render.tables import Table
from profiler.stats.audit import Audit
from profiler.stats.intervals import Array, Estimate
from profiler.study.prediction.learner import TopWords
from profiler.study.prediction.outcomes import Outcome

if TYPE_CHECKING:
    from profiler.study.prediction.fitting import Fit, OutcomeFit, Protection

_NAMES = {
    "r2": "R²",
    "auc": "AUC",
    "f1": "weighted F1",
    "pan_f1": "PAN's F1",
    "absolute_error": "mean absolute error",
    "error": "error rate",
    "false_positive": "false-positive rate",
    "false_negative": "false-negative rate",
}
# A model of this few words is shown whole in the terminal.
_FEW_WORDS = 20


def fit_tables(fit: "Fit") -> Iterator[Table]:
    for name, result in fit.results.items():
        if result.scores.figures:
            yield scores_table(result)
        if result.protection:
            yield protection_table(result, result.protection, fit.model.record["protect"])
        if len(result.contrasts) == 1:
            words = result.contrasts[0]
            if 0 < len(words.low_words) + len(words.high_words) <= _FEW_WORDS:
                rows = zip(
                    poles(result.outcome, words), [words.low_words, words.high_words], strict=True
                )
                yield Table(
                    ["Towards", "Words"], [[a, " ".join(b)] for a, b in rows], f"Words of {name}"
                )


def vocabulary_sentence(fit: "Fit") -> str:
    """The features that the saved model has, which may be far fewer than the method allows."""
    sizes = [f"{size:,} {kind}" for kind, size in fit.model.record["vocabulary"].items()]
    return f"The model's vocabulary is {listed(sizes)}." if sizes else ""


def scores_table(result: "OutcomeFit") -> Table:
    rows = [
        [_name(key), _shown(key, figure.model), _shown(key, Estimate(figure.baseline))]
        for key, figure in result.scores.figures.items()
    ]
    title = f"{result.outcome.name}, on {counted(result.scores.authors, 'held-out author')}"
    return Table(["Figure", "Model [95% interval]", "Baseline"], rows, title)


def protection_table(result: "OutcomeFit", protection: "Protection", group: str) -> Table:
    before, after = protection.before.gaps, protection.after.gaps
    rows = [
        [
            _name(key),
            _shown(key, protection.scores_before.figures[key].model),
            _shown(key, figure.model),
        ]
        for key, figure in list(result.scores.figures.items())[:2]
    ]
    rows += [
        [
            f"gap in {_name(rate)}",
            _shown(rate, gap.difference),
            _shown(rate, after[rate].difference),
        ]
        for rate, gap in before.items()
    ]
    title = (
        f"{result.outcome.name}, before and after protecting {group}{_positive(protection.after)}"
    )
    return Table(["Figure", "Before", "After"], rows, title)


def audit_tables(outcome: str, group: str, audit: Audit) -> Iterator[Table]:
    yield rates_table(outcome, group, audit)
    gaps = [
        [_name(r), gap.higher, gap.lower, _shown(r, gap.difference)]
        for r, gap in audit.gaps.items()
    ]
    if gaps:
        yield Table(["Figure", "Highest", "Lowest", "Gap [95% interval]"], gaps, "Gaps")
    for one in audit.groups:
        if one.confusion is not None:
            yield confusion_table(
                one.confusion, audit.classes, f"{outcome} where {group} is {one.name}"
            )


def rates_table(outcome: str, group: str, audit: Audit) -> Table:
    rates = audit.groups[0].rates if audit.groups else {}
    rows = [["authors", *(f"{one.size:,}" for one in audit.groups)]]
    rows += [
        [_name(rate), *(_shown(rate, one.rates[rate]) for one in audit.groups)] for rate in rates
    ]
    header = ["Figure", *(one.name for one in audit.groups)]
    return Table(header, rows, f"{outcome} by {group}{_positive(audit)}")


def confusion_table(matrix: Array, classes: Sequence[str], title: str) -> Table:
    rows = [[name, *(f"{n:,}" for n in row)] for name, row in zip(classes, matrix, strict=True)]
    return Table(["True ↓ predicted →", *classes], rows, title)


def top_word_table(result: "OutcomeFit") -> Table | None:
    """The paper's matrix of each pair's strongest word, where a method has pairs."""
    levels = result.outcome.levels
    if (
        len(levels) < 3
        or any(pair.low is None for pair in result.contrasts)
        or not result.contrasts
    ):
        return None
    top = {(pair.low, pair.high): pair.high_words for pair in result.contrasts}
    top |= {(pair.high, pair.low): pair.low_words for pair in result.contrasts}
    rows = [
        [name, *("".join(top.get((row, column), [])[:1]) for column in range(len(levels)))]
        for row, name in enumerate(levels)
    ]
    return Table(["Against ↓ for →", *levels], rows, "The strongest word of each pair")


def poles(outcome: Outcome, contrast: TopWords) -> tuple[str, str]:
    if contrast.high is None:
        return f"low {outcome.name}", f"high {outcome.name}"
    low = "the others" if contrast.low is None else outcome.levels[contrast.low]
    return low, outcome.levels[contrast.high]


def figure_keys(fit: "Fit") -> set[str]:
    return {key for result in fit.results.values() for key in result.scores.figures}


def width(table: Table) -> int:
    """About how many characters wide a table is."""
    first, *others = zip(table.header, *table.rows, strict=True)
    return max(map(len, first)) + sum(max(map(len, column)) + 3 for column in others)


def _positive(audit: Audit) -> str:
    return f' (positive is "{audit.classes[1]}")' if len(audit.classes) == 2 else ""


def _name(key: str) -> str:
    figure, colon, label = key.partition(":")
    return _NAMES.get(figure, figure.replace("_", " ")) + colon + label


def _shown(key: str, figure: Estimate) -> str:
    """An error has its outcome's unit, which may be too small for three decimals."""
    tiny = key.endswith("_error") and 0 < abs(figure.value) < 0.01
    return format(figure, "z.2e" if tiny else "z.3f")
