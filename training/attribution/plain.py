"""Short, plain sentences of each construction, made from templates.

Encyclopedias seldom write "She was never shy", so the real labels teach little of it.
"""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from lexicon.markers import default_lexicon
from lexicon.mentions import ABOUT, Subject

SUBJECT = Subject("Alpha Omega", gender="male")
_SLOT = re.compile(r"\{(\w+)\}")
_MARKED = re.compile(r"\[([sdowu]):([^\]]+)\]")


def plain_sentences(count: int, seed: int = 0) -> Iterator[tuple[str, int, str]]:
    """A text about SUBJECT, the position of a marker in it, and whom that describes."""
    grammar = tomllib.loads(Path(__file__).with_name("plain.toml").read_text(encoding="utf-8"))
    choices = {slot: re.split(r"\s*[|\n]\s*", text.strip()) for slot, text in grammar.items()}
    markers = default_lexicon().values()
    for part in ("adjective", "noun"):
        choices[f"any_{part}"] = [m.word for m in markers if m.part_of_speech == part]
    choices["any_noun"] = [word for word in choices["any_noun"] if word.endswith("ness")]
    chance = random.Random(seed)

    def expand(template: str) -> str:
        return _SLOT.sub(lambda slot: expand(chance.choice(choices[slot[1]])), template)

    for _ in range(count):
        text = " ".join(expand("{text}").replace("~", "").split())
        text = re.sub(r"\ba (?=(?:\[\w:)?[aeiou])", "an ", text)
        text = re.sub(r"(^|\. )(\[\w:)?([a-z])", lambda m: m[0][:-1] + m[3].upper(), text)
        marked = chance.choice(list(_MARKED.finditer(text)))
        about = next(value for value in ABOUT if value[0] == marked[1])
        yield _MARKED.sub(r"\2", text), len(_MARKED.sub(r"\2", text[: marked.start()])), about
