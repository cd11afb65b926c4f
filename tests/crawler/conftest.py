import pytest

from crawler.corpus.database import Database
from crawler.corpus.pages import pages_of
from crawler.corpus.people import get_person
from tests.standin import LOVELACE, Site


@pytest.fixture
def wiki(monkeypatch):
    """Wikipedia and Wikidata. With no contact set, a crawl can reach nothing beyond loopback."""
    with Site() as site:
        for name, url in site.environment.items():
            monkeypatch.setenv(name, url)
        yield site


@pytest.fixture
def site(wiki):
    """Another site."""
    with Site() as other:
        yield other


@pytest.fixture
def ada(wiki):
    """The address of Ada Lovelace's article."""
    return wiki.person("Ada Lovelace", "Q7259", LOVELACE, born=1815, aliases=["Augusta Ada King"])


@pytest.fixture
def stored():
    """A person's pages in the default database, by address."""

    def read(name="Ada Lovelace"):
        with Database() as db:
            return {page.url: page for page in pages_of(db, get_person(db, name), kept_only=False)}

    return read
