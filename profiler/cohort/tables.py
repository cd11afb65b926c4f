"""A cohort's results as tables, which the terminal, the report and the methods text all show."""

from collections.abc import Sequence
from itertools import groupby

from lexicon.traits import FACETS
from profiler.cohort.associations import Association
from profiler.cohort.findings import contrast, p_value
from profiler.cohort.measurement import FEW_STATEMENTS, FEWEST_PEOPLE, RELIABLE, Measurement
from profiler.cohort.study import Cohort
from profiler.progress import listed
from profiler.render.tables import Section, Table, figure, filled
from profiler.training.agreement import agreement_table
from profiler.traits import title

ASSOCIATIONS, SCORES, COVERAGE, RELIABILITY = "Associations", "Scores", "Coverage", "Reliability"

_NAMED = 5


def sections(cohort: Cohort) -> list[Section]:
    found = cohort.measurement
    weighed = "" if not cohort.model.scorer.needs.labels else " for a facet"
    return filled(
        [
            Section(
                ASSOCIATIONS,
                "β is the change in the score, in standard deviations, for one standard deviation "
                "of the rating or of being in the group. Brackets hold 95% intervals, each for its "
                "own test, and p is corrected for all of a column's tests. The raw β is a plain "
                f"correlation over everyone. The adjusted one{weighed} weighs people by how much "
                "is said of them, and leaves out those of whom nothing is. A dash means that too "
                "few people were left. Each facet runs the same way as its trait, so a high score "
                "on temper means even-tempered.",
                [_effects(name, list(own)) for name, own in groupby(cohort.associations, contrast)],
            ),
            Section(
                SCORES,
                "Scores are log-odds: above 0 the text leans to the high pole, and below 0 to the "
                "low. These means are not adjusted. Brackets hold 95% intervals.",
                [_means(found)],
            ),
            Section(
                COVERAGE,
                "People with too little text get no scores. Of the rest, a trait or facet is clear "
                "if its statements give a verdict, contested if they point both ways, and thin if "
                "they are too few. More sources, and books above all, fill a thin cohort out.",
                [_groups(found), _left_out(cohort), _thin(found), _coverage(found)],
            ),
            Section(RELIABILITY, ranking_advice(found), [_reliability(found)]),
            Section(
                "Agreement between sources",
                "The shift is the second source's probability less the first's.",
                [agreement_table(pair) for pair in found.sources],
            ),
            Section(
                "Correlations",
                "Pearson's r between scores. The traits' scores share their text, which can "
                "correlate them more than the traits are.",
                [_between(found)],
            ),
        ]
    )


def ranking_advice(found: Measurement) -> str:
    if found.scored < FEWEST_PEOPLE:
        return (
            f"With fewer than {FEWEST_PEOPLE} people scored, reliability cannot be judged. Treat "
            "these scores as too unreliable to rank the people."
        )
    advice = f"Every trait reaches a reliability of {RELIABLE:.2f}."
    if found.unreliable:
        advice = (
            "These scores are too unreliable to rank the people of this cohort on "
            f"{listed([title(trait).lower() for trait in found.unreliable])}: their reliability is "
            f"under {RELIABLE:.2f}. Such noise also makes associations look weaker than they are."
        )
    return (
        f"{advice} Reliability is not validity: the halves of a biography share its writers and "
        "its subject matter, so they can agree and both be wrong."
    )


def some_of(names: Sequence[str]) -> str:
    rest = f"; and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return "; ".join(names[:_NAMED]) + rest


def _label(scale: str) -> str:
    return f"· {scale}" if scale in FACETS else title(scale)


def _effects(name: str, associations: Sequence[Association]) -> Table:
    rows = [
        [
            _label(one.trait),
            *(
                cell
                for effect in (one.adjusted, one.raw)
                for cell in (figure(effect.beta, "+.2f"), p_value(effect.p), f"{effect.n:,}")
            ),
            "differs" if one.changed_by else "",
        ]
        for one in associations
    ]
    header = ["Trait or facet", "Adjusted β", "p", "n", "Raw β", "p", "n", "Note"]
    return Table(header, rows, f"Associations with {name}")


def _means(found: Measurement) -> Table:
    rows = [
        [group.name, *(figure(group.mean_scores[trait], "+.2f") for trait in found.traits)]
        for group in found.groups
    ]
    return Table(["Group", *map(title, found.traits)], rows, "Mean scores")


def _groups(found: Measurement) -> Table:
    rows = [
        [
            group.name,
            *(f"{n:,.0f}" for n in (group.people, group.median_words, group.median_statements)),
            *(f"{len(names):,}" for names in (group.unscored, group.few_statements)),
        ]
        for group in found.groups
    ]
    medians = ["Median words", "Median statements"]
    header = ["Group", "People", *medians, "No scores", f"Under {FEW_STATEMENTS} statements"]
    return Table(header, rows, "The text")


def _left_out(cohort: Cohort) -> Table:
    rows = [[why, f"{len(names):,}", some_of(names)] for why, names in cohort.left_out.items()]
    return Table(["Reason", "People", "Who"], rows, "Left out")


def _thin(found: Measurement) -> Table:
    groups = found.groups[1:] or found.groups
    rows = [[one.name, some_of(one.few_statements)] for one in groups if one.few_statements]
    return Table(["Group", "Who"], rows, f"Under {FEW_STATEMENTS} statements")


def _coverage(found: Measurement) -> Table:
    rows = [
        [_label(scale), *(f"{count:,}" for count in vars(own).values())]
        for scale, own in found.coverage.items()
    ]
    header = ["Trait or facet", "Clear", "Contested", "Thin", "Nothing said"]
    return Table(header, rows, "People, by what is said of them")


def _reliability(found: Measurement) -> Table:
    rows = [[_label(scale), figure(own, ".2f")] for scale, own in found.reliability.items()]
    return Table(["Trait or facet", "Reliability"], rows, "Split-half reliability")


def _between(found: Measurement) -> Table:
    earlier = found.traits[:-1]
    rows = [
        [title(trait), *(figure(own[other], "+.2f") if other in own else "" for other in earlier)]
        for trait, own in found.intercorrelations.items()
        if own
    ]
    return Table(["Trait", *map(title, earlier)], rows, "The traits with each other")
