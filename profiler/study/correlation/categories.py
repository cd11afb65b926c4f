"""Weighted lists of words as features: a lexicon's categories, or saved topics.

An author's use of a list is the sum, over its terms, of the term's weight times its relative
frequency. With p(topic | word) as the weight, that is the paper's p(topic | author).
"""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import regex
from scipy import sparse

from crawler.errors import UserError
from crawler.files.frames import TableSource, read_rows, table_name
from crawler.files.opening import extension, read_text
from profiler.progress import counted
from profiler.render.frames import data_frame
from profiler.render.output import write_csv
from profiler.stats.regression import Floats
from profiler.study.corpus.encoding import EncodedCorpus, Offsets, read_corpus
from profiler.study.corpus.messages import MessageSource, level_key
from profiler.study.corpus.tokens import tokenize
from profiler.study.correlation.features import FeatureTable, Kind, relative_frequencies

if TYPE_CHECKING:
    from pandas import DataFrame

MARKERS = "markers"
TOPICS_FILE = "topics.csv"
#: The paper shows a topic as its 15 most prevalent words.
SHOWN_WORDS = 15

_TERM = ("term", "word", "adjective", "marker")
_WORD = regex.compile(r"[#@]?[\p{L}\p{N}]|<url>|<email>")
_WILDCARD = re.compile(r"\w['-]?\*(?!\S)")


@dataclass(frozen=True, slots=True, repr=False)
class WordLists:
    kind: Kind
    #: Where the lists came from, for the methods paragraph.
    source: str
    #: Each list's terms and their weights. A term may be a phrase, and may end in ``*``.
    weights: Mapping[str, Mapping[str, float]]

    def __repr__(self) -> str:
        return f"<WordLists: {counted(len(self.weights), 'list')} from {self.source}>"

    def rows(self) -> Iterator[tuple[str, str, float]]:
        """Each term, its list and its weight."""
        for name, terms in self.weights.items():
            yield from ((term, name, weight) for term, weight in terms.items())

    def to_frame(self) -> "DataFrame":
        keys = ["term", self.kind, "weight"]
        return data_frame(dict(zip(keys, row, strict=True)) for row in self.rows())


@dataclass(frozen=True, slots=True, repr=False)
class CategoryUse:
    """Each author's use of each category of a lexicon, as LIWC gives it."""

    authors: list[str]
    #: Each author's words and numbers. Punctuation, emoticons and emoji do not count.
    word_counts: Offsets
    categories: list[str]
    #: A row for each author: the categories' weighted matches for every hundred words.
    percentages: Floats

    def __repr__(self) -> str:
        categories = counted(len(self.categories), "category", "categories")
        return f"<CategoryUse: {counted(len(self.authors), 'author')}, {categories}>"

    def to_frame(self) -> "DataFrame":
        return data_frame(self._columns())

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        columns = self._columns()
        write_csv(Path(path), list(columns), zip(*columns.values(), strict=True))

    def _columns(self) -> dict[str, list[Any]]:
        columns = {"author": self.authors, "word_count": self.word_counts.tolist()}
        for name, values in zip(self.categories, self.percentages.T.round(6), strict=True):
            columns[f"category:{name}" if name in columns else name] = values.tolist()
        return columns


def read_lexicon(source: TableSource = MARKERS) -> WordLists:
    """A table or a LIWC dictionary, or ``"markers"`` for the two poles of each Big Five trait."""
    from lexicon.custom import WORD_COLUMNS, categories_from_dic, categories_from_rows
    from lexicon.markers import default_lexicon

    path = table_name(source)
    if str(path).casefold() == MARKERS:
        poles: dict[str, dict[str, float]] = defaultdict(dict)
        for word, marker in default_lexicon().published().items():
            poles[f"{marker.trait}_{'high' if marker.loading > 0 else 'low'}"][word] = 1.0
        credit = "the Big Five marker adjectives of Saucier and Goldberg (1996)"
        return WordLists("category", credit, dict(sorted(poles.items())))
    if extension(path) == ".dic":
        return WordLists("category", path.name, categories_from_dic(read_text(path), str(path)))
    rows = ((row.place, row.cells) for row in read_rows(source, [WORD_COLUMNS]))
    return WordLists("category", path.name, _merged(categories_from_rows(rows)))


def read_topics(source: TableSource) -> WordLists:
    """A table of term, topic and weight, or the folder that `profiler study topics` wrote."""
    path = table_name(source)
    if path.is_dir():
        source = path = path / TOPICS_FILE
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for row in read_rows(source, [_TERM, ("topic", "category"), ("weight",)]):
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


def count_categories(
    messages: MessageSource | EncodedCorpus, lexicon: WordLists | TableSource = MARKERS
) -> CategoryUse:
    """The percentage of each author's words in each category. It is NaN for one with no words."""
    lists = lexicon if isinstance(lexicon, WordLists) else read_lexicon(lexicon)
    corpus = read_corpus(messages)
    # The last entry is for BREAK, which is -1.
    is_word = np.array([*(bool(_WORD.match(token)) for token in corpus.lexicon), False])
    words = np.array([sum(is_word[piece].sum() for piece in own) for own in corpus.pieces])
    tokens_per_word = corpus.words / np.where(words, words, np.nan)
    shares = list_features(corpus, lists).values.toarray() * tokens_per_word[:, None]
    return CategoryUse(corpus.authors, words, list(lists.weights), 100 * shares)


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
    def words(word: str) -> list[str]:
        if not _WILDCARD.search(word):
            return [" ".join(tokenize(word))]
        stem = "".join(tokenize(word[:-1]))
        return lexicon[bisect_left(lexicon, stem) : bisect_left(lexicon, f"{stem}\U0010ffff")]

    @cache
    def ngrams(term: str) -> list[str]:
        if not _WILDCARD.search(term):
            return [" ".join(tokenize(term))]
        return [" ".join(phrase) for phrase in product(*map(words, term.split()))]

    return [
        {
            ngram: terms[term]
            for term in sorted(terms, key=lambda term: ("*" not in term, len(term)))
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
