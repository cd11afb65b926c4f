"""A trained model with its record: what it learned from, and how well it did."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from crawler.errors import UserError
from crawler.people import Person
from lexicon.markers import Lexicon, default_lexicon
from profiler.analysis.finders import READER, Reader
from profiler.analysis.pipeline import Analyser
from profiler.model_file import load_model, save_model
from profiler.models.features import Features
from profiler.models.methods import DEFAULT_METHOD, METHODS, method_named
from profiler.models.roster import Roster
from profiler.models.scorer import Scorer
from profiler.models.vocabulary import DATA, numbered
from profiler.render.frames import data_frame
from profiler.stats.intervals import Array

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Model:
    method: str
    #: The labels' file, the number of people, the text selected and the analyser's version.
    trained_on: dict[str, Any]
    #: Cross-validated figures, by measure and then by trait.
    performance: dict[str, dict[str, float | None]]
    #: The fingerprint of the user's own lexicon, if training used one.
    lexicon: str | None
    #: What the rows of the scorers' weights stand for.
    words: list[str]
    #: Percentiles 0 to 100 of the training people's held-out log-odds, a column for each trait.
    reference: Array
    #: None for a method that learns from nobody.
    roster: Roster | None
    scorer: Scorer
    #: The models of the cross-validation, for the people whom `scorer` has seen.
    folds: Sequence[Scorer]

    def __repr__(self) -> str:
        return f"<Model {self.method}: {self.reference_set}>"

    def to_frame(self) -> "pandas.DataFrame":
        """How well it did, with a row for each trait and a column for each measure."""
        return data_frame(self.performance).rename_axis("trait").reset_index()

    @property
    def traits(self) -> Sequence[str]:
        return self.scorer.traits

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return numbered(self.words)

    @property
    def fingerprint(self) -> str:
        """A short hash of the weights, by which a paper can name this very model."""
        weights = self.scorer.weights.tobytes() + self.scorer.baseline.tobytes()
        return hashlib.sha256(weights).hexdigest()[:16]

    @property
    def reference_set(self) -> str:
        """Whom the percentiles are among."""
        people = self.trained_on.get("described_as", f"people in {self.trained_on['labels']}")
        return f"{self.trained_on['people']:,} {people}"

    @property
    def reader(self) -> str:
        """The name and version of the reader whose statements it learned from, if any."""
        return self.trained_on.get("reader") or ""

    def fold_of(self, person: Person, text: Features) -> int | None:
        """The fold that never saw a person whom the model was trained on."""
        return self.roster.fold_of(person, text) if self.roster else None

    def scorer_for(self, person: Person, text: Features) -> Scorer:
        """A scorer that never saw this person."""
        fold = self.fold_of(person, text)
        return self.scorer if fold is None else self.folds[fold]

    def percentiles(self, log_odds: Array) -> list[float]:
        """Someone who ties with others takes their middle rank."""
        ranks, found = np.arange(len(self.reference)), []
        for value, column in zip(log_odds, self.reference.T, strict=True):
            below, above = np.interp(value, column, ranks), np.interp(-value, -column[::-1], ranks)
            found.append(float(np.clip((below + 100 - above) / 2, 1, 99)))
        return found

    def analyser(self, lexicon: Lexicon | None = None, reader: Reader = READER) -> Analyser:
        """What a profile by this model needs to have found in a text."""
        lexicon = lexicon or default_lexicon()
        if self.lexicon not in (None, lexicon.fingerprint):
            raise UserError("This model learned from your own lexicon. Give it with --lexicon.")
        return Analyser(lexicon, adjectives=self.scorer.needs.adjectives, reader=reader)

    def save(self, path: str | Path) -> None:
        parts = {
            "roster": self.roster and _stored(self.roster),
            "scorer": _stored(self.scorer),
            "folds": [_stored(fold) for fold in self.folds],
        }
        save_model(Path(path), "biographies", _stored(self) | parts)

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        return load_model(Path(path), "biographies", cls._from_stored)

    @classmethod
    def shipped(cls, method: str = DEFAULT_METHOD) -> "Model":
        """The model that comes with the package."""
        return cls.load(DATA / f"{method_named(method).name}.json")

    @classmethod
    def _from_stored(cls, content: dict[str, Any]) -> "Model":
        kind = METHODS[content["method"]]
        values = {field.name: content[field.name] for field in fields(cls)}
        values["roster"] = content["roster"] and Roster(**content["roster"])
        values["scorer"] = kind(**content["scorer"])
        values["folds"] = [kind(**fold) for fold in content["folds"]]
        model = cls(**values)
        model._check()
        return model

    def _check(self) -> None:
        """Raise one of Python's own errors where the parts of a stored model do not fit."""
        shape = (len(self.traits),)
        for scorer in [self.scorer, *self.folds]:
            scorer.check(shape, len(scorer.words(self.words)))
        if self.reference.shape != (101, *shape) or not np.isfinite(self.reference).all():
            raise ValueError("reference")
        if self.roster:
            self.roster.check(len(self.folds))
        for measure in ("accuracy", "majority_baseline", "verdict_share", "verdict_accuracy"):
            for trait in [*self.traits, "mean"]:
                float(self.performance[measure][trait] or 0)
        if not all(isinstance(one, str) for one in [self.reference_set, self.reader, *self.words]):
            raise ValueError("text")


def _stored(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}
