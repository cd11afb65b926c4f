import gzip
import json
from pathlib import Path

import pytest

from crawler.errors import UserError
from crawler.files.dates import iso_date
from crawler.importers.sources import import_paths
from profiler.database import Database
from tests.crawler.import_formats import contents, select

DATA = Path(__file__).parents[3] / "data"
SHY = "She was a shy child.\n\nAs an adult she was “bold”, and ambitious."
WARM = "He was warm and talkative in the company of his friends."
FRENCH = "Elle était une femme très intelligente, qui aimait beaucoup les sciences. " * 4


def write_rows(*rows, name="bios.jsonl"):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def texts():
    query = "SELECT name, text FROM pages JOIN people ON people.id = person_id"
    return sorted(select(query))


def test_a_row_is_stored_with_its_facts(cli):
    row = {"Name": "Ada Lovelace", "text": SHY, "url": "https://Example.org/ada", "id": "q7259"}
    more = {"date": "23 May 1918", "Country": "England", "notes": "long " * 100}
    assert cli("import", write_rows(row | more)).out == "Added 1 text and 1 new person.\n"
    assert select("SELECT name, wikidata_id FROM people") == [("Ada Lovelace", "Q7259")]
    assert select("SELECT text, source, dated, kept FROM pages") == [
        (SHY, "example.org", "1918-05-23", 1)
    ]
    assert select("SELECT attribute, value FROM attributes") == [("country", "England")]


def test_a_text_may_be_a_list_of_paragraphs(cli):
    cli("import", write_rows({"name": "Ada", "text": ["She was “shy”.", "She was bold."]}))
    assert texts() == [("Ada", "She was “shy”.\n\nShe was bold.")]


def test_importing_twice_changes_nothing(cli):
    rows = [{"name": "Ada", "text": text, "url": "https://example.org"} for text in (SHY, WARM)]
    paths = [write_rows(*rows, {"name": "Ada", "text": "She was kind."}), DATA / "pages"]
    cli("import", *paths)
    before = contents()
    again = cli("import", *paths, "--json")
    assert (again.code, again.json[0]["added"], again.json[0]["unchanged"]) == (0, 0, 15)
    assert contents() == before


@pytest.mark.parametrize("url", ["", "https://example.org/ada"])
def test_two_texts_never_overwrite_each_other(cli, url):
    for text in (SHY, WARM):
        cli("import", write_rows({"name": "Ada", "text": text, "url": url}))
    assert texts() == [("Ada", WARM), ("Ada", SHY)]


def test_files_of_one_name_stay_apart_and_their_folders_are_not_stored(cli, tmp_path):
    write("a/ada_lovelace.txt", "She was shy.")
    write("b/c/ada_lovelace.txt", "She was bold.")
    write_rows({"name": "Charles Babbage", "text": WARM, "url": str(tmp_path / "x.txt")})
    assert cli("import", tmp_path).code == 0
    assert [name for name, _ in texts()] == ["Ada Lovelace", "Ada Lovelace", "Charles Babbage"]
    assert tmp_path.name not in repr(contents())


def test_namesakes_stay_apart_and_a_bare_name_is_reported(cli):
    rows = [
        {"name": "John Adams", "text": "He was vain."},
        {"name": "John Adams", "text": SHY, "id": "Q1"},
        {"name": "John Adams", "text": WARM, "id": "http://www.wikidata.org/entity/Q2"},
    ]
    result = cli("import", write_rows(*rows))
    assert result.code == 1
    assert 'bios.jsonl line 1: "John Adams" could be several people' in result.err
    query = "SELECT wikidata_id, text FROM pages JOIN people ON people.id = person_id"
    assert sorted(select(query)) == [("Q1", SHY), ("Q2", WARM)]


def test_a_stored_name_is_not_given_to_the_first_of_two_ids(cli):
    cli("import", write("John Adams.txt", "He was vain."))
    cli("import", write_rows(*({"name": "John Adams", "text": SHY, "id": q} for q in ("Q1", "Q2"))))
    assert select("SELECT wikidata_id FROM people ORDER BY id") == [(None,), ("Q1",), ("Q2",)]


def test_what_is_set_aside_is_counted_with_its_reason(cli):
    rows = [(WARM, "https://a.example"), (WARM, "https://b.example"), (FRENCH, ""), ("", "")]
    path = write_rows(*({"name": "Ada", "text": text, "url": url} for text, url in rows))
    summary = cli("import", path, "--json").json[0]
    assert summary["set_aside"] == {"a duplicate": 1, "not in English": 1, "no text": 1}
    assert select("SELECT text FROM pages WHERE kept") == [(WARM,)]


def test_nothing_usable_is_a_failure(cli):
    result = cli("import", write("ada.txt", FRENCH))
    assert (result.code, "not in English" in result.out) == (1, True)


def test_hard_wrapped_lines_are_joined_into_paragraphs(cli):
    wrapped = (
        "Ada Lovelace was thought by her tutors to be a self-\r\n"
        "disciplined pupil, and by her mother to be too imagi-\r\n"
        "native for her own good. She was taught by her friend Mr.\r\n"
        "De Morgan for two years.\r\n"
        "Later she was ill.\r\n\r\nShe died young."
    )
    Path("notes.txt.gz").write_bytes(gzip.compress(wrapped.encode("utf-16")))
    cli("import", "notes.txt.gz", "--name", "Ada Lovelace", "--date", "1918")
    assert select("SELECT text, dated FROM pages")[0] == (
        "Ada Lovelace was thought by her tutors to be a self-disciplined pupil, and by her mother "
        "to be too imaginative for her own good. She was taught by her friend Mr. De Morgan for "
        "two years.\n\nLater she was ill.\n\nShe died young.",
        "1918",
    )


@pytest.mark.parametrize(
    "source",
    [
        "---\nShe was *shy*.\n\nShe was kind.\n---\n",
        '<div class="life">\nShe was *shy*.\n\nShe was kind.\n</div>',
        "<p>She was shy.</p>\n<!-- She was\n\nlazy. -->\n\nShe was ~~not~~ kind.",
    ],
)
def test_markdown_loses_no_prose_to_a_rule_or_a_tag(cli, source):
    cli("import", write("Ada Lovelace.md", source))
    assert texts() == [("Ada Lovelace", "She was shy.\n\nShe was kind.")]


def test_only_a_saved_pages_own_folder_of_files_is_ignored(cli):
    write("lives/word_files/Ada Lovelace.txt", SHY)
    write("lives/Charles Babbage.html", f"<p>{WARM}</p>")
    write("lives/Charles Babbage_files/Some Frame.html", f"<p>{WARM}</p>")
    cli("import", "lives")
    assert [name for name, _ in texts()] == ["Ada Lovelace", "Charles Babbage"]


def test_markdown_gives_prose_under_its_headings(cli):
    source = (
        "---\ntags: x\n---\n# Ada\n\nShe was *shy*[^1] and\n[bold](https://example.org).\n\n"
        "## Life\n### Youth\n![a portrait](a.png)\n\n> She was kind.\n\n[^1]: A note."
    )
    cli("import", write("Ada Lovelace.md", source))
    assert select("SELECT text, sections FROM pages") == [
        ("She was shy and bold.\n\nShe was kind.", '[[23, "Life > Youth"]]')
    ]


@pytest.mark.parametrize("name", ["index.html", "Ada Lovelace - A Biography.html"])
def test_a_saved_page_is_about_whom_its_title_names(cli, name):
    prose = "<p>Ada Lovelace was a lively woman, and she was fond of the sciences.</p>" * 5
    cli("import", write(name, f"<title>Ada Lovelace - A Biography</title><body>{prose}"))
    assert select("SELECT name FROM people") == [("Ada Lovelace",)]
    assert len(select("SELECT * FROM page_html")) == 1


def test_a_folder_may_hold_other_files(cli):
    result = cli("import", DATA)
    assert result.out == "Added 12 texts and 12 new people.\n"
    assert "labels.csv" in result.err


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x.jsonl", '{"name": "A", "text": "b"}\n{"name": ', "line 2 is not a JSON object"),
        ("x.jsonl", '{"name": "A", "text": "b"}\n{"name": "C"}', "line 2 needs an object with"),
        ("x.csv", "name,story\nA,b", 'needs a header with "name" and "text"'),
        ("x.csv", "name,text\nA,b\n,c", "line 3 has no name"),
        ("x.csv", "name,text,date\nA,b,04/07/1934", "could be 1934-04-07 or 1934-07-04"),
        ("x.csv.gz", "name,text", "damaged"),
        ("x.txt", " \n", "has no text"),
        ("x.xml", "<feed><a/></feed>", "not a MediaWiki dump"),
        ("x.warc", "<html>", "not a WARC file"),
        ("x.mp3", "x", "does not read this kind"),
        ("x.txt", None, "no such file"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(cli, name, content, cause):
    good = write_rows({"name": "Ada", "text": SHY})
    result = cli("import", good, name if content is None else write(name, content))
    assert (result.code, name in result.err, cause in result.err) == (1, True, True)
    assert not Path("profiles.db").exists()


def test_a_date_can_be_given_afterwards():
    path = write("ada.txt", WARM)
    with Database(create=True) as db:
        assert import_paths(db, [path]).added == 1
        assert import_paths(db, [path], date="May 1918").unchanged == 1
    assert select("SELECT dated FROM pages") == [("1918-05",)]


@pytest.mark.parametrize(
    "typed", ["1852-11-27", "27.11.1852", "11/27/1852", "Nov. 27th, 1852", "1852-11-27 00:00:00"]
)
def test_dates_are_read_as_people_type_them(typed):
    assert iso_date(typed, "here") == "1852-11-27"


@pytest.mark.parametrize("typed", ["1852-13", "soon", "12604", "0000"])
def test_other_dates_are_refused(typed):
    with pytest.raises(UserError, match="is not a date"):
        iso_date(typed, "here")


def test_the_real_biographies_are_all_kept_and_few_need_cleaning(cli, shared):
    path = shared / "bios" / "other_revisions.jsonl.gz"
    cli("import", path)
    with gzip.open(path) as lines:
        given = sorted((row["name"], row["text"]) for row in map(json.loads, lines))
    pairs = [(old, new) for (_, old), (_, new) in zip(given, texts(), strict=True)]
    assert sum(old == new for old, new in pairs) > 0.9 * len(pairs)
    assert all(len(new) > 0.99 * len(old) for old, new in pairs)
    assert select("SELECT min(kept) FROM pages") == [(1,)]


def test_a_rows_address_gives_its_site_and_any_licence_that_is_known(cli):
    Path("a.csv").write_text(
        "name,text,url\nPlato,He was wise.,https://en.wikipedia.org/wiki/Plato\n"
        "Solon,He was just.,https://www.example.org/solon\n"
    )
    cli("import", "a.csv")
    assert select("SELECT source, licence FROM pages ORDER BY source") == [
        ("en.wikipedia.org", "CC BY-SA"),
        ("example.org", None),
    ]


def test_two_peoples_first_chapters_do_not_become_one_person(cli):
    write("lives/Ada Lovelace/chapter1.txt", SHY)
    write("lives/Charles Babbage/chapter1.txt", WARM)
    result = cli("import", "lives")
    assert (result.code, "--name" in result.err, Path("profiles.db").exists()) == (1, True, False)


def test_a_page_saved_as_utf_16_is_read(cli):
    Path("Charles Babbage.html").write_text(f"<html><p>{WARM}</p></html>", encoding="utf-16")
    cli("import", "Charles Babbage.html")
    assert texts() == [("Charles Babbage", WARM)]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_a_full_temporary_folder_is_named(cli, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda: Path("/dev/full").open("r+b"))  # noqa: SIM115
    result = cli("import", write_rows({"name": "Ada", "text": WARM * 1000}))
    assert (result.code, "TMPDIR" in result.err, Path("profiles.db").exists()) == (1, True, False)
