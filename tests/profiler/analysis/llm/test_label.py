import json
from pathlib import Path

import pytest

from profiler import UserError
from tests.chat import error, sentences
from tests.corpora import write_texts
from training.statements import examples, label


def test_new_labels_are_those_that_training_reads_and_a_run_resumes(chat, monkeypatch):
    rows = [
        {"name": "Ada Byron", "url": "ada", "text": "Ada was born. She whistled all day."},
        {"name": "Bea Wolfe", "url": "bea", "text": "Bea sulked. She died."},
    ]
    arguments = ["--texts", str(write_texts(Path("texts.jsonl"), rows)), "--out", "labels.jsonl"]
    chat.fault = lambda body: "sulked" in sentences(body)[1] and error(400)
    with pytest.raises(UserError, match="1 text got no labels"):
        label.main(arguments)
    assert json.loads(Path("labels.jsonl").read_text())["url"] == "ada"
    chat.fault = lambda body: None
    label.main(arguments)
    monkeypatch.setattr(examples, "LABELS", Path("labels.jsonl"))
    assert examples.own_labels() == {
        "ada": {0: "no", 14: "h2 con+"},
        "bea": {0: "h2 tem-", 12: "no"},
    }
    assert len(chat.passages) == 3
