"""One core, all cores and a real cluster on loopback give the same results."""

import os
import signal
import sqlite3
from functools import partial
from pathlib import Path

import pytest
from distributed import LocalCluster

from profiler.parallel import parallel_map, use_scheduler
from tests.corpora import write_planted


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("dask"))
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": folder}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running


def results(cli, folder, *options):
    with sqlite3.connect("profiles.db") as db:
        db.executescript("DELETE FROM mentions; DELETE FROM statements; DELETE FROM analyses")
    listed = cli("statements", "--all", "--json", *options)
    trained = cli("train", folder / "labels0.csv", "--out", "model.json", *options)
    assert (listed.code, trained.code) == (0, 0)
    return listed.out, Path("model.json").read_bytes()


def test_analysis_and_cross_validation_do_not_depend_on_where_they_run(
    cli, cluster, tmp_path, monkeypatch
):
    cli("import", write_planted(tmp_path, 220)[0])
    alone = results(cli, tmp_path)
    assert results(cli, tmp_path, "--scheduler", cluster.scheduler_address) == alone
    monkeypatch.setenv("PROFILER_WORKERS", "2")
    assert results(cli, tmp_path) == alone


def test_a_killed_workers_tasks_are_done_by_another(cluster, tmp_path):
    def square(flag, number):
        if number == 5 and not flag.exists():
            flag.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number**2

    with use_scheduler(cluster.scheduler_address):
        found = list(parallel_map(partial(square, tmp_path / "killed"), range(12)))
    assert (tmp_path / "killed").exists()
    assert found == [number**2 for number in range(12)]


def test_a_killed_local_worker_gets_a_message(monkeypatch):
    from crawler.errors import UserError

    monkeypatch.setenv("PROFILER_WORKERS", "2")
    with pytest.raises(UserError, match="worker process was killed"):
        list(parallel_map(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(4)))
