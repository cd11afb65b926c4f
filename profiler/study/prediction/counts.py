"""Count features batch by batch, on all cores, so that the text is never in memory at once."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, repeat
from typing import Any

import numpy as np
from scipy import sparse

from crawler.processes import batches
from profiler.parallel import parallel_map
from profiler.stats.intervals import Array
from profiler.stats.tfidf import count_terms, smooth_idf, stack_rows, tf_idf
from profiler.study.corpus.encoding import BATCH_CHARACTERS, BREAK, encode, numbering
from profiler.study.prediction.learner import Pairs


@dataclass(frozen=True)
class CountMatrix:
    """One kind of feature, with a row for each author."""

    matrix: sparse.csr_array
    #: Each column's word or hash. Empty in a batch, where a hash is its own column.
    keys: Sequence[Any] = ()

    @property
    def users(self) -> Array:
        """How many authors use each feature."""
        return np.bincount(self.matrix.indices, minlength=self.matrix.shape[1])

    def select(self, keys: Sequence[Any]) -> sparse.csr_array:
        """The columns of these keys, in their order. One that nobody used is empty."""
        wanted = dict(zip(keys, count(), strict=False))
        places = np.fromiter(map(wanted.get, self.keys, repeat(-1)), np.int32)
        found = np.flatnonzero(places >= 0)
        part = self.matrix[:, found]
        columns = places[found][part.indices]
        return sparse.csr_array((part.data, columns, part.indptr), (part.shape[0], len(keys)))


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
        return Counts(
            {name: CountMatrix(b.matrix[rows], b.keys) for name, b in self.blocks.items()}
        )


#: From each author's messages to their counts.
Tally = Callable[[list[list[str]]], dict[str, CountMatrix]]


def count_features(
    messages: Pairs, tally: Tally, min_users: int = 1, *, parallel: bool = True
) -> Counts:
    """A row for each author, in the order of their first messages."""
    authors = numbering()
    numbers: dict[str, dict[str, int]] = defaultdict(numbering)
    parts: dict[str, list[sparse.csr_array]] = defaultdict(list)
    owners: list[int] = []
    spread = parallel_map if parallel else map
    for rows, blocks in spread(partial(_count_batch, tally), _batches(messages, authors)):
        owners += rows
        for name, block in blocks.items():
            matrix = block.matrix
            if block.keys:
                columns = np.fromiter(map(numbers[name].__getitem__, block.keys), np.int32)
                arrays = (matrix.data, columns[matrix.indices], matrix.indptr)
                matrix = sparse.csr_array(arrays, (len(rows), len(numbers[name])))
            parts[name].append(matrix)
    return Counts(
        {
            name: _merge(parts.pop(name), owners, list(numbers[name]), min_users)
            for name in list(parts)
        }
    )


def _count_rows(authors: Iterable[Array], width: int) -> sparse.csr_array:
    return stack_rows([count_terms(terms) for terms in authors], width)


def _batches(messages: Pairs, authors: dict[str, int]) -> Iterator[dict[int, list[str]]]:
    for batch in batches(messages, lambda message: len(message[1]) + 1, BATCH_CHARACTERS // 2):
        texts = defaultdict(list)
        for author, text in batch:
            texts[authors[author]].append(text)
        yield texts


def _count_batch(
    tally: Tally, batch: dict[int, list[str]]
) -> tuple[list[int], dict[str, CountMatrix]]:
    return list(batch), tally(list(batch.values()))


def _merge(
    parts: list[sparse.csr_array], owners: list[int], words: list[str], min_users: int
) -> CountMatrix:
    """Add up each author's rows, without the features that too few authors use."""
    width = max(part.shape[1] for part in parts)
    uses = np.zeros(width, np.int32)
    for part in parts:
        np.add.at(uses, part.indices, np.int32(1))
    # An author may have a row in several batches, so this keeps a few more than it must.
    kept = np.flatnonzero(uses >= min_users).tolist()
    if words:
        kept.sort(key=words.__getitem__)
    for number, part in enumerate(parts):
        part.resize(part.shape[0], width)
        parts[number] = part[:, kept]
    stacked = sparse.vstack(parts, format="csr")
    parts.clear()
    places = (np.array(owners, np.int32), np.arange(len(owners), dtype=np.int32))
    matrix = sparse.csr_array((np.ones(len(owners), np.float32), places)) @ stacked
    # Sums must run in one order, however the batches fell.
    matrix = matrix.tocsc().tocsr()
    return CountMatrix(matrix, [words[column] for column in kept] if words else kept)


LONGEST_CHARACTER_GRAM = 4

_HASH_BITS = 23
_GOLDEN = np.uint32(2654435761)
_LINK = re.compile(r"https?://\S+")


def count_words(authors: list[list[str]]) -> dict[str, CountMatrix]:
    return {"words": _words(*_tokens(authors))}


def count_ngrams_of_all_kinds(authors: list[list[str]]) -> dict[str, CountMatrix]:
    lexicon, tokens = _tokens(authors)
    hashes = np.array([zlib.crc32(word.encode(errors="replace")) for word in lexicon], np.uint32)
    return {
        "words": _words(lexicon, tokens),
        "pairs": CountMatrix(_count_rows((_pairs(own, hashes) for own in tokens), 2**_HASH_BITS)),
        "characters": CountMatrix(_count_rows(map(_character_grams, authors), 2**_HASH_BITS)),
    }


def code_points(text: str) -> Array:
    """The characters as they were typed, less the random letters of links."""
    text = _LINK.sub("http", unicodedata.normalize("NFC", text).replace("\r\n", "\n"))
    return np.frombuffer(text.encode("utf-32-le", errors="replace"), "<u4")


def _tokens(authors: list[list[str]]) -> tuple[list[str], list[Array]]:
    """The lexicon, and each author's positions in it."""
    lexicon, tokens = encode([text for texts in authors for text in texts])
    ends = np.flatnonzero(tokens == BREAK)[np.cumsum([len(texts) for texts in authors]) - 1]
    return lexicon, np.split(tokens, ends[:-1] + 1)


def _words(lexicon: list[str], tokens: list[Array]) -> CountMatrix:
    return CountMatrix(_count_rows((own[own != BREAK] for own in tokens), len(lexicon)), lexicon)


def _pairs(tokens: Array, hashes: Array) -> Array:
    whole = np.flatnonzero((tokens[:-1] != BREAK) & (tokens[1:] != BREAK))
    return _column(_mix(hashes[tokens[whole]]) + hashes[tokens[whole + 1]])


def _character_grams(texts: list[str]) -> Array:
    # With a gap this long around it, a message gives the same n-grams whatever its neighbours.
    gap = "\n" * (LONGEST_CHARACTER_GRAM - 1)
    codes = code_points(gap.join(["", *texts, ""]))
    state = np.ones(len(codes) - len(gap), np.uint32)
    grams = []
    for offset in range(LONGEST_CHARACTER_GRAM):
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

    def fit_transform(self, X: CountMatrix) -> sparse.csr_array:
        return self._weigh(X.matrix[:, self._choose(X)])

    def transform(self, X: CountMatrix) -> sparse.csr_array:
        return self._weigh(X.select(self.keys_))

    def _choose(self, X: CountMatrix) -> Array:
        authors, users = X.matrix.shape[0], X.users
        columns = np.flatnonzero((users >= self.min_users) & (users <= self.max_share * authors))
        if len(columns) > self.size:
            uses = X.matrix.sum(axis=0)[columns]
            columns = np.sort(columns[np.argsort(-uses, kind="stable")[: self.size]])
        self.keys_ = [X.keys[column] for column in columns.tolist()]
        self.idf_ = smooth_idf(users[columns], authors).astype(np.float32)
        return columns

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        idf = self.idf_[counts.indices]
        if self.gentle:
            counts.data = np.sqrt(counts.data * idf)
        else:
            counts.data = tf_idf(counts.data, idf)
        sizes = np.diff(counts.indptr)
        squares = np.add.reduceat(counts.data**2, counts.indptr[:-1][sizes > 0])
        counts.data /= np.repeat(np.sqrt(squares), sizes[sizes > 0])
        return counts
