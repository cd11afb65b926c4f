from pathlib import Path

import pytest

from crawler.corpus.apparatus import find_apparatus
from crawler.corpus.headings import find_headings
from tests.corpora import life

PROSE = life("Henry Pell").split("\n\n")
LISTS = {
    "an index": [
        f"{word}, his modesty towards, ii. {page}, {page + 3}; generous to, {page + 9}."
        for page, word in enumerate(["Adams", "Bakers", "Cousins", "Debtors", "Ely", "Friends"], 20)
    ],
    "a bibliography": [
        f"{name}, J. The Modest Baker. 2 vols. London, {year}."
        for year, name in enumerate(["Ames", "Bell", "Cole", "Dunn", "Eyre", "Ford"], 1880)
    ],
    "a table of contents": [f"Chapter {n}. A Shy Youth . . . . . {9 * n}" for n in range(1, 7)],
    "notes": [f"{n}. He was modest, says Ames, op. cit., p. {n + 40}." for n in range(1, 7)],
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_is_found_without_a_heading(kind):
    paragraphs = [*PROSE, *LISTS[kind], *PROSE]
    found = find_apparatus(paragraphs, [""] * len(paragraphs))
    assert found == dict.fromkeys(range(len(PROSE), len(PROSE) + 6), kind)


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("life.txt", "{prose}\n\n\n\nINDEX\n\n{entries}"),
        ("life.md", "# Life\n\n{prose}\n\n# Index\n\n{entries}"),
        ("life.csv", 'text\n"{prose}\n\nINDEX\n\n{entries}"'),
    ],
)
def test_an_index_is_left_out_and_named_in_any_format(cli, name, layout):
    entries = "\n\n".join(LISTS["an index"][:3])
    Path(name).write_text(layout.format(prose="\n\n".join(PROSE), entries=entries))
    cli("import", name, "--name", "Henry Pell")
    (page,) = cli("pages", "Henry Pell", "--json").json
    assert page["words"] == len(" ".join(PROSE).split())
    assert list(page["left_out"]) == ["an index"]


def test_prose_is_prose_under_any_heading_and_with_any_numbers():
    scores = "He beat Wilander 9–7, 6–2, 15–17, 3–6, 8–6, and then Lendl 6–4, 6–2, 7–5, 6–1, 6–3."
    assert find_apparatus([" ".join(PROSE), scores, scores], ["Notes", "", ""]) == {}


def test_a_bracketed_footnote_ends_with_its_bracket():
    paragraphs = [PROSE[0], "[Footnote 1: He was a vain man.", "So says Ames.]", PROSE[1]]
    assert find_apparatus(paragraphs, [""] * 4) == {1: "notes", 2: "notes"}


def test_lodges_index_is_not_used(cli, shared):
    cli("import", shared / "books/george-washington-2.txt.gz", "--name", "George Washington")
    (page,) = cli("pages", "George Washington", "--sections", "--json").json
    unused = {one["heading"] for one in page["sections"] if one["reason"] == "an index"}
    used = {one["heading"] for one in page["sections"] if not one["reason"]}
    assert "INDEX for Volumes I & II" in unused - used


def test_headings_of_plain_text_are_found_and_ranked():
    layout = (
        "PART I\n\nCHAPTER 1\n\nA Shy Youth\n\n{0}\n\nChapter 2. The Mill\n\n{0}\n\nINDEX\n\n{0}"
    )
    found = find_headings(layout.format(PROSE[0]))
    titles = ["PART I", "CHAPTER 1. A Shy Youth", "Chapter 2. The Mill", "INDEX"]
    assert [heading.title for heading in found] == titles
    assert found[0].level < found[1].level == found[2].level


@pytest.mark.parametrize("line", ["Yours truly,\n\nHENRY PELL", "He was tired", '"Never."'])
def test_a_signature_or_a_short_sentence_is_no_heading(line):
    assert find_headings(f"{PROSE[0]}\n\n{line}\n\n{PROSE[1]}") == ()
