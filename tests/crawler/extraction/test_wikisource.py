import pytest

from crawler.extraction import page_from_html
from crawler.people import Person
from tests.standin import wikisource_entry

NEWTON = Person("Isaac Newton", "Q935", born=1642)
DNB = "Dictionary of National Biography, 1885-1900"


def entry(name, *paragraphs, work=DNB, person=NEWTON):
    return page_from_html(wikisource_entry(f"{work}/{name}", paragraphs, "Q1"), "x.html", person)


def test_an_entry_is_its_writers_prose_under_its_works_name_and_date():
    page = entry(
        "Newton, Sir Isaac",
        "<b>NEWTON</b>, Sir ISAAC (1642–1727), natural philosopher, was born at Woolsthorpe.",
        "He was shy, and quarrelled with Robert Hooke [q. v.] for the rest of his life.",
        "[Brewster's Memoirs, 1855; Edleston's Correspondence, 1850.]",
        "R. T. G.",
    )
    assert page.text == (
        "NEWTON, Sir ISAAC (1642–1727), natural philosopher, was born at Woolsthorpe.\n\n"
        "He was shy, and quarrelled with Robert Hooke for the rest of his life."
    )
    assert (page.biography, page.source, page.dated) == (True, f"en.wikisource.org/{DNB}", "1900")


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("Newton, John", "NEWTON, JOHN (1725–1807), divine, was born in London."),
        ("Newton, Isaac (1800-1867)", "NEWTON, ISAAC (1800–1867), farmer, was born in New Jersey."),
    ],
)
def test_an_entry_on_someone_else_is_dropped(name, opening):
    assert not entry(name, opening).biography


def small_capitals(name):
    return f'<span class="smallcaps" style="font-variant:small-caps;">{name}</span>'


EMPERORS = [
    "<b>CONSTANTINE</b>, the name of several Roman and Later Roman emperors.",
    f"{small_capitals('Constantine I.')}, known as the Great (288?–337), was born at Naissus.",
    f"{small_capitals('Character')}.—Constantine was vain, and he was fond of flattery.",
    f"{small_capitals('Constantine II.')} (317–340), who was his son, was a rash prince.",
    f"{small_capitals('Constantine III.')}, who was a son of Heraclius, was a weak one.",
    "Constantine Lascaris (1434–1501), who was no emperor, was a learned man.",
    "CONSTANTINE V. (719–775), who was the son of Leo, was as cruel as he was able.",
]


@pytest.mark.parametrize(
    ("name", "born", "died", "words"),
    [
        ("Constantine the Great", 272, 337, ["Naissus", "vain"]),
        ("Constantine II", 316, 340, ["rash"]),
        ("Constantine V", 718, 775, ["cruel"]),
        ("Constantine Lascaris", 1434, 1501, ["learned"]),
        ("Constantine IV", 650, 685, []),
    ],
)
def test_of_an_entry_on_several_people_only_the_life_with_the_persons_years_is_used(
    name, born, died, words
):
    person = Person(name, "Q2", ("Constantine",), born=born, died=died)
    work = "1911 Encyclopædia Britannica"
    page = entry("Constantine (emperors)", *EMPERORS, work=work, person=person)
    used = page.text if page.biography else ""
    everyones = ["Naissus", "vain", "rash", "weak", "learned", "cruel"]
    assert [word for word in everyones if word in used] == words
    assert page.biography or "several lives" in page.reason


def test_a_relatives_life_is_cut_from_the_end_but_a_paragraph_on_the_family_stays():
    page = entry(
        "Newton, Sir Isaac",
        "<b>NEWTON</b>, Sir ISAAC (1642–1727), natural philosopher, was born at Woolsthorpe.",
        "His niece, Catherine Barton (1679–1739), kept house for him in London.",
        "He was shy, and he was jealous of his discoveries.",
        f"His cousin, {small_capitals('John Newton')} (1707–1737), was a dissolute man.",
        "He was idle too, and he spent all that he had.",
    )
    assert page.text.endswith("He was shy, and he was jealous of his discoveries.")


@pytest.mark.parametrize(
    ("name", "born", "word"), [("John Adams", 1735, "vain"), ("Charles Adams", 1770, "idle")]
)
def test_appletons_runs_a_relatives_life_on_in_the_same_paragraph(name, born, word):
    page = entry(
        "Adams, John",
        "<b>ADAMS, John</b>, statesman, b. in Braintree, Mass., 30 Oct., 1735; d. there, 4 July, "
        "1826. He was a vain man, and he knew that he was.—His son, <b>Charles</b>, lawyer, b. in "
        "Braintree, 29 May, 1770; d. in New York, 1800. Adams was an idle man, and he drank.",
        work="Appletons' Cyclopædia of American Biography",
        person=Person(name, "Q2", born=born),
    )
    assert [one for one in ["vain", "idle"] if one in page.text] == [word]
