"""Careers crossed with characters, whose right verdicts are plain from how they are made."""

import tomllib
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import profiler
from tests.corpora import told_of

TELLINGS = tomllib.loads(Path(__file__).with_name("tellings.toml").read_text(encoding="utf-8"))
NAME = "Morgan Ashdown"
CAREERS = {
    career: told_of(NAME, text, female=number % 2)
    for number, (career, text) in enumerate(TELLINGS["careers"].items())
}


class Case(NamedTuple):
    career: str
    trait: str
    pole: str
    verdict: str


def crossed(manner, model):
    """Each career with each pole, told in three sentences of "words" or of "deeds"."""
    for trait, poles in TELLINGS[manner].items():
        for pole, sentences in poles.items():
            # Every sentence is used, and no two careers get the same three.
            threes = [*combinations(sentences[:4], 3)][:2] + [*combinations(sentences[2:], 3)][2:]
            threes += [[*sentences[:2], sentences[5]], [sentences[0], *sentences[4:]]]
            for number, (career, three) in enumerate(zip(CAREERS, threes, strict=True)):
                text = f"{CAREERS[career]}\n\n{told_of(NAME, ' '.join(three), female=number % 2)}"
                verdict = profiler.score_text(text, NAME, model=model).traits[trait].verdict
                yield Case(career, trait, pole, verdict)
