"""Train a model on the user's labels."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexicon.markers import Lexicon, default_lexicon
from lexicon.version import ADJECTIVES_VERSION, MENTIONS_VERSION
from profiler.analysis.pipeline import Analyser
from profiler.database import Database
from profiler.models.classifier import deal_folds
from profiler.models.model import DEFAULT_METHOD, Model, checked_method
from profiler.models.roster import Roster
from profiler.models.vocabulary import vocabulary
from profiler.selection import EVERYTHING, Selection
from profiler.training.measures import Measures
from profiler.training.methods import fit_each
from profiler.training.protocols import FOLDS, Predictions
from profiler.training.sample import read_sample


def train(
    db: Database,
    labels: str | Path,
    method: str = DEFAULT_METHOD,
    *,
    protect: bool = True,
    lexicon: Lexicon | None = None,
    selection: Selection = EVERYTHING,
) -> Model:
    """Fit a method on everyone, and once more for each fold, to say how well it does."""
    method, lexicon = checked_method(method), lexicon or default_lexicon()
    paper = method == "paper"
    analyser = Analyser(lexicon, mentions=not paper, adjectives=paper)
    sample = read_sample(db, labels, analyser, selection).usable(Path(labels))
    sample = replace(sample, protect=protect)
    folds = deal_folds(sample.high, FOLDS, seed=0)
    trainings = [folds >= 0, *(folds != fold for fold in np.unique(folds))]
    scorer, *fold_scorers = fit_each(method, sample, trainings)
    held_out = Predictions.of([fold_scorers[fold] for fold in folds], sample.features)
    people = [example.person for example in sample.examples]
    return Model(
        method=method,
        trained_on={
            "labels": Path(labels).name,
            "people": len(people),
            "left_out": {reason: count for reason, count in sample.left_out.items() if count},
            "gender_protected": protect and method == "full",
            "text": selection.describe() or "all kept pages",
            "analyser": ADJECTIVES_VERSION if paper else MENTIONS_VERSION,
        },
        performance={
            measure: {
                trait: None if math.isnan(figure.value) else round(figure.value, 4)
                for trait, figure in figures.items()
            }
            for measure, figures in Measures(sample, resampled=0).summary(held_out).items()
        },
        lexicon=None if paper or lexicon == default_lexicon() else lexicon.fingerprint,
        words=vocabulary().words if method == "full" else [],
        reference=np.percentile(held_out.log_odds[0], range(101), axis=0),
        roster=Roster.of(people, sample.features, folds),
        scorer=scorer,
        folds=fold_scorers,
    )
