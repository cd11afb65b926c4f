"""The word-distance method of PAN 2019's celebrity profiling task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from crawler.errors import UserError
from profiler.progress import counted
from profiler.stats.intervals import Array
from profiler.study.prediction.counts import CountMatrix, Counts, count_features
from profiler.study.prediction.crank import pan_f1
from profiler.study.prediction.languages import UNDETERMINED, count_by_language, stop_words
from profiler.study.prediction.learner import TOP_WORDS, Inference, Learner, Pairs, TopWords, bands
from profiler.study.prediction.methods._classifiers import (
    CLASSIFIERS,
    classify,
    decision_scores,
    train,
)
from profiler.study.prediction.outcomes import Outcome

#: An author writes in a language if it has this share of their messages.
MIN_SHARE = 0.2
#: A language gets a model if this many authors write in it. The rest share one, as "other".
MIN_WRITERS = 30
#: Each value of a number is a class, as each birth year is in the paper, up to this many.
MOST_CLASSES = 80

_OTHER = "other"


@dataclass(eq=False)
class WordDistance(Learner):
    """For each outcome and language, the best of six classifiers on the most distant `words`.

    `years` lists the outcomes that are birth years, which PAN scores within a window.
    """

    can_protect = False

    words: int = 1000
    years: Sequence[int] = ()

    def set_outcomes(self, outcomes: Sequence[Outcome]) -> None:
        super().set_outcomes(outcomes)
        self.years = [number for number, outcome in enumerate(outcomes) if outcome.is_year]

    def read(self, messages: Pairs, *, training: bool = False, parallel: bool = True) -> Counts:
        counts = count_features(messages, count_by_language, parallel=parallel)
        if not training:
            return counts
        words = counts.blocks["words"]
        pairs = (key.split(" ") for key in words.keys)
        kept = [number for number, (tag, word) in enumerate(pairs) if word not in stop_words(tag)]
        cleaned = CountMatrix(words.matrix[:, kept], words.keys[kept])
        return Counts(counts.blocks | {"words": cleaned})

    def _fit(self, X: Counts, y: Array, protected: Array) -> None:
        messages = X.blocks["messages"]
        counts = messages.matrix.toarray()
        counts[:, [tag == UNDETERMINED for tag in messages.keys]] = 0
        writers = (counts >= np.maximum(MIN_SHARE * counts.sum(axis=1)[:, None], 1)).sum(axis=0)
        ranked = np.argsort(-writers, kind="stable")
        own = [ranked[0], *(column for column in ranked[1:] if writers[column] >= MIN_WRITERS)]
        self.languages_ = [messages.keys[column] for column in own]
        self.outcomes_: list[dict[str, Any]] = [{} for _ in self.classes]
        sizes = self._messages(X)
        for (language, words), size in zip(self._words(X).items(), sizes.T, strict=True):
            writes = size >= np.maximum(MIN_SHARE * sizes.sum(axis=1), 1)
            for outcome, (values, models) in enumerate(zip(y.T, self.outcomes_, strict=True)):
                rows = np.flatnonzero(writes & ~np.isnan(values))
                if len(rows) >= (MIN_WRITERS if models else 2) and len(words.keys):
                    own_words = CountMatrix(words.matrix[rows], words.keys)
                    models[language] = self._fit_one(own_words, values[rows], size[rows], outcome)
        if not all(self.outcomes_):
            raise UserError("Cleaning leaves too few authors with any words. Use --method auto.")

    def infer(self, X: Counts) -> Inference:
        """By the model of the language that has most of the author's messages."""
        sizes, words = self._messages(X), self._words(X)
        predicted = np.empty((len(X), len(self.classes)))
        class_scores = [np.zeros((len(X), classes)) for classes in self.classes]
        for column, scores, models in zip(predicted.T, class_scores, self.outcomes_, strict=True):
            chosen = sizes[:, [list(words).index(tag) for tag in models]].argmax(axis=1)
            for number, (language, model) in enumerate(models.items()):
                rows, classifier = np.flatnonzero(chosen == number), model["classifier"]
                if not len(rows):
                    continue
                features = _features(words[language].select(model["words"])[rows])
                column[rows] = model["values"][classify(classifier, features)]
                if scores.size:
                    # Version 0.1 stored no spread, and has no calibration that would need one.
                    own = decision_scores(classifier, features) / model.get("spread", 1)
                    # A class that this language's authors lack ranks last.
                    scores[rows] = own.min(axis=1, keepdims=True)
                    scores[np.ix_(rows, model["values"][classifier["classes"]].astype(int))] = own
        return Inference(predicted, class_scores)

    def contrasts(self, outcome: int) -> list[TopWords]:
        model = next(iter(self.outcomes_[outcome].values()))
        owners = model["values"][model["owners"]]

        def words(own: Array) -> list[str]:
            return [model["words"][column] for column in np.flatnonzero(own)[:TOP_WORDS]]

        if not (classes := self.classes[outcome]):
            early = owners < np.median(model["values"])
            return [TopWords(None, None, words(early), words(~early))]
        if classes == 2:
            return [TopWords(0, 1, words(owners == 0), words(owners == 1))]
        return [TopWords(None, label, [], words(owners == label)) for label in range(classes)]

    def vocabulary_sizes(self) -> dict[str, int]:
        models = (model for languages in self.outcomes_ for model in languages.values())
        return {"words": len({word for model in models for word in model["words"]})}

    def describe(self, protect: str | None) -> str:
        return (
            "Following the word-distance entry in PAN 2019's celebrity profiling task, messages "
            "were split by language and cleaned. For each outcome and language, up to "
            f"{counted(self.words, 'word')} with the greatest class-weighted distance were "
            "selected, and the best of six classifiers was chosen on a fifth of the training "
            "authors."
        )

    def choices(self, outcome: int) -> dict[str, str]:
        return {
            f"classifier for language {language}": model["classifier"]["name"]
            for language, model in self.outcomes_[outcome].items()
        }

    def _fit_one(
        self, words: CountMatrix, values: Array, messages: Array, outcome: int
    ) -> dict[str, Any]:
        labels, means = bands(values, len(values) if self.classes[outcome] else MOST_CLASSES)
        # The paper's 80/20 split picks the classifier. The fifth plays no part in choosing words.
        test = np.arange(len(labels)) % 5 == 0
        columns, _ = most_distant(words.matrix[~test], labels[~test], messages[~test], self.words)
        X = _features(words.matrix[:, columns])

        def merit(name: str) -> float:
            guesses = means[classify(train(name, X[~test], labels[~test]), X[test])]
            if self.classes[outcome] or outcome in self.years:
                return pan_f1(values[test].tolist(), guesses.tolist(), years=outcome in self.years)
            return -float(np.mean((guesses - values[test]) ** 2))

        best = max(CLASSIFIERS, key=merit)
        columns, owners = most_distant(words.matrix, labels, messages, self.words)
        X = _features(words.matrix[:, columns])
        classifier = train(best, X, labels)
        return {
            "words": words.keys[columns].tolist(),
            "owners": owners,
            "values": means,
            "classifier": classifier,
            # Dividing by this puts the six classifiers' scores on one scale.
            "spread": float(decision_scores(classifier, X).std()) or 1.0,
        }

    def _messages(self, X: Counts) -> Array:
        """How many messages each author has in each of the model's languages, and in others."""
        messages = X.blocks["messages"]
        own = messages.select([*self.languages_, UNDETERMINED]).toarray()
        return np.column_stack([own[:, :-1], messages.matrix.sum(axis=1) - own.sum(axis=1)])

    def _words(self, X: Counts) -> dict[str, CountMatrix]:
        """The counts in each of the model's languages, and in others."""
        words = X.blocks["words"]
        places: dict[str, list[tuple[int, str]]] = {tag: [] for tag in [*self.languages_, _OTHER]}
        for column, key in enumerate(words.keys):
            tag, word = key.split(" ")
            places.get(tag, places[_OTHER]).append((column, word))
        blocks = {}
        for language, found in places.items():
            numbers: dict[str, int] = {}
            targets = [numbers.setdefault(word, len(numbers)) for _, word in found]
            cells = (np.ones(len(found), np.float32), ([column for column, _ in found], targets))
            merging = sparse.csc_array(cells, (len(words.keys), len(numbers)))
            blocks[language] = CountMatrix(words.matrix @ merging, np.array(list(numbers), object))
        return blocks


def word_distances(counts: sparse.csc_array, labels: Array, messages: Array) -> tuple[Array, Array]:
    """Each word's distance, and the class that uses it most (the paper's equations 1 to 4).

    A class's count of users is multiplied by all messages over its own, to offset its size.
    """
    classes, codes = np.unique(labels, return_inverse=True)
    ratios = messages.sum() / np.bincount(codes, messages)
    members = sparse.csc_array((ratios[codes], (codes, np.arange(len(codes)))))
    users = (members @ (counts > 0)).tocsc()
    distances = len(classes) * users.max(axis=0).toarray() - users.sum(axis=0)
    return distances, classes[users.argmax(axis=0)]


def most_distant(
    counts: sparse.csc_array, labels: Array, messages: Array, size: int
) -> tuple[Array, Array]:
    """The columns of the most distant words, best first, and the class that each stands for."""
    used = np.flatnonzero(np.diff(counts.indptr))
    used = used if len(used) else np.arange(1)
    distances, owners = word_distances(counts[:, used], labels, messages)
    order = np.argsort(-distances, kind="stable")[:size]
    return used[order], owners[order]


def _features(counts: sparse.csc_array) -> Array:
    rows: Array = normalize(np.log1p(counts.toarray()))
    return rows


METHOD = WordDistance
