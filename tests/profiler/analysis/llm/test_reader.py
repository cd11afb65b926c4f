import json
import re
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from lexicon.passages import masked_passages
from lexicon.prompt import Code
from profiler.analysis.finders import subject_of
from profiler.analysis.llm.check import coded_texts
from tests.chat import error, is_probe, sentences
from tests.corpora import write_texts

LLM = ("--reader", "llm")


def life(name, deed, years=60):
    posts = (f"She held the post for {number} weeks of that year." for number in range(years))
    return (
        f"{name} was a surveyor. She {deed} over her maps.\n\n{' '.join(posts)} She {deed} again."
    )


@pytest.fixture
def people(store):
    """Two people with three passages each, of which they share the middle one."""
    store("Ada Byron", life("Ada Byron", "whistled"))
    store("Bea Wolfe", life("Bea Wolfe", "sulked"))


def kept():
    with closing(sqlite3.connect("profiles.db")) as conn:
        return conn.execute("SELECT count(*) FROM answers").fetchone()[0]


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_model_is_never_used_unasked(chat, cli, people):
    assert cli("score", "--all", "--json").json[0]["reader"] == "shipped"
    assert chat.bodies == []


def test_statements_are_slices_of_the_text_that_was_never_sent(chat, cli, people):
    found = cli("statements", "Ada Byron", *LLM, "--json").json
    assert [one["sentence"] for one in found] == [
        "She whistled over her maps.",
        "She whistled again.",
    ]
    assert life("Ada Byron", "whistled")[found[1]["offset"] :] == "She whistled again."
    assert found[0]["facets"] == [
        {"facet": "contentment", "trait": "emotional_stability", "pole": "high"}
    ]
    assert not re.search(r"Ada|Byron|\bShe\b|\bher\b", " ".join(chat.passages))
    assert chat.bodies[-1]["messages"][0]["content"].startswith("# Codebook")


def test_profiles_name_the_reader_in_every_form(chat, cli, people):
    [ada, bea] = cli("score", "--all", *LLM, "--json").json
    assert ada["reader"] == "llm stand-in"
    assert ada["facets"]["contentment"]["score"] > 0 > bea["facets"]["temper"]["score"]
    assert "llm stand-in" in cli("score", "--all", *LLM, "--csv").out
    assert "language model stand-in" in " ".join(cli("score", "--all", *LLM).out.split())
    cli("score", "--all", *LLM, "--html", "pages")
    for page in ("index.html", "people/ada-byron.html"):
        assert "language model stand-in" in Path("pages", page).read_text()


def test_a_run_says_what_it_will_cost_and_costs_nothing_twice(chat, cli, people):
    first = cli("score", "--all", *LLM, "--json")
    requests, tokens = re.search(r"(\d+) requests, with about ([\d,]+) tokens", first.err).groups()
    assert int(requests) == len(chat.bodies) == 6
    sent = sum(len(one["content"]) for body in chat.bodies for one in body["messages"])
    assert int(tokens.replace(",", "")) == pytest.approx(sent / 4, rel=0.25)
    assert cli("score", "--all", *LLM, "--json").out == first.out
    assert len(chat.bodies) == 6


def test_the_export_is_the_same_with_the_server_gone(chat, cli, people, monkeypatch):
    monkeypatch.setenv("PROFILER_LLM_KEY", "sk-not-for-storing")
    assert cli("export", "--out", "first", *LLM).code == 0
    chat.close()
    assert cli("export", "--out", "second", *LLM).code == 0
    assert files("first") == files("second")
    assert b"language model stand-in" in files("first")["methods.md"]
    written = [path.read_bytes() for path in Path().rglob("*") if path.is_file()]
    assert not any(b"sk-not" in content for content in written)


def test_another_model_is_asked_afresh(chat, cli, people, monkeypatch):
    cli("statements", "Ada Byron", *LLM)
    monkeypatch.setenv("PROFILER_LLM_MODEL", "another")
    chat.fault = lambda body: chat.coded(body, {})
    assert cli("statements", "Ada Byron", *LLM, "--json").json == []


def test_two_models_behind_one_name_are_not_mixed(chat, cli, people):
    cli("statements", "Ada Byron", *LLM)
    chat.model = "its successor"
    result = cli("cohort", *LLM)
    assert result.code == 1
    assert "both its successor and stand-in" in result.err


def test_someone_who_was_not_read_whole_gets_no_result(chat, cli, people):
    chat.fault = lambda body: "sulked again" in sentences(body).get(3, "") and error(400)
    result = cli("score", "--all", *LLM, "--json")
    assert (result.code, [one["name"] for one in result.json]) == (1, ["Ada Byron"])
    assert "Bea Wolfe" in result.err
    assert cli("export", "--out", "study", *LLM).code == 1
    assert not Path("study/scores.csv").exists()
    chat.fault, before = lambda body: None, len(chat.passages)
    assert cli("export", "--out", "study", *LLM).code == 0
    assert len(chat.passages) == before + 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes(chat, cli, people, monkeypatch, stop):
    reached, released = threading.Event(), threading.Event()

    def stall(body):
        if len(chat.passages) == 3:
            reached.set()
            released.wait(60)

    chat.fault = stall
    monkeypatch.setenv("PROFILER_LLM_CONCURRENCY", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[4]))
    command = [sys.executable, "-m", "profiler", "statements", "--all", *LLM]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        assert reached.wait(60)
        while kept() < 3:
            assert process.poll() is None
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    released.set()
    assert len(cli("statements", "--all", *LLM, "--json").json) == 4
    assert len(chat.passages) == 6


def test_answers_go_with_their_person(chat, cli, people):
    cli("statements", "Ada Byron", *LLM)
    cli("statements", "Bea Wolfe", *LLM)
    assert cli("merge", "profiles.db", "--db", "joined.db").code == 0
    assert cli("forget", "Ada Byron").code == 0
    assert (kept(), len(chat.passages)) == (3, 5)
    chat.close()
    assert len(cli("statements", "--all", *LLM, "--json").json) == 2
    assert len(cli("statements", "--all", *LLM, "--json", "--db", "joined.db").json) == 4


def test_only_the_chosen_sources_are_sent(chat, cli, store):
    store("Ada Byron", life("Ada Byron", "whistled"), url="https://open.example/ada")
    store("Ada Byron", "Ada Byron sulked in her diary. " * 30, url="https://private.example/ada")
    assert cli("statements", "--all", *LLM, "--source", "open").code == 0
    assert "diary" not in " ".join(chat.passages)


def test_a_model_learns_from_the_reader_and_records_it(chat, cli):
    deeds = {f"Ada Byron{letter}": n % 2 for n, letter in enumerate("abcdefghijklmnopqrstuvwx")}
    rows = [
        {"name": name, "text": life(name, ["sulked", "whistled"][high], 12 + n)}
        for n, (name, high) in enumerate(deeds.items())
    ]
    cli("import", write_texts(Path("all.jsonl"), rows))
    labels = [f"{name},{['low', 'high'][high]}" for name, high in deeds.items()]
    Path("labels.csv").write_text("\n".join(["name,emotional_stability", *labels]))
    options = ("labels.csv", "--method", "portrait", *LLM)
    assert cli("train", *options, "--out", "model.json").code == 0
    assert json.loads(Path("model.json").read_text())["trained_on"]["reader"].startswith(
        "llm stand"
    )
    [found] = cli("evaluate", *options, "--repeats", "1", "--json").json
    assert found["figures"]["auc"]["emotional_stability"]["value"] == 1
    assert cli("score", "Ada Byrona", "--model", "model.json", *LLM, "--html", "a.html").code == 0
    for reader, warned in (("llm", False), ("shipped", True)):
        shown = cli("score", "Ada Byrona", "--model", "model.json", "--reader", reader).out
        assert ("another reader" in " ".join(shown.split())) == warned


def test_the_check_passes_a_model_that_codes_as_the_set_does(chat, cli):
    key = {}
    for text, person, facets in coded_texts():
        [passage] = masked_passages(text, subject_of(person))
        assert [start for start, _ in passage.spans] == list(facets)
        key[passage.text] = {
            number: str(Code("habit", 2, own)).split()[1:]
            for number, own in enumerate(facets.values(), 1)
            if own
        }
    chat.fault = lambda body: chat.coded(body, key.get(body["messages"][-1]["content"], {}))
    result = cli("check-llm", "--json")
    [found] = result.json
    assert (result.code, found["model"]["f1_with_pole"]["value"]) == (0, 1)
    share = found["statements"] / found["sentences"]
    assert found["baseline"]["f1"]["value"] == pytest.approx(2 * share / (1 + share))
    assert found["shipped"]["f1_with_pole"]["value"] > found["baseline"]["f1_with_pole"]["value"]
    answer = chat.fault
    chat.fault = lambda body: ("hydrographer" in sentences(body)[1] and error(400)) or answer(body)
    result = cli("check-llm")
    assert (result.code, "Failed: 1 of the passages" in result.out) == (1, True)


def test_the_check_fails_a_model_that_finds_nothing(chat, cli):
    chat.fault = lambda body: not is_probe(body) and chat.coded(body, {})
    result = cli("check-llm")
    assert result.code == 1
    assert "does worse than the shipped reader" in " ".join(result.out.split())
