"""A name brings Wikisource's lives, split-off articles and archived pages."""

import gzip
import json

import pytest

from crawler.corpus.database import Database
from crawler.crawl import crawl
from crawler.web.contact import config_folder
from crawler.web.results import missing_sources
from crawler.web.sources import entity_links, known_sites
from crawler.web.wikidata import Entity
from tests.standin import (
    LOVELACE,
    LOVELACE_RETOLD,
    Reply,
    article,
    citation,
    entity,
    external_links,
    qualified,
    redirect,
    web_page,
    wikisource_entry,
)

RETOLD = web_page("Ada Lovelace", LOVELACE_RETOLD)
ENTRY = "Dictionary of National Biography, 1885-1900/Lovelace, Ada"
OLD_LIFE = ["LOVELACE, ADA (1815–1852), was born in London, and was thought to be eccentric."]


@pytest.fixture
def wikisource(site, monkeypatch):
    monkeypatch.setenv("PROFILER_WIKISOURCE_URL", site.url)
    return site


def visit(*urls, **choices):
    return crawl(None, ["Ada Lovelace"], urls, delay=0, **choices)[0]


def described_in(wiki, wikisource, entries):
    """Serve each entry's item and its page, and return the claims that lead to them."""
    claims = []
    for number, (title, paragraphs) in enumerate(entries.items(), 900):
        item = f"Q{number}"
        wiki.entity(item, entity(item, title, None, sitelinks={"enwikisource": {"title": title}}))
        wikisource.article(title, wikisource_entry(title, paragraphs, item))
        claims.append(qualified({"id": "Q15987216"}, P805=item))
    return claims


def test_the_entity_leads_to_the_lives_on_wikisource(wiki, wikisource, stored):
    entries = {
        ENTRY: OLD_LIFE,
        "A Peerage/King, Countess": ["KING, Countess of Lovelace, was a bold and wayward woman."],
        "A Peerage/Babbage, Charles": ["BABBAGE, CHARLES (1791–1871), was a testy man."],
    }
    claims = described_in(wiki, wikisource, entries)
    wiki.entity("Q8", entity("Q8", "A Russian entry", None, sitelinks={"ruwikisource": {}}))
    claims += [qualified({"id": "Q602358"}, P805="Q8"), {"id": "Q302556"}]
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, born=1815, P1343=claims)

    result = visit()
    assert {page.title: page.kept for page in stored().values()} == {
        "Ada Lovelace": True,
        "Countess King": True,
        "Charles Babbage": False,
    }
    assert (result.kept, result.notes, len(result.sources)) == (3, (), 4)
    assert visit().fetched == 0


def test_someone_with_no_article_is_stored_with_their_entry(wiki, wikisource):
    claims = described_in(wiki, wikisource, {ENTRY: OLD_LIFE})
    wiki.entity("Q7259", entity("Q7259", "Ada Lovelace", None, P1343=claims))
    assert crawl(None, ["Q7259"], delay=0)[0].kept == 1


def test_an_entry_is_kept_when_the_user_or_the_article_gives_it(wiki, wikisource, stored):
    given = wikisource.article(ENTRY, wikisource_entry(ENTRY, OLD_LIFE, "Q900"))
    title = "1911 Encyclopædia Britannica/Lovelace, Ada"
    wikisource.article(title, wikisource_entry(title, LOVELACE_RETOLD, "Q901"))
    links = external_links({f"https://en.wikisource.org/wiki/{title}": "Encyclopædia Britannica"})
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, more=links)
    assert visit(given).kept == 3
    assert sorted(page.dated or "" for page in stored().values()) == ["", "1900", "1911"]


def test_the_cap_on_sources_holds_for_wikisource_too(wiki, wikisource):
    entries = {f"Lives {number}/Lovelace, Ada": OLD_LIFE for number in range(4)}
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, P1343=described_in(wiki, wikisource, entries))
    assert visit(max_sources=0).fetched == 1
    assert visit(max_sources=2, refresh=True).fetched == 3


def test_a_recorded_entity_gives_its_entries_and_no_address_in_another_language(shared):
    def recorded(item):
        path = shared / f"wikimedia/entity_{item}.json.gz"
        return Entity.parse(gzip.decompress(path.read_bytes()))

    assert len(recorded("Q8413").entries()) == 7
    assert recorded("Q53713").english_strings("P973") == []


def test_an_address_on_the_entity_is_followed_only_if_it_may_be_english():
    urls = [f"https://{name}.example/ada" for name in ("unmarked", "english", "swedish")]
    claims = [urls[0], qualified(urls[1], P407="Q1860"), qualified(urls[2], P407="Q9027")]
    ada = Entity.parse(entity("Q7259", "Ada Lovelace", None, P973=claims).encode())
    assert [link.url for link in entity_links(ada, known_sites())] == urls[:2]


def test_articles_split_from_a_life_are_fetched_and_a_redirect_back_is_not_kept(wiki, stored):
    titles = [f"{topic} of Ada Lovelace" for topic in ("Early life", "Public image")]
    titles += ["Early life of Lord Byron", "Cultural depictions of Ada Lovelace"]
    links = "".join(f'<a href="./{title.replace(" ", "_")}">{title}</a>' for title in titles)
    ada = wiki.person("Ada Lovelace", "Q7259", LOVELACE, more=f'<div class="hatnote">{links}</div>')
    early = wiki.article(titles[0], article(titles[0], LOVELACE_RETOLD, "Q55"))
    image = wiki.article(titles[1], wiki.routes["/wiki/Ada_Lovelace"])
    assert visit(web=False).notes == ()
    kept = {url: page.kept for url, page in stored().items()}
    assert kept == {ada: True, early: True, image: False}
    assert stored()[early].source == "en.wikipedia.org"


@pytest.mark.parametrize(
    ("original", "marked_dead", "asked"),
    [
        (Reply(RETOLD), False, ["original"]),
        (Reply(status=404), False, ["original", "copy"]),
        (redirect("/front"), False, ["original", "copy"]),
        (Reply(status=403), False, ["original"]),
        (Reply(RETOLD), True, ["copy"]),
    ],
)
def test_the_cited_archive_stands_in_for_a_dead_link_only(wiki, original, marked_dead, asked):
    url = wiki.serve("/ada", original)
    copy = wiki.serve(f"/web/20100501000000/{url}", RETOLD)
    wiki.serve("/front", web_page("Home", ["Welcome to our new site. " * 9]))
    notes = citation("Obituary: Ada Lovelace", url, copy, dead=marked_dead)
    notes += citation("Obituary: Lord Byron", wiki.url + "/a", wiki.url + "/b", dead=True)
    notes += citation("Lovelace's engine", wiki.url + "/c", wiki.url + "/d", dead=True)
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, more=notes)

    result = visit()
    names = {"/ada": "original", copy.removeprefix(wiki.url): "copy"}
    paths = [path for path in wiki.paths if not path.startswith(("/wiki/", "/front"))]
    assert [names.get(path, path) for path in paths] == asked
    refused = original.status == 403
    with Database() as db:
        assert (result.kept, len(missing_sources(db, result.person))) == (2 - refused, refused)


def test_an_identifier_may_land_beside_the_biography(wiki, stored):
    config_folder().mkdir(parents=True)
    row = f"P8024,{wiki.url}/laureate/$1,../biographical/"
    (config_folder() / "sites.csv").write_text(f"property,url,then\n{row}\n")
    wiki.serve("/laureate/6", redirect(wiki.serve("/ada/facts/", web_page("Facts", ["Born."]))))
    life = wiki.serve("/ada/biographical/", RETOLD)
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, P8024=["6"])
    visit()
    assert stored()[life].kept


def test_the_summary_gives_each_sources_words_and_what_became_of_it(ada, site, cli):
    copy = site.serve("/copy", web_page("Ada Lovelace", LOVELACE))
    closed = site.serve("/closed", Reply(status=403))
    arguments = ["crawl", "Ada Lovelace", "--url", copy, "--url", closed, "--url", f"{site.url}/x"]
    words = len(" ".join(LOVELACE).split())
    assert [" ".join(line.split()) for line in cli(*arguments).out.splitlines()[1:]] == [
        f"kept {words} words {ada}",
        f"dropped {words} words {copy}: it is a near-duplicate of {ada}",
        f"pending {closed}: it was refused with status 403",
        f"failed {site.url}/x: it does not exist (404)",
    ]
    (record,) = map(json.loads, cli(*arguments, "--json").out.splitlines())
    assert [(one["status"], one["words"]) for one in record["sources"]][:2] == [
        ("kept", words),
        ("dropped", words),
    ]
