import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest

from profiler.render.figures import drawing
from profiler.study.correlation.clouds import Area, Word, draw_cloud, lettering


@pytest.fixture
def run(cli, planted_files):
    return lambda *options: cli("study", "correlate", *planted_files, "--out", "out", *options)


def test_the_table_has_every_feature_that_was_tested(run):
    result = run("--outcome", "age", "--control", "owl", "--no-report", "--json")
    (summary,) = result.json
    table = pd.read_csv("out/correlations.csv")
    assert list(table.columns[:5]) == ["outcome", "feature", "beta", "p", "significant"]
    assert (summary["tested"], summary["significant"]) == (len(table), 12)
    assert table.significant.equals(table.p_corrected < 0.001)
    assert [path.name for path in Path("out").iterdir()] == ["correlations.csv"]


def test_the_table_alone_needs_no_heavy_library(planted_files):
    command = ["-m", "profiler", "study", "correlate", *planted_files, "--outcome", "age"]
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *command, "--no-report", "--out", "out"],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert "scipy.sparse" in imports
    for heavy in ("matplotlib", "pandas", "sklearn", "scipy.stats", "spacy", "sqlite_utils"):
        assert heavy not in imports


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--outcome", "height"], "They have: age, owl, region"),
        (["--min-share", "5"], "0.05 for 5%"),
        (["--min-words", "5000"], "Lower --min-words"),
        (["--alpha", "nan"], "between 0 and 1"),
        (["--ngrams", "0"], "nothing to test"),
        (["--topics", "nowhere"], "no such file"),
        (["--examples", "rose", "--no-report"], "Leave out --no-report"),
        (["--plot", "zebra"], "not among the features"),
        (["--out", "authors.csv/out"], "not a folder"),
    ],
)
def test_a_mistake_gets_a_message(run, options, message):
    result = run("--outcome", "age", *options)
    assert result.code == 1
    assert message in result.err


def test_the_report_shows_clouds_plots_a_searchable_table_and_methods(cli, run, open_page):
    assert cli("study", "topics", "messages.csv", "--topics", 2, "--out", "out").code == 0
    assert "alpha of 0.3 summed over topics" in open_page("out/topics.html").inner_text("main")
    assert run("--outcome", "age", "--control", "owl", "--topics", "out").code == 0
    assert {path.name for path in Path("out/figures").iterdir()} == {
        f"age-{figure}.{extension}"
        for figure in ("cloud-positive", "cloud-negative", "coefficients", "frequency")
        for extension in ("pdf", "png")
    }
    page = open_page("out/index.html", width=380)
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 4
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    older = page.locator("figure", has_text="High age").locator("img").get_attribute("alt")
    assert "rose" in older
    assert "exam" not in older
    assert "age, adjusted for owl (N = 160)" in page.inner_text("main")
    assert "blockquote" not in page.inner_html("main")
    page.fill("#query", "Ice_cream")
    assert page.locator("#table td").first.inner_text() == "ice cream"
    page.check("#significant")
    assert "ice cream" not in page.locator("#table td").all_inner_texts()


def test_a_second_run_leaves_no_figure_of_the_first(run):
    run("--outcome", "owl")
    assert list(Path("out/figures").glob("owl-*"))
    Path("out/figures/owl-notes.pdf").touch()
    run("--outcome", "owl", "--alpha", "1e-200")
    assert [path.name for path in Path("out/figures").iterdir()] == ["owl-notes.pdf"]


def test_topics_do_not_overwrite_the_messages(cli, planted_files):
    before = planted_files[0].rename("topics.csv").read_text()
    assert "would be overwritten" in cli("study", "topics", "topics.csv", "--out", ".").err
    assert Path("topics.csv").read_text() == before


def test_users_text_stays_text(cli, planted, write_table, open_page):
    markup = "</script><img src=x onerror=alert(1)> $\\frac$"
    messages = [
        (author, text.replace("snow", f"@snow {markup}")) for author, text in planted.messages
    ]
    levels = [f"={markup}" if one == "north" else "../b" for one in planted.authors["region"]]
    write_table("m.csv", ["author", "text"], messages)
    write_table("a.csv", ["author", "../<b>"], zip(planted.authors["author"], levels, strict=True))
    options = ["--outcome", "../<b>", "--examples", "@snow", "--out", "out"]
    assert cli("study", "correlate", "m.csv", "a.csv", *options).code == 0
    assert markup in open_page("out/index.html").locator("blockquote").first.inner_text()
    table = pd.read_csv("out/correlations.csv")
    assert not table[["feature", "goes_with"]].stack().str.match(r"[=+@-]").any()
    assert {path.parent for path in Path().rglob("*.pdf")} == {Path("out/figures")}


def test_a_study_that_finds_nothing_says_so(run, open_page):
    assert run("--outcome", "region", "--outcome", "age", "--alpha", "1e-200").code == 0
    text = open_page("out/index.html").inner_text("main")
    assert "No feature is significant among these 160 authors" in text
    assert "No feature is significant for region=north, region=south, region=west" in text


def test_a_crowded_cloud_keeps_every_word_apart_and_in_proportion():
    words = [Word(f"jolly word{size}", size, "black") for size in range(40, 10, -1)]
    with drawing(4, 2) as figure:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 288), ylim=(0, 144))
        figure.set(layout_engine="none", dpi=600)
        scale = draw_cloud(axes, words, Area(144, 72, 288, 144))
        sizes = [text.get_fontsize() / scale for text in axes.texts]
        # A text's own box includes its line's spacing, which no ink fills.
        boxes = [text.get_window_extent().expanded(1, 0.8) for text in axes.texts]
    assert sizes == pytest.approx([word.size for word in words])
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_sign_that_no_font_has_is_not_drawn_as_a_box():
    assert lettering("a \U000e0041")[0] == "a_[tag latin capital letter a]"


def test_the_report_opens_with_its_conclusion_and_names_no_participant(cli, run, open_page):
    with Path("messages.csv").open("a") as stream:
        stream.write("ann@example.org,hello\n")
    assert "ann@example.org" in run("--outcome", "owl", "--ngrams=1", "--examples", "ice").err
    page = open_page("out/index.html")
    opening = page.locator("h1 + p").inner_text()
    assert opening.startswith("Among 160 authors, 2 of 55 features go with owl, most strongly “")
    assert "Left out 1 author with messages but no row in the table." in page.inner_text("main")
    assert not re.search(r"example\.org|\ba\d+\b", page.inner_text("main"))
    page.emulate_media(media="print")
    assert "The strongest significant features for owl" in page.inner_text("main")


def test_every_tested_word_can_be_looked_up_however_many_the_tests(run, open_page, monkeypatch):
    monkeypatch.setattr("profiler.study.correlation.report.MOST_TESTS", 10)
    run("--outcome", "region", "--no-pmi", "--ngrams=2", "--alpha=1e-200")
    table = pd.read_csv("out/correlations.csv").query("outcome == 'region=west'")
    weakest = table[~table.feature.str.contains(" ")].iloc[-1]
    page = open_page("out/index.html")
    page.select_option("#outcome", "region=west")
    assert "25 of 55 for region=west" in page.inner_text("#count")
    page.fill("#query", weakest.feature)
    cells = page.locator("#table tbody tr").first.locator("td").all_inner_texts()
    assert (cells[0], float(cells[4])) == (weakest.feature, pytest.approx(weakest.p, abs=0.005))
    page.fill("#query", "zebra")
    assert "at least 2 authors used it" in page.locator("#absent:visible").inner_text()


def test_each_authors_categories_are_percentages_of_their_words(cli, write_table):
    texts = [("ann", "Happy, happier :D - and sad!"), ("bob", "..."), ("ann", "Not kind of 2 ok")]
    write_table("m.csv", ["author", "text"], texts)
    Path("l.dic").write_text("%\n1\tglad\n2\tsad\n%\nhapp*\t1\nok\t1\nsad\t2\n")
    assert cli("study", "categories", "m.csv", "--lexicon=l.dic", "--out=use.csv").code == 0
    assert Path("use.csv").read_text().splitlines() == [
        "author,word_count,glad,sad",
        "ann,9,33.333333,11.111111",
        "bob,0,,",
    ]
