"""What is measured of each author: the relative frequencies of n-grams, topics and categories."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from profiler.stats.regression import Floats
from profiler.study.corpus.encoding import EncodedCorpus, Offsets
from profiler.study.corpus.ngrams import NgramCounts, count_ngrams
from profiler.study.correlation.settings import Settings

Kind = Literal["ngram", "topic", "category"]

_ANSCOMBE = 3 / 8


@dataclass(frozen=True, slots=True)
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
    ngrams = count_ngrams(corpus, range(1, settings.ngrams + 1), least)
    names, counts = ngrams.vocabulary, ngrams.counts
    frequency = counts.sum(axis=0) / ngrams.words.sum()
    if settings.pmi:
        kept = np.flatnonzero(_informative(ngrams, frequency))
        names, counts, frequency = [names[at] for at in kept], counts[:, kept], frequency[kept]
    values = relative(counts, ngrams.words)
    if settings.anscombe:
        # 2√(x + c) − 2√c, in a form that loses no digits for a tiny x.
        values.data /= (np.sqrt(values.data + _ANSCOMBE) + math.sqrt(_ANSCOMBE)) / 2
    return FeatureTable(names, ["ngram"] * len(names), values, frequency, {})


def relative(counts: sparse.csr_array, words: Offsets) -> sparse.csc_array:
    """Counts as shares of each author's words."""
    columns = counts.tocsc()
    shares = columns.data / words[columns.indices]
    return sparse.csc_array((shares, columns.indices, columns.indptr), columns.shape)


def _informative(ngrams: NgramCounts, frequency: Floats) -> list[bool]:
    """Words, and phrases whose pointwise mutual information is at least 2 bits for each word."""
    bits = dict(zip(ngrams.vocabulary, np.log2(frequency).tolist(), strict=True))
    return [
        len(words := ngram.split(" ")) == 1
        or joint - sum(map(bits.__getitem__, words)) >= 2 * len(words)
        for ngram, joint in bits.items()
    ]
