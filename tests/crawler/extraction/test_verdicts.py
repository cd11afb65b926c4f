import gzip
from pathlib import Path

import pytest

from crawler.corpus.years import birth_year
from crawler.extraction import page_from_html
from crawler.language import is_english
from crawler.people import Person
from tests.standin import LOVELACE, LOVELACE_RETOLD, disambiguation, web_page

ADA = Person("Ada Lovelace")
NEWS = [
    "A letter by Ada Lovelace will be sold on Tuesday, the auction house said yesterday.",
    "A spokesman told reporters that it would fetch a high price. We expect bids today, he added.",
]
GERMAN = (
    "Ada Lovelace war eine britische Mathematikerin. Sie wurde 1815 in London geboren und starb "
    "dort im Jahr 1852. Ihre Mutter ließ sie in den Naturwissenschaften unterrichten."
)


def judged(title, paragraphs, person=ADA):
    return page_from_html(web_page(title, paragraphs), "page.html", person)


@pytest.mark.parametrize("title", ["Ada Lovelace", "Lovelace, Ada | Lives", "A pioneer"])
@pytest.mark.parametrize("person", [ADA, Person("ada lovelace"), Person("Augusta Ada Lovelace")])
def test_a_life_is_a_biography_of_its_subject(title, person):
    assert judged(title, LOVELACE, person).biography


@pytest.mark.parametrize(
    ("title", "paragraphs", "person", "reason"),
    [
        ("Letter by Ada Lovelace goes under the hammer", NEWS, ADA, "current events"),
        ("Ada Lovelace", [GERMAN], ADA, "not in English"),
        ("Ada Lovelace", ["Coming soon."], ADA, "hardly any prose"),
        ("Ada Lovelace", LOVELACE, Person("Lord Byron"), "Lord Byron"),
        ("Ada Lovelace", LOVELACE, Person("William King"), "William King"),
        ("Ada Lovelace", LOVELACE, Person("Richard Lovelace"), "Richard Lovelace"),
        ("Ada Lovelace", LOVELACE, Person("Ada Lovelace", born=1950), "born in 1815"),
        ("Ada Lovelace", LOVELACE, Person("Ada Lovelace", occupations=("boxer",)), "science"),
    ],
)
def test_other_pages_are_dropped_with_the_reason(title, paragraphs, person, reason):
    page = judged(title, paragraphs, person)
    assert not page.biography
    assert reason in page.reason


STORY = (
    "He was born in 1854, the son of a country squire, and he was educated at a college where he "
    "began his career. He moved to London in 1881, married in 1890, and retired in 1903. He was "
    "awarded a medal, and he died in 1929."
)


@pytest.mark.parametrize(
    "opening",
    [
        "Hector Vane is a fictional detective created by a Scottish novelist.",
        "Hector Vane, American comic-strip superhero created for a weekly by two brothers.",
        "Hector Vane, in Norse mythology, the son of a king and the bravest of his sailors.",
        "Hector Vane, British literary and film character, a peerless spy.",
        "Hector Vane is the main protagonist of the Harbour novels.",
        "Hector Vane, legendary Cornish outlaw who appears in a cycle of ballads.",
    ],
)
@pytest.mark.parametrize("person", [None, Person("Hector Vane")])
def test_a_characters_story_is_no_biography(opening, person):
    assert "fiction or myth" in judged("Hector Vane", [opening, STORY], person).reason


@pytest.mark.parametrize(
    "opening",
    [
        "Hector Vane was a novelist who is known for his fictional detective.",
        "Hector Vane, American comic-book writer and creator of superheroes.",
        "Hector Vane (1854–1929) was an English character actor.",
        "Hector Vane was a Liberal Party supporter and a keen angler.",
        "Hector Vane was a legendary jazz drummer and film director.",
    ],
)
def test_a_maker_of_characters_is_a_person(opening):
    assert judged("Hector Vane", [opening, STORY], None).biography


@pytest.mark.parametrize(
    ("title", "opening"),
    [
        ("Copper Rebellion", "The Copper Rebellion (1880–1884) was a war between two provinces."),
        ("Vane College | History & Facts", "Vane College, private university in Ohio."),
        ("Tidal School", "The Tidal School was a literary movement of the northern ports."),
    ],
)
def test_a_topics_history_is_no_biography(title, opening):
    history = (
        "It began in 1880, when its founder, who was born in 1854, returned from his school. It "
        "grew until 1890, moved in 1903, and was awarded a prize in 1911. He died in 1929."
    )
    assert not judged(title, [opening, history], None).biography


@pytest.mark.parametrize(
    ("title", "blurb"),
    [
        (
            "Nora Quill | Harbour Books",
            "Nora Quill is the author of six novels, among them The Salt Year. She lives in Leeds "
            "with her family.",
        ),
        (
            "Authors: Nora Quill - Books, News and Reviews",
            "Nora Quill is a bestselling poet and essayist. Her books have been translated into "
            "twelve languages, and you can buy them in paperback today.",
        ),
        (
            "Nora Quill",
            "Nora Quill teaches history at a college in Ohio and writes for children. She grew up "
            "on a farm, and her first book won a national prize.",
        ),
    ],
)
@pytest.mark.parametrize("person", [None, Person("Nora Quill")])
def test_an_authors_short_page_is_a_biography(title, blurb, person):
    assert judged(title, [blurb], person).biography


def test_dates_that_fit_outweigh_a_calling_that_does_not():
    person = Person("Ada Lovelace", born=1815, occupations=("mathematician",))
    assert judged("Ada Lovelace", LOVELACE_RETOLD, person).biography


def test_a_son_of_the_same_name_is_a_namesake_even_without_dates():
    life = [
        "Oliver Wendell Holmes, Jr. was an American judge, born in Boston. He was the son of a "
        "poet, studied at Harvard, married his oldest friend, and served until he retired."
    ]
    father = Person("Oliver Wendell Holmes", "Q1", born=1809)
    son = Person("Oliver Wendell Holmes", "Q2", ("Oliver Wendell Holmes Jr.",), born=1841)
    title = "Oliver Wendell Holmes, Jr."
    assert "namesake" in judged(title, life, father).reason
    assert judged(title, life, son).biography


def test_a_disambiguation_page_is_nobodys_biography():
    html = disambiguation("Ada Lovelace", {"Ada Lovelace (film)": "a film"})
    assert "disambiguation" in page_from_html(html, "page.html", ADA).reason


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("Alfred Nobel (21 October 1833 – 10 December 1896) was a chemist.", 1833),
        ("Macomb, Alexander, 1782-1841, American army officer.", 1782),
        ("Nobel, (born Oct. 21, 1833, Stockholm—died Dec. 10, 1896), chemist.", 1833),
        ("Madison, the fourth President (1809-1817), was born in 1751.", 1751),
        ("He married in 1794. His daughter was born in 1799.", None),
        ("They had two children, Eugene Jr. (b. 1781) and Hortense (b. 1783).", None),
        ("CLINTON, George, (uncle of George Clinton [1771-1809]), a Delegate.", None),
        ("Alfred Nobel (1833 - ) is a chemist.", 1833),
    ],
)
def test_the_year_of_birth_is_the_subjects_own(text, year):
    assert birth_year(text) == year


def test_english_is_told_from_other_languages():
    assert all(map(is_english, [*LOVELACE, "Shy and kind."]))
    assert not any(map(is_english, [GERMAN, "Ада Лавлейс была математиком."]))


def test_verdicts_hold_their_floor_with_whole_sites_held_out(shared):
    from benchmarks.page_accuracy import held_out_verdicts, precision_and_recall
    from training.verdicts import examples

    pages = examples()
    assert min(precision_and_recall(pages, held_out_verdicts(pages, pages))) >= 0.92


def test_inspect_gives_the_text_and_succeeds_whatever_the_verdict(cli):
    Path("ada.html.gz").write_bytes(gzip.compress(web_page("Ada Lovelace", LOVELACE).encode()))
    for name, biography in [("Ada Lovelace", True), ("Charles Babbage", False)]:
        result = cli("inspect", "ada.html.gz", "--name", name, "--json")
        (verdict,) = result.json
        assert (result.code, verdict["biography"]) == (0, biography)
        assert verdict["text"] == "\n\n".join(LOVELACE)
    assert list(Path().glob("*.db")) == []


def test_inspect_fetches_an_address_or_says_why_not(site, cli):
    url = site.serve("/ada", web_page("Ada Lovelace", LOVELACE))
    assert cli("inspect", url).out.startswith("A biography: ")
    missing = cli("inspect", f"{site.url}/gone")
    assert (missing.code, "does not exist" in missing.err) == (1, True)
    assert "no such file" in cli("inspect", "absent.html").err


@pytest.mark.parametrize(
    ("body", "message"),
    [(b"%PDF-1.4", "profiler import"), (b"<p>" * 7_000_000, "20,000,000")],
    ids=["book", "large"],
)
def test_inspect_refuses_what_it_cannot_judge(cli, body, message):
    Path("page").write_bytes(body)
    result = cli("inspect", "page")
    assert (result.code, message in result.err) == (1, True)
