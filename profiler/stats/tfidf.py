"""Count terms and weigh them by tf-idf. A single text needs NumPy alone, which starts quickly."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from profiler.stats.intervals import Array

if TYPE_CHECKING:
    from scipy import sparse

#: A text's distinct terms, by number, and a value for each.
SparseRow = tuple[Array, Array]


def count_terms(terms: Array) -> SparseRow:
    distinct, counts = np.unique(terms, return_counts=True)
    return distinct, counts.astype(np.float32)


def stack_rows(rows: Sequence[SparseRow], width: int) -> "sparse.csr_array":
    from scipy import sparse

    columns = np.concatenate([terms for terms, _ in rows], dtype=np.int32)
    values = np.concatenate([values for _, values in rows])
    starts = np.cumsum([0, *(len(terms) for terms, _ in rows)], dtype=np.int32)
    return sparse.csr_array((values, columns, starts), (len(rows), width))


def smooth_idf(document_frequency: Array, documents: int) -> Array:
    """The inverse document frequency, as if one more document held every term."""
    idf: Array = 1 + np.log((1 + documents) / (1 + document_frequency))
    return idf


def tf_idf(counts: Array, idf: Array) -> Array:
    """Sublinear in the counts, so that a term's tenth use adds less than its first."""
    weights: Array = (1 + np.log(counts)) * idf
    return weights


def unit_length(values: Array) -> Array:
    """One text's weights, scaled so that saying more does not by itself move a score."""
    scaled: Array = values / (np.sqrt(values @ values) or 1)
    return scaled
