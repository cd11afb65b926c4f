import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestCentroid

from profiler.model_file import load_model, save_model
from profiler.study.prediction.fitting import fit
from profiler.study.prediction.methods._classifiers import CLASSIFIERS, classify, train
from profiler.study.prediction.methods.word_distance import WordDistance, word_distances


def test_distance_follows_the_papers_equations():
    # Classes 0, 1 and 2 wrote 60, 30 and 10 of 100 messages. The first word has 3, 1 and 0 users.
    counts = sparse.csr_array([[9, 1], [1, 0], [2, 0], [1, 0], [0, 0], [0, 4]])
    labels, messages = np.array([0, 0, 0, 1, 1, 2]), np.array([20, 20, 20, 15, 15, 10])
    distances, owners = word_distances(counts, labels, messages)
    assert distances == pytest.approx([(5 - 10 / 3) + (5 - 0), (10 - 10 / 6) + (10 - 0)])
    assert owners.tolist() == [0, 2]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_stored_classifier_predicts_as_scikit_learns_does(name, classes, tmp_path):
    random = np.random.default_rng(0)
    X, unseen = random.random((2, 80, 6), dtype=np.float32)
    labels = 3 * X[:, :classes].argmax(axis=1)
    save_model(tmp_path / "model", "authors", train(name, X, labels))
    theirs = (CLASSIFIERS[name] or NearestCentroid)().fit(X, labels).predict(unseen)
    assert classify(load_model(tmp_path / "model", "authors", dict), unseen).tolist() == [*theirs]


def test_cleaning_leaves_content_words():
    text = (
        "The gardens were lovely with @gardener and the #roses 2day!! 42 :) 🌹 https://example.org"
    )
    words = WordDistance().read([("a", text)], training=True).blocks["words"]
    assert words.keys.tolist() == ["en gardener", "en gardens", "en lovely", "en roses"]


def test_each_language_gets_its_own_model():
    # "Pan" marks a cook in English and a rower in Spanish, so no one model could serve both.
    texts = {
        ("en", "cook"): "This morning I thought that I would bring the pan with me",
        ("en", "rower"): "This morning I thought that I would bring the boat with me",
        ("es", "cook"): "Esta mañana pensé que sería bueno llevar el boat conmigo",
        ("es", "rower"): "Esta mañana pensé que sería bueno llevar el pan conmigo",
    }
    people = [key for key in texts for _ in range(22)]
    messages = [(str(number), texts[key]) for number, key in enumerate(people)]
    authors = {"author": range(len(people)), "job": [job for _, job in people]}
    found = fit(messages, authors, "job", "word-distance", folds=0)
    assert len(found.results["job"].choices) == 2
    unseen = [*enumerate(texts.values()), (4, "Heute Morgen habe ich das Boot mitgebracht")]
    assert found.model.predict(unseen).columns["job"][:4] == ["cook", "rower"] * 2
