"""Fixtures that every package's tests share."""

import io
import os
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from json import loads
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.harness import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return [loads(line) for line in self.out.splitlines()]


@pytest.fixture(scope="session")
def shared():
    """The folder of real data, which is not part of the project."""
    folder = SHARED
    if not folder.is_dir():
        pytest.skip("the real data is absent: set ADJECTIVAL_DATA (docs/training.md)")
    return folder


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Each test has a folder of its own, and none of the user's settings or addresses."""
    for name in os.environ.keys() - {"PROFILER_SPACY_MODEL"}:
        if name.startswith("PROFILER_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("PROFILER_WORKERS", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(monkeypatch):
    """Run `profiler` in this process. An exception that would be a traceback fails the test."""
    from profiler.cli import main

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["profiler", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
            main()
        return Result(ended.value.code or 0, out.getvalue(), err.getvalue())

    return run


@pytest.fixture(scope="module")
def _browser():
    """Not for the whole run, since Playwright keeps an event loop going while it is open."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        pytest.skip("no chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def open_page(_browser):
    """Open an HTML file in Chromium. A script error, dialog or network request fails the test."""
    faults = []
    context = _browser.new_context(offline=True)

    def open_(path, width=1200):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda ask: ask.url.startswith("http") and faults.append(ask.url))
        page.goto(Path(path).resolve().as_uri())
        return page

    yield open_
    context.close()
    assert not faults
