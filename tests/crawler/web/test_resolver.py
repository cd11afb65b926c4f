import gzip
import io
import sys
from pathlib import Path

import pytest

from crawler.corpus.database import Database
from crawler.corpus.pages import Page, save_page
from crawler.corpus.people import all_people, find_person, save_person
from crawler.corpus.queries import Query
from crawler.crawl import crawl
from crawler.people import Person
from profiler.cli import crawling, questions
from tests.standin import LOVELACE, Reply, article, disambiguation, entity, redirect, web_page

GOVERNOR = "George Clinton (1739–1812) was an American soldier. He was born in New York."
ADMIRAL = "George Clinton (1686–1761) was a naval officer. He was born in Oxfordshire."


@pytest.fixture
def clintons(wiki):
    entries = {"George Clinton (governor)": "soldier", "George Clinton (admiral)": "officer"}
    wiki.article("George Clinton", disambiguation("George Clinton", entries))
    return [
        wiki.person("George Clinton", f"Q{born}", [text], title=title, born=born)
        for title, text, born in zip(entries, [GOVERNOR, ADMIRAL], [1739, 1686], strict=True)
    ]


def resolve(*names):
    return crawl(None, names, delay=0)


def imported(name, text, **facts):
    with Database(create=True) as db:
        person = save_person(db, Person(name, **facts))
        save_page(db, person, Page("notes.txt", text, "notes.txt"))
        return person


def test_each_way_of_naming_someone_leads_to_the_same_person(ada, wiki):
    wiki.article("Lady Lovelace", wiki.routes["/wiki/Ada_Lovelace"])
    wiki.article("Ada Byron", redirect(ada, 301))
    wiki.entity("Q999", wiki.routes["/wiki/Special:EntityData/Q7259.json"])
    names = ["ada lovelace", "ADA  LOVELACE", "Lovelace, Ada", "Lady Lovelace", "Ada Byron"]
    outcomes = resolve(*names, "q7259", "Q999", ada)
    assert {(one.person.id, one.person.name, one.kept) for one in outcomes} == {
        (1, "Ada Lovelace", 1)
    }
    with Database() as db:
        assert find_person(db, "augusta ada king").id == find_person(db, "Ada Byron").id == 1


def test_a_name_without_its_accents_finds_the_stored_person(wiki):
    wiki.person("Eugène Delacroix", "Q33477", ["Eugène Delacroix was a painter."])
    resolve("Euge\u0300ne Delacroix")
    assert resolve("Eugene Delacroix")[0].person.wikidata_id == "Q33477"


def test_an_ambiguous_name_lists_the_candidates_and_stores_nobody(clintons, ada, cli):
    result = cli("crawl", "George Clinton", "Ada Lovelace")
    assert result.code == 0
    assert all(url in result.err for url in clintons)
    with Database() as db:
        assert [person.name for person in all_people(db)] == ["Ada Lovelace"]


def test_a_person_at_a_terminal_chooses_among_namesakes(clintons, monkeypatch, capsys):
    monkeypatch.setattr(questions, "at_terminal", lambda: True)
    monkeypatch.setattr(sys, "stdin", io.StringIO("7\n2\n"))
    (outcome,) = crawling.crawl_at_terminal(None, ["George Clinton"])
    assert (outcome.query, outcome.person.born) == ("George Clinton", 1686)
    assert capsys.readouterr().out == ""


def test_namesakes_stay_apart_and_one_stored_does_not_settle_the_name(clintons):
    resolve(clintons[0])
    assert resolve("George Clinton")[0].candidates
    assert [one.person.id for one in resolve(*clintons)] == [1, 2]


def test_an_article_among_the_pages_says_which_namesake_is_meant(clintons):
    assert crawl(None, ["George Clinton"], [clintons[1]])[0].person.born == 1686


def test_a_namesakes_page_is_dropped(clintons, site, stored):
    url = site.serve("/life", web_page("George Clinton", [ADMIRAL, "He served at sea. " * 5]))
    crawl(None, [clintons[0]], [url])
    assert "born in 1686" in stored("Q1739")[url].reason


def test_someone_imported_by_name_gains_their_id(ada):
    before = imported("Ada Lovelace", "Everyone thought her clever.")
    (outcome,) = resolve("Ada Lovelace")
    assert (outcome.person.id, outcome.person.wikidata_id, outcome.kept) == (before.id, "Q7259", 2)


def test_an_imported_name_joins_only_the_namesake_whose_dates_fit(clintons):
    before = imported("George Clinton", ADMIRAL)
    assert resolve(clintons[0])[0].person.id != before.id
    assert resolve(clintons[1])[0].person.id == before.id


def test_a_name_beside_an_id_does_not_join_the_namesake_who_holds_that_title(wiki, stored):
    births = ["1739 births"]
    page = article("George Clinton", [GOVERNOR], categories=births)
    governor = wiki.article("George Clinton", page)
    wiki.person("George Clinton", "Q1686", [ADMIRAL], title="George Clinton (admiral)", born=1686)
    first, second = resolve("George Clinton") + resolve(Query("George Clinton", "Q1686"))
    assert first.person.id != second.person.id
    assert stored("George Clinton")[governor].text == GOVERNOR


def test_a_crawled_alias_does_not_swallow_someone_of_other_years(ada):
    before = imported("Augusta Ada King", "Augusta Ada King (born 1950) is a singer.")
    assert resolve("Ada Lovelace")[0].person.id != before.id


def test_a_band_is_refused_as_such(wiki, shared):
    wiki.entity("Q1299", gzip.decompress((shared / "wikimedia/entity_Q1299.json.gz").read_bytes()))
    wiki.article("The Beatles", article("The Beatles", ["They were a band."], "Q1299"))
    for outcome in resolve("The Beatles", "Q1299"):
        assert "not a human" in outcome.problem
        assert "band" in outcome.problem


def test_a_fictional_character_and_a_place_are_refused(wiki):
    wiki.person("Jane Eyre", "Q11", LOVELACE, P31=[{"id": "Q15632617"}])
    categories = ["Cities", "Ports", "Capitals"]
    wiki.article("Oslo", article("Oslo", ["Oslo is a city."], categories=categories))
    character, place = resolve("Jane Eyre", "Oslo")
    assert "fictional" in character.problem
    assert "not a person" in place.problem


def test_the_article_is_kept_while_wikidata_is_down_and_completed_later(ada, wiki):
    wiki.entity("Q7259", Reply(status=500))
    (outcome,) = resolve("Ada Lovelace")
    assert (outcome.kept, outcome.person.aliases) == (1, ())
    wiki.entity("Q7259", entity("Q7259", "Ada Lovelace", "Ada Lovelace", aliases=["Ada King"]))
    assert resolve("Ada Lovelace")[0].person.aliases == ("Ada King",)


def test_an_id_that_belongs_to_someone_else_is_reported(ada, cli, tmp_path):
    (tmp_path / "names.csv").write_text("name,id\nCharles Babbage,Q7259\n")
    for _ in ("before she is stored", "and after"):
        result = cli("crawl", "--names", "names.csv")
        assert (result.code, "Q7259 is Ada Lovelace" in result.err) == (1, True)
        resolve("Ada Lovelace")


def test_an_uncommon_occupation_is_looked_up_once(wiki):
    wiki.entity("Q77", entity("Q77", "lighthouse keeper", None))
    for number in (1, 2):
        wiki.person(f"Person {number}", f"Q{number}0", ["A placeholder."], P106=[{"id": "Q77"}])
    outcomes = resolve("Person 1", "Person 2")
    assert [one.person.occupations for one in outcomes] == [("lighthouse keeper",)] * 2
    assert sum("Q77" in path for path in wiki.paths) == 1


def test_a_name_that_redirects_into_someone_elses_article_is_not_taken_for_them(ada, wiki):
    target = '"wgInternalRedirectTargetUrl":"/wiki/Ada_Lovelace#Children","wgPageName"'
    html = wiki.routes["/wiki/Ada_Lovelace"].body.replace('"wgPageName"', target)
    wiki.article("Byron King-Noel", html)
    assert "only a section" in resolve("Byron King-Noel")[0].problem


def test_titles_that_differ_only_in_case_are_two_people(wiki):
    wiki.person("James MacArthur", "Q1", ["James MacArthur was an actor."])
    url = wiki.person("James Macarthur", "Q2", ["James Macarthur was a politician."])
    found = [resolve(name)[0] for name in ("James MacArthur", url, "James Macarthur")]
    assert [one.person.wikidata_id for one in found] == ["Q1", "Q2", "Q2"]


def test_a_stored_name_in_lower_case_is_not_fetched_again(ada):
    resolve("Ada Lovelace")
    assert resolve("ada lovelace")[0].fetched == 0


def test_a_names_file_gives_a_cohort_the_people_whom_it_gave_the_crawl(clintons, ada, cli):
    rows = f'{clintons[0]},,a\nGeorge Clinton,{clintons[1]},b\n"Lovelace, Ada",,c\n'
    Path("names.csv").write_text(f"name,url,era\n{rows}")
    cli("crawl", "--names", "names.csv", "--delay", 0)
    [found] = cli("cohort", "names.csv", "--group", "era", "--json").json
    assert [group["people"] for group in found["groups"]] == [3, 1, 1, 1]
    assert cli("pages", clintons[1], "--json").json[0]["id"] == "Q1686"


def test_a_cohort_does_not_give_a_rows_columns_to_the_owner_of_a_wrong_id(ada, cli):
    resolve("Ada Lovelace")
    Path("names.csv").write_text("name,id,era\nCharles Babbage,Q7259,old\n")
    result = cli("cohort", "names.csv")
    assert (result.code, "Q7259 is Ada Lovelace" in result.err) == (1, True)
