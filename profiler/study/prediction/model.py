"""A fitted model of authors: predict with it, audit it, save it and load it."""

import importlib
import json
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from crawler.errors import UserError
from crawler.files.tables import column_key
from crawler.processes import batches
from profiler.model_file import load_model, save_model
from profiler.parallel import parallel_map
from profiler.progress import counted, track
from profiler.render.output import write_csv, write_text
from profiler.stats.audit import Audit, audit_classes, audit_numbers
from profiler.stats.intervals import Array
from profiler.study.corpus.authors import AuthorSource, read_authors
from profiler.study.corpus.messages import MessageSource
from profiler.study.prediction.learner import Learner, restore, state_of
from profiler.study.prediction.outcomes import Outcome, group_names
from profiler.study.prediction.tally import AuthorTally, feeds

#: Each method's module and estimator.
METHODS = {
    "auto": ("auto", "Blend"),
    "ridge": ("ridge", "PairwiseRidge"),
    "word-distance": ("word_distance", "WordDistance"),
    "char-cnn": ("char_cnn", "CharCnn"),
}
_JSON_LINES = (".ndjson", ".jsonl")
# Authors are counted and predicted a few at a time, so that their counts never add up.
_PART_CHARACTERS = 5_000_000


@dataclass(frozen=True)
class AuthorPredictions:
    #: ``author`` and then each outcome, ready for ``pandas.DataFrame``.
    columns: dict[str, list[Any]]
    notes: list[str]

    def write(self, path: str | os.PathLike[str]) -> None:
        """A CSV table, or PAN's format if the name ends in .ndjson or .jsonl."""
        path, rows = Path(path), zip(*self.columns.values(), strict=True)
        if not is_pan_file(path):
            write_csv(path, list(self.columns), rows)
            return
        keys = ["id", *list(self.columns)[1:]]
        records = (dict(zip(keys, map(_as_json, row), strict=True)) for row in rows)
        write_text(path, "".join(json.dumps(record) + "\n" for record in records))


@dataclass(frozen=True)
class GroupAudit:
    group: str
    outcomes: dict[str, Audit]
    notes: list[str]


@dataclass(frozen=True)
class AuthorModel:
    method: str
    outcomes: list[Outcome]
    learner: Learner
    #: What each outcome is taken to be for an author without text.
    baselines: Array
    #: Hashes of the training authors' texts, and what models that had not seen them predicted.
    fingerprints: Array
    held_out: Array
    #: What the model was trained on, and how well it did.
    record: dict[str, Any]

    def predict(self, messages: MessageSource) -> AuthorPredictions:
        """The outcomes of every author in the messages, in the user's own values."""
        tally, predicted = self._predict(messages)
        columns = {o.name: o.spell(own) for o, own in zip(self.outcomes, predicted.T, strict=True)}
        notes = []
        if silent := int((~tally.has_text).sum()):
            notes.append(
                f"{counted(silent, 'author')} without text got the most common class or the mean."
            )
        if seen := int(np.isin(tally.fingerprints, self.fingerprints).sum()):
            notes.append(
                f"The model was trained on {seen:,} of these authors, so it fits them better than "
                "it would new ones. For its accuracy, see the report of the fit."
            )
        return AuthorPredictions({"author": tally.authors, **columns}, notes)

    def audit(self, messages: MessageSource, authors: AuthorSource, group: str) -> GroupAudit:
        """Errors by group. Training authors count with their held-out predictions."""
        table = read_authors(authors)
        group = table.column(group)
        outcomes = [o for o in self.outcomes if column_key(o.name) in table.columns]
        if not outcomes:
            names = ", ".join(outcome.name for outcome in self.outcomes)
            raise UserError(f"The authors have no column for any of the model's outcomes: {names}.")
        tally, predicted = self._predict(messages)
        join = table.join(tally.authors)
        notes = join.notes() + self._hold_out(tally, predicted)
        groups = group_names(table.variable(group, tally.authors))
        if unplaced := int((groups == "").sum()) - len(join.without_row):
            notes.append(f"Left out {counted(unplaced, 'author')} without a value of {group}.")
        predicted[~tally.has_text] = np.nan
        audits = {}
        for outcome in outcomes:
            truth, classes = outcome.truth(table, tally.authors)
            own = predicted[:, self.outcomes.index(outcome)]
            audits[outcome.name] = audit_codes(truth, own, groups, classes)
        if not any(audit.groups for audit in audits.values()):
            raise UserError(f"No author is left to audit. {' '.join(notes)}")
        return GroupAudit(group, audits, notes)

    def save(self, path: str | os.PathLike[str]) -> None:
        outcomes = [{"name": outcome.name, "levels": outcome.levels} for outcome in self.outcomes]
        content = {"record": self.record} | vars(self)
        save_model(
            Path(path),
            "authors",
            content | {"outcomes": outcomes, "learner": state_of(self.learner)},
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "AuthorModel":
        def build(content: dict[str, Any]) -> "AuthorModel":
            model = cls(
                content["method"],
                [Outcome(one["name"], tuple(one["levels"])) for one in content["outcomes"]],
                restore(learner_of(content["method"]), content["learner"]),
                *(content[key] for key in ("baselines", "fingerprints", "held_out", "record")),
            )
            # Damage shows here, and not after hours of reading the user's messages.
            model.predict([("trial", "A trial of the model.")])
            return model

        return load_model(Path(path), "authors", build)

    def _predict(self, messages: MessageSource) -> tuple[AuthorTally, Array]:
        tally = AuthorTally(messages)
        parts = batches(feeds(tally), lambda texts: sum(map(len, texts)) + 1, _PART_CHARACTERS)
        spread = map if self.learner.heavy else parallel_map
        found = spread(partial(_predict_part, self.learner), parts)
        predicted = np.vstack(list(track(found, "Predicting batches of authors")))
        predicted[~tally.has_text] = self.baselines
        return tally, predicted

    def _hold_out(self, tally: AuthorTally, predicted: Array) -> list[str]:
        """A model all but memorises its training authors, which would hide every gap."""
        places = {mark: row for row, mark in enumerate(self.fingerprints.tolist())}
        rows = np.array([places.get(mark, -1) for mark in tally.fingerprints.tolist()])
        seen = rows >= 0
        predicted[seen] = self.held_out[rows[seen]]
        notes = []
        if lacking := int(np.isnan(predicted).all(axis=1).sum()):
            notes.append(
                f"Left out {counted(lacking, 'training author')} whom the fit never held out. "
                "Audit other authors, or fit with --folds 5."
            )
        if replaced := int(seen.sum()) - lacking:
            notes.append(f"Used held-out predictions for {counted(replaced, 'training author')}.")
        return notes


def is_pan_file(path: Path) -> bool:
    """Whether predictions go here in PAN's format or as CSV. Other formats' names are refused."""
    if path.suffix.lower() not in {"", ".csv", ".txt", *_JSON_LINES}:
        raise UserError(f"{path.name}: predictions are written as .csv, or as PAN's .ndjson.")
    return path.suffix.lower() in _JSON_LINES


def learner_of(method: str) -> type[Learner]:
    module, name = METHODS[method]
    kind: type[Learner] = getattr(importlib.import_module(f"{__package__}.methods.{module}"), name)
    return kind


def audit_codes(truth: Array, predicted: Array, groups: Array, classes: list[str]) -> Audit:
    """Audit the authors who have a truth, a prediction and a group."""
    known = ~np.isnan(truth) & ~np.isnan(predicted) & (groups != "")
    if not classes:
        return audit_numbers(truth[known], predicted[known], groups[known])
    names = np.array(classes, object)
    true, guessed = (names[codes[known].astype(int)] for codes in (truth, predicted))
    return audit_classes(true, guessed, groups[known], classes)


def _predict_part(learner: Learner, authors: list[list[str]]) -> Array:
    messages = ((str(number), text) for number, texts in enumerate(authors) for text in texts)
    return learner.predict(learner.read(messages, parallel=False))


def _as_json(value: object) -> object:
    """PAN's ids are numbers. One with a leading zero stays text, or it would lose it."""
    whole = isinstance(value, str) and value.isascii() and value.isdecimal() and len(value) < 19
    return int(str(value)) if whole and str(int(str(value))) == value else value
