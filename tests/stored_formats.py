"""Store a database and a model of each method as this code writes them, for later releases to open.

Before a release, run ``python -m tests.stored_formats VERSION`` and commit tests/formats/VERSION.
"""

import gzip
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

import pandas

import profiler
from data.serve import serving
from profiler.models.methods import METHODS
from tests.chat import Chat
from tests.corpora import write_planted, write_texts

NEWTON = "Newton was secretive and solitary."
ADDED = "Ada Byron was born in London."


def command(*arguments):
    subprocess.run([sys.executable, "-m", "profiler", *map(str, arguments)], check=True)


def write_database(folder):
    """One of each thing that a user can store: crawls, imports, decisions, codings and answers."""
    with serving() as address:
        os.environ.update(PROFILER_WIKIPEDIA_URL=address, PROFILER_WIKIDATA_URL=address)
        command("crawl", "Ada Lovelace")
    command("drop", f"{address}/wiki/Ada_Lovelace", "--section", "Last years")
    newton = {"name": "Isaac Newton", "id": "Q935", "country": "England", "text": NEWTON}
    rows = [newton | {"url": "https://example.org/newton"}, {"name": "Ada Lovelace", "text": ADDED}]
    command("import", write_texts(Path("texts.jsonl"), rows))
    command("keep", "https://example.org/newton")
    command("export", "--out", "study")
    mentions = pandas.read_csv("study/mentions.csv", dtype=str).query("marker == 'secretive'")
    sentence = {"name": ["Ada Lovelace"], "sentence": [ADDED], "facets": ["energy high"]}
    for sheet in (mentions.assign(about="work_or_act"), pandas.DataFrame(sentence)):
        sheet.to_csv("coded.csv", index=False)
        command("recode", "coded.csv")
    with closing(Chat()) as chat:
        os.environ.update(PROFILER_LLM_URL=chat.url, PROFILER_LLM_MODEL="stand-in")
        command("statements", "Isaac Newton", "--reader", "llm")
    with closing(sqlite3.connect("profiles.db")) as conn:
        (folder / "profiles.sql").write_text("\n".join(conn.iterdump()) + "\n", encoding="utf-8")


def write_models(folder):
    texts, labels = write_planted(Path())
    with profiler.Database("planted.db", create=True) as db:
        profiler.import_paths(db, [texts])
        for method in METHODS:
            profiler.train(db, labels, method).save("model.json")
            packed = gzip.compress(Path("model.json").read_bytes(), mtime=0)
            (folder / f"{method}.json.gz").write_bytes(packed)


if __name__ == "__main__":
    release = Path(__file__).resolve().with_name("formats") / sys.argv[1]
    release.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_database(release)
        write_models(release)
