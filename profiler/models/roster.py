"""Recognise the people whom a model was trained on, even under another name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crawler.people import Person, name_key
from profiler.models.features import Features
from profiler.stats.intervals import Array

# Each person leaves hashes of sentences that nobody else has: their opening ones, and an even
# sample of the others, so that an excerpt is recognised too.
_OPENING_SENTENCES = 12
_SAMPLED_SENTENCES = 100_000
# A long text needs more matches, since the articles of relatives share a few sentences.
_MATCHING_SHARE, _FEWEST_MATCHES, _ENOUGH_MATCHES = 1 / 30, 2, 10
# A sentence that more people have is a stock phrase, and no sign of one text under two names.
_MOST_NAMES = 3
_FEWEST_COPIED = 12


@dataclass(frozen=True, eq=False)
class Roster:
    #: Each person's `name_key`, Wikidata id, and the fold that was not trained on them.
    keys: Sequence[str]
    ids: Sequence[str | None]
    folds: Array
    #: Hashes of sentences, in ascending order, and whose each is.
    fingerprints: Array
    owners: Array

    @classmethod
    def of(cls, people: Sequence[Person], texts: Sequence[Features], folds: Array) -> "Roster":
        pooled, rows = _pooled(texts)
        places = np.arange(len(rows)) - np.searchsorted(rows, rows)
        hashes, first, counts = np.unique(pooled, return_index=True, return_counts=True)
        kept = (counts == 1) & (
            (np.arange(len(hashes)) < _SAMPLED_SENTENCES) | (places[first] < _OPENING_SENTENCES)
        )
        owners = rows[first[kept]].astype(np.min_scalar_type(len(texts)))
        keys, ids = [name_key(one.name) for one in people], [one.wikidata_id for one in people]
        return cls(keys, ids, folds.astype(np.int8), hashes[kept], owners)

    def fold_of(self, person: Person, text: Features) -> int | None:
        """The fold that never saw this person, or None if no fold did."""
        rows = self._by_text(text) or self._by_identity(person)
        return int(self.folds[rows[0]]) if rows else None

    def check(self, folds: int) -> None:
        """Raise an error where the parts of a stored roster do not fit."""
        if not (
            len(self.keys) == len(self.ids) == len(self.folds) > self.owners.max(initial=0)
            and len(self.fingerprints) == len(self.owners)
            and 0 <= self.folds.min() <= self.folds.max() < folds
        ):
            raise ValueError("roster")

    def _by_text(self, text: Features) -> list[int]:
        if not len(self.fingerprints):
            return []
        places = np.searchsorted(self.fingerprints[:-1], text.fingerprints)
        found = places[self.fingerprints[places] == text.fingerprints]
        likeliest = Counter(self.owners[found].tolist()).most_common(1)
        least = np.clip(_MATCHING_SHARE * len(text.fingerprints), _FEWEST_MATCHES, _ENOUGH_MATCHES)
        return [row for row, matches in likeliest if matches >= least]

    def _by_identity(self, person: Person) -> list[int]:
        names = [person.name, *person.aliases]
        named = [row for name in names for row in self._rows.get(name_key(name), [])]
        if person.wikidata_id is None:
            return named
        return self._rows.get(person.wikidata_id, []) + [row for row in named if not self.ids[row]]

    @cached_property
    def _rows(self) -> dict[str | None, list[int]]:
        """By key and by id. A key is in lower case and an id is not, so they never collide."""
        rows: dict[str | None, list[int]] = {}
        for row, handles in enumerate(zip(self.keys, self.ids, strict=True)):
            for handle in handles:
                rows.setdefault(handle, []).append(row)
        return rows


def repeated_texts(texts: Sequence[Features]) -> list[int]:
    """The rows of the texts that are mostly the sentences of an earlier one."""
    if not texts:
        return []
    pooled, rows = _pooled(texts)
    _, first, which, names = np.unique(
        pooled, return_index=True, return_inverse=True, return_counts=True
    )
    copied = np.bincount(
        rows, (rows[first][which] != rows) & (names[which] <= _MOST_NAMES), len(texts)
    )
    enough = np.maximum(np.bincount(rows, minlength=len(texts)) / 2, _FEWEST_COPIED)
    return [int(row) for row in np.flatnonzero(copied >= enough)]


def _pooled(texts: Sequence[Features]) -> tuple[Array, Array]:
    """Each text's distinct sentence hashes in their order, end to end, and the row of each."""
    each = [
        np.fromiter(dict.fromkeys(filter(None, text.fingerprints.tolist())), np.uint32)
        for text in texts
    ]
    return np.concatenate(each), np.repeat(np.arange(len(each)), list(map(len, each)))
