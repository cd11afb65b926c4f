def test_the_papers_protocols_and_groups_are_reported(cli, planted):
    [found] = cli("evaluate", planted, "--method", "paper", "--json").json
    assert found["protocol"] == "10-fold cross-validation, repeated 10 times"
    assert found["figures"]["majority_baseline"]["extraversion"]["value"] == 0.5
    assert found["split"]["auc"]["extraversion"]["value"] > 0.9
    words = found["groups"]["words"]
    assert [group["name"] for group in words] == [
        "under 5k",
        "5k–10k",
        "10k–15k",
        "15k–20k",
        "over 20k",
    ]
    assert [group["people"] for group in words] == [40, 0, 0, 0, 0]
    assert all(
        sum(group["people"] for group in groups) == 40 for groups in found["groups"].values()
    )
    assert set(found["correlations"]) == {"words", "marker_ratio"}


def test_every_method_stands_beside_the_baselines_in_one_report(cli, planted, open_page):
    options = ["--repeats", 1, "--revisions", "planted0.jsonl", "--json", "--html", "report.html"]
    [found] = cli("evaluate", planted, *options).json
    auc = {rival["name"]: rival["auc"]["extraversion"]["value"] for rival in found["comparison"]}
    assert list(auc) == [
        "majority",
        "length",
        "occupation",
        "tf-idf",
        "paper",
        "described",
        "portrait",
        "full",
    ]
    assert auc["majority"] == 0.5
    assert auc["full"] > 0.95
    assert found["stability"][0]["change"]["extraversion"] == 0
    assert {group["name"]: group["size"] for group in found["gender"]["intellect"]["groups"]} == {
        "female": 14,
        "male": 26,
    }
    page = open_page("report.html")
    assert page.evaluate("[...document.images].filter(plot => plot.naturalWidth).length") == 5


def test_a_given_model_is_not_tested_on_its_own_people(cli, planted, tmp_path):
    cli("train", planted, "--out", "model.json")
    refused = cli("evaluate", planted, "--model", "model.json")
    assert (refused.code, "40 whom the model was trained on" in refused.err) == (1, True)
    planted.write_text(planted.read_text() + "\n" + (tmp_path / "labels100.csv").read_text())
    shown = " ".join(
        cli("evaluate", planted, "--model", "model.json", "--html", "r.html").out.split()
    )
    assert "on 20 people" in shown
    assert "Left out: 40 whom the model was trained on" in shown
