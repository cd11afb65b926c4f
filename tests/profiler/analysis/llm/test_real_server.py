"""The protocol against llama.cpp's server. It is slow, so it runs only as docs/llm.md says."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2
import pytest

GGUF, PROGRAM = os.environ.get("ADJECTIVAL_GGUF"), shutil.which("llama-server")
KEY = "sk-for-this-test"
TEXT = "Ada Byron was born in London. She was kind to everyone. Her father was a cruel man."

pytestmark = pytest.mark.skipif(
    not (GGUF and PROGRAM), reason="needs llama-server, and ADJECTIVAL_GGUF (docs/llm.md)"
)


@contextmanager
def llama(monkeypatch, context):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"model": GGUF, "port": port, "ctx-size": context, "parallel": 1}
    options |= {
        "api-key": KEY,
        "host": "127.0.0.1",
        "threads": os.environ.get("OMP_NUM_THREADS", -1),
    }
    words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    address = f"http://127.0.0.1:{port}"
    for name, value in {"URL": f"{address}/v1", "MODEL": "smol", "KEY": KEY}.items():
        monkeypatch.setenv(f"PROFILER_LLM_{name}", value)
    monkeypatch.setenv("PROFILER_LLM_TIMEOUT", "3600")
    with subprocess.Popen([PROGRAM, *words]) as server:
        try:
            while server.poll() is None:
                time.sleep(0.2)
                with suppress(httpx2.TransportError):
                    if httpx2.get(f"{address}/health", trust_env=False).is_success:
                        break
            yield
        finally:
            server.kill()


def test_a_small_model_keeps_to_the_protocol_and_fails_the_check(cli, store, monkeypatch):
    store("Ada Byron", TEXT)
    with llama(monkeypatch, 4096):
        first = cli("statements", "--all", "--reader", "llm", "--json")
        check = cli("check-llm", "--json")
        monkeypatch.setenv("PROFILER_LLM_KEY", "another")
        assert "PROFILER_LLM_KEY" in cli("check-llm").err
    assert first.code == 0, first.err
    assert all(TEXT[one["offset"] :].startswith(one["sentence"]) for one in first.json)
    again = cli("statements", "--all", "--reader", "llm", "--json")
    assert (again.code, again.out) == (0, first.out)
    [found] = check.json
    assert (check.code, found["passed"], found["unread"]) == (1, False, [])


def test_a_context_that_is_too_small_is_noticed(cli, monkeypatch):
    with llama(monkeypatch, 2048):
        result = cli("statements", "-", "--reader", "llm", stdin=TEXT)
    assert (result.code, result.out) == (1, "")
    assert "context of at least 4,096" in result.err
