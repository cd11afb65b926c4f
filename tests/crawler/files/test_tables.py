import csv
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import UserError
from crawler.files.tables import parse_number, read_table
from tests.crawler.import_formats import write_ods

ROWS = [{"name": "Zola, Émile", "mbti_type": "ENFP"}, {"name": "Ada", "mbti_type": ""}]


def read(content, name="t.csv", required=("name",)):
    Path(name).write_text(content, encoding="utf-8")
    return [row.cells for row in read_table(Path(name), required)]


@pytest.mark.parametrize(
    "content",
    [
        'name,mbti_type\n"Zola, Émile",ENFP\nAda,\n',
        "sep=;\n Name ;MBTI Type;;\nZola, Émile; ENFP;;\n;;;\n\nAda",
        "\ufeffOur people, 1850\n\nNAME\tMBTI-type\nZola, Émile\tENFP\nAda\t\nTotal\t1\n",
        "name|mbti_type\nZola, Émile|ENFP\nname|mbti_type\nAda|\n",
        '{"Name": "Zola, Émile", "mbti type": "ENFP"}\n\n{"mbti_type": null, "name": "Ada"}',
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read(content) == ROWS


def test_a_workbook_is_read_from_the_sheet_that_has_the_header():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    for row in [["A title"], [], [None, "Name", "Born"], [None, "Ada", 1815]]:
        sheet.append(row)
    workbook.save("t.xlsx")
    (row,) = read_table(Path("t.xlsx"), ["name"])
    assert (row.cells, row.place) == ({"name": "Ada", "born": "1815"}, "t.xlsx line 4")


def test_an_opendocument_sheet_is_read():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = (f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ["Name", "Plato"])
    write_ods(Path("a.ods"), "".join(rows))
    assert [row["name"] for row in read_table(Path("a.ods"), ["name"])] == ["Plato"]


def test_rows_know_the_line_on_which_they_start():
    Path("t.csv").write_text('name\n"two\nlines"\n\nAda\n')
    Path("t.json").write_text('[\n{\n"name": "A"\n},\n{"name": "B"}\n]')
    for name in ("t.csv", "t.json"):
        assert [row.line for row in read_table(Path(name), ["name"])] == [2, 5]


@pytest.mark.parametrize(
    "texts", [['"So he left', "fine", 'a 12"'], ['"Yes" she said', "fine"], ["fine", '"No end']]
)
def test_a_stray_quotation_mark_between_tabs_is_part_of_the_text(texts):
    rows = [{"name": f"n{number}", "text": text} for number, text in enumerate(texts)]
    assert read("name\ttext\n" + "".join(f"{r['name']}\t{r['text']}\n" for r in rows)) == rows


def test_rows_that_quotation_marks_swallow_between_commas_are_named(caplog):
    read('name,text\nAda,"Shy, kind\nand, at times, bold"\n')
    assert not caplog.text
    read('name,text\nAda,"So he left\nBea,fine\nCal,a 12"\n')
    assert "lines 2 to 4 look like rows" in caplog.text


def test_a_second_sheet_with_the_columns_is_named(caplog):
    workbook = openpyxl.Workbook()
    for sheet, name in [(workbook.active, "Ada"), (workbook.create_sheet(), "Bea")]:
        sheet.append(["name"])
        sheet.append([name])
    workbook.save("t.xlsx")
    assert [row["name"] for row in read_table(Path("t.xlsx"), ["name"])] == ["Ada"]
    assert "sheet 2 has the columns too" in caplog.text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Leoš Janáček", "cp1250"), ("Hélène Cixous", "mac-roman"), ("Søren Kierkegård", "cp1252")],
)
def test_a_name_in_a_code_page_is_read_and_the_guess_is_shown(name, encoding, caplog):
    text = "She was thought to be shy by all who knew her. " * 80
    Path("t.csv").write_text(f"name,text\n{name},{text}", encoding)
    assert [row["name"] for row in read_table(Path("t.csv"), ["name"])] == [name]
    assert name.split()[0] in caplog.text


def test_a_column_may_go_by_another_name():
    assert read("Person\nAda", required=[("name", "person")]) == [{"name": "Ada"}]


def test_a_row_called_total_is_data_unless_it_is_the_last():
    assert read("name\nTotal\n'=1") == [{"name": "Total"}, {"name": "=1"}]


def test_half_a_surrogate_pair_does_not_get_through():
    assert read('{"name": "\\ud83d\\ude00 \\ud83d"}') == [{"name": "😀 ?"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ("who,what\na,b", 'needs a header with "name". It has: who, what'),
        ("name,Name\na,b", 'two columns called "name"'),
        ("name,x\nZola, Émile,1", "line 2 has 3 cells"),
        ('name,x\na,b\n"c,d\ne,f', "line 3: a quotation mark"),
        ('{"name": "a"}\n{"name": "b"} x', "line 2 is not a JSON object"),
        ('[{"name": "a"},\n{"name": "b"}', "line 2 is not a JSON object"),
        ('{"name": ' + "[" * 100_000, "line 1 is not a JSON object"),
    ],
    ids=range(8),
)
def test_a_fault_is_named_with_its_line(content, message):
    with pytest.raises(UserError, match=message):
        read(content)


@pytest.mark.parametrize(
    "text", ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "123450 %", "１２３４．５"]
)
def test_numbers_are_read_as_people_write_them(text):
    assert parse_number(text) == 1234.5


@pytest.mark.parametrize("text", ["1,234", "inf", "1_0", "about 3"])
def test_a_doubtful_number_is_refused(text):
    with pytest.raises(ValueError, match=text):
        parse_number(text)


# With both tabs and line breaks, a cell could not be told from rows with stray quotation marks.
TEXTS = st.text('aé“ ,;|\t"{[', max_size=12) | st.text('aé“ ,;|"\n{[', max_size=12)
CELLS = TEXTS.map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_is_read_back(rows, separator):
    with Path("t.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([("name", "text"), *rows])
    found = read_table(Path("t.csv"), ["name", "text"])
    assert [(row["name"], row["text"]) for row in found] == rows
