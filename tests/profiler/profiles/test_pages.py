"""A profile as people read it: its page, the index and the terminal."""

import io
import re
from dataclasses import replace
from pathlib import Path

import pytest
from pypdf import PdfReader

import profiler
from lexicon.traits import FACETS, TRAITS
from profiler.cli.profile_text import print_profile
from profiler.profiles import wording
from profiler.traits import CAVEAT, title
from tests.corpora import life, write_texts
from tests.tagged import TagReader, deeds

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
NAME = "Subject Alpha"
LONG = f"In {'the town and the country, ' * 14}he was generous [compassion high]."
SOURCES = {
    ("friend", "1885"): [LONG, *deeds("compassion high", 8), *deeds("honesty high", 3, 10)],
    ("enemy", "1921-05"): [*deeds("honesty low", 3, 20), *deeds("sociability low", 1, 30)],
}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """Kind, contested in honesty, with one remark on sociability, and one source missing."""
    folder = tmp_path_factory.mktemp("sources")
    rows = []
    for (source, date), sentences in SOURCES.items():
        filler = " ".join(f"He was at {source}{number} with them." for number in range(40))
        text = "\n\n".join([f"{NAME} was born in 1800.", filler, *sentences])
        rows.append({"name": NAME, "text": text, "url": f"https://{source}.example/", "date": date})
    with profiler.Database(folder / "profiles.db", create=True) as db:
        profiler.import_paths(db, [write_texts(folder / "lives.jsonl", rows)])
        found = next(profiler.score(db, NAME, reader=TagReader()))
    return replace(found, missing_sources={"https://gone.example/": "The obituary timed out."})


@pytest.fixture
def page_of(model, open_page, tmp_path):
    def page_of_(profile, width=1200, model=model):
        profiler.write_profile(profile, model, tmp_path / "profile.html")
        return open_page(tmp_path / "profile.html", width)

    return page_of_


@pytest.fixture
def index_of(profile, model, open_page, tmp_path):
    """The index of the profile's copies, each with its own fields."""

    def index_of_(*people, width=1200):
        profiler.write_profiles([replace(profile, **own) for own in people], model, tmp_path)
        return open_page(tmp_path / "index.html", width)

    return index_of_


@pytest.fixture(params=["page", "terminal"])
def shown(request, profile, model, capsys):
    if request.param == "page":
        return " ".join(request.getfixturevalue("page_of")(profile).inner_text("main").split())
    print_profile(profile, model)
    return " ".join(capsys.readouterr().out.replace("*", "").split())


def sheets(page):
    return [" ".join(one.extract_text().split()) for one in PdfReader(io.BytesIO(page.pdf())).pages]


def overflow(page):
    """The elements that reach past the right edge of the screen."""
    return page.locator("main *:visible").evaluate_all(
        "all => all.filter(one => one.getBoundingClientRect().right > innerWidth)"
        ".map(one => one.outerHTML.slice(0, 80))"
    )


def test_sentences_lead_and_log_odds_come_last(shown):
    parts = [
        f"The sources show {NAME} as kind. They show {NAME} both as honest and as deceitful.",
        "Percentiles are among",
        "Facets",
        LONG,
        "og-odds",
    ]
    places = [shown.index(part) for part in parts]
    assert places == sorted(places)


def test_silence_a_lone_remark_and_a_dispute_are_told_apart(shown):
    assert re.search(r"Intellect (practical imaginative )?nothing said", shown)
    assert re.search(r"Extraversion (reserved outgoing )?too little said", shown)
    assert re.search(r"Honesty (deceitful honest )?contested 3 for honest, 3 for deceitful", shown)
    assert "A book about the person would help most" in shown


def test_a_sentence_has_its_kind_source_and_date(shown):
    assert re.search(re.escape(LONG) + r"\W+kind\W+habit\W+friend.example, 1885", shown)


def test_sources_are_counted_compared_and_missed(shown):
    assert "friend.example, 1885: 12 statements" in shown
    assert "enemy.example, 1921-05: 4 statements" in shown
    assert "The obituary timed out." in shown
    # Three statements of one source weigh 3 / 1.2, and log(1 / 3.5) is -1.25.
    assert re.search(r"y period.*1920s.*-1\.3 \[-\d\.\d, \+\d\.\d\]", shown)
    assert re.search(r"disagree Honesty: honest or deceitful\?.*friend.*enemy", shown)


def test_a_summary_rests_nothing_on_one_statement():
    lone = [*deeds("modesty low", 1), *deeds("trust low", 1, 1), *deeds("trust high", 1, 2)]
    summary = " ".join(profiler.score_text(life(NAME, *lone), NAME, reader=TagReader()).summary)
    assert summary.startswith(f"The sources give no clear picture of {NAME}. Nothing is said of")


def test_ranks_and_years_are_written_as_people_write_them(profile):
    ranks = [wording.percentile(rank).split()[0] for rank in (1, 2.2, 11, 13, 23, 99)]
    assert ranks == ["1st", "2nd", "11th", "13th", "23rd", "99th"]
    caesar = replace(profile, born=-100, died=-44, description="Roman general")
    assert wording.identity(caesar) == "Roman general, 100 BC–44 BC"
    ada = replace(profile, born=1815, died=1852, description="mathematician (1815–1852)")
    assert wording.identity(ada) == "mathematician (1815–1852)"


def test_the_page_marks_trait_words_and_links_each_score_to_its_sentences(profile, page_of):
    page = page_of(profile)
    assert "generous" in page.locator("blockquote mark").all_inner_texts()
    assert page.locator(".scale:not(.portions *)").count() == len(TRAITS) + len(FACETS)
    for link in page.locator("a[href^='#']").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    assert page.inner_text("body").count(CAVEAT) == 1


@pytest.mark.parametrize("method", ["paper", "described", "full"])
def test_a_prediction_says_what_it_is_and_how_well_each_trait_does(examples, page_of, method):
    model = profiler.Model.shipped(method)
    with profiler.Database() as db:
        profile = next(profiler.score(db, "Isaac Newton", model=model))
    page = page_of(profile, 360, model)
    text = page.inner_text("main")
    assert f"The {method} method predicts" in text
    assert min(map(int, re.findall(r"(\d+)% chance of", text))) >= 50
    for trait in TRAITS:
        right, guessed = (
            model.performance[one][trait] for one in ("accuracy", "majority_baseline")
        )
        assert f"{right:.0%} ({guessed:.0%}) on {title(trait).lower()}" in text
    passages = page.locator("blockquote").filter(has_text="· for ").all()
    assert bool(passages) == (method == "full")
    for passage in passages:
        cited = re.search("· for (.*?) ·", passage.inner_text())[1].split(", ")
        assert {word.lower() for word in passage.locator("mark").all_inner_texts()} == set(cited)
    assert not overflow(page)


def test_a_short_text_shows_its_sentences_and_no_scores(page_of):
    page = page_of(profiler.score_text(LONG, NAME, reader=TagReader()))
    assert "No scores" in page.inner_text(".lead")
    assert (page.locator("blockquote").count(), page.locator(".scale").count()) == (1, 0)


def test_nothing_is_clipped_on_a_phone(profile, page_of, index_of):
    assert not overflow(page_of(profile, 360))
    assert not overflow(index_of({"name": "Wolfeschlegelsteinhausenbergerdorff" * 2}, width=360))


def test_print_has_every_sentence_and_leaves_no_heading_behind(page_of):
    sentences = [
        one
        for number, facet in enumerate(FACETS)
        for one in deeds(f"{facet} low", 2 + number % 5, number * 10)
    ]
    page = page_of(profiler.score_text(life(NAME, *sentences), NAME, reader=TagReader()))
    assert page.locator("details").count() > 5
    headings = tuple(" ".join(one.split()) for one in page.locator("h2, h3, h4").all_inner_texts())
    printed = sheets(page)
    assert [one for one in sentences if one.split()[4] not in " ".join(printed)] == []
    assert len(printed) > 4
    assert not any(sheet.endswith(headings) for sheet in printed)


def test_markup_in_a_name_a_text_or_an_address_stays_text(cli, store, open_page):
    name = f"Alpha {MARKUP}"
    store(name, life("Alpha", f"He fed {MARKUP} [compassion high]."), url="javascript:alert(3)")
    store("Subject Beta", life("Beta", "He was bold."), url='https://example.org/"><b>')
    with profiler.Database() as db:
        profiles = profiler.score(db, reader=TagReader())
        profiler.write_profiles(profiles, profiler.Model.shipped(), "out")
    page = open_page("out/index.html")
    page.get_by_role("link", name=name).click()
    assert page.locator("h1").inner_text() == name
    assert MARKUP in page.locator("blockquote").first.inner_text()
    assert page.locator("img, a[href^='javascript']").count() == 0


def test_back_finds_the_index_sorted_and_ticked_as_it_was(index_of):
    page = index_of(*({"name": name, "words": 9 - at} for at, name in enumerate("ABCDE")))
    page.get_by_role("button", name="Words").click()
    page.get_by_label("Compare A").uncheck()
    page.get_by_label("Compare E").check()
    page.get_by_role("link", name="compare them").click()
    page.get_by_role("link", name="D", exact=True).click()
    page.go_back()
    assert page.locator("#people tbody a").all_inner_texts() == list("EDCBA")
    assert page.locator("#people tr:has(:checked) a").all_inner_texts() == list("ECB")
    assert page.locator("#compared p b").all_inner_texts() == list("ECB")


def test_the_index_finds_a_name_without_its_accents(index_of):
    page = index_of({"name": "Simón Bolívar"}, {"name": "Ada Lovelace"})
    page.get_by_label("Find a name").fill("Bolivar")
    assert page.locator("#people tbody a:visible").all_inner_texts() == ["Simón Bolívar"]


def test_namesakes_differ_in_the_index_and_get_a_page_each(index_of):
    people = [{"born": 1735}, {"id": "Q2"}, {"sources": ["a.txt"]}, {"sources": ["b.txt"]}]
    page = index_of(*people)
    assert len(set(page.locator("#people tbody th").all_inner_texts())) == 4
    assert len({link.get_attribute("href") for link in page.locator("#people a").all()}) == 4
    assert len(set(page.locator("#compared .people p").all_inner_texts())) == 3


@pytest.mark.parametrize("width", [360, 1200])
def test_compared_scales_line_up_and_have_a_key(index_of, width):
    page = index_of({"name": "Li"}, {"name": "Pablo Diego José Francisco de Paula"}, width=width)
    boxes = [scale.bounding_box() for scale in page.locator("#compared .scale").all()]
    assert len(boxes) == 10
    assert len({(box["x"], box["width"]) for box in boxes}) == 1
    assert "95% interval" in page.inner_text("#compared .key")


@pytest.mark.parametrize(("path", "folder"), [("out", "out/people"), ("all.html", "all-people")])
def test_writing_again_removes_the_forgotten_and_nothing_of_the_users(cli, examples, path, folder):
    cli("score", "Isaac Newton", "Marie Curie", "--html", path)
    Path(folder, "notes.html").write_text("<title>Notes</title>")
    Path(folder, "curie-annotated.html").write_bytes(Path(folder, "marie-curie.html").read_bytes())
    cli("forget", "Marie Curie")
    assert cli("score", "Isaac Newton", "Ada Lovelace", "--html", path).code == 0
    left = {one.stem for one in Path(folder).iterdir()}
    assert left == {"isaac-newton", "ada-lovelace", "notes", "curie-annotated"}
