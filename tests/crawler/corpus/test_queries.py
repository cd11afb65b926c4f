from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.corpus.queries import Query, read_names, spellings
from crawler.errors import UserError

NAMES = ["Martin Luther King, Jr.", "Eugène Delacroix"]


def read(text, encoding="utf-8"):
    Path("names.txt").write_text(text, encoding=encoding, newline="")
    return read_names(Path("names.txt"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Martin Luther King, Jr.\nEugène Delacroix", "utf-8"),
        ("# My list\r\n\r\n Martin Luther King, Jr. \r\nEuge\u0300ne Delacroix\r\n", "utf-16"),
        ('"Martin Luther King, Jr."\nEugène Delacroix\n', "cp1252"),
        ("Name\nMartin Luther King, Jr.\nEugène Delacroix\n", "utf-8-sig"),
        ('Cohort\n\nname,era\n"Martin Luther King, Jr.",\nEugène Delacroix,\n', "utf-8"),
        ("NAME;era\nMartin Luther King, Jr.;\n;\nEugène Delacroix;\n", "utf-8"),
        ('{"name": "Martin Luther King, Jr."}\n{"name": "Eugène Delacroix"}\n', "utf-8"),
        ('[{"name": "Martin Luther King, Jr."}, {"name": "Eugène Delacroix"}]', "utf-8"),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, encoding):
    queries = read(text, encoding)
    assert [replace(query, attributes={}) for query in queries] == [Query(name) for name in NAMES]
    assert not any(value for query in queries for value in query.attributes.values())


def test_ids_pages_and_other_columns_are_kept():
    text = "name,id,url,Country\nAda Lovelace,q7259,http://example.org/a,UK\nPlato,17,,\n,Q42,,UK\n"
    assert read(text) == [
        Query("Ada Lovelace", "Q7259", ("http://example.org/a",), {"country": "UK"}),
        Query("Plato", attributes={"id": "17", "country": ""}),
        Query("Q42", "Q42", attributes={"country": "UK"}),
    ]


def test_a_table_may_have_ids_alone():
    assert read("id,era\nQ42,modern\n") == [Query("Q42", "Q42", attributes={"era": "modern"})]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "has no names"),
        ("first,last\nAda,Lovelace\n", "line 1 is not one name"),
        ("Plato;Greece\n", "line 1 is not one name"),
        ("name,era\n,ancient\n", "line 2 has no name"),
        ("name,wikidata\nPlato,859\n", "not a Wikidata id"),
    ],
)
def test_a_list_that_cannot_be_understood_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@pytest.mark.parametrize(
    "name",
    ["Vincent van Gogh", "J. R. R. Tolkien", "Henry VIII", "William McKinley", "Eugene O'Neill"],
)
def test_a_name_in_lower_case_is_first_tried_as_a_proper_name(name):
    assert spellings(name.lower())[0] == spellings(name)[0] == name


@given(st.text(alphabet='name,;"\t\n{}Q1 id#', max_size=40))
def test_any_file_gives_names_or_a_message(text):
    try:
        queries = read(text)
    except UserError:
        return
    assert all(query.text for query in queries)


def test_an_initial_is_also_tried_with_its_full_stop():
    assert "Ulysses S. Grant" in spellings("ulysses s grant")


def test_xi_is_a_numeral_only_after_a_name():
    assert [spellings(name)[0] for name in ("xi jinping", "pius xi")] == ["Xi Jinping", "Pius XI"]


def test_a_curly_apostrophe_is_tried_as_a_straight_one():
    assert spellings("Eugene O’Neill")[0] == "Eugene O'Neill"
