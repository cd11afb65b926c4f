"""A fitted model of authors: predict with it, audit it, save it and load it."""

import json
import os
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import log_expit, softmax

from crawler.errors import UserError
from crawler.files.tables import column_key
from crawler.processes import batches
from profiler.model_file import load_model, save_model
from profiler.parallel import parallel_map
from profiler.progress import counted, track
from profiler.render.frames import data_frame
from profiler.render.output import write_csv, write_text
from profiler.stats.audit import Audit, audit_classes, audit_numbers
from profiler.stats.intervals import Array
from profiler.study.corpus.authors import AuthorSource, read_authors
from profiler.study.corpus.messages import MessageSource
from profiler.study.prediction.languages import foreign_language
from profiler.study.prediction.learner import Inference, Learner, state_of
from profiler.study.prediction.methods import learner_of
from profiler.study.prediction.outcomes import Outcome, group_names
from profiler.study.prediction.tally import AuthorTally, feeds

if TYPE_CHECKING:
    from pandas import DataFrame

_JSON_LINES = (".ndjson", ".jsonl")
# Authors are counted and predicted a few at a time, so that their counts never add up.
_PART_CHARACTERS = 5_000_000
# What version 0.1 did not record. With no languages, none counts as another.
_UNRECORDED = {"guessing": [], "languages": [], "enough_words": 100}


@dataclass(frozen=True, repr=False)
class AuthorPredictions:
    #: ``author``, each outcome, each class's probability, ``text_words`` and ``text_flag``.
    columns: dict[str, list[Any]]
    outcomes: list[str]
    notes: list[str]

    def __repr__(self) -> str:
        authors = counted(len(self.columns["author"]), "author")
        return f"<AuthorPredictions: {', '.join(self.outcomes)} for {authors}>"

    def to_frame(self) -> "DataFrame":
        return data_frame(self.columns)

    def write(self, path: str | os.PathLike[str]) -> None:
        """A CSV table, or the outcomes alone in PAN's format if the name ends in .ndjson."""
        path = Path(path)
        if not is_pan_file(path):
            write_csv(path, list(self.columns), zip(*self.columns.values(), strict=True))
            return
        rows = zip(*(self.columns[name] for name in ["author", *self.outcomes]), strict=True)
        keys = ["id", *self.outcomes]
        records = (dict(zip(keys, map(_as_json, row), strict=True)) for row in rows)
        write_text(path, "".join(json.dumps(record) + "\n" for record in records))


@dataclass(frozen=True, repr=False)
class GroupAudit:
    group: str
    outcomes: dict[str, Audit]
    notes: list[str]

    def __repr__(self) -> str:
        return f"<GroupAudit: {', '.join(self.outcomes)} by {self.group}>"

    def to_frame(self) -> "DataFrame":
        """A row for each outcome, group and rate."""
        return data_frame(
            {"outcome": name, "group": group.name, "authors": group.size, "rate": rate}
            | asdict(estimate)
            for name, audit in self.outcomes.items()
            for group in audit.groups
            for rate, estimate in group.rates.items()
        )


@dataclass(frozen=True, repr=False)
class AuthorModel:
    method: str
    outcomes: list[Outcome]
    learner: Learner
    #: For an outcome whose class scores are not log-odds, the slopes and intercepts that make them.
    calibrations: list[Array | None]
    #: What each outcome is taken to be for an author without text.
    baselines: Array
    #: Hashes of the training authors' texts, and what models that had not seen them predicted.
    fingerprints: Array
    held_out: Array
    #: What the model was trained on, and how well it did.
    record: dict[str, Any]

    def __repr__(self) -> str:
        names = ", ".join(outcome.name for outcome in self.outcomes)
        return (
            f"<AuthorModel of {names}: {self.method}, {counted(self.record['authors'], 'author')}>"
        )

    def predict(self, messages: MessageSource) -> AuthorPredictions:
        """The outcomes of every author in the messages, in the user's own values."""
        tally, inferred = self._infer(messages)
        columns: dict[str, list[Any]] = {"author": tally.authors}
        for outcome, values in zip(self.outcomes, inferred.values.T, strict=True):
            columns[outcome.name] = outcome.spell(values)
        notes = []
        for number, outcome in enumerate(self.outcomes):
            if outcome.name in self.record["guessing"]:
                notes.append(f"When tested, the model was no better than guessing {outcome.name}.")
            probabilities = self._probabilities(number, inferred.class_scores[number])
            if probabilities is not None:
                cells = probabilities.round(4).T.astype(object)
                cells[:, tally.words == 0] = None
                names = (f"{outcome.name}_probability_{level}" for level in outcome.levels)
                columns.update(zip(names, cells.tolist(), strict=True))
            elif outcome.levels:
                notes.append(f"For probabilities of {outcome.name}, fit again with --folds 5.")
        flags = list(map(self._flag, tally.words, tally.samples))
        columns.setdefault("text_words", tally.words.tolist())
        columns.setdefault("text_flag", flags)
        notes += self._caveats(tally, flags)
        return AuthorPredictions(columns, [outcome.name for outcome in self.outcomes], notes)

    def audit(self, messages: MessageSource, authors: AuthorSource, group: str) -> GroupAudit:
        """Errors by group. Training authors count with their held-out predictions."""
        table = read_authors(authors)
        group = table.column(group)
        outcomes = [o for o in self.outcomes if column_key(o.name) in table.columns]
        if not outcomes:
            names = ", ".join(outcome.name for outcome in self.outcomes)
            raise UserError(f"The authors have no column for any of the model's outcomes: {names}.")
        tally, (predicted, _) = self._infer(messages)
        join = table.join(tally.authors)
        notes = join.notes() + self._hold_out(tally, predicted)
        groups = group_names(table.variable(group, tally.authors))
        if unplaced := int((groups == "").sum()) - len(join.without_row):
            notes.append(f"Left out {counted(unplaced, 'author')} without a value of {group}.")
        predicted[tally.words == 0] = np.nan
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
            outcomes = [Outcome(one["name"], tuple(one["levels"])) for one in content["outcomes"]]
            model = cls(
                method=content["method"],
                outcomes=outcomes,
                learner=learner_of(content["method"]).from_state(content["learner"]),
                calibrations=content.get("calibrations", [None] * len(outcomes)),
                baselines=content["baselines"],
                fingerprints=content["fingerprints"],
                held_out=content["held_out"],
                record=_UNRECORDED | content["record"],
            )
            # Damage shows here, and not after hours of reading the user's messages.
            model.predict([("trial", "A trial of the model.")])
            return model

        return load_model(Path(path), "authors", build)

    def _infer(self, messages: MessageSource) -> tuple[AuthorTally, Inference]:
        tally = AuthorTally(messages)
        parts = batches(feeds(tally), lambda texts: sum(map(len, texts)) + 1, _PART_CHARACTERS)
        spread = map if self.learner.slow else parallel_map
        found = spread(partial(_infer_part, self.learner), parts)
        inferred = Inference.stack(list(track(found, "Predicting batches of authors")))
        inferred.values[tally.words == 0] = self.baselines
        return tally, inferred

    def _probabilities(self, outcome: int, scores: Array) -> Array | None:
        """Each class's probability against the rest, scaled to a sum of one."""
        if (calibration := self.calibrations[outcome]) is not None:
            scores = scores * calibration[0] + calibration[1]
        elif not (scores.size and self.learner.is_calibrated(outcome)):
            return None
        probabilities: Array = softmax(log_expit(scores.astype(float)), axis=1)
        return probabilities

    def _flag(self, words: int, sample: list[str]) -> str:
        """Why an author's prediction is not to be trusted, or nothing."""
        if not words:
            return "no text"
        if language := foreign_language(sample, self.record["languages"]):
            return f"another language ({language})"
        return "too short" if words < self.record["enough_words"] else ""

    def _caveats(self, tally: AuthorTally, flags: list[str]) -> list[str]:
        notes = []
        if silent := flags.count("no text"):
            notes.append(
                f"{counted(silent, 'author')} without text got the most common class or the mean."
            )
        if short := flags.count("too short"):
            notes.append(
                f"Flagged {counted(short, 'author')} whose text is too short to trust: under "
                f"{counted(self.record['enough_words'], 'word')}."
            )
        if foreign := sum(flag.startswith("another language") for flag in flags):
            notes.append(
                f"Flagged {counted(foreign, 'author')} whose text is in another language than the "
                f"model's ({', '.join(self.record['languages'])})."
            )
        if seen := int(np.isin(tally.fingerprints, self.fingerprints).sum()):
            notes.append(
                f"The model was trained on {seen:,} of these authors, so it fits them better than "
                "it would new ones. For its accuracy, see the report of the fit."
            )
        return notes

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


def audit_codes(truth: Array, predicted: Array, groups: Array, classes: list[str]) -> Audit:
    """Audit the authors who have a truth, a prediction and a group."""
    known = ~np.isnan(truth) & ~np.isnan(predicted) & (groups != "")
    if not classes:
        return audit_numbers(truth[known], predicted[known], groups[known])
    names = np.array(classes, object)
    true, guessed = (names[codes[known].astype(int)] for codes in (truth, predicted))
    return audit_classes(true, guessed, groups[known], classes)


def _infer_part(learner: Learner, authors: list[list[str]]) -> Inference:
    messages = ((str(number), text) for number, texts in enumerate(authors) for text in texts)
    return learner.infer(learner.read(messages, parallel=False))


def _as_json(value: object) -> object:
    """PAN's ids are numbers. One with a leading zero stays text, or it would lose it."""
    whole = isinstance(value, str) and value.isascii() and value.isdecimal() and len(value) < 19
    return int(str(value)) if whole and str(int(str(value))) == value else value
