import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

FIT = ["study", "fit", "--out", "model.json"]


def test_a_fit_prints_and_reports_its_figures_beside_the_baseline(cli, planted, open_page):
    study = planted()
    study.authors["hobby"] = [f"<script>alert(1)</script>{h}" for h in study.authors["hobby"]]
    options = ["--outcome=Hobby,age", "--method=ridge", "--protect=pet"]
    result = cli(*FIT, *study.write(), *options)
    assert "Baseline" in result.out
    assert "gap in mean error" in result.out
    page = open_page("model.report.html", width=375)
    text = page.inner_text("main")
    for part in ("Baseline", "homogeneity", "strongest word", "</script>chess", "After: Dog"):
        assert part in text
    assert page.locator("ol.words:visible li").first.inner_text() == "campus"
    assert page.locator("svg.plot circle").count() == 90
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_every_author_gets_a_row_in_the_users_own_values(cli, planted):
    study = planted()
    study.authors["code"] = [
        {"chess": 7, "choir": 3, "rowing": 5}[h] for h in study.authors["hobby"]
    ]
    cli(*FIT, *study.write(), "--outcome=Pet", "--outcome=code", "--categorical=code", "--folds=0")
    Path("new.csv").write_text("author,text\n=x,purr purr oar regatta\nsilent,\n")
    result = cli("study", "predict", "model.json", "new.csv", "--out", "out.csv")
    common = max(["Cat", "Dog"], key=study.authors["pet"].count)
    rows = list(csv.reader(Path("out.csv").read_text().splitlines()))
    expected = [["author", "Pet", "code"], ["'=x", "Cat", "5"], ["silent", common, "7"]]
    assert [row[:3] for row in rows] == expected
    assert "1 author without text" in result.err


def test_pans_files_go_in_and_come_out(cli, planted):
    study = planted()
    with Path("feeds.ndjson").open("w") as feeds, Path("labels.ndjson").open("w") as labels:
        for number, (pet, age) in enumerate(
            zip(study.authors["pet"], study.authors["age"], strict=True)
        ):
            texts = [text for _, text in study.messages[2 * number : 2 * number + 2]]
            print(json.dumps({"id": number, "text": texts}), file=feeds)
            print(json.dumps({"id": number, "fame": pet, "birthyear": 2000 - age}), file=labels)
    options = ["--outcome=fame", "--outcome=birthyear", "--method=word-distance", "--folds=0"]
    cli(*FIT, "feeds.ndjson", "labels.ndjson", *options)
    cli("study", "predict", "model.json", "feeds.ndjson", "--out", "out.ndjson")
    first = json.loads(Path("out.ndjson").read_text().splitlines()[0])
    assert {key: type(value) for key, value in first.items()} == {
        "id": int,
        "fame": str,
        "birthyear": int,
    }
    (found,) = cli("study", "crank", "out.ndjson", "labels.ndjson", "--json").json
    assert found["partial"]
    assert found["crank"] > 0.6


def test_an_audit_prints_each_groups_matrix_and_intervals(cli, confounded):
    files = confounded(150).write()
    (fitted,) = cli(*FIT, *files, "--outcome=Member", "--words=5", "--json").json
    assert fitted["choices"] == {"words with a weight": "5"}
    asked = ["study", "audit", "model.json", *files, "--group", "Region"]
    assert "Member where region is south" in cli(*asked).out
    (found,) = cli(*asked, "--json").json
    assert found["gaps"]["false_positive"]["higher"] == "south"
    assert found["gaps"]["false_positive"]["difference"]["low"] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--outcome=height"], 'no column "height"'),
        (["--outcome=same"], "All authors have the same"),
        (["--outcome=rare"], "Only 3 authors"),
        (["--outcome=unique"], "the limit is 50"),
        (["--outcome=pet", "--min-words=500"], "Only 0 authors"),
        (["--outcome=pet", "--method=lasso"], "Choose from: auto"),
        (["--outcome=pet", "--depth=49"], "no setting --depth"),
        (["--outcome=pet", "--folds=1"], "2 or more folds"),
        (["--outcome=pet", "--protect=pet"], "both predicted and protected"),
        (["--outcome=pet", "--protect=same"], "Groups are compared"),
        (["--outcome=pet", "--method=ridge", "--max-share=0.01"], "No word is used"),
        (["--outcome=pet", "--out=study-authors.csv"], "would be overwritten"),
        (["--outcome=pet", "--out=study-authors.csv/model.json"], "not a folder"),
    ],
)
def test_a_fit_that_cannot_be_done_says_why(cli, planted, options, message):
    study = planted(60)
    study.authors |= {
        "same": ["x"] * 60,
        "rare": [1, 2, 3] + [""] * 57,
        "unique": study.authors["author"],
    }
    result = cli(*FIT, *study.write(), "--method=ridge", *options)
    assert (result.code, Path("model.json").exists()) == (1, False)
    assert message in result.err


def test_predictions_are_not_written_under_another_formats_name(cli):
    result = cli("study", "predict", "model.json", "messages.csv", "--out=out.xlsx")
    assert (result.code, "written as .csv" in result.err) == (1, True)


def test_ridge_and_its_report_need_no_heavy_library(planted):
    command = [sys.executable, "-X", "importtime", "-m", "profiler", *FIT, *planted().write()]
    options = ["--outcome=pet,age", "--method=ridge"]
    imports = subprocess.run(command + options, capture_output=True, text=True, check=True).stderr
    assert "scipy.sparse" in imports
    assert [heavy for heavy in ("matplotlib", "sklearn", "scipy.stats") if heavy in imports] == []


def test_a_damaged_model_is_named_as_such(cli, planted):
    messages, authors = planted().write()
    cli(*FIT, messages, authors, "--outcome=pet", "--method=ridge", "--folds=0")
    Path("model.json").write_text(Path("model.json").read_text().replace('"idf_"', '"other_"'))
    assert "damaged" in cli("study", "predict", "model.json", messages, "--out=out.csv").err
