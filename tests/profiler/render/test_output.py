import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import UserError
from crawler.files.tables import read_table
from profiler.render.output import replacing_in, write_csv, write_text


def test_a_failed_write_leaves_the_old_file_and_no_draft():
    def rows():
        yield ["new"]
        raise KeyboardInterrupt

    Path("out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_csv(Path("out.csv"), ["column"], rows())
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.csv": "old"}


@pytest.mark.parametrize("name", ["model.json.gz", "matrix.XLSX"])
def test_text_is_not_written_under_a_name_that_no_reader_would_open(name):
    with pytest.raises(UserError, match="plain text"):
        write_text(Path(name), "{}")
    assert not Path(name).exists()


def test_formulas_stay_text_and_numbers_stay_numbers():
    write_csv(Path("out.csv"), ["a", "b", "c"], [["=1+1", -0.5, float("nan")]])
    assert list(csv.reader(Path("out.csv").read_text().splitlines()))[1] == ["'=1+1", "-0.5", ""]


@pytest.mark.parametrize(
    ("cell", "written"),
    [("-0.5", "-0.5"), ("+3", "+3"), ("-1e-3", "-1e-3"), ("-1+2", "'-1+2"), ("-A1", "'-A1")],
)
def test_a_number_that_the_user_typed_is_no_formula(cell, written):
    write_csv(Path("out.csv"), ["a"], [[cell]])
    assert Path("out.csv").read_text().split() == ["a", written]


@pytest.mark.parametrize("locked", ["a.csv", "b.csv", "c.csv"])
def test_a_folders_files_are_replaced_all_or_none(monkeypatch, locked):
    before = {"out/a.csv": "old", "out/b.csv": "old", "out/stale.pdf": "old"}
    for name, text in before.items():
        write_text(Path(name), text)
    move, refusals = Path.replace, [PermissionError(13, "In use by another program")]

    def replace(path, target):
        if Path("out", locked) in (path, target) and refusals:
            raise refusals.pop()
        return move(path, target)

    def write():
        with replacing_in(Path("out"), [Path("out/stale.pdf")]) as drafts:
            for name in "abc":
                (drafts / f"{name}.csv").write_text("new")

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(UserError, match="is as it was: In use"):
        write()
    assert {str(path): path.read_text() for path in Path("out").iterdir()} == before
    write()
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == dict.fromkeys(
        ["a.csv", "b.csv", "c.csv"], "new"
    )


def test_a_link_in_the_folder_is_not_replaced():
    Path("a.csv").symlink_to("elsewhere.csv")
    with pytest.raises(UserError, match="not a plain file"), replacing_in(Path()) as drafts:
        (drafts / "a.csv").write_text("new")
    assert [path.is_symlink() for path in Path().iterdir()] == [True]


@given(cell=st.text('=+-@ab é,;"\n', min_size=1).map(str.strip))
def test_a_written_cell_reads_back_the_same(tmp_path_factory, cell):
    path = tmp_path_factory.getbasetemp() / "cell.csv"
    write_csv(path, ["name", "text"], [["A", cell]], bom=True)
    assert [row["text"] for row in read_table(path, ["name", "text"])] == [cell]


def test_a_result_never_replaces_the_database(examples):
    with pytest.raises(UserError, match="is a database"):
        write_text(Path("profiles.db"), "report")
