"""Count features batch by batch, on all cores, so that the text is never in memory at once.

Stored models name word pairs and character n-grams by their hashes, so those must not change.
"""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any

import numpy as np
from scipy import sparse

from profiler.stats.intervals import Array
from profiler.stats.tfidf import count_terms, smooth_idf, stack_rows, tf_idf
from profiler.study.corpus.encoding import BREAK, encode_authors, map_authors, number, numbering
from profiler.study.prediction.learner import Pairs

BATCH_CHARACTERS = 5_000_000

_HASH_BITS = 23
_GOLDEN = np.uint32(2654435761)
_LINK = re.compile(r"https?://\S+")


@dataclass(frozen=True)
class CountMatrix:
    """One kind of feature, with a row for each author."""

    matrix: sparse.csc_array
    #: Each column's word or hash.
    keys: Array

    @property
    def users(self) -> Array:
        """How many authors use each feature."""
        users: Array = np.diff(self.matrix.indptr)
        return users

    def select(self, keys: Sequence[Any]) -> sparse.csc_array:
        """The columns of these keys, in their order. One that nobody used is empty."""
        columns = dict(zip(self.keys.tolist(), count(), strict=False))
        rows, width = self.matrix.shape
        ends = np.append(self.matrix.indptr, self.matrix.indptr[-1])
        padded = sparse.csc_array((self.matrix.data, self.matrix.indices, ends), (rows, width + 1))
        return padded[:, np.fromiter(map(columns.get, keys, repeat(width)), np.int32)]


@dataclass(frozen=True)
class Counts:
    """Blocks of counts for the same authors, which scikit-learn can split by rows."""

    blocks: dict[str, CountMatrix]

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def __len__(self) -> int:
        return int(next(iter(self.blocks.values())).matrix.shape[0])

    def __getitem__(self, rows: Any) -> "Counts":
        blocks = {
            name: CountMatrix(one.matrix[rows], one.keys) for name, one in self.blocks.items()
        }
        for block in blocks.values():
            # Sums must run in one order, whichever order the authors came in.
            block.matrix.sort_indices()
        return Counts(blocks)


#: From each author's messages to their counts.
BatchCounter = Callable[[list[list[str]]], dict[str, CountMatrix]]


def count_features(
    messages: Pairs, counter: BatchCounter, min_users: int = 1, *, parallel: bool = True
) -> Counts:
    """A row for each author, in the order of their first messages."""
    authors = numbering()
    words: dict[str, dict[str, int]] = defaultdict(numbering)
    parts: dict[str, list[CountMatrix]] = defaultdict(list)
    for rows, blocks in map_authors(
        counter, messages, authors, BATCH_CHARACTERS, parallel=parallel
    ):
        for name, block in blocks.items():
            matrix, keys = block.matrix, block.keys
            cells = (matrix.data, np.array(rows, np.int32)[matrix.indices], matrix.indptr)
            keys = number(keys, words[name]) if keys.dtype == object else keys
            parts[name].append(
                CountMatrix(sparse.csc_array(cells, (len(authors), len(keys))), keys)
            )
    return Counts({name: _merge(parts.pop(name), words[name], min_users) for name in list(parts)})


def _merge(parts: list[CountMatrix], words: Iterable[str], min_users: int) -> CountMatrix:
    """Add up the batches, without the features that too few authors use.

    Their keys are hashes, or else positions in `words`.
    """
    sizes = np.zeros(max(part.keys.max(initial=0) for part in parts) + 1, np.int32)
    for part in parts:
        sizes[part.keys] += part.users
    # An author may be in several batches, so this keeps a few more than it must.
    kept = keys = np.flatnonzero(sizes >= min_users)
    if words:
        keys = np.array(list(words), object)[kept]
        kept, keys = kept[np.argsort(keys)], np.sort(keys)
    starts = np.append(0, np.cumsum(sizes[kept]))
    starts = starts.astype(sparse.get_index_dtype(maxval=starts[-1]))
    counts, rows = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.int32)
    # Where each column's next entries go.
    free = np.full(len(sizes), -1, starts.dtype)
    free[kept] = starts[:-1]
    shape = (parts[-1].matrix.shape[0], len(kept))
    while parts:
        part = parts.pop(0)
        columns = np.flatnonzero(free[part.keys] >= 0)
        matrix, own = part.matrix[:, columns], part.keys[columns]
        users = np.diff(matrix.indptr)
        places = np.repeat(free[own] - matrix.indptr[:-1], users) + np.arange(matrix.nnz)
        counts[places], rows[places] = matrix.data, matrix.indices
        free[own] += users
    merged = sparse.csc_array((counts, rows, starts), shape)
    merged.sum_duplicates()
    return CountMatrix(merged, keys)


def count_words(authors: list[list[str]]) -> dict[str, CountMatrix]:
    return {"words": _words(*encode_authors(authors))}


def count_ngrams_of_all_kinds(
    authors: list[list[str]], longest_gram: int = 3
) -> dict[str, CountMatrix]:
    lexicon, tokens = encode_authors(authors)
    hashes = np.array([zlib.crc32(word.encode(errors="replace")) for word in lexicon], np.uint32)
    return {
        "words": _words(lexicon, tokens),
        "pairs": _hashes(_pairs(own, hashes) for own in tokens),
        "characters": _hashes(_character_grams(texts, longest_gram) for texts in authors),
    }


def code_points(text: str) -> Array:
    """The characters as they were typed, less the random letters of links."""
    text = _LINK.sub("http", unicodedata.normalize("NFC", text).replace("\r\n", "\n"))
    return np.frombuffer(text.encode("utf-32-le", errors="replace"), "<u4")


def _count_rows(authors: Iterable[Array], width: int) -> sparse.csc_array:
    return stack_rows([count_terms(terms) for terms in authors], width).tocsc()


def _words(lexicon: list[str], tokens: list[Array]) -> CountMatrix:
    matrix = _count_rows((own[own != BREAK] for own in tokens), len(lexicon))
    return CountMatrix(matrix, np.array(lexicon, object))


def _hashes(authors: Iterable[Array]) -> CountMatrix:
    matrix = _count_rows(authors, 2**_HASH_BITS)
    used = np.flatnonzero(matrix.indptr[1:] != matrix.indptr[:-1])
    cells = (matrix.data, matrix.indices, matrix.indptr[np.append(used, -1)])
    return CountMatrix(sparse.csc_array(cells, (matrix.shape[0], len(used))), used)


def _pairs(tokens: Array, hashes: Array) -> Array:
    whole = np.flatnonzero((tokens[:-1] != BREAK) & (tokens[1:] != BREAK))
    return _column(_mix(hashes[tokens[whole]]) + hashes[tokens[whole + 1]])


def _character_grams(texts: list[str], longest: int) -> Array:
    # With a gap this long around it, a message gives the same n-grams whatever its neighbours.
    gap = "\n" * (longest - 1)
    codes = code_points(gap.join(["", *texts, ""]))
    state = np.ones(len(codes) - len(gap), np.uint32)
    grams = []
    for offset in range(longest):
        state = _mix(state) + codes[offset : offset + len(state)]
        grams.append(_column(state))
    return np.concatenate(grams)


def _mix(hashes: Array) -> Array:
    spread: Array = hashes * _GOLDEN
    spread ^= spread >> 15
    return spread


def _column(hashes: Array) -> Array:
    return (_mix(hashes) * _GOLDEN) >> (32 - _HASH_BITS)


@dataclass(eq=False)
class TfIdf:
    """Sublinear tf-idf in unit rows, over the most common features within limits on their users.

    With `gentle`, square roots damp both the counts and the idf.
    """

    size: int = 40_000
    min_users: int = 10
    max_share: float = 0.6
    gentle: bool = False

    def fit_transform(self, X: CountMatrix) -> sparse.csc_array:
        authors, users = X.matrix.shape[0], X.users
        columns = np.flatnonzero((users >= self.min_users) & (users <= self.max_share * authors))
        if len(columns) > self.size:
            uses = X.matrix.sum(axis=0)[columns]
            columns = np.sort(columns[np.argsort(-uses, kind="stable")[: self.size]])
        self.keys_ = X.keys[columns].tolist()
        self.idf_ = smooth_idf(users[columns], authors).astype(np.float32)
        return self._weigh(X.matrix[:, columns])

    def transform(self, X: CountMatrix) -> sparse.csc_array:
        return self._weigh(X.select(self.keys_))

    def _weigh(self, counts: sparse.csc_array) -> sparse.csc_array:
        idf = np.repeat(self.idf_, np.diff(counts.indptr))
        weights = np.sqrt(counts.data * idf) if self.gentle else tf_idf(counts.data, idf)
        counts.data = weights**2
        lengths = np.sqrt(counts @ np.ones(counts.shape[1], np.float32))
        counts.data = weights / lengths[counts.indices]
        return counts
