"""Print the accuracy figures of docs/predict.md and docs/pan.md.

Name any of the parts below to run only those: python -m benchmarks.author_accuracy methods years
"""

import csv
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import RidgeClassifierCV
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict

from benchmarks.predicting import CORPORA, PEER
from profiler.stats.intervals import correlation
from profiler.stats.ridge import PENALTIES
from profiler.study.corpus.authors import read_authors
from profiler.study.corpus.messages import read_messages
from profiler.study.prediction.fitting import FOLDS, fit
from profiler.study.prediction.fitting import splits as fold_masks
from profiler.study.prediction.learner import Learner
from profiler.study.prediction.methods.char_cnn import BATCH, CharCnn
from profiler.study.prediction.methods.ridge import PairwiseRidge
from profiler.study.prediction.outcomes import as_outcome
from profiler.study.prediction.tally import AuthorTally


def methods() -> None:
    """Each method on each corpus."""
    for corpus, (messages, authors, outcomes) in CORPORA.items():
        for method in ["ridge", "auto", *(["word-distance"] if corpus == "congress" else [])]:
            for name, result in fit(messages, authors, outcomes, method).results.items():
                figures = (
                    f"{key} {figure.model} (baseline {figure.baseline:.3f})"
                    for key, figure in result.scores.figures.items()
                    if key in {"accuracy", "r2", "pan_f1"}
                )
                print(corpus, method, name, *figures, sep=" | ")


def splits() -> None:
    """How far `ridge` moves with the luck of the folds, beside scikit-learn on the same folds."""
    for corpus, names in [("essays", ["openness"]), ("congress", ["gender"])]:
        learner = PairwiseRidge()
        X, y = _prepare(learner, corpus, names)
        texts = defaultdict(list)
        for author, text in read_messages(CORPORA[corpus][0]):
            texts[author].append(text)
        counts = CountVectorizer().fit_transform(map("\n".join, texts.values()))
        folds = [KFold(5, shuffle=True, random_state=seed) for seed in range(10)]
        ours = [np.mean(cross_val_predict(learner, X, y, cv=cv) == y) for cv in folds]
        theirs = [np.mean([_plain(counts, y[:, 0], *one) for one in cv.split(y)]) for cv in folds]
        for who, own in [("ridge", ours), (PEER, theirs)]:
            spread = f"mean {np.mean(own):.3f}, {min(own):.3f} to {max(own):.3f}"
            print(corpus, *names, who, spread, sep=" | ")


def years() -> None:
    """Why `word-distance` fails on birth years: whose words it picks, and how its guesses vary."""
    found = fit(*CORPORA["congress"][:2], "birthyear", "word-distance")
    truth, guess = found.results["birthyear"].truth, found.results["birthyear"].held_out
    english, sizes = vars(found.model.learner)["outcomes_"][0]["en"], Counter(truth)
    private = sum(sizes[year] == 1 for year in english["values"][english["owners"]])
    print(
        f"{len(sizes)} years | {private} words stand for a year with one author | "
        f"r {correlation(truth, guess)} | spread {guess.std() / truth.std():.2f} of the truth's"
    )


def protect() -> None:
    """Thin the bloggers until four in five men are adults, and four in five women are teens."""
    messages, table, _ = CORPORA["blogs"]
    random, cells = np.random.default_rng(0), {}
    for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines()):
        cells.setdefault((row["gender"], int(row["age"]) >= 20), []).append(row["author"])
    rows = [
        (author, gender, adult)
        for (gender, adult), own in cells.items()
        for author in random.permutation(own)[: 360 if adult == (gender == "male") else 90]
    ]
    authors = dict(zip(["author", "gender", "adult"], zip(*rows, strict=True), strict=True))
    chosen = set(authors["author"])
    texts = [message for message in read_messages(messages) if message.author in chosen]
    for method in ("ridge", "auto"):
        result = fit(texts, authors, "gender", method, protect="adult").results["gender"]
        change = result.protection
        assert change is not None
        for scores, audit in [(change.scores_before, change.before), (result.scores, change.after)]:
            accuracy = scores.figures["accuracy"]
            gaps = (f"{rate} gap {gap.difference}" for rate, gap in audit.gaps.items())
            print(
                method, len(rows), f"{accuracy.model} ({accuracy.baseline:.3f})", *gaps, sep=" | "
            )


def lengths() -> None:
    """Train on three quarters of the bloggers, and predict the rest from their first words."""
    messages, table, outcomes = CORPORA["blogs"]
    training, unseen = [], defaultdict(list)
    for author, text in read_messages(messages):
        if int(author) % 4:
            training.append((author, text))
        else:
            unseen[author] += text.split()
    model = fit(training, table, outcomes, folds=0).model
    gender, age = (read_authors(table).variable(name, list(unseen)) for name in outcomes)
    print(f"flagged under {model.record['enough_words']} words | mean {gender.values.mean():.3f}")
    for words in (30, 100, 300, 1000, None):
        found = model.predict((name, " ".join(own[:words])) for name, own in unseen.items()).columns
        chance = np.array(found[f"gender_probability_{gender.levels[1]}"])
        print(
            f"{words or 'all'} words | accuracy {np.mean(chance.round() == gender.values):.3f} | "
            f"confidence {np.maximum(chance, 1 - chance).mean():.3f} | "
            f"R² {r2_score(age.values, found['age']):.2f}"
        )


def network() -> None:
    """The default network beside `ridge`, on one fifth of the bloggers."""
    for learner in (PairwiseRidge(), CharCnn()):
        X, y = _prepare(learner, "blogs", ["gender"])
        test, started = fold_masks(y, FOLDS)[0], time.process_time()
        hits = learner.fit(X[~test], y[~test]).predict(X[test]) == y[test]
        mode = y[~test].mean().round()
        print(
            f"{type(learner).__name__} | {hits.sum()} of {len(hits)} right | baseline "
            f"{(y[test] == mode).mean():.3f} | {time.process_time() - started:.0f} CPU s"
        )


def depth() -> None:
    """What an epoch of the paper's full network would cost, from one step after the first."""
    from profiler.study.prediction.methods._network import descend, initial

    times = []

    def batches() -> Iterator[tuple[np.ndarray, ...]]:
        for _ in range(2):
            yield np.ones((BATCH, 4032), np.uint8), np.ones((BATCH, 1)), np.ones((BATCH, 0))
            times.append(time.process_time())

    descend(initial(49, 64, 0, 2), batches(), 2, (2,))
    print(f"49 layers from 64 filters: {(times[1] - times[0]) / BATCH:.2f} CPU s for each chunk")


def _plain(counts: sparse.csr_matrix, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> float:
    """One fold's accuracy with the words of `TfidfVectorizer(min_df=10, max_df=0.6)`."""
    users = counts[train].getnnz(axis=0)
    kept = counts[:, (users >= 10) & (users <= 0.6 * len(train))]
    X = TfidfTransformer(sublinear_tf=True).fit(kept[train]).transform(kept)
    return (
        RidgeClassifierCV(PENALTIES.astype(float)).fit(X[train], y[train]).score(X[test], y[test])
    )


def _prepare(learner: Learner, corpus: str, names: list[str]) -> tuple[object, np.ndarray]:
    tally, table = AuthorTally(CORPORA[corpus][0]), read_authors(CORPORA[corpus][1])
    X = learner.read(tally, training=True)
    columns = [as_outcome(table.variable(name, tally.authors)) for name in names]
    learner.set_params(classes=[len(outcome.levels) for outcome, _ in columns])
    return X, np.column_stack([values for _, values in columns])


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (methods, splits, years, protect, lengths, network, depth)
    }
    for name in sys.argv[1:] or parts:
        parts[name]()
