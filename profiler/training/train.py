"""Train a model on the user's labels."""

import math
from dataclasses import replace

import numpy as np

from crawler.files.frames import TableSource, table_name
from lexicon.markers import Lexicon, default_lexicon
from lexicon.version import ADJECTIVES_VERSION, MENTIONS_VERSION
from profiler.analysis.finders import READER, Reader
from profiler.database import Database
from profiler.models.folds import deal_folds
from profiler.models.methods import DEFAULT_LEARNER, method_named
from profiler.models.model import Model
from profiler.models.roster import Roster
from profiler.models.vocabulary import vocabulary
from profiler.selection import EVERYTHING, Selection
from profiler.training.measures import Measures
from profiler.training.protocols import FOLDS, TraitPredictions, fit_each
from profiler.training.sample import analyser_for, read_sample


def train(
    db: Database,
    labels: TableSource,
    method: str = DEFAULT_LEARNER,
    *,
    protect: bool = True,
    lexicon: Lexicon | None = None,
    reader: Reader = READER,
    selection: Selection = EVERYTHING,
) -> Model:
    """Fit a method on everyone, and once more for each fold, to say how well it does.

    The portrait learns nothing from labels. It takes these people as its percentiles' reference.
    """
    needs, lexicon = method_named(method).needs, lexicon or default_lexicon()
    sample = read_sample(db, labels, analyser_for([needs], lexicon, reader), selection)
    checked = sample.usable if needs.labels else sample.announced
    sample = replace(checked(table_name(labels)), protect=protect)
    folds = deal_folds(sample.high, FOLDS, seed=0)
    trainings = [folds != fold for fold in np.unique(folds)] if needs.labels else []
    scorer, *fold_scorers = fit_each(method, sample, [folds >= 0, *trainings])
    scorers = [fold_scorers[fold] if fold_scorers else scorer for fold in folds]
    held_out = TraitPredictions.of(scorers, sample.features)
    people = [example.person for example in sample.examples]
    return Model(
        method=scorer.name,
        trained_on={
            "labels": table_name(labels).name,
            "people": len(people),
            "left_out": {reason: count for reason, count in sample.left_out.items() if count},
            "gender_protected": protect and needs.topics,
            "text": selection.describe() or "all kept pages",
            "analyser": ADJECTIVES_VERSION if needs.adjectives else MENTIONS_VERSION,
            "reader": f"{reader.name} {reader.fingerprint}" if needs.statements else None,
        },
        performance={
            measure: {
                trait: None if math.isnan(figure.value) else round(figure.value, 4)
                for trait, figure in figures.items()
            }
            for measure, figures in Measures(sample, resampled=0).summary(held_out).items()
        },
        lexicon=lexicon.fingerprint if needs.mentions and lexicon != default_lexicon() else None,
        words=vocabulary().words if needs.topics else [],
        reference=np.percentile(held_out.log_odds[0], range(101), axis=0),
        roster=Roster.of(people, sample.features, folds) if needs.labels else None,
        scorer=scorer,
        folds=fold_scorers,
    )
