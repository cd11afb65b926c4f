"""The word lists of `data/cues.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[1] / "data"


@cache
def cues(group: str) -> dict[str, frozenset[str]]:
    lists: dict[str, Any] = tomllib.loads((DATA / "cues.toml").read_text(encoding="utf-8"))
    return {name: frozenset(words.split()) for name, words in lists[group].items()}
