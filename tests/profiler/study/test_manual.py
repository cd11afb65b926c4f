"""The pages on studies of authors run as they are written."""

import shutil
from pathlib import Path

import pandas as pd

from tests.corpora import EXAMPLES
from tests.manual import ROOT, blocks, run_page


def test_the_worked_study_runs_on_the_example_corpus(cli):
    Path("data").symlink_to(EXAMPLES)
    Path("people.csv").write_text(dict(blocks(ROOT / "docs/extraverts.md"))["csv"])
    run_page("extraverts.md", cli)
    assert set(pd.read_csv("adjusted/correlations.csv")["n"]) == {12}


def test_the_examples_of_predicting_run(cli, planted):
    pd.DataFrame(planted.messages[:480], columns=["author", "text"]).to_csv("messages.csv")
    shutil.copy("messages.csv", "new-messages.csv")
    authors = pd.DataFrame(planted.authors).rename(columns={"owl": "gender", "region": "adult"})
    authors.to_csv("authors.csv")
    run_page("predict.md", cli)
    assert pd.read_csv("predictions.csv").columns[-1] == "text_flag"
