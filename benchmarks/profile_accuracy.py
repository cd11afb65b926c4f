"""The model card's figures that `profiler evaluate` does not give.

Run it with ``python -m benchmarks.profile_accuracy DATABASE``, on the imported biographies.
"""

import csv
import gzip
import hashlib
import re
import sys
from collections import defaultdict
from itertools import islice

import numpy as np

import profiler
from benchmarks.corpora import real_biographies
from benchmarks.harness import SHARED
from crawler.extraction import page_from_html
from crawler.files.tables import read_table
from crawler.people import Person
from profiler.profiles.records import Profile
from profiler.training.agreement import agreement_table, agreements
from profiler.training.measures import Measures
from profiler.training.protocols import TraitPredictions, held_out_scorers

_SWAPPED = {"he": "she", "his": "her", "him": "her", "himself": "herself", "mr": "ms"}
_SWAPPED |= {"she": "he", "herself": "himself", "ms": "mr", "mrs": "mr"}
# The second group is there when a noun seems to follow, which makes "her" into "his".
_PRONOUN = re.compile(
    rf"\b(her|{'|'.join(_SWAPPED)})\b(?=( (?!(?:to|as|an?|the|in|and|that|for|with|on)\b)\w)?)",
    re.IGNORECASE,
)

MODEL = profiler.Model.shipped()


def set_aside(db: profiler.Database) -> None:
    """The third of the people on whom no design was ever chosen."""
    sample = profiler.read_sample(db, SHARED / "bios" / "labels.csv")
    digests = (hashlib.sha256(one.person.name.encode()).hexdigest() for one in sample.examples)
    third = np.array([int(digest, 16) % 3 == 0 for digest in digests])
    [scorers] = held_out_scorers("full", sample)
    figures = Measures(sample).summary(TraitPredictions.of(scorers, sample.features), third)
    print(
        f"The {third.sum()} people set aside:",
        {key: f"{one['mean']}" for key, one in figures.items()},
    )


def renamed() -> None:
    whole = [(row["name"], row["text"]) for row in islice(real_biographies(), 0, None, 5)]
    revisions = read_table(SHARED / "bios" / "other_revisions.jsonl.gz", ["name", "text"])
    for kind, texts in {
        "whole texts": whole,
        "their first 400 words": [(name, " ".join(text.split(" ")[:400])) for name, text in whole],
        "other revisions": [(row["name"], row["text"]) for row in revisions],
    }.items():
        moves = np.array([move for pair in texts if (move := _move(*pair)) is not None])
        print(
            f"Renamed, {kind}: {sum(moves > 0.02)} of {len(moves)} over .02, most {max(moves):.3f}"
        )


def sources() -> None:
    """Wikipedia against other sites, for the people who have both. Namesakes are left out."""
    texts: dict[str, dict[str, str]] = defaultdict(lambda: {"Wikipedia": "", "other sites": ""})
    with (SHARED / "pages" / "index.csv").open(encoding="utf-8") as index:
        rows = [row for row in csv.DictReader(index) if row["kind"] == "biography"]
    for row in rows:
        if row["subject"] not in {"George Clinton", "Tony Abbott"} and row["language"] == "en":
            html = gzip.decompress((SHARED / "pages" / row["file"]).read_bytes())
            kind = "Wikipedia" if "wikipedia.org" in row["url"] else "other sites"
            texts[row["subject"]][kind] += (
                page_from_html(html, row["url"], Person(row["subject"])).text + "\n\n"
            )
    for row in real_biographies():
        if row["name"] in texts:
            texts[row["name"]]["Wikipedia"] = texts[row["name"]]["Wikipedia"] or row["text"]
    for same_length in (False, True):
        scores = []
        for name, own in texts.items():
            size = min(map(len, own.values())) if same_length else None
            profiles = {kind: _score(text[:size], name) for kind, text in own.items()}
            scores.append(
                {
                    kind: [one.score for one in profile.traits.values()]
                    for kind, profile in profiles.items()
                    if profile.traits
                }
            )
        for pair in agreements(MODEL.traits, scores):
            header, rows, title = agreement_table(pair)
            print(title + ", cut to the same length" * same_length, header, *rows, sep="\n")


def refusals() -> None:
    with (SHARED / "pages" / "index.csv").open(encoding="utf-8") as index:
        pages = list(csv.DictReader(index))
    kinds = defaultdict(list)
    for row in pages:
        html = gzip.decompress((SHARED / "pages" / row["file"]).read_bytes())
        about = row["kind"] + (
            ", about a person" if row["kind"] == "other" and row["subject"] else ""
        )
        kinds[f"saved pages: {about}"].append(
            (page_from_html(html, row["url"], None).text, row["subject"])
        )
    essays = read_table(SHARED / "essays" / "messages.csv.gz", ["text"])
    kinds["essays"] = [(row["text"], "") for row in islice(essays, 100)]
    for kind, texts in kinds.items():
        profiles = [_score(text, name) for text, name in texts if len(text.split()) >= 100]
        print(f"{kind}: {sum(not one.traits for one in profiles)} of {len(profiles)} refused")


def _move(name: str, text: str) -> float | None:
    """The largest change of a probability under another name and the other pronouns."""
    if not re.fullmatch(r"\w+ \w+", name):
        return None
    given, family = name.split()
    other = re.sub(rf"\b{family}\b", "Semmelweis", re.sub(rf"\b{given}\b", "Ignaz", text))
    before, after = _score(text, name), _score(_PRONOUN.sub(_swap, other), "Ignaz Semmelweis")
    if not (before.traits and after.traits):
        return None
    return max(
        abs(one.probability - after.traits[trait].probability)
        for trait, one in before.traits.items()
    )


def _score(text: str, name: str) -> Profile:
    return profiler.score_text(text, name, model=MODEL)


def _swap(found: re.Match[str]) -> str:
    other = _SWAPPED.get(found[1].lower(), "his" if found[2] else "him")
    return other.capitalize() if found[1][0].isupper() else other


if __name__ == "__main__":
    with profiler.Database(sys.argv[1]) as database:
        set_aside(database)
    renamed()
    sources()
    refusals()
