import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import UserError
from crawler.web.contact import config_folder
from crawler.web.links import Link, Origin
from crawler.web.sources import article_links, capped, entity_links, known_sites
from crawler.web.wikidata import Entity
from tests.standin import entity


def parsed(**claims):
    return Entity.parse(entity("Q859", "Plato", "Plato", **claims).encode())


def test_identifiers_become_addresses_and_a_user_can_turn_a_site_off():
    plato = parsed(P1417=["biography/Plato"], P3123=["plato"])
    britannica = "https://www.britannica.com/biography/Plato"
    stanford = "https://plato.stanford.edu/entries/plato/"
    assert [link.url for link in entity_links(plato, known_sites())] == [britannica, stanford]
    config_folder().mkdir(parents=True)
    (config_folder() / "sites.csv").write_text("property,url\nP1417,\n")
    assert [link.url for link in entity_links(plato, known_sites())] == [stanford]
    (config_folder() / "sites.csv").write_text("property,url\nP1417,https://example.org\n")
    with pytest.raises(UserError, match="line 2"):
        known_sites()


def test_only_links_that_promise_a_life_are_followed():
    links = [
        ("https://example.org/a", "Obituary in a newspaper"),
        ("https://example.org/bios/plato", "Plato"),
        ("https://example.org/b", "Works by Plato"),
        ("https://example.org/c.pdf", "Biography"),
    ]
    assert [link.url for link in article_links(links)] == [url for url, _ in links[:2]]


def test_links_are_capped_for_a_site_and_for_a_person():
    links = [Link(f"https://{site}.example/{n}", Origin.ARTICLE) for site in "ab" for n in range(5)]
    assert [link.url[8] for link in capped(links, 5)] == list("aaabb")
    assert [link.url[8] for link in capped(links, 5, taken=links[:2])] == list("abb")


def test_a_date_follows_rank_precision_and_era():
    def claim(rank, time, precision=9):
        value = {"time": f"{time}-00-00T00:00:00Z", "precision": precision}
        return {"rank": rank, "mainsnak": {"datavalue": {"value": value}}}

    unknown = {"rank": "preferred", "mainsnak": {"snaktype": "somevalue"}}
    claims = {
        "P569": [claim("normal", "-0424"), unknown, claim("preferred", "-0428")],
        "P570": [claim("deprecated", "-0347"), claim("normal", "-0400", precision=7)],
    }
    person = Entity("Q859", {"claims": claims}).person("Plato (philosopher)", {})
    assert (person.name, person.born, person.died) == ("Plato", -428, None)


KEYS = ["claims", "P569", "P106", "mainsnak", "datavalue", "value", "aliases", "labels", "en"]
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
)


@given(st.dictionaries(st.sampled_from(KEYS), JSON))
def test_an_entity_of_any_shape_gives_a_person(data):
    person = Entity.parse(json.dumps({"entities": {"Q1": data}}).encode()).person("Plato", {})
    assert person.wikidata_id == "Q1"
