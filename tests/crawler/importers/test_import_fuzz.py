"""Whatever a reader is given, it returns text that can be stored, or a message for the user."""

import json
import zipfile
from contextlib import suppress
from pathlib import Path

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.cleaning import clean
from crawler.errors import UserError
from crawler.files.dates import stated_date
from crawler.files.tables import parse_number
from crawler.importers.formats import wikitext
from crawler.importers.formats.pdf import read_layout
from crawler.importers.formats.plain import read_plain
from crawler.importers.formats.typeset import Leaf, Line
from crawler.importers.sources import import_paths
from profiler.database import Database
from tests.crawler import import_formats as formats

PAGE = (Path(__file__).parents[3] / "data" / "pages" / "Ada_Lovelace.html").read_bytes()[:1200]
MARKS = (
    "{{ }} [[ ]] {| |} == '' <ref> </ref> <!-- --> &#xD800; &#0; lang| File: </p> <![x <h9> <h1>"
)
OTHERS = ["birth date|", "\\ud800", "9" * 30, "[http://a ", "She was shy.", "\n\n"]
PIECES = st.sampled_from([*"{}[]|<>=:;,*#-\"'\n\t\0 a1²é\xad", *MARKS.split(), *OTHERS])
MARKUP = st.lists(PIECES, max_size=30).map("".join)
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), MARKUP.map(str.encode) | st.binary(max_size=4)),
    min_size=1,
    max_size=3,
)


def edited(data, edits):
    for share, length, insertion in edits:
        at = int(share * len(data))
        data = data[:at] + insertion + data[at + length :]
    return data


def write_sample(path):
    row = {"name": "Ada", "text": "She was shy.", "date": "1918", "url": "https://example.org"}
    match path.suffix:
        case ".csv":
            path.write_text(f"{','.join(row)}\n{','.join(row.values())}\n")
        case ".jsonl" | ".json":
            path.write_text(json.dumps([row, row] if path.suffix == ".json" else row))
        case ".xlsx":
            workbook = openpyxl.Workbook()
            workbook.active.append(list(row))
            workbook.active.append(list(row.values()))
            workbook.save(path)
        case ".md":
            path.write_text("# Ada\n\nShe was *shy*\nand bold.")
        case ".pdf":
            formats.write_pdf(path, [["She was shy."]] * 2, head="Ada", pageCompression=0)
        case ".docx":
            document = docx.Document()
            document.add_heading("Youth")
            document.add_paragraph("She was shy.")
            document.save(str(path))
            with zipfile.ZipFile(path) as whole:
                body = whole.read("word/document.xml")
            formats.write_zip(path, {"word/document.xml": body})
        case ".epub":
            formats.write_epub(path, {"a": "<h1>Youth</h1><p>Shy.</p>"}, contents={"a": "Youth"})
        case ".xml":
            formats.write_dump(path, [formats.dump_page("Ada", "Shy. [[Category:1815 births]]")])
        case ".warc":
            formats.write_warc(path, [("https://example.org", PAGE)])


@pytest.mark.parametrize(
    "suffix", [".csv", ".jsonl", ".json", ".xlsx", ".md", ".pdf", ".docx", ".epub", ".xml", ".warc"]
)
def test_a_damaged_file_is_imported_or_refused_by_name(suffix):
    path = Path(f"sample{suffix}")
    write_sample(path)
    sample, parts = path.read_bytes(), {}
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}

    # Each PDF is read by a process of its own.
    @settings(max_examples=12 if suffix == ".pdf" else 60)
    @given(EDITS, st.sampled_from([None, *parts]))
    def check(edits, part):
        if part:
            formats.write_zip(path, parts | {part: edited(parts[part], edits)})
        else:
            path.write_bytes(edited(sample, edits))
        message = path.name
        try:
            import_paths(db, [path])
        except UserError as error:
            message = str(error)
        assert path.name in message
        with db.transaction():
            db.conn.execute("DELETE FROM people")

    with Database(create=True) as db:
        assert import_paths(db, [path]).added == 1
        check()


@given(MARKUP)
def test_wikitext_leaves_tidy_paragraphs(source):
    text, sections, *_ = clean(wikitext.blocks(source))
    assert all(part == part.strip() for part in text.encode().decode().split("\n\n"))
    assert all(offset < len(text) for offset, _ in sections)


@given(st.lists(st.from_regex(r"[ab][abZ]{0,30}b\.?", fullmatch=True), min_size=1), st.data())
def test_joining_lines_neither_loses_nor_splits_a_word(words, data):
    text = "".join(word + data.draw(st.sampled_from([" ", "\n", "\n\n", " \n "])) for word in words)
    Path("a.txt").write_text(text, encoding="utf-8-sig")
    assert read_plain(Path("a.txt")).text.split() == words


MEASURES = st.sampled_from([0.0, 9.0, 11.0, 18.0, 700.0])
WORDS = st.sampled_from(["1", "A", "a", "self-", "-", "She was shy.", "Chapter 1", "1 A note", "*"])
LINES = st.lists(st.builds(Line, WORDS, MEASURES, MEASURES, MEASURES, MEASURES, st.booleans()))
LEAVES = st.builds(Leaf, LINES, st.just(""), st.lists(st.tuples(st.integers(1, 2), WORDS)))


@given(st.lists(LEAVES, min_size=1, max_size=4).filter(lambda some: any(x.lines for x in some)))
def test_each_locator_points_at_the_start_of_a_word(leaves):
    page = clean(read_layout(leaves))
    for offset, _ in page.locators + page.sections:
        assert (" " + page.text)[offset].isspace()
        assert not page.text[offset].isspace()


@given(st.text("0123456789²٣-/.,% TMaye", max_size=12))
def test_dates_and_numbers_are_read_or_refused(text):
    assert len(stated_date(text) or "1852") in (4, 7, 10)
    with suppress(ValueError):
        assert isinstance(parse_number(text), float | None)
