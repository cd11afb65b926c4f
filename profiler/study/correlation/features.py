"""What is measured of each author: the relative frequencies of n-grams, topics and categories."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from profiler.progress import counted
from profiler.stats.regression import Floats
from profiler.study.corpus.encoding import EncodedCorpus, Offsets
from profiler.study.corpus.ngrams import common_ngrams, count_ngrams
from profiler.study.correlation.settings import Settings

Kind = Literal["ngram", "topic", "category"]

_ANSCOMBE = 3 / 8
# The transform works on this many parts in turn, to keep its temporary arrays small.
_PARTS = 16


@dataclass(frozen=True, slots=True, repr=False)
class FeatureTable:
    names: list[str]
    kinds: list[Kind]
    #: A row for each author. The Anscombe transform is stored less its value at 0, which keeps
    #: the matrix sparse and changes no coefficient.
    values: sparse.csc_array
    #: Each feature's share of all the words in the corpus.
    frequency: Floats
    #: The words of each topic and category, the most prevalent first, with their shares of it.
    members: dict[str, dict[str, float]]

    def __repr__(self) -> str:
        return f"<FeatureTable: {counted(len(self.names), 'feature')}>"

    @property
    def users(self) -> Offsets:
        """How many authors use each feature."""
        users: Offsets = np.diff(self.values.indptr)
        return users


def join_features(parts: Sequence[FeatureTable]) -> FeatureTable:
    if len(parts) == 1:
        return parts[0]
    return FeatureTable(
        [name for part in parts for name in part.names],
        [kind for part in parts for kind in part.kinds],
        sparse.hstack([part.values for part in parts], format="csc"),
        np.concatenate([part.frequency for part in parts]),
        {name: words for part in parts for name, words in part.members.items()},
    )


def min_authors(share: float, authors: int) -> int:
    # Rounded first, since 0.07 * 100 is a little over 7.
    return max(math.ceil(round(share * authors, 9)), 1)


def ngram_features(corpus: EncodedCorpus, settings: Settings) -> FeatureTable:
    least = min_authors(settings.min_share, len(corpus.authors))
    common = common_ngrams(corpus, settings.ngrams, least)
    total = int(corpus.words.sum())
    frequency = {ngram: count / total for ngram, count in common.items()}
    names = [ngram for ngram in common if not settings.pmi or _is_informative(ngram, frequency)]
    values = relative_frequencies(corpus, names)
    if settings.anscombe:
        # 2√(x + c) − 2√c, in a form that loses no digits for a tiny x.
        for part in np.array_split(values.data, _PARTS):
            part /= (np.sqrt(part + _ANSCOMBE) + math.sqrt(_ANSCOMBE)) / 2
    shares = np.array([frequency[name] for name in names])
    return FeatureTable(names, ["ngram"] * len(names), values, shares, {})


def relative_frequencies(corpus: EncodedCorpus, ngrams: Sequence[str]) -> sparse.csc_array:
    """Each n-gram's share of each author's tokens."""
    counts = count_ngrams(corpus, vocabulary=ngrams).counts.tocsc()
    shares = corpus.words.astype(float)[counts.indices]
    np.divide(counts.data, shares, out=shares)
    return sparse.csc_array((shares, counts.indices, counts.indptr), counts.shape)


def _is_informative(ngram: str, frequency: Mapping[str, float]) -> bool:
    """A word, or a phrase whose pointwise mutual information is at least 2 bits for each word."""
    words = ngram.split(" ")
    bits = math.log2(frequency[ngram]) - sum(math.log2(frequency[word]) for word in words)
    return len(words) == 1 or bits >= 2 * len(words)
