"""Weighted lists of words as features: a lexicon's categories, or saved topics.

An author's use of a list is the sum, over its terms, of the term's weight times its relative
frequency. With p(topic | word) as the weight, that is the paper's p(topic | author).
"""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from crawler.errors import UserError
from crawler.files.opening import extension, read_text
from crawler.files.tables import read_table
from profiler.study.corpus.encoding import EncodedCorpus
from profiler.study.corpus.messages import level_key
from profiler.study.corpus.tokens import tokenize
from profiler.study.correlation.features import FeatureTable, Kind, relative_frequencies

MARKERS = "markers"
TOPICS_FILE = "topics.csv"
#: The paper shows a topic as its 15 most prevalent words.
SHOWN_WORDS = 15

_TERM = ("term", "word", "adjective", "marker")
_WILDCARD = re.compile(r"\w['-]?\*$")


@dataclass(frozen=True, slots=True)
class WordLists:
    kind: Kind
    #: Where the lists came from, for the methods paragraph.
    source: str
    #: Each list's terms and their weights. A term may be a phrase, and may end in ``*``.
    weights: Mapping[str, Mapping[str, float]]


def read_lexicon(source: str | os.PathLike[str] = MARKERS) -> WordLists:
    """A table or a ``.dic`` file, or ``"markers"`` for the two poles of each Big Five trait."""
    from lexicon.custom import categories_from_dic, categories_from_rows
    from lexicon.markers import default_lexicon

    path = Path(source)
    if str(source).casefold() == MARKERS:
        poles: dict[str, dict[str, float]] = defaultdict(dict)
        for word, marker in default_lexicon().published().items():
            poles[f"{marker.trait}_{'high' if marker.loading > 0 else 'low'}"][word] = 1.0
        credit = "the Big Five marker adjectives of Saucier and Goldberg (1996)"
        return WordLists("category", credit, dict(sorted(poles.items())))
    if extension(path) == ".dic":
        return WordLists("category", path.name, categories_from_dic(read_text(path), str(path)))
    rows = ((row.place, row.cells) for row in read_table(path, [_TERM]))
    return WordLists("category", path.name, _merged(categories_from_rows(rows)))


def read_topics(source: str | os.PathLike[str]) -> WordLists:
    """A table of term, topic and weight, or the folder that `profiler study topics` wrote."""
    path = Path(source, TOPICS_FILE) if Path(source).is_dir() else Path(source)
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for row in read_table(path, [_TERM, ("topic", "category"), "weight"]):
        weight = row.number("weight")
        if not row["term"] or not row["topic"] or weight is None or not 0 <= weight <= 1:
            raise UserError(
                f"{row.place} needs a term, a topic and a weight from 0 to 1: p(topic | term)."
            )
        weights[row["topic"]][row["term"]] = weight
    if not weights:
        raise UserError(f"{path} has no topics. Make some with `profiler study topics`.")
    return WordLists("topic", path.name, _merged(weights))


def list_features(corpus: EncodedCorpus, lists: WordLists) -> FeatureTable:
    """Each author's use of each list. A feature's name is like ``topic:12``."""
    matches = _matches(lists.weights.values(), sorted(corpus.lexicon))
    terms = sorted({term for match in matches for term in match})
    numbers = {term: number for number, term in enumerate(terms)}
    weights = sparse.csc_array(
        (
            np.array([weight for match in matches for weight in match.values()], float),
            np.array([numbers[term] for match in matches for term in match], np.int32),
            np.cumsum([0, *map(len, matches)]),
        ),
        (len(terms), len(matches)),
    )
    # The order of a list's terms must not change the rounding of its sum.
    weights.sort_indices()
    use = relative_frequencies(corpus, terms)
    frequency = corpus.words @ use / corpus.words.sum()
    names = [f"{lists.kind}:{name}" for name in lists.weights]
    shares = dict(zip(terms, frequency.tolist(), strict=True))
    members = {name: _prevalent(match, shares) for name, match in zip(names, matches, strict=True)}
    values = sparse.csc_array(use @ weights)
    return FeatureTable(names, [lists.kind] * len(names), values, frequency @ weights, members)


def _merged(lists: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
    """Each list once, under its first spelling."""
    names: dict[str, str] = {}
    merged: dict[str, dict[str, float]] = defaultdict(dict)
    for name, terms in lists.items():
        merged[names.setdefault(level_key(name), name)] |= terms
    return dict(merged)


def _matches(lists: Iterable[Mapping[str, float]], lexicon: list[str]) -> list[dict[str, float]]:
    """Each list's terms as n-grams. A word counts once in a list, by its most exact entry."""

    @cache
    def ngrams(term: str) -> list[str]:
        if not _WILDCARD.search(term):
            return [" ".join(tokenize(term))]
        *head, stem = (" ".join(tokenize(word)) for word in term[:-1].split())
        stem = stem.replace(" ", "")
        words = lexicon[bisect_left(lexicon, stem) : bisect_left(lexicon, f"{stem}\U0010ffff")]
        return [" ".join([*head, word]) for word in words]

    return [
        {
            ngram: terms[term]
            for term in sorted(terms, key=lambda term: (not term.endswith("*"), len(term)))
            for ngram in ngrams(term)
            if terms[term]
        }
        for terms in lists
    ]


def _prevalent(weights: Mapping[str, float], frequency: Mapping[str, float]) -> dict[str, float]:
    mass = {term: abs(weight) * frequency[term] for term, weight in weights.items()}
    total = sum(mass.values())
    top = sorted(mass, key=lambda term: (-mass[term], term))[:SHOWN_WORDS]
    return {term: mass[term] / total for term in top if mass[term]}
