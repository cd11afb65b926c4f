import asyncio
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from crawler.corpus.database import Database
from crawler.corpus.people import all_people, attributes_of, get_person
from crawler.crawl import crawl
from crawler.web.contact import config_folder
from crawler.web.workers import Workers
from tests.standin import LOVELACE, LOVELACE_RETOLD, Reply, article, external_links, web_page

RETOLD = web_page("Ada Lovelace", LOVELACE_RETOLD)
SHOP = web_page("Garden tools", ["Buy the spade today, and you will get free shipping. " * 8])


def test_a_name_gives_the_article_with_its_provenance(ada, stored):
    (outcome,) = crawl(None, ["Ada Lovelace"])
    assert (outcome.person.wikidata_id, outcome.person.born) == ("Q7259", 1815)
    assert (outcome.problem, outcome.kept, outcome.fetched) == (None, 1, 1)
    page = stored()[ada]
    assert page.text == "\n\n".join(LOVELACE)
    assert (page.source, page.revision, page.licence) == ("en.wikipedia.org", "1001", "CC BY-SA")


def test_crawling_works_inside_a_running_event_loop(ada):
    async def notebook():
        return [crawl(f"{number}.db", ["Ada Lovelace"])[0].kept for number in range(2)]

    assert asyncio.run(notebook()) == [1, 1]


def test_outcomes_come_in_the_order_asked_even_with_a_name_twice(ada):
    names = ["Ada Lovelace", "Nobody At All", "Ada Lovelace"]
    assert [outcome.query for outcome in crawl(None, names, delay=0)] == names


def test_a_long_crawl_extracts_in_another_process(monkeypatch):
    monkeypatch.setenv("PROFILER_WORKERS", "2")

    async def readers():
        with Workers(pages=500) as workers:
            while (reader := await workers.run(os.getpid)) == os.getpid():
                await asyncio.sleep(0.02)
            return reader

    assert asyncio.run(asyncio.wait_for(readers(), 60)) != os.getpid()


def test_the_users_pages_are_judged_and_each_reason_is_stored(ada, site, stored):
    life, shop = site.serve("/life", RETOLD), site.serve("/shop", SHOP)
    mirror = site.serve("/copy", web_page("Ada Lovelace", LOVELACE))
    (outcome,) = crawl(None, ["Ada Lovelace"], [life, shop, mirror, f"{site.url}/gone"])
    pages = stored()
    assert {url for url, page in pages.items() if page.kept} == {ada, life}
    assert "Ada Lovelace" in pages[shop].reason
    assert pages[mirror].duplicate_of == pages[ada].id
    assert outcome.notes == (f"{site.url}/gone does not exist (404).",)


@pytest.mark.parametrize("wikipedia", ["has no article", "is down"])
def test_the_users_pages_are_used_when_the_name_does_not_resolve(wiki, site, stored, wikipedia):
    if wikipedia == "is down":
        wiki.close()
    url = site.serve("/life", RETOLD)
    (outcome,) = crawl(None, ["Ada Lovelace"], [url])
    assert (outcome.problem, outcome.person.wikidata_id) == (None, None)
    assert stored()[url].kept


def test_a_page_goes_to_the_one_of_several_people_whom_it_is_about(ada, wiki, site, stored):
    wiki.person("Charles Babbage", "Q46633", ["Charles Babbage was an English inventor."])
    life, shop = site.serve("/life", RETOLD), site.serve("/shop", SHOP)
    outcomes = crawl(None, ["Charles Babbage", "Ada Lovelace"], [life, shop])
    assert [(one.query, one.kept) for one in outcomes] == [
        ("Charles Babbage", 1),
        ("Ada Lovelace", 2),
        (shop, 0),
    ]
    assert sorted(site.paths) == ["/life", "/shop"]


def test_a_page_without_a_name_goes_to_whom_its_title_names(ada, site, stored):
    life = site.serve("/life", RETOLD)
    crawl(None, [], [life])
    assert set(stored()) == {ada, life}


def test_every_kind_of_source_is_found(wiki, site, stored, monkeypatch):
    config_folder().mkdir(parents=True)
    (config_folder() / "sites.csv").write_text(f"property,url\nP1417,{wiki.url}/lives/$1\n")
    monkeypatch.setenv("PROFILER_WIKIQUOTE_URL", site.url)
    monkeypatch.setenv("PROFILER_SEARXNG_URL", site.url)
    links = {wiki.serve("/linked", SHOP): "Biography", wiki.serve("/fans", SHOP): "Fan club"}
    quotes = {"enwikiquote": {"title": "Ada Lovelace"}}
    more = external_links(links)
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, more=more, sitelinks=quotes, P1417=["ada"])
    wiki.serve("/lives/ada", RETOLD)
    sections = (
        "<h2>Quotes</h2><ul><li>Her own words.</li></ul><h2>Quotes about Lovelace</h2>"
        "<ul><li>She is an enchantress of number.<ul><li>Babbage, 1843</li></ul></li></ul>"
    )
    quoted = site.article("Ada Lovelace", article("Ada Lovelace", [], more=sections))
    site.serve("/robots.txt", "User-agent: *\nDisallow: /search")
    site.serve("/search?", json.dumps({"results": [{"url": site.serve("/found", SHOP)}]}))

    crawl(None, ["Ada Lovelace"])
    pages = stored()
    ends = {url.rpartition("/")[2]: page.kept for url, page in pages.items() if url != quoted}
    assert ends == {"Ada_Lovelace": True, "ada": True, "linked": False, "found": False}
    assert (pages[quoted].text, pages[quoted].kept) == ("She is an enchantress of number.", True)


def test_a_searxng_without_json_is_explained(ada, site, monkeypatch):
    monkeypatch.setenv("PROFILER_SEARXNG_URL", site.url)
    site.serve("/search?", Reply(status=403))
    (outcome,) = crawl(None, ["Ada Lovelace"])
    assert outcome.kept == 1
    assert "search.formats" in outcome.notes[0]


def test_a_biography_is_followed_over_numbered_pages_up_to_the_cap(ada, site, stored):
    def part(handler):
        number = int(handler.path.partition("=")[2] or 1)
        words = " ".join(f"the {letter * number} of hers" for letter in "bcdefghij")
        paragraphs = LOVELACE_RETOLD if number == 1 else [words]
        link = f'<a href="?page={number + 1}">Next</a>'
        return Reply(web_page("Ada Lovelace", paragraphs, more=link))

    site.serve("/life?", part)
    crawl(None, ["Ada Lovelace"], [f"{site.url}/life"])
    assert site.paths == ["/life", *(f"/life?page={number}" for number in range(2, 11))]
    assert stored()[f"{site.url}/life?page=10"].kept


def test_the_next_number_is_no_part_of_a_life_if_it_is_someone_elses(ada, site, stored):
    babbage = [
        "Charles Babbage was an English inventor. He was born in London in 1791, the son of a "
        "banker, and he studied at Cambridge. He married in 1814, and they had eight children.",
        "He became a professor in 1828, and later worked with Ada Lovelace. He died in 1871.",
    ]
    link = '<a href="2">Next</a>'
    first = site.serve("/lives/1", web_page("Ada Lovelace", LOVELACE_RETOLD, more=link))
    second = site.serve("/lives/2", web_page("Charles Babbage", babbage))
    crawl(None, ["Ada Lovelace"], [first])
    assert (stored()[first].kept, stored()[second].kept) == (True, False)
    assert "Charles Babbage" in stored()[second].reason


def test_a_second_crawl_fetches_nothing_and_a_refresh_asks_only_for_changes(
    ada, wiki, site, stored
):
    urls = [site.serve("/life", RETOLD)]
    crawl(None, ["Ada Lovelace"], urls)
    wiki.seen.clear(), site.seen.clear()
    outcomes = crawl(None, ["ada lovelace", "Q7259", ada]) + crawl(None, ["Ada Lovelace"], urls)
    assert [outcome.kept for outcome in outcomes] == [2] * 4
    assert wiki.seen == site.seen == []

    wiki.person("Ada Lovelace", "Q7259", [*LOVELACE, "A new paragraph."])
    crawl(None, ["Ada Lovelace"], refresh=True)
    asked = [seen for seen in wiki.seen + site.seen if seen.path in ("/life", "/wiki/Ada_Lovelace")]
    assert ["If-None-Match" in seen.headers for seen in asked] == [True, True]
    assert stored()[ada].text.endswith("A new paragraph.")
    assert stored()[urls[0]].text == "\n\n".join(LOVELACE_RETOLD)


def test_the_strict_filter_keeps_only_pages_with_a_biography_meta_tag(ada, site, stored):
    tag = '<meta name="keywords" content="Biography">'
    url = site.serve("/life", web_page("Ada Lovelace", LOVELACE_RETOLD, head=tag))
    crawl(None, ["Ada Lovelace"], [url], strict=True)
    assert {url: page.kept for url, page in stored().items()} == {ada: False, url: True}


def test_a_batch_reports_what_fails_and_keeps_the_other_columns(ada, cli):
    Path("names.csv").write_text("Name;ID;Country\nLady Lovelace;Q7259;UK\nNobody At All;;FR\n")
    result = cli("crawl", "--names", "names.csv")
    assert result.code == 0
    assert result.out.startswith("Ada Lovelace (Q7259): 1 kept")
    assert "Nobody At All: Wikipedia has no article" in result.err
    with Database() as db:
        assert attributes_of(db, get_person(db, "Lady Lovelace")) == {"country": "UK"}


def test_a_crawl_that_gets_nothing_fails_and_leaves_no_trace(ada, wiki, cli):
    assert cli("crawl", "Nobody At All").code == 1
    assert list(Path().glob("*.db*")) == []
    cli("crawl", "Ada Lovelace")
    before = Path("profiles.db").read_bytes()
    wiki.close()
    result = cli("crawl", "Charles Babbage")
    assert (result.code, Path("profiles.db").read_bytes()) == (1, before)
    assert "could not be reached" in result.err
    assert cli("crawl", "Ada Lovelace", "--refresh").code == 1
    assert Path("profiles.db").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nobody to crawl"),
        (["A", "--url", "ftp://127.0.0.1/a"], "not a web address"),
        (["A", "--shard", "3/2"], "no shard 3/2"),
        (["A", "--db", "notes.txt"], "not a database"),
        (["A", "--db", "absent/x.db"], "folder does not exist"),
    ],
)
def test_bad_input_is_refused_before_any_request(wiki, cli, arguments, message):
    Path("notes.txt").write_text("These are notes, and long enough to be a header. " * 9)
    result = cli("crawl", *arguments)
    assert (result.code, wiki.seen) == (1, [])
    assert message in result.err


def test_shards_divide_a_list_without_gap_or_overlap(wiki):
    names = [f"Person {letter}" for letter in "ABCDEF"]
    for number, name in enumerate(names, 1):
        wiki.person(name, f"Q{number}0", [f"{name} was a placeholder."])
    parts = [[one.query for one in crawl(None, names, shard=(k, 2), delay=0)] for k in (1, 2)]
    assert all(parts)
    assert sorted(parts[0] + parts[1]) == names


def test_scrapy_runs_the_spider_from_the_checkout(ada, site, stored, tmp_path):
    def scrapy(*arguments):
        command = [sys.executable, "-m", "scrapy", "crawl", "bios", *arguments]
        environment = os.environ | {"PROFILER_DB": str(tmp_path / "profiles.db")}
        root = Path(__file__).parents[3]
        return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)

    urls = [site.serve("/Lovelace,Ada", RETOLD), site.serve("/shop", SHOP)]
    done = scrapy("-a", "name=Ada Lovelace", "-a", f"urls={','.join(urls)}")
    assert done.returncode == 0, done.stderr
    assert set(stored()) == {ada, *urls}
    for failed in scrapy("-a", "name=Nobody At All"), scrapy("-a", "names=absent.txt"):
        assert failed.returncode == 1
        assert "Traceback" not in failed.stderr


def test_saved_articles_and_recorded_entities_are_crawled(wiki, shared):
    def saved(path):
        return gzip.decompress((shared / path).read_bytes())

    wiki.article("Douglas Adams", saved("pages/en-wikipedia-org_douglas-adams_parsoid1.html.gz"))
    wiki.entity("Q42", saved("wikimedia/entity_Q42.json.gz"))
    wiki.article("Kazuo Hirai", saved("wikimedia/wikipedia_redirect_Kazuo_Hirai.html.gz"))
    wiki.article("Tony Abbott", saved("pages/en-wikipedia-org_tony-abbott_6effd766.html.gz"))
    author = saved("pages/en-wikipedia-org_tony-abbott_59f4a4ef.html.gz")
    names = ["Q42", "Kazuo Hirai", "Tony Abbott", wiki.article("Tony Abbott (Author)", author)]
    wiki.serve("/robots.txt", (shared / "wikimedia/robots_wikidata_2023.txt").read_text())

    adams, *others = crawl(None, names, delay=0)
    assert (adams.person.name, adams.person.born, adams.person.died) == (
        "Douglas Adams",
        1952,
        2001,
    )
    assert (adams.person.gender, adams.person.occupations[0]) == ("male", "playwright")
    assert adams.waiting > 0
    assert [one.kept for one in others] == [1, 1, 1]
    with Database() as db:
        assert [person.name for person in all_people(db)] == [
            "Douglas Adams",
            "Kaz Hirai",
            "Tony Abbott",
            "Tony Abbott (author)",
        ]
        assert get_person(db, "Tony Abbott").born == 1957


def test_a_paywall_does_not_replace_a_stored_biography(ada, site, stored):
    url = site.serve("/life", web_page("Ada Lovelace", LOVELACE_RETOLD))
    crawl(None, ["Ada Lovelace"], [url], delay=0)
    site.serve("/life", web_page("Subscribe", ["Please sign in to go on reading."]))
    crawl(None, ["Ada Lovelace"], refresh=True, delay=0)
    assert (stored()[url].kept, stored()[url].text) == (True, "\n\n".join(LOVELACE_RETOLD))


@pytest.mark.parametrize("dropped", [False, True])
def test_a_crawl_keeps_a_text_that_was_imported_from_the_same_address(ada, cli, stored, dropped):
    Path("old.csv").write_text(f"name,url,date,text\nAda Lovelace,{ada},2007,She was shy.\n")
    cli("import", "old.csv")
    if dropped:
        cli("drop", ada)
    crawl(None, ["Ada Lovelace"], delay=0)
    assert cli("import", "old.csv", "--json").json[0]["unchanged"] == 1
    assert {page.text: page.kept for page in stored().values()} == {
        "She was shy.": not dropped,
        "\n\n".join(LOVELACE): not dropped,
    }


def test_a_stored_article_is_renewed_from_the_mirror_that_is_set_now(ada, wiki, site, stored):
    crawl(None, ["Ada Lovelace"])
    wiki.seen.clear()
    moved = site.person("Ada Lovelace", "Q7259", LOVELACE, born=1815)
    (result,) = crawl(None, ["Ada Lovelace"], refresh=True, wikipedia=site.url, wikidata=site.url)
    assert (result.problem, list(stored()), wiki.seen) == (None, [moved], [])
