"""The conditions of real research, with real processes."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.corpora import write_planted

PROFILER = [sys.executable, "-m", "profiler"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def sql(statement):
    with closing(sqlite3.connect("profiles.db")) as db, db:
        return db.execute(statement).fetchall()


def confined(setup, *arguments):
    """Run a command after `setup`, with its modules already loaded."""
    code = f"import resource\nfrom profiler.cli import *\nload_commands()\n{setup}\nmain()"
    return subprocess.run([sys.executable, "-c", code, *arguments], **PIPES)


@pytest.fixture
def many(cli, tmp_path):
    """Enough people for several batches."""
    cli("import", write_planted(tmp_path, 900)[0])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda: Path("profiles.db").write_text("name,text\n" * 50), "is not a database"),
        (lambda: sql("DROP TABLE _sqlite_migrations"), "another program's database"),
        (lambda: sql("INSERT INTO _sqlite_migrations VALUES (99, 'analysis', '099', '')"), "newer"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_and_left_alone(cli, examples, damage, message):
    damage()
    before = Path("profiles.db").read_bytes()
    for command in (["score", "--all"], ["import", examples.parent / "pages"]):
        result = cli(*command)
        assert (result.code, message in result.err) == (1, True)
    assert Path("profiles.db").read_bytes() == before


def test_reading_makes_no_database(cli):
    assert "There is no database" in cli("mentions", "--all").err
    assert not Path("profiles.db").exists()


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_stopped_analysis_resumes_to_the_same_result(cli, many, stop, status):
    command = [*PROFILER, "mentions", "--all"]
    environment = os.environ | {"PROFILER_WORKERS": "2"}
    with subprocess.Popen(command, env=environment, start_new_session=True, **PIPES) as process:
        process.stdout.readline()
        os.killpg(process.pid, stop)
        _, errors = process.communicate()
    assert (process.returncode, "Traceback" in errors) == (status, False)
    assert sql("PRAGMA integrity_check") == [("ok",)]
    assert 0 < len(sql("SELECT * FROM analyses")) < 900
    resumed = cli("mentions", "--all").out
    sql("DELETE FROM analyses")
    assert cli("mentions", "--all").out == resumed


def test_two_writers_and_a_reader_share_a_new_database(cli, tmp_path):
    files = [write_planted(tmp_path, 150, first)[0] for first in (0, 500)]
    writers = [subprocess.Popen([*PROFILER, "import", file], **PIPES) for file in files]
    while any(writer.poll() is None for writer in writers):
        read = cli("mentions", "--all")
        assert read.code == 0 or "no database" in read.err or "nobody" in read.err
        time.sleep(0.1)
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 2
    assert sql("SELECT count(*) FROM people") == [(300,)]


def test_a_closed_pipe_ends_quietly(many):
    with subprocess.Popen([*PROFILER, "mentions", "--all", "--json"], **PIPES) as process:
        assert "marker" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""


def test_a_full_disk_gets_a_message_and_loses_nothing(examples, tmp_path):
    texts, _ = write_planted(tmp_path, 300)
    Path("model.json").write_text("old")
    full = "resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))".format
    imported = confined(full(400_000), "import", texts)
    trained = confined(full(33_000), "train", examples, "--out", "model.json")
    for ended in (imported, trained):
        assert (ended.returncode, ended.stderr.count("Error: "), "Traceback" in ended.stderr) == (
            1,
            1,
            False,
        )
    assert sql("SELECT count(*) FROM people") == [(12,)]
    assert Path("model.json").read_text() == "old"


def test_a_read_only_folder_can_be_read_and_says_so_when_written(cli, examples, monkeypatch):
    # Permissions do not bind root, so the folder's answer is given here.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert cli("score", "Isaac Newton").code == 0
    assert "is read-only" in cli("forget", "Isaac Newton").err
    assert [path.name for path in Path().iterdir()] == ["profiles.db"]
