import pytest

from crawler.extraction import page_from_html
from crawler.people import Person
from tests.standin import wikisource_entry

NEWTON = Person("Isaac Newton", "Q935", born=1642)
DNB = "Dictionary of National Biography, 1885-1900"


def entry(name, *paragraphs, work=DNB):
    return page_from_html(wikisource_entry(f"{work}/{name}", paragraphs, "Q1"), "x.html", NEWTON)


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
