"""Build lexicon/data/markers.csv: ``python -m training.markers``.

words.csv names each derived word and its basis: for an adjective the nearest published marker,
and for a noun or an adverb the adjective that it stands for.
"""

import csv
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from transformers import AutoModel, AutoTokenizer

from benchmarks.harness import SHARED
from lexicon.traits import TRAITS
from lexicon.wordlists import DATA

ENCODER = "sentence-transformers/all-mpnet-base-v2"
CLEAR_LOADING = 0.30


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


@torch.no_grad()
def embed(adjectives: list[str]) -> np.ndarray:
    phrases = [f"a {adjective} person" for adjective in adjectives]
    batch = AutoTokenizer.from_pretrained(ENCODER)(phrases, padding=True, return_tensors="pt")
    states = AutoModel.from_pretrained(ENCODER)(**batch).last_hidden_state
    summed = (states * batch["attention_mask"][..., None]).sum(1)
    return torch.nn.functional.normalize(summed).numpy()


def check(ridge: RidgeCV, vectors: np.ndarray, loadings: np.ndarray) -> None:
    """Print how well the regression places markers that it has not seen."""
    folds = KFold(10, shuffle=True, random_state=0)
    clear = np.abs(loadings).max(axis=1) >= CLEAR_LOADING
    estimates, truth = cross_val_predict(ridge, vectors, loadings, cv=folds)[clear], loadings[clear]
    own = np.arange(len(truth)), np.abs(truth).argmax(axis=1)
    high = np.mean(truth[own] > 0)
    print(f"{len(truth)} held-out markers with a loading of {CLEAR_LOADING} or more")
    print(f"right pole  {np.mean(estimates[own] * truth[own] > 0):.3f}", end=" ")
    print(f"(always the commoner: {max(high, 1 - high):.3f})")
    print(f"right trait {np.mean(np.abs(estimates).argmax(axis=1) == own[1]):.3f}", end=" ")
    print(f"(always the commonest: {np.bincount(own[1]).max() / len(truth):.3f})")


def main() -> None:
    published = {
        row["adjective"]: np.array([float(row[trait]) for trait in TRAITS])
        for row in read(SHARED / "lexicon" / "saucier_goldberg_1996.csv")
    }
    derived = read(Path(__file__).with_name("words.csv"))
    adjectives = {r["word"]: r["basis"] for r in derived if r["part_of_speech"] == "adjective"}
    known, new = np.split(embed([*published, *adjectives]), [len(published)])
    targets = np.array(list(published.values()))
    ridge = RidgeCV(np.logspace(-2, 1, 7))
    check(ridge, known, targets)

    # The encoder misreads rare words such as "irrepressible", so the synonym counts double.
    loadings = dict(published)
    estimates = ridge.fit(known, targets).predict(new)
    for (word, synonym), estimate in zip(adjectives.items(), estimates, strict=True):
        loadings[word] = (estimate + 2 * published[synonym]) / 3

    rows = [(word, "published", "adjective", "") for word in sorted(published)]
    rows += [(row["word"], "derived", row["part_of_speech"], row["basis"]) for row in derived]
    with (DATA / "markers.csv").open("w", encoding="utf-8", newline="") as table:
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(["word", "tier", "part_of_speech", "basis", *TRAITS])
        for word, tier, part, basis in rows:
            values = loadings[word if part == "adjective" else basis].round(2) + 0.0
            writer.writerow([word, tier, part, basis, *(f"{value:.2f}" for value in values)])


if __name__ == "__main__":
    main()
