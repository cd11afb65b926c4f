"""An evaluation as tables, which the terminal and the report both show."""

from collections.abc import Sequence

from profiler.progress import counted
from profiler.render.tables import Section, Table, figure, filled
from profiler.training.agreement import agreement_table
from profiler.training.diagnostics import WELL_DESCRIBED, Slice
from profiler.training.evaluate import Evaluation
from profiler.training.measures import ByTrait
from profiler.traits import title

GROUPINGS = {
    "words": "Word count",
    "words_quartiles": "Word count, by quartile",
    "marker_ratio": "Markers per word",
    "marker_ratio_quartiles": "Markers per word, by quartile",
}
_MEASURES = {
    "accuracy": ("Accuracy", ".1%"),
    "majority_baseline": ("Majority baseline", ".1%"),
    "balanced_accuracy": ("Balanced accuracy", ".1%"),
    "auc": ("AUC", ".3f"),
    "auc_within_occupations": ("AUC within occupations", ".3f"),
    "verdict_share": ("Verdicts given", ".1%"),
    "verdict_accuracy": ("Verdicts right", ".1%"),
}
_ACCURACY = ["accuracy", "majority_baseline", "balanced_accuracy", "auc"]


def introduction(found: Evaluation) -> str:
    left_out = ", ".join(f"{count:,} {why}" for why, count in found.left_out.items() if count)
    return (
        f"The {found.method} method on {counted(found.people, 'person', 'people')}, by "
        f"{found.protocol}. Left out: {left_out or 'nobody'}. Brackets hold 95% intervals, and a "
        f"mean is over {', '.join(title(trait).lower() for trait in found.mean_of)}."
    )


def sections(found: Evaluation) -> list[Section]:
    rest = [measure for measure in found.figures if measure not in _ACCURACY]
    accuracy = [
        _by_trait(found.figures, _ACCURACY, found.protocol.capitalize()),
        _by_trait(
            found.split or {}, _ACCURACY, "Trained on half of the people, tested on the rest"
        ),
    ]
    return filled(
        [
            Section(
                "Accuracy",
                "The majority baseline always answers with the larger class. AUC is the chance "
                "that a high person outscores a low one: .5 is a coin toss.",
                accuracy,
            ),
            Section(
                "Verdicts and calibration",
                f"Over all traits, the calibration error is {figure(found.calibration.error)} and "
                f"the slope {figure(found.calibration.slope, '.2f')}, where 0 and 1 are ideal. "
                "AUC within occupations compares only people who share one.",
                [_by_trait(found.figures, rest, "Verdicts")],
            ),
            Section(
                "Beside the baselines",
                'All rows share one repeat\'s folds. "Behind by" is paired, person for person. '
                '"portrait" uses the statements alone and no labels, so the labels test it as an '
                'outside opinion would. "tf-idf" sees names and pronouns.',
                _comparison(found),
            ),
            Section(
                "Amount of text",
                "People with more text differ in other ways too, so these groups do not show what "
                "more text would do. Each baseline is the group's own larger class.",
                [*(_groups(found, grouping) for grouping in GROUPINGS), _correlations(found)],
            ),
            Section(
                "More text, and more training",
                "Cutting the same people's texts short shows what length itself is worth.",
                [
                    _slices(found.cut_texts, "Words", "The same people, cut short"),
                    _slices(found.learning_curve, "Trained on", "Learning curve"),
                ],
            ),
            Section(
                "Who the people are",
                "Gender comes from the labels, Wikidata or the text's pronouns, and is no feature. "
                "A false positive is a low person who was scored high.",
                [_slices(found.categories, "Category", "By category"), _gender(found)],
            ),
            Section(
                "Stability",
                "Each pair of texts is scored by one model, which saw neither. The shift is the "
                "second text's probability less the first's.",
                [agreement_table(agreement) for agreement in found.stability],
            ),
        ]
    )


def _by_trait(figures: dict[str, ByTrait], measures: Sequence[str], name: str) -> Table:
    rows = [
        [title(trait), *(figure(figures[key][trait], _MEASURES[key][1]) for key in measures)]
        for trait in figures.get("auc", [])
    ]
    return Table(["Trait", *(_MEASURES[key][0] for key in measures)], rows, name)


def _comparison(found: Evaluation) -> list[Table]:
    means = [
        [
            rival.name,
            figure(rival.accuracy["mean"], ".1%"),
            figure(rival.auc["mean"]),
            "" if rival.name == found.method else figure(rival.auc_behind, "+.3f"),
            figure(rival.auc_within_occupations),
            ""
            if rival.name == found.method
            else figure(rival.auc_within_occupations_behind, "+.3f"),
        ]
        for rival in found.comparison
    ]
    header = ["Method", "Accuracy", "AUC", "Behind by", "Within occupations", "Behind by"]
    shown = len(header) if "auc_within_occupations" in found.figures else 4
    each = [
        [
            rival.name,
            *(figure(rival.auc[trait].value) for trait in found.traits),
            figure(rival.auc_well_described),
        ]
        for rival in found.comparison
    ]
    described = f"Mean, {found.well_described:,} people with {WELL_DESCRIBED}+ descriptions"
    return [
        Table(header[:shown], [row[:shown] for row in means], "Methods and baselines: means"),
        Table(["Method", *map(title, found.traits), described], each, "Methods and baselines: AUC"),
    ]


def _groups(found: Evaluation, grouping: str) -> Table:
    rows = [
        [
            group.name,
            f"{group.people:,}",
            figure(group.accuracy["mean"], ".1%"),
            figure(group.majority_baseline["mean"].value, ".1%"),
            *(
                f"{figure(group.accuracy[trait].value, '.0%')}/"
                f"{figure(group.majority_baseline[trait].value, '.0%')}"
                for trait in found.traits
            ),
        ]
        for group in found.groups[grouping]
    ]
    header = ["Group", "People", "Mean accuracy", "Baseline", *map(title, found.traits)]
    return Table(header, rows, f"{GROUPINGS[grouping]} (for each trait, accuracy/baseline)")


def _correlations(found: Evaluation) -> Table:
    rows = [
        [title(trait), *(figure(each[trait], "+.2f") for each in found.correlations.values())]
        for trait in [*found.traits, "mean"]
    ]
    header = ["Trait", *(GROUPINGS[quantity] for quantity in found.correlations)]
    return Table(header, rows, "Correlation with being right, over people")


def _slices(slices: Sequence[Slice], first: str, name: str) -> Table:
    rows = [
        [
            one.name,
            f"{one.people:,}",
            figure(one.auc["mean"]),
            figure(one.accuracy, ".1%"),
            figure(one.majority_baseline.value, ".1%"),
            figure(one.verdict_share.value, ".0%"),
            figure(one.verdict_accuracy, ".0%"),
            figure(one.calibration_error),
        ]
        for one in slices
    ]
    header = ["People", "AUC", "Accuracy", "Baseline", "Verdicts", "Right", "Calibration error"]
    return Table([first, *header], rows, name)


def _gender(found: Evaluation) -> Table:
    rows = [
        [
            title(trait),
            group.name,
            f"{group.size:,}",
            *(figure(rate, ".0%") for rate in group.rates.values()),
        ]
        for trait, audit in found.gender.items()
        for group in audit.groups
    ]
    header = ["Trait", "Gender", "People", "Errors", "False positives", "False negatives"]
    return Table(header, rows, "Error rates by gender")
