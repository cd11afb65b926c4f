from dataclasses import replace
from pathlib import Path

from crawler.corpus.pages import pages_of, save_page
from crawler.corpus.people import get_person
from profiler.analysis.corrections import Correction, store_corrections
from profiler.database import Database
from tests.standin import LOVELACE_RETOLD, web_page

NOTE = web_page("Notes", ["The garden was quiet, and the roses were out by the gate. " * 4])


def spoil():
    """Leave each page as a worse extractor would have, long ago."""
    with Database() as db, db.transaction():
        person = get_person(db, "Ada Lovelace")
        for page in pages_of(db, person, kept_only=False):
            save_page(db, person, replace(page, text=f"Menu {page.id}"))
        db.conn.execute("UPDATE pages SET fetched_at = '2001-01-01'")


def test_stored_html_gives_the_pages_again_without_a_request(ada, wiki, site, cli, stored):
    life = site.serve("/life", web_page("Ada Lovelace", LOVELACE_RETOLD))
    Path("notes.html").write_text(NOTE)
    cli("crawl", "Ada Lovelace", "--url", life, "--delay", 0)
    cli("import", "notes.html", "--name", "Ada Lovelace", "--date", "1852")
    cli("drop", life)
    before = {url: replace(page, fetched_at="2001-01-01") for url, page in stored().items()}
    spoil()
    wiki.seen.clear(), site.seen.clear()
    assert cli("reextract").out == "Read 3 pages again, and 3 changed.\n"
    assert stored() == before
    assert cli("reextract", "Q7259").out == "Read 3 pages again, and 0 changed.\n"
    assert wiki.seen == site.seen == []


def test_the_strict_filter_can_be_tried_and_taken_back(ada, cli, stored):
    cli("crawl", "Ada Lovelace", "--delay", 0)
    cli("reextract", "--strict")
    assert not stored()[ada].kept
    cli("reextract")
    assert stored()[ada].kept


def test_a_correction_follows_its_word_into_the_cleaned_text(cli):
    sentence = "Lovelace was _not_ vain,[3] they said."
    Path("ada.html").write_text(web_page("Ada Lovelace", [*LOVELACE_RETOLD, sentence]))
    cli("import", "ada.html", "--name", "Ada Lovelace")
    with Database() as db:
        person = get_person(db, "Ada Lovelace")
        save_page(db, person, replace(pages_of(db, person)[0], text=sentence))
        store_corrections(db, [(person, Correction(sentence, 19, "vain", "vain", "other_person"))])

    def vain():
        rows = cli("mentions", "--all", "--json").json
        return [(row["sentence"], row["about"]) for row in rows if row["marker"] == "vain"]

    assert vain() == [(sentence, "other_person")]
    cli("reextract")
    assert vain() == [("Lovelace was not vain, they said.", "other_person")]
