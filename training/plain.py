"""Short, plain sentences of each construction, made from templates.

Encyclopedias seldom write "She was never shy", so the real labels teach little of it.
"""

import random
import re
import tomllib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lexicon.markers import default_lexicon
from lexicon.mentions import ABOUT, Subject

SUBJECT = Subject("Alpha Omega", gender="male")
_SLOT = re.compile(r"\{(\w+)\}")
#: The initial of whom a word is about, and the word.
MARKED = re.compile(r"\[([sdowu]):([^\]]+)\]")


def marked_texts(chance: random.Random, **words: list[str]) -> Iterator[str]:
    """Texts about SUBJECT without end, with MARKED words. `words` replaces the grammar's slots."""
    grammar = tomllib.loads(Path(__file__).with_name("plain.toml").read_text(encoding="utf-8"))
    choices = {slot: re.split(r"\s*[|\n]\s*", text.strip()) for slot, text in grammar.items()}
    markers = default_lexicon().values()
    for part in ("adjective", "noun"):
        choices[f"any_{part}"] = [m.word for m in markers if m.part_of_speech == part]
    choices["any_noun"] = [word for word in choices["any_noun"] if word.endswith("ness")]
    choices |= words

    def expand(template: str) -> str:
        return _SLOT.sub(lambda slot: expand(chance.choice(choices[slot[1]])), template)

    while True:
        text = " ".join(expand("{text}").replace("~", "").split())
        text = re.sub(r"\ba (?=(?:\[\w:)?[aeiou])", "an ", text)
        yield re.sub(r"(^|\. )(\[\w:)?([a-z])", lambda m: m[0][:-1] + m[3].upper(), text)


def unmarked(text: str) -> str:
    return MARKED.sub(r"\2", text)


def plain_sentences(count: int, seed: int = 0) -> Iterator[tuple[str, int, str]]:
    """A text about SUBJECT, the position of a marker in it, and whom that describes."""
    chance = random.Random(seed)
    for text in islice(marked_texts(chance), count):
        marked = chance.choice(list(MARKED.finditer(text)))
        about = next(value for value in ABOUT if value[0] == marked[1])
        yield unmarked(text), len(unmarked(text[: marked.start()])), about
