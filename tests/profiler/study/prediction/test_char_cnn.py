import sys

import numpy as np
import pytest

from profiler.study.prediction.fitting import fit
from profiler.study.prediction.methods.char_cnn import chunked
from profiler.study.prediction.model import AuthorModel


def test_chunks_have_the_papers_sizes_and_one_owner():
    chunks, owners = chunked([b"a" * 8100, b"b" * 4000, b"c" * 300], 4000, 4032)
    assert np.count_nonzero(chunks, axis=1).tolist() == [2700, 2700, 2700, 4000, 300]
    assert owners.tolist() == [0, 0, 0, 1, 2]


@pytest.mark.parametrize("depth", [9, 17, 29, 49])
def test_the_depth_counts_the_convolutions(depth):
    pytest.importorskip("optax")
    from profiler.study.prediction.methods._network import initial

    stages = initial(depth, 2, 0, 1)["stages"]
    assert 1 + sum(len(block) for stage in stages for block in stage) == depth


def test_a_small_network_learns_spelling_and_survives_its_file():
    pytest.importorskip("optax")
    random = np.random.default_rng(0)
    shouts = random.integers(2, size=100)
    texts = ["".join(random.choice(list("abcde "), 100)) for _ in shouts]
    messages = [(n, text.upper() if shouts[n] else text) for n, text in enumerate(texts)]
    authors = {
        "author": range(80),
        "shouts": shouts[:80],
        "volume": [None, 10, 20, *(10 + 50 * shouts[3:80])],
    }
    settings = {"filters": 4, "epochs": 8, "chunk": 64, "folds": 0}
    model = fit(messages, authors, ["shouts", "volume"], "char-cnn", **settings).model
    model.save("model.json")
    found = AuthorModel.load("model.json").predict(messages[80:]).columns
    assert found == model.predict(messages[80:]).columns
    assert found["shouts"] == [str(shout) for shout in shouts[80:]]
    assert np.abs(found["volume"] - (10 + 50 * shouts[80:])).mean() < 10


def test_without_jax_the_error_names_the_extra(cli, planted, monkeypatch):
    monkeypatch.setitem(sys.modules, "profiler.study.prediction.methods._network", None)
    monkeypatch.delattr("profiler.study.prediction.methods._network", raising=False)
    files = planted(12).write()
    result = cli("study", "fit", *files, "--outcome=pet", "--method=char-cnn", "--out=m.json")
    assert "`cnn` extra" in result.err
