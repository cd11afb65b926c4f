"""A cohort's measurement as tables, which the terminal and the methods text both show."""

from collections.abc import Sequence

from profiler.cohort.measurement import FEW_DESCRIPTIONS, FEWEST_PEOPLE, RELIABLE, Measurement
from profiler.render.tables import Section, Table, figure, filled
from profiler.training.agreement import agreement_table
from profiler.traits import title

_NAMED = 5


def sections(found: Measurement) -> list[Section]:
    traits = list(found.reliability)
    titles = [title(trait) for trait in traits]
    means = [
        [group.name, *(figure(group.mean_scores[trait], "+.2f") for trait in traits)]
        for group in found.groups
    ]
    reliability = [
        [
            title(trait),
            figure(found.reliability[trait], ".2f"),
            figure(found.reading_reliability[trait], ".2f"),
        ]
        for trait in traits
    ]
    between = [
        [
            title(trait),
            *(figure(own[other], "+.2f") if other in own else "" for other in traits[:-1]),
        ]
        for trait, own in found.intercorrelations.items()
        if own
    ]
    ratings = [
        [column, f"{people:,}", *(figure(each[trait], "+.2f") for trait in traits)]
        for column, (people, each) in found.ratings.items()
    ]
    return filled(
        [
            Section(
                "Coverage",
                "People with too little text get no scores. Those with few descriptions are scored "
                "mostly by what their text is about. An export's scores.csv has everyone's counts.",
                [_coverage(found), _gaps(found)],
            ),
            Section(
                "Scores",
                "Scores are log-odds. Brackets hold 95% intervals.",
                [Table(["Group", *titles], means, "Mean scores")],
            ),
            Section(
                "Reliability",
                ranking_advice(found),
                [
                    Table(
                        ["Trait", "Score", "Descriptions alone"],
                        reliability,
                        "Split-half reliability",
                    )
                ],
            ),
            Section(
                "Agreement between sources",
                "The shift is the second source's probability less the first's.",
                [agreement_table(pair) for pair in found.sources],
            ),
            Section(
                "Correlations",
                "Pearson's r between scores. The traits' scores share their text, which can "
                "correlate them more than the traits are.",
                [
                    Table(["Trait", *titles[:-1]], between, "The traits with each other"),
                    Table(["Column", "People", *titles], ratings, "The traits with your ratings"),
                ],
            ),
        ]
    )


def ranking_advice(found: Measurement) -> str:
    if found.scored < FEWEST_PEOPLE:
        return (
            f"With fewer than {FEWEST_PEOPLE} people scored, reliability cannot be judged. Treat "
            "these scores as too unreliable to rank the people."
        )
    advice = f"Every score reaches a reliability of {RELIABLE:.2f}."
    if found.unreliable:
        advice = (
            "These scores are too unreliable to rank the people of this cohort on "
            f"{', '.join(title(trait).lower() for trait in found.unreliable)}: their reliability "
            f"is under {RELIABLE:.2f}."
        )
    return (
        f"{advice} Reliability is not validity: the halves of a biography share its writers and "
        "its subject matter, so they can agree and both be wrong."
    )


def _coverage(found: Measurement) -> Table:
    rows = [
        [
            group.name,
            *(f"{count:,.0f}" for count in (group.people, group.median_words)),
            *(f"{len(names):,}" for names in (group.unscored, group.few_descriptions)),
        ]
        for group in found.groups
    ]
    header = [
        "Group",
        "People",
        "Median words",
        "Too little text",
        f"Under {FEW_DESCRIPTIONS} descriptions",
    ]
    return Table(header, rows, "Coverage")


def _gaps(found: Measurement) -> Table:
    rows = [
        [group.name, lack, _listed(names)]
        for group in found.groups[1:] or found.groups
        for lack, names in (("text", group.unscored), ("descriptions", group.few_descriptions))
        if names
    ]
    return Table(["Group", "Lacks", "Who"], rows, "Who lacks what")


def _listed(names: Sequence[str]) -> str:
    rest = f"; and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return "; ".join(names[:_NAMED]) + rest
