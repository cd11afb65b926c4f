from pathlib import Path

import pytest

from profiler.database import Database
from profiler.selection import Selection
from tests.corpora import life, write_texts

NAME = "Subject Alpha"
BOOK = f"""{life(NAME)}

# Early life

As a child he was shy.

## Schooling

His teachers found him lazy.

# Career

In office he was ruthless.
"""


@pytest.fixture
def markers(cli, store):
    Path("book.md").write_text(BOOK)
    assert cli("import", "book.md", "--name", NAME, "--date", "1920-05-01").code == 0
    store(
        NAME,
        "He was a generous man, and he lived to be old.",
        url="https://example.org/a",
        date="1990",
    )
    return lambda *options: {
        row["marker"] for row in cli("mentions", NAME, "--json", *options).json
    }


def test_a_section_brings_its_subsections(markers):
    assert markers("--section", "EARLY life") == {"shy", "lazy"}


def test_a_section_can_be_left_out(markers):
    assert markers("--skip-section", "career") == {"shy", "lazy", "generous"}


def test_sources_are_chosen_by_a_word_of_their_name(markers):
    assert markers("--source", "example") == {"generous"}
    assert "generous" not in markers("--source", "book.md")


@pytest.mark.parametrize(
    ("cutoff", "count"),
    [("1920-05", 0), ("1920-05-02", 3), ("1990", 3), ("1990-01-01", 3), ("1991", 4)],
)
def test_only_pages_dated_before_a_cutoff_count(markers, cutoff, count):
    assert len(markers("--before", cutoff)) == count


def test_the_word_count_follows_the_selection(cli, markers):
    [profile] = cli("score", NAME, "--json", "--section", "career").json
    assert (profile["words"], profile["traits"]) == (5, None)


def test_columns_select_people(cli, examples):
    Path("names.csv").write_text(
        "name,Country\nAda Lovelace,UK\nIsaac Newton,uk\nMarie Curie,France\n"
    )
    assert cli("cohort", "names.csv").code == 0
    found = cli("score", "--where", "country=UK", "--json").json
    assert [profile["name"] for profile in found] == ["Ada Lovelace", "Isaac Newton"]
    assert (
        len(cli("score", "--where", "country=UK", "--where", "Country=france", "--json").json) == 3
    )
    assert "There are: France" in cli("score", "--where", "country=Peru").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--before", "last year"], "is not a date"),
        (["--where", "country"], "COLUMN=VALUE"),
        (["--where", "era=old"], 'column called "era"'),
        (["--source", "britannica"], 'No page comes from "britannica"'),
        (["--skip-section", "carrer"], 'No page has a heading "carrer"'),
    ],
)
def test_a_bad_selection_is_explained(cli, examples, options, message):
    result = cli("score", "--all", *options)
    assert result.code == 1
    assert message in result.err


@pytest.mark.parametrize(
    ("heading", "taken"),
    [("Part I", ["Part I"]), ("chapter 1", ["Chapter 1"]), ("Chapter Twenty", ["Chapter Twenty"])],
)
def test_a_numbered_section_is_not_the_start_of_another(cli, heading, taken):
    headings = ["Part I", "Part II", "Part IV", "Chapter 1", "Chapter 12", "Chapter Twenty"]
    headings.append("Chapter Twenty-One")
    Path("book.md").write_text("".join(f"# {one}\n\nHe was shy in {one}.\n\n" for one in headings))
    cli("import", "book.md", "--name", NAME)
    assert chosen(sections=heading) == [f"He was shy in {one}." for one in taken]


@pytest.mark.parametrize(
    ("limits", "dates"),
    [
        ({"before": "1990-01-02"}, ["1950-06"]),
        ({"before": "1991"}, ["1950-06", "1990"]),
        ({"after": "1950"}, ["1990", "2001-03-04"]),
        ({"after": "1990-06"}, ["2001-03-04"]),
        ({"after": "1950-05", "before": "2001-03-04"}, ["1950-06", "1990"]),
    ],
)
def test_a_page_is_in_a_period_only_if_all_its_possible_days_are(cli, limits, dates):
    rows = [
        {"name": NAME, "text": f"He was here, {date}", "date": date}
        for date in ["1950-06", "1990", "2001-03-04", ""]
    ]
    cli("import", write_texts(Path("rows.jsonl"), rows))
    assert chosen(**limits) == [f"He was here, {date}" for date in dates]


@pytest.mark.parametrize(
    ("where", "names"),
    [
        (["born>1850"], ["Cy Cole"]),
        (["born >= 1850"], ["Bo Bell", "Cy Cole"]),
        (["born>900", "born<1851"], ["Al Ames", "Bo Bell"]),
        (["born!=1850"], ["Al Ames", "Cy Cole"]),
        (["rank<0"], ["Al Ames"]),
    ],
)
def test_columns_and_years_are_compared_as_numbers(cli, where, names):
    rows = [
        {"name": "Al Ames", "text": "He was shy.", "born": 990, "rank": -0.5},
        {"name": "Bo Bell", "text": "He was shy.", "born": 1850, "rank": "NA"},
        {"name": "Cy Cole", "text": "Cy Cole (1901–1980) was shy.", "rank": 10},
    ]
    cli("import", write_texts(Path("rows.jsonl"), rows))
    with Database() as db:
        assert [person.name for person in Selection(where).people(db)] == names


def test_a_column_that_differs_between_texts_chooses_texts(cli):
    rows = [
        {"name": NAME, "text": f"He was {word}.", "writer": writer, "country": "Wales"}
        for word, writer in [("shy", "Ames"), ("bold", "Bell")]
    ]
    for row in rows:
        cli("import", write_texts(Path("rows.jsonl"), [row]))
    assert chosen(where="writer=Ames") == ["He was shy."]
    assert chosen(where="country=Wales") == ["He was bold.", "He was shy."]


def chosen(**limits):
    selection = Selection(**limits)
    with Database() as db:
        (person,) = selection.people(db)
        pages = selection.pages(db, person)
        return sorted(page.text[a:b].strip() for page, spans in pages for a, b in spans)
