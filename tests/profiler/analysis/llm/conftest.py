import pytest

from profiler.analysis.llm import server
from tests.chat import Chat


@pytest.fixture
def chat(monkeypatch):
    """A stand-in server, which the environment names."""
    chat = Chat()
    monkeypatch.setenv("PROFILER_LLM_URL", chat.url)
    monkeypatch.setenv("PROFILER_LLM_MODEL", "stand-in")
    monkeypatch.setattr(server, "_FIRST_BACKOFF", 0.001)
    yield chat
    chat.close()
