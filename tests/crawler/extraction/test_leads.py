import pytest

from crawler.extraction import page_from_html
from crawler.extraction.document import read_document
from crawler.extraction.leads import is_split_from
from crawler.people import Person
from tests.standin import LOVELACE, article, citation

ADA = Person("Ada Lovelace", "Q7259")


@pytest.mark.parametrize(
    ("title", "split"),
    [
        ("Early life of Ada Lovelace", True),
        ("Early life and military career of Ada Lovelace", True),
        ("Personality and reputation of Ada Lovelace", True),
        ("Public image of Ada Lovelace", True),
        ("Ada Lovelace's personal life", True),
        ("Early life of Lord Byron", False),
        ("The Private Life of Ada Lovelace", False),
        ("Life of Ada Lovelace", False),
        ("Cultural depictions of Ada Lovelace", False),
    ],
)
def test_only_a_part_of_the_persons_own_life_is_split_from_it(title, split):
    assert is_split_from(title, ADA) == split
    assert page_from_html(article(title, LOVELACE, "Q1"), "x.html", ADA).biography == split


@pytest.mark.parametrize("dead", [False, True])
def test_a_citation_gives_its_page_and_the_archived_copy(dead):
    url = "http://paper.example/obituary"
    archive = f"https://archive.example/web/20100501000000/{url}"
    html = article("Ada Lovelace", LOVELACE, more=citation("Obituary", url, archive, dead=dead))
    (found,) = read_document(html, "x.html").citations
    assert (found.url, found.archive, found.dead) == (url, archive, dead)


@pytest.mark.parametrize(
    ("category", "ambiguous"),
    [
        ("All articles with links needing disambiguation", False),
        ("Articles with links to disambiguation pages", False),
        ("Human name disambiguation pages", True),
        ("All article disambiguation pages", True),
    ],
)
def test_a_maintenance_category_does_not_make_a_disambiguation_page(category, ambiguous):
    html = article("Ada Lovelace", LOVELACE, categories=[category])
    assert read_document(html, "x.html").wiki.disambiguation == ambiguous
