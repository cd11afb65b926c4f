"""Each failure is given its true cause, and what failed for a passing reason is tried again."""

import json
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from crawler.corpus.database import Database
from crawler.corpus.people import get_person
from crawler.crawl import crawl
from crawler.web import frontier
from crawler.web.middlewares import politeness
from crawler.web.results import missing_sources
from tests.standin import (
    BAD_AGENT,
    LOVELACE,
    LOVELACE_RETOLD,
    Reply,
    Site,
    article,
    entity,
    web_page,
)

RETOLD = web_page("Ada Lovelace", LOVELACE_RETOLD)
ENTITY = "/wiki/Special:EntityData/Q7259.json"


def visit(*urls, **choices):
    return crawl(None, ["Ada Lovelace"], urls, delay=0, **choices)[0]


def missing():
    with Database() as db:
        return list(missing_sources(db, get_person(db, "Ada Lovelace")).values())


@pytest.fixture
def score(cli):
    return lambda *arguments: cli("score", *arguments, "--method", "paper", "--json")


@pytest.mark.parametrize("who", ["Ada Lovelace", "--all"])
@pytest.mark.parametrize("status", [403, 500])
def test_a_profile_tries_wikidata_again_and_gains_its_sources(wiki, score, stored, status, who):
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, P973=[wiki.serve("/life", RETOLD)])
    whole = wiki.routes[ENTITY]
    wiki.serve(ENTITY, Reply(status=status))
    visit()
    (lack,) = missing()
    assert lack.startswith("Wikidata's entity was")
    assert f"status {status}" in lack

    wiki.serve(ENTITY, whole)
    wiki.seen.clear()
    score(who, "--offline")
    assert wiki.seen == []
    assert score(who).code == 0
    assert (missing(), len(stored())) == ([], 2)
    wiki.seen.clear()
    score(who)
    assert wiki.seen == []


def test_a_profile_soon_leaves_a_refusing_site_alone_and_never_renews_a_stale_page(
    ada, wiki, site, score, monkeypatch
):
    url = site.serve("/life", Reply(status=403))
    visit(url)
    wiki.seen.clear()
    monkeypatch.setattr(frontier, "FRESH_DAYS", 0)
    for _ in range(frontier.PROMPT_TRIES + 1):
        score("Ada Lovelace")
    assert (len(site.paths), wiki.paths) == (frontier.PROMPT_TRIES, [])
    site.serve("/life", RETOLD)
    assert visit().kept == 2


def test_someone_stored_while_wikipedia_was_down_gains_their_article(ada, wiki, site, score):
    page = wiki.routes["/wiki/Ada_Lovelace"]
    wiki.article("Ada Lovelace", Reply(status=500))
    visit(site.serve("/life", RETOLD))
    assert missing() == ["Wikipedia's article was not available (status 500)."]
    wiki.article("Ada Lovelace", page)
    assert score("Ada Lovelace").json[0]["id"] == "Q7259"
    assert missing() == []


def test_a_label_that_fails_is_left_out_and_then_fetched(wiki):
    wiki.person("Ada Lovelace", "Q7259", LOVELACE, P106=[{"id": "Q77"}, {"id": "Q36180"}])
    wiki.entity("Q77", Reply(status=500))
    assert visit().person.occupations == ("writer",)
    wiki.entity("Q77", entity("Q77", "programmer", None))
    assert visit().person.occupations == ("programmer", "writer")


def test_what_the_first_release_stored_for_a_failure_is_mended(wiki):
    with closing(sqlite3.connect("profiles.db")) as conn:
        conn.executescript((Path(__file__).parents[2] / "formats/0.1.0/profiles.sql").read_text())
        conn.executescript("""
            INSERT INTO people (id, name, wikidata_id, occupations)
            VALUES (90, 'Mary Anning', 'Q230491', '["Q2304859", "collector"]');
            INSERT INTO links VALUES
                (90, 'http://w.example/a', 'wikipedia', 1, (SELECT min(id) FROM pages), '9', NULL),
                (90, 'http://w.example/b', 'wikidata', 1, NULL, '9', 'was refused with status 403');
            INSERT INTO lookups VALUES ('Mary Anning', 90);
        """)
    with Database() as db:
        assert get_person(db, "Mary Anning").occupations == ("collector",)
        assert {link.origin for link in frontier.retries(db)[90][1]} == {"entity", "wikidata"}


def test_a_hidden_category_does_not_make_a_biography_ambiguous(ada, wiki):
    categories = ["1815 births", "All articles with links needing disambiguation"]
    wiki.article("Ada Lovelace", article("Ada Lovelace", LOVELACE, "Q7259", categories=categories))
    assert [one.kept for one in crawl(None, ["Q7259", "Ada Lovelace"], delay=0)] == [1, 1]


def test_a_suspended_search_is_made_again(ada, site, monkeypatch):
    monkeypatch.setenv("PROFILER_SEARXNG_URL", site.url)
    suspended = {"results": [], "unresponsive_engines": [["google", "Suspended: CAPTCHA"]]}
    found = {"results": [{"url": site.serve("/life", RETOLD)}]}
    site.serve("/search?", [Reply(json.dumps(answer)) for answer in (suspended, found)])
    assert "suspended (google" in visit().notes[0]
    assert visit().kept == 2


def test_a_search_engine_on_this_machine_is_paced(ada, wiki, site, monkeypatch):
    monkeypatch.setenv("PROFILER_SEARXNG_URL", site.url)
    monkeypatch.setattr(politeness, "SEARCH_SECONDS", 0.4)
    site.serve("/search?", json.dumps({"results": []}))
    wiki.person("Charles Babbage", "Q46633", ["Charles Babbage was an English inventor."])
    crawl(None, ["Ada Lovelace", "Charles Babbage"], delay=0)
    assert site.seen[1].time - site.seen[0].time > 0.3


def test_entities_are_asked_for_three_at_a_time(wiki):
    lock, open_now, counts = threading.Lock(), [], []

    def slow(_):
        with lock:
            open_now.append(1)
            counts.append(len(open_now))
        time.sleep(0.1)
        open_now.pop()
        return Reply(status=404)

    ids = [f"Q{number}" for number in range(1, 9)]
    for item in ids:
        wiki.entity(item, slow)
    crawl(None, ids, delay=0)
    assert (len(counts), max(counts) <= 3) == (8, True)


def test_a_site_that_keeps_refusing_is_left_alone(ada, site):
    site.serve("/life?", Reply(status=403))
    result = visit(*(f"{site.url}/life?{number}" for number in range(40)))
    assert len(site.paths) < 20
    assert [source.status for source in result.sources[1:]] == ["pending"] * 40


def test_wikimedias_refusal_is_quoted(wiki):
    wiki.article("Ada Lovelace", Reply(BAD_AGENT, 403, {"Content-Type": "text/plain"}))
    problem = visit().problem
    assert (BAD_AGENT in problem, "PROFILER_CONTACT" in problem) == (True, True)
    assert "network" not in problem


def test_long_and_many_headers_are_accepted(site):
    headers = {"Content-Security-Policy": "a" * 40_000} | {f"X-{n}": "1" for n in range(200)}
    assert visit(site.serve("/life", Reply(RETOLD, headers=headers))).kept == 1


@pytest.fixture
def proxy(monkeypatch):
    """A proxy that is asked for a mirror whose name no resolver is ever given."""
    for scheme in ("http", "https", "all", "no"):
        monkeypatch.delenv(f"{scheme}_proxy", raising=False)
        monkeypatch.delenv(f"{scheme}_proxy".upper(), raising=False)
    monkeypatch.setenv("PROFILER_CONTACT", "lab@example.org")
    with Site() as site:
        for path in ("http://wiki.invalid/robots.txt", "wiki.invalid:443"):
            site.serve(path, Reply(status=407))
        yield site


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(
    ("variable", "kind", "cause"),
    [
        ("{}_proxy", "http", "wants a login (407)"),
        ("all_proxy", "http", "wants a login (407)"),
        ("{}_proxy", "socks5", "SOCKS"),
        ("all_proxy", "socks5h", "SOCKS"),
        ("{}_proxy", "closed", "does not answer"),
    ],
)
def test_a_proxys_fault_is_named(proxy, monkeypatch, scheme, variable, kind, cause):
    if kind == "closed":
        proxy.close()
        kind = "http"
    monkeypatch.setenv(variable.format(scheme), proxy.url.replace("http", kind))
    problem = visit(wikipedia=f"{scheme}://wiki.invalid", web=False).problem
    assert cause in problem
    assert "network" not in problem


def test_offline_no_crawl_starts(ada, wiki, cli, monkeypatch):
    monkeypatch.setenv("PROFILER_OFFLINE", "1")
    assert (cli("crawl", "Ada Lovelace").code, cli("score", "Ada Lovelace").code) == (1, 1)
    assert wiki.seen == []
