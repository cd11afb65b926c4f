"""Databases that are analysed once, and copied into each test's folder as profiles.db."""

import shutil
from pathlib import Path

import pytest

import profiler
from tests.corpora import EXAMPLES, write_planted, write_texts


def _analysed(folder, *paths):
    with profiler.Database(folder / "profiles.db", create=True) as db:
        profiler.import_paths(db, paths)
        assert list(profiler.statements(db))
        assert list(profiler.matrix(db, "intellect"))
    return folder


@pytest.fixture(scope="session")
def _examples(tmp_path_factory):
    return _analysed(tmp_path_factory.mktemp("examples"), EXAMPLES / "pages")


@pytest.fixture(scope="session")
def _planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    return _analysed(folder, write_planted(folder)[0], write_planted(folder, 20, first=100)[0])


@pytest.fixture
def examples(_examples, tmp_path):
    """The dozen example biographies. The value is their labels."""
    shutil.copy(_examples / "profiles.db", tmp_path)
    return EXAMPLES / "labels.csv"


@pytest.fixture
def planted(_planted, tmp_path):
    """Forty people with the labels returned, and twenty others with labels100.csv."""
    shutil.copytree(_planted, tmp_path, dirs_exist_ok=True)
    return tmp_path / "labels0.csv"


@pytest.fixture
def store(cli):
    """Import one text."""

    def store_(name, text, **columns):
        result = cli(
            "import", write_texts(Path("one.jsonl"), [{"name": name, "text": text, **columns}])
        )
        assert result.code == 0, result.err

    return store_


@pytest.fixture(scope="session")
def model():
    return profiler.Model.shipped()


@pytest.fixture(scope="session")
def full():
    return profiler.Model.shipped("full")
