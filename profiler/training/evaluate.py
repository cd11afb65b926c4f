"""Evaluate a method by the paper's protocols, or test a model on people whom it never saw."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.files.frames import TableSource, read_rows, table_name
from crawler.people import name_key
from lexicon.markers import Lexicon, default_lexicon
from profiler.analysis.biography import Biography
from profiler.analysis.finders import READER, Reader
from profiler.analysis.pipeline import Analyser, analyse_pages
from profiler.database import Database
from profiler.models.features import Features, features_by_source, features_of
from profiler.models.methods import DEFAULT_LEARNER, METHODS, method_named
from profiler.models.model import Model
from profiler.models.scorer import Scorer
from profiler.models.vocabulary import vocabulary
from profiler.render.frames import data_frame
from profiler.selection import EVERYTHING, Selection
from profiler.stats.audit import Audit
from profiler.stats.calibration import Calibration, calibration
from profiler.stats.intervals import Array
from profiler.stats.tfidf import SparseRow
from profiler.training import diagnostics
from profiler.training.agreement import Agreement, agreements
from profiler.training.baselines import all_words, baseline_scores
from profiler.training.groups import Band, accuracy_by_group, accuracy_correlations
from profiler.training.measures import ByTrait, Measures
from profiler.training.protocols import (
    FOLDS,
    REPEATS,
    TraitPredictions,
    held_out_scorers,
    split_in_half,
)
from profiler.training.sample import Sample, analyser_for, read_sample

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Evaluation:
    method: str
    protocol: str
    people: int
    left_out: Mapping[str, int]
    traits: Sequence[str]
    #: The traits that each "mean" is over.
    mean_of: Sequence[str]
    figures: dict[str, ByTrait]
    groups: dict[str, list[Band]]
    correlations: dict[str, ByTrait]
    # The rest come from the first repeat alone.
    calibration: Calibration
    cut_texts: list[diagnostics.Slice]
    categories: list[diagnostics.Slice]
    gender: dict[str, Audit]
    stability: list[Agreement]
    # These need training, so the test of a given model has none.
    split: dict[str, ByTrait] | None = None
    comparison: list[diagnostics.Rival] = field(default_factory=list)
    well_described: int = 0
    learning_curve: list[diagnostics.Slice] = field(default_factory=list)

    def __repr__(self) -> str:
        auc = self.figures["auc"]["mean"]
        return f"<Evaluation of {self.method}: {self.people:,} people, mean AUC {auc}>"

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each measure and trait: the method's own, and then its rivals'."""
        figures = {self.method: self.figures} | {
            rival.name: {"accuracy": rival.accuracy, "auc": rival.auc}
            for rival in self.comparison
            if rival.name != self.method
        }
        return data_frame(
            [
                {"method": method, "measure": measure, "trait": trait, **asdict(estimate)}
                for method, measures in figures.items()
                for measure, by_trait in measures.items()
                for trait, estimate in by_trait.items()
            ]
        )


class _Extra(NamedTuple):
    counts: SparseRow
    sources: dict[str, Features]


def evaluate(
    db: Database,
    labels: TableSource,
    method: str | Model = DEFAULT_LEARNER,
    *,
    repeats: int = REPEATS,
    protect: bool = True,
    revisions: TableSource | None = None,
    lexicon: Lexicon | None = None,
    reader: Reader = READER,
    selection: Selection = EVERYTHING,
) -> Evaluation:
    """`revisions` is a table (name, text) of other versions of some of the people's texts."""
    revised = {} if revisions is None else _read_revisions(revisions)
    model = method if isinstance(method, Model) else None
    name = method.method if isinstance(method, Model) else method_named(method).name
    learns, rivals = METHODS[name].needs.labels, [] if model else _rivals(name)
    terms = model.vocabulary if model else vocabulary().numbers
    lexicon = model.analyser(lexicon).lexicon if model else lexicon or default_lexicon()
    analyser = analyser_for([METHODS[one].needs for one in [name, *rivals]], lexicon, reader)
    # The ratio of markers to words is the paper's, whatever the method.
    analyser = replace(analyser, adjectives=True)
    sample = read_sample(db, labels, analyser, selection, terms, _extra)
    if model:
        sample = _unseen(sample, model, table_name(labels))
        scorers = [[model.scorer] * len(sample.examples)]
        protocol = "a test on people whom the model was not trained on"
    else:
        sample = replace(sample.usable(table_name(labels)), protect=protect)
        scorers = held_out_scorers(name, sample, repeats)
        times = f"repeated {repeats} times" if repeats > 1 else "run once"
        protocol = f"{min(FOLDS, len(sample.examples))}-fold cross-validation, {times}"
    if not learns:
        protocol = "a test on everyone, since it learns from no labels"
    runs = [TraitPredictions.of(own, sample.features) for own in scorers]
    predictions, measures = TraitPredictions.joined(runs), Measures(sample)
    others = _revised_features(db, sample, revised, analyser, terms)
    evaluation = Evaluation(
        method=name,
        protocol=protocol,
        people=len(sample.examples),
        left_out=sample.left_out,
        traits=sample.traits,
        mean_of=list(compress(sample.traits, sample.in_mean)),
        figures=measures.summary(predictions),
        groups=accuracy_by_group(sample, predictions),
        correlations=accuracy_correlations(sample, predictions),
        calibration=calibration(runs[0].log_odds[0], sample.high),
        cut_texts=diagnostics.cut_texts(measures, scorers[0]),
        categories=diagnostics.by_category(measures, runs[0]),
        gender=diagnostics.by_gender(sample, runs[0]),
        stability=agreements(sample.traits, _other_scores(sample, scorers[0], others)),
    )
    if model:
        return evaluation
    compared = _rival_scores(measures, rivals) | {name: runs[0].log_odds[0]}
    return replace(
        evaluation,
        split=measures.summary(*split_in_half(name, sample)) if learns else None,
        comparison=diagnostics.rivals(measures, compared, name),
        well_described=int(diagnostics.well_described(sample).sum()),
        learning_curve=diagnostics.learning_curve(measures, name, runs[0]) if learns else [],
    )


def _extra(biography: Biography, features: Features) -> _Extra:
    return _Extra(all_words(biography), features_by_source(biography, features))


def _unseen(sample: Sample, model: Model, labels: Path) -> Sample:
    unseen = sample.without(
        lambda one: model.fold_of(one.person, one.features) is not None,
        "whom the model was trained on",
    )
    # A test needs no second class, only labels, and the model's traits fix the columns.
    tested = replace(unseen, traits=model.traits).announced(labels)
    if np.isnan(tested.high).all():
        raise UserError(f"{labels} labels none of the model's traits: {', '.join(model.traits)}.")
    return tested


def _rivals(method: str) -> list[str]:
    """The simpler methods. One that learns nothing also stands beside the best that learn."""
    simpler = list(METHODS)[: list(METHODS).index(method)]
    return simpler if METHODS[method].needs.labels else [*simpler, DEFAULT_LEARNER]


def _rival_scores(measures: Measures, methods: Sequence[str]) -> dict[str, Array]:
    """The baselines, and then these methods."""
    sample = measures.sample
    counts = [example.extra.counts for example in sample.examples]
    scores = {"majority": np.broadcast_to(np.nanmean(sample.high, axis=0) - 0.5, sample.high.shape)}
    scores |= baseline_scores(sample, counts, measures.occupations)
    for method in methods:
        [scorers] = held_out_scorers(method, sample)
        scores[method] = TraitPredictions.of(scorers, sample.features).log_odds[0]
    return scores


def _read_revisions(table: TableSource) -> dict[str, str]:
    return {name_key(row["name"]): row["text"] for row in read_rows(table, [("name",), ("text",)])}


def _revised_features(
    db: Database,
    sample: Sample,
    texts: Mapping[str, str],
    analyser: Analyser,
    terms: Mapping[str, int],
) -> dict[int, Features]:
    people = [one.person for one in sample.examples if name_key(one.person.name) in texts]
    if texts and not people:
        raise UserError("The revisions are of nobody who is evaluated. Check their `name` column.")
    pages = ((person, Page("", texts[name_key(person.name)], "")) for person in people)
    features = analyse_pages(pages, partial(features_of, vocabulary=terms), analyser, db)
    return dict(zip((person.id for person in people), features, strict=True))


def _other_scores(
    sample: Sample, scorers: Sequence[Scorer], revised: Mapping[int, Features]
) -> Iterator[dict[str, Array]]:
    for example, scorer in zip(sample.examples, scorers, strict=True):
        pairs = [example.extra.sources]
        if example.person.id in revised:
            pairs.append(
                {
                    "the stored text": example.features,
                    "their other revision": revised[example.person.id],
                }
            )
        yield from ({name: scorer.log_odds(text) for name, text in pair.items()} for pair in pairs)
