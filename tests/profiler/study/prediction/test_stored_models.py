"""A model of authors that a release stored must predict the same in every later one."""

import json
from pathlib import Path

import pytest

from profiler.study import AuthorModel

MODELS = sorted((Path(__file__).parents[3] / "formats").glob("*/authors/*.json.gz"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parts[-3]}-{path.name}")
def test_a_stored_model_predicts_what_its_release_did(path):
    if "cnn" in path.name:
        pytest.importorskip("optax")
    stored = json.loads(path.with_name("predictions.json").read_text())
    expected = stored[path.name.removesuffix(".json.gz")]
    found = AuthorModel.load(path).predict(stored["messages"]).columns
    for column, values in expected.items():
        assert found[column] == pytest.approx(values, abs=2e-4), column
    assert found["text_flag"][-1] == "no text"
