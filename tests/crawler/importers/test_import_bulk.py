import bz2
import gzip
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import brotli
import pytest

from crawler.cleaning import clean
from crawler.corpus.people import get_person, save_person
from crawler.importers import bulk, sources, store
from crawler.importers.formats import wikitext
from crawler.people import Person
from profiler.database import Database
from tests.crawler.import_formats import contents, dump_page, select, write_dump, write_warc
from tests.standin import web_page

PAGES = Path(__file__).parents[3] / "data" / "pages"
ADA = """{{Short description|English mathematician}}{{Infobox person
| name = Ada | birth_date = {{birth date|1815|12|10}} | spouse = [[William King|King]]
}}
[[File:Ada.jpg|thumb|A [[portrait]] from [https://example.org here]]]
'''Ada Lovelace''' ({{IPAc-en|x}}; {{birth date|df=y|1815|12|10}} &ndash; 1852) was an
English [[mathematician]].<ref name="a">A {{cite|x}} note</ref><ref name="a" /><!-- hidden -->

== Life ==
=== Character ===
{{Main|Elsewhere}}
She was ''[[Wit|witty]]'' and {{lang|fr|spirituelle}}.{{sfn|A|1999}}
{{Blockquote|text=She was [[Pride|proud]].|author=A friend}}
{| class="wikitable"
|-
| A cell
that runs on
|}
* A listed work

== References ==
A source.
[[Category:1815 births]][[Category:1852 deaths]][[fr:Ada Lovelace]]
"""


def life(name, born=1800):
    return f"'''{name}''' was a writer, and he was kind. [[Category:{born} births]]"


def prose(source):
    return clean(wikitext.blocks(source))[0]


@pytest.mark.parametrize(
    ("name", "opener"),
    [("w.xml", open), ("w.xml.gz", gzip.open), ("articles1.xml-p1p9.bz2", bz2.open)],
)
def test_a_dump_gives_clean_prose_with_its_provenance(cli, name, opener):
    write_dump(name, [dump_page("Ada Lovelace", life("An old revision"), ADA)], opener)
    assert cli("import", name).code == 0
    assert select("SELECT name, description, born, died FROM people") == [
        ("Ada Lovelace", "English mathematician", 1815, 1852)
    ]
    assert select("SELECT text, sections, url, revision, dated, licence FROM pages")[0] == (
        "Ada Lovelace (10 December 1815 – 1852) was an English mathematician.\n\n"
        "She was witty and spirituelle.\n\nShe was proud.",
        '[[70, "Life > Character"]]',
        "https://en.wikipedia.org/wiki/Ada_Lovelace",
        "101",
        "2021-03-04",
        "CC BY-SA",
    )


def test_only_biographies_are_kept(cli):
    others = {
        "Lady Lovelace": "#REDIRECT [[Ada Lovelace]] [[Category:1815 births]]",
        "London": "'''London''' is a city with many births and deaths. [[Category:Cities]]",
        "Sherlock Holmes": "{{Infobox character|birth_date=1854}} He is a detective.",
        "Seabiscuit": "{{Infobox racehorse}} He ran. [[Category:1933 racehorse births]]",
        "Wright brothers": life("The Wrights") + "[[Category:Sibling duos]]",
        "Crimean War": "The '''Crimean War''' (1853–1856) was a war.",
        "Comment": "A page. <!-- [[Category:1900 births]] --> [[Category:Pages]]",
    }
    bare = "'''John Keats''' (1795–1821) was a poet. He was generous."
    pages = [dump_page(*page) for page in others.items()]
    write_dump("w.xml", [*pages, dump_page("User:A", ADA, ns=2), dump_page("John Keats", bare)])
    assert cli("import", "w.xml", "--json").json[0]["set_aside"] == {
        "a redirect": 1,
        "not an article": 1,
        "not a biography": 6,
    }
    assert select("SELECT name FROM people") == [("John Keats",)]


def test_namesakes_in_a_dump_stay_apart_and_join_the_right_stored_person(cli):
    with Database(create=True) as db:
        save_person(db, Person("John Keats", "Q1", born=1795))
        save_person(db, Person("John Clare", "Q2", born=1577))
    titles = ["John Smith (explorer)", "John Smith", "John Keats", "John Clare"]
    write_dump("w.xml", [dump_page(title, life(title, 1795)) for title in titles])
    assert cli("import", "w.xml").out.startswith("Added 4 texts and 3 new people")
    before = contents()
    cli("import", "w.xml")
    assert contents() == before
    query = "SELECT wikidata_id, title FROM people JOIN pages ON people.id = person_id"
    assert [row for row in select(query) if row[0]] == [("Q1", "John Keats")]
    with Database() as db:
        assert get_person(db, "John Smith").name == "John Smith"


def test_a_name_picks_one_person_from_a_dump(cli):
    write_dump("w.xml", [dump_page(name, life(name)) for name in ("John Keats", "John Clare")])
    cli("import", "w.xml", "--name", "john clare")
    assert select("SELECT name FROM people") == [("John Clare",)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A {{unclosed and [[link|word]].", "A unclosed and word."),
        ("A <ref>note with no end.", "A note with no end."),
        ("[[Star Trek: Voyager]] and [[wikt:shy|shy]]s", "Star Trek: Voyager and shys"),
        ("{{nowrap|1=a = b}} {{convert|5|km|mi}} &lt;b&gt;", "a = b 5 km <b>"),
        ("He was {{underlined|not}} shy{{efn|He was, in fact, shy.}}.", "He was not shy."),
        ("{{doubtful span|date=May|He was shy, they say.}}{{stub|poet}}", "He was shy, they say."),
        ("{{Infobox poet|quote=I am shy.}}He was <s>vain</s> shy<sup>2</sup>.", "He was shy."),
        ("==Sources and style==\nHe was shy.\n==Sources==\nA Life, 1900.", "He was shy."),
        ("One<br/>two <small>three</small> 1 < 2", "One two three 1 < 2"),
    ],
)
def test_wikitext_reads_as_it_shows(source, expected):
    assert prose(source) == expected


def chunked(body):
    pieces = [body[:100], body[100:], b""]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


@pytest.mark.parametrize("name", ["web.warc", "web.warc.gz"])
def test_a_warc_gives_its_biographies_however_they_were_sent(cli, name):
    ada, curie, newton = (
        (PAGES / f"{title}.html").read_bytes()
        for title in ("Ada_Lovelace", "Marie_Curie", "Isaac_Newton")
    )
    packed = {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}
    shop = b"<title>Kettles</title><p>" + b"The kettle is on sale at the shop this week. " * 20
    write_warc(
        Path(name),
        [
            ("https://example.org/ada", chunked(gzip.compress(ada)), packed),
            ("https://example.org/curie", brotli.compress(curie), {"Content-Encoding": "br"}),
            ("https://example.org/gone", newton, {}, "404 Not Found"),
            ("https://example.org/a.png", b"\x89PNG", {"Content-Type": "image/png"}),
            ("https://example.org/shop", shop),
        ],
    )
    summary = cli("import", name, "--json").json[0]
    assert summary["set_aside"] == {"not a web page": 2, "not a biography": 1}
    query = "SELECT name, wikidata_id, url, dated FROM people JOIN pages ON people.id = person_id"
    assert sorted(select(query)) == [
        ("Ada Lovelace", "Q7259", "https://example.org/ada", "2015-06-07"),
        ("Marie Curie", "Q7186", "https://example.org/curie", "2015-06-07"),
    ]


def judges_life(name, birth):
    return [
        f"{name} was an American judge, born {birth}. He was the son of a poet, and he studied at "
        "Harvard. He married his oldest friend, served as a soldier, and later he retired."
    ]


@pytest.mark.parametrize(
    ("title", "heading", "birth", "people"),
    [
        ("Vice President John Adams", None, "in 1735", [("John Adams",)]),
        ("John Adams, Jr.", None, "in 1735", [("John Adams Jr.",)]),
        ("John Adams", None, "in Braintree", []),
        ("Lives", "New York", "near New York in 1735", []),
    ],
)
def test_a_warcs_page_needs_a_name_and_a_year_of_birth(cli, title, heading, birth, people):
    page = web_page(title, judges_life("John Adams", birth))
    page = page.replace(f"<h1>{title}", f"<h1>{heading or title}")
    write_warc(Path("web.warc"), [("https://example.org/biography/1", page.encode())])
    cli("import", "web.warc")
    assert select("SELECT name FROM people") == people


def test_a_warcs_page_does_not_join_a_namesake_whose_text_gives_another_birth(cli):
    Path("John Adams.txt").write_text(judges_life("John Adams", "in 1860")[0])
    page = web_page("John Adams", judges_life("John Adams", "in 1735"))
    write_warc(Path("web.warc"), [("https://example.org/biography/1", page.encode())])
    cli("import", "John Adams.txt")
    assert cli("import", "web.warc", "--json").json[0]["new_people"] == 1


def test_a_namesakes_page_in_a_warc_is_set_aside(cli):
    with Database(create=True) as db:
        save_person(db, Person("Ada Lovelace", born=1950))
    page = (PAGES / "Ada_Lovelace.html").read_bytes().replace(b"wgWikibase", b"other")
    write_warc(Path("web.warc"), [("https://example.org/ada", page)])
    summary = cli("import", "web.warc", "--name", "Ada Lovelace", "--json").json[0]
    assert summary["set_aside"] == {"may be about a namesake": 1}


@pytest.mark.parametrize("name", ["w.xml", "w.warc", "w.warc.gz"])
def test_a_file_that_is_cut_short_changes_nothing(cli, name):
    path = Path(name)
    if name == "w.xml":
        write_dump(path, [dump_page(f"Person {n}", ADA) for n in range(3)])
    else:
        pages = sorted(PAGES.iterdir())[:3]
        write_warc(path, [(f"https://example.org/{x.name}", x.read_bytes()) for x in pages])
    path.write_bytes(path.read_bytes()[:-300])
    result = cli("import", path)
    assert (result.code, name in result.err, "cut short" in result.err) == (1, True, True)
    assert not Path("profiles.db").exists()


# Streams in small batches, and sends itself a signal in the middle of one.
INTERRUPTED = """
import os, sys
from crawler.importers import bulk, sources
from profiler.cli import main
sources.STREAMED_BYTES, bulk._BATCH_BYTES = 0, 5000
add, signal = bulk.Store.add, int(sys.argv.pop(1))
def fatal(store, text):
    add(store, text)
    if store._summary.added == 42:
        os.kill(os.getpid(), signal)
bulk.Store.add = fatal
main()
"""


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_import_goes_on_to_the_same_result(cli, monkeypatch, how):
    for part in "ab":
        write_dump(f"{part}.xml", [dump_page(f"{part} {n}", life(n)) for n in range(30)])
    cli("import", "a.xml", "b.xml", "--db", "unbroken.db")
    command = [sys.executable, "-c", INTERRUPTED, str(int(how)), "import", "a.xml", "b.xml"]
    stopped = subprocess.run(command, capture_output=True, text=True)
    assert (stopped.returncode != 0, "Traceback" in stopped.stderr) == (True, False)
    assert select("PRAGMA integrity_check") == [("ok",)]
    monkeypatch.setattr(sources, "STREAMED_BYTES", 0)
    summary = cli("import", "a.xml", "b.xml", "--json").json[0]
    assert (summary["resumed"], summary["added"], summary["unchanged"]) == (40, 20, 0)
    assert contents() == contents("unbroken.db")


def test_a_large_file_keeps_what_came_before_its_damage(cli, monkeypatch):
    monkeypatch.setattr(sources, "STREAMED_BYTES", 0)
    monkeypatch.setattr(bulk, "_BATCH_BYTES", 5000)
    write_dump(
        "w.xml", [*(dump_page(f"P {n}", life(n)) for n in range(20)), "<page>" + " " * 2**19]
    )
    assert "The 20 texts before it are stored" in cli("import", "w.xml").err


def test_a_long_import_lets_another_writer_in(monkeypatch):
    monkeypatch.setattr(store, "_TURN_SECONDS", 0.01)
    written = threading.Event()

    def write():
        with closing(sqlite3.connect("profiles.db", timeout=20)) as other, other:
            other.execute("INSERT INTO people (name) VALUES ('Ada')")
        written.set()

    with Database(create=True) as db, db.transaction():
        threading.Thread(target=write).start()
        turns = store.taking_turns(db, range(100))
        assert any(written.wait(0.02) for _ in turns)
