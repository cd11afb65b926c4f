import asyncio

import pytest

from lexicon import pipeline
from lexicon.errors import LexiconError


@pytest.mark.parametrize("inside", [".", "en_core_web_sm-3.8.0"])
def test_the_users_folder_goes_first(tmp_path, monkeypatch, inside):
    (tmp_path / inside).mkdir(exist_ok=True)
    (tmp_path / inside / "config.cfg").touch()
    monkeypatch.setenv("PROFILER_SPACY_MODEL", str(tmp_path))
    assert pipeline.model_path() == tmp_path / inside


def test_a_folder_without_a_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PROFILER_SPACY_MODEL", str(tmp_path / "none"))
    with pytest.raises(LexiconError, match="none, which holds no spaCy model"):
        pipeline.model_path()


def test_a_failed_fetch_says_what_to_do_and_leaves_nothing(tmp_path, monkeypatch):
    (tmp_path / "channel" / "noarch").mkdir(parents=True)
    (tmp_path / "channel" / "noarch" / "repodata.json").write_text('{"packages": {}}')
    monkeypatch.delenv("PROFILER_SPACY_MODEL", raising=False)
    monkeypatch.setattr(pipeline, "MODEL", "absent_model")
    monkeypatch.setattr(pipeline, "CHANNEL", (tmp_path / "channel").as_uri())
    monkeypatch.setattr(pipeline, "user_cache_path", lambda name: tmp_path / "cache")

    async def as_in_a_notebook():
        pipeline.model_path()

    with pytest.raises(LexiconError, match=r"expected hash.*PROFILER_SPACY_MODEL"):
        asyncio.run(as_in_a_notebook())
    assert list((tmp_path / "cache").iterdir()) == []


def test_offline_the_model_is_not_fetched(tmp_path, monkeypatch):
    monkeypatch.delenv("PROFILER_SPACY_MODEL", raising=False)
    monkeypatch.setenv("PROFILER_OFFLINE", "1")
    monkeypatch.setattr(pipeline, "MODEL", "absent_model")
    monkeypatch.setattr(pipeline, "CHANNEL", (tmp_path / "channel").as_uri())
    monkeypatch.setattr(pipeline, "user_cache_path", lambda name: tmp_path / "cache")
    with pytest.raises(LexiconError, match="--offline forbids"):
        pipeline.model_path()
    assert not (tmp_path / "cache").exists()
