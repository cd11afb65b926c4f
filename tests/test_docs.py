import re
import shutil
from pathlib import Path

import pytest
import typer.main

from data.serve import serving
from profiler.cli import app, load_commands
from tests.corpora import EXAMPLES
from tests.manual import PAGES, ROOT, blocks, commands, run_page

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def _commands(group, *path):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, *path, name)
        else:
            yield (
                (*path, name),
                {flag for one in command.params for flag in one.opts + one.secondary_opts},
            )


load_commands()
OPTIONS = dict(_commands(typer.main.get_command(app)))


def test_every_command_and_option_is_in_the_docs():
    listing = (ROOT / "docs/commands.md").read_text()
    assert [path for path in OPTIONS if f"`profiler {' '.join(path)}`" not in listing] == []
    written = set(re.findall(r"--[a-z-]+", " ".join(page.read_text() for page in PAGES)))
    flags = {flag for options in OPTIONS.values() for flag in options if flag.startswith("--")}
    assert {flag for flag in flags - written if flag.replace("--", "--no-") not in written} == set()


@each_page
def test_examples_use_only_commands_and_options_that_exist(page):
    scripts = [text for language, text in blocks(page) if language == "sh"]
    for words, _, line in (command for script in scripts for command in commands(script)):
        if words[0] == "profiler":
            options = OPTIONS[tuple(words[1 : 3 if words[1] == "study" else 2])]
            assert {word for word in words if word.startswith("--")} <= options, line


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


@pytest.mark.parametrize("name", ["profiles.md", "models.md", "cohorts.md", "python.md"])
def test_examples_run_on_the_example_corpus(cli, monkeypatch, name):
    shutil.copy(EXAMPLES / "labels.csv", ".")
    cli("import", EXAMPLES / "pages")
    with serving() as address:
        monkeypatch.setenv("PROFILER_WIKIPEDIA_URL", address)
        monkeypatch.setenv("PROFILER_WIKIDATA_URL", address)
        assert run_page(name, cli)


def test_the_tutorial_runs_on_the_presidents(cli, shared):
    def offline(command, *arguments, stdin):
        if command == "crawl":
            return cli("import", shared / "presidents" / "wikipedia.jsonl.gz")
        return cli(command, *arguments, stdin=stdin)

    Path("data").symlink_to(EXAMPLES)
    assert run_page("tutorial.md", offline)
    assert len(Path("study/scores.csv").read_text().splitlines()) == 46
