"""Each person gets their own chapters of a book, and nobody gets another's biography."""

from pathlib import Path

import pytest

from benchmarks.subject_accuracy import LAYOUTS, SETS, Life, bound, read_lives, used_rows, used_text
from crawler.corpus.database import Database
from crawler.corpus.pages import pages_of
from crawler.corpus.people import get_person
from tests.corpora import write_texts


def life(name, trade, *, called=None, opening=None):
    """About 500 words, each paragraph of which has the trade."""
    called = called or name.split()[-1]
    first = opening or f"{name} (1801–1870) was a {trade} of the north country."
    rest = [
        f"In {1820 + year} {called} went back to the work of a {trade}, and he stayed at it for "
        f"the whole of that year. The neighbours said that {called} was happy there, and that he "
        "had no wish to leave the town in which he had grown up."
        for year in range(10)
    ]
    return Life(name, "\n\n".join([first, *rest]))


LIVES = [life("Henry Pell", "baker"), life("Owen Marsh", "miller"), life("Isaac Thorne", "smith")]
TRADES = ["baker", "miller", "smith"]


def trades(text):
    return [trade for trade in TRADES if trade in text]


def used(name):
    with Database() as db:
        pages = pages_of(db, get_person(db, name))
    return " ".join(page.text[start:end] for page in pages for start, end in page.spans)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_person_gets_their_own_life_whole(layout):
    texts = used_text(bound(LIVES, layout), [one.name for one in LIVES])
    assert [(trades(text), text.count("neighbours")) for text in texts] == [
        ([trade], 10) for trade in TRADES
    ]


@pytest.mark.parametrize(
    "names",
    [["John Adams", "John Quincy Adams"], ["Charles I", "Charles II"], ["Ann Pell", "Jane Pell"]],
)
def test_relatives_in_one_book_are_told_apart_by_its_headings(names):
    called = names[0].split()[0 if names[0].endswith("I") else -1]
    lives = [life(name, trade, called=called) for name, trade in zip(names, TRADES, strict=False)]
    texts = used_text(bound(lives, "A name in capitals"), names)
    assert list(map(trades, texts)) == [["baker"], ["miller"]]


def test_a_life_whose_heading_is_missing_does_not_join_the_one_before():
    marsh = LIVES[1]._replace(text=LIVES[1].text + "\n\n" + LIVES[1].text.partition("\n\n")[2])
    book = bound([LIVES[0], marsh, LIVES[2]], "A name in capitals").replace("OWEN MARSH", "")
    assert list(map(trades, used_text(book, ["Henry Pell", "Owen Marsh"]))) == [
        ["baker"],
        ["miller"],
    ]


def test_import_says_what_it_took_and_the_user_can_overrule_it(cli):
    Path("lives.txt").write_text(bound(LIVES, "A name in capitals"))
    result = cli("import", "lives.txt", "--name", "Owen Marsh")
    assert "Taken: OWEN MARSH\n" in result.out
    assert "about Henry Pell (" in result.out
    cli("keep", "lives.txt", "--section", "Isaac Thorne")
    assert trades(used("Owen Marsh")) == ["miller", "smith"]
    cli("drop", "lives.txt", "--section", "Owen Marsh")
    cli("import", "lives.txt", "--name", "Owen Marsh")
    assert trades(used("Owen Marsh")) == ["smith"]
    cli("keep", "lives.txt")
    assert trades(used("Owen Marsh")) == TRADES
    cli("keep", "lives.txt", "--undo")
    assert trades(used("Owen Marsh")) == ["miller"]
    assert "has no heading" in cli("keep", "lives.txt", "--section", "Nobody").err


@pytest.mark.parametrize("name", ["Marie Curie", "Walter Pell"])
def test_someone_elses_biography_is_set_aside_until_it_is_kept(cli, name):
    Path("life.txt").write_text(LIVES[0].text)
    result = cli("import", "life.txt", "--name", name)
    assert (result.code, used(name)) == (1, "")
    assert "it seems to be about Henry Pell" in result.err
    cli("keep", "life.txt")
    assert used(name) == LIVES[0].text


def test_an_alias_earns_a_text_its_place(cli):
    Path("life.txt").write_text(LIVES[0].text)
    cli("import", "life.txt", "--name", "The Northern Baker")
    assert cli("import", "life.txt", "--name", "The Northern Baker", "--alias", "Pell").code == 0
    assert used("The Northern Baker") == LIVES[0].text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Tom Pell", life("Thomas William Pell", "baker")),
        ("Bella Pell", life("Isabella Pell", "baker")),
        ("Jonah Hill", life("Jonah Hill Feldstein", "baker", called="Hill")),
        ("Jan Hus", life("John Huss", "baker")),
        ("Rembrandt", life("Rembrandt Harmenszoon", "baker")),
        ("Pell, Henry, 1801-1870", LIVES[0]),
        ("Arthur Wellesley, 1st Duke of Wellington", life("Wellington", "baker")),
        ("Subject 17", LIVES[0]),
        (
            "Max Crust",
            life(
                "Henry Pell",
                "baker",
                opening="Henry Pell (1801–1870) was a baker. He wrote under the name Max Crust.",
            ),
        ),
    ],
)
def test_a_life_under_another_form_of_the_name_is_used_whole(name, text):
    assert used_text(text.text, [name]) == [text.text]


def test_a_life_with_a_paragraph_a_row_is_judged_whole(cli):
    mother = "Abiah Folger was born on an island in 1767, and she had ten children in all."
    paragraphs = [*LIVES[0].text.split("\n\n"), mother]
    for name in ("Henry Pell", "Marie Curie"):
        rows = [{"name": name, "text": paragraph} for paragraph in paragraphs]
        cli("import", write_texts(Path("rows.jsonl"), rows))
    assert mother in used("Henry Pell")
    assert used("Marie Curie") == ""


def test_a_files_name_that_is_nobodys_is_refused(cli):
    for one in LIVES[:2]:
        Path("lives", one.name).mkdir(parents=True)
        Path("lives", one.name, "early life.txt").write_text(one.text)
    result = cli("import", "lives")
    assert (result.code, Path("profiles.db").exists()) == (1, False)
    assert "--name" in result.err


def test_eminent_victorians_has_four_lives(cli, shared):
    names = ["Cardinal Manning", "Florence Nightingale", "Thomas Arnold", "Charles George Gordon"]
    book = shared / "books/eminent-victorians.txt.gz"
    assert "Give --name" in cli("import", book).err
    cli("import", book, *(word for name in names for word in ("--name", name)))
    # Each of these places belongs to one life alone.
    places = ["Wiseman", "Scutari", "Praepostors", "Khartoum"]
    assert [[one for one in places if one in used(name)] for name in names] == [
        [place] for place in places
    ]


def test_no_presidents_article_is_set_aside(shared):
    lives = read_lives(SETS["Presidents' articles, without leads"])
    for one, text in zip(lives, used_rows(lives), strict=True):
        assert len(text) > 0.9 * len(one.text), one.name
