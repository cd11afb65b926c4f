"""Count each author's n-grams, as integers in arrays.

An n-gram's key is the number of its first n - 1 words' phrase, times the size of the lexicon,
plus its last word's number. A phrase has no more authors than any part of it has, so each order
extends only the phrases that the order before it kept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crawler.errors import UserError
from profiler.parallel import parallel_map
from profiler.progress import track
from profiler.study.corpus.encoding import BREAK, Codes, EncodedCorpus, Offsets, read_corpus
from profiler.study.corpus.messages import MessageSource

Keys = NDArray[np.int64]

MAX_ORDER = 5
SHARD_TOKENS = 4_000_000
# Few enough that a key and an author fit one 64-bit integer.
_SHARD_AUTHORS = 20_000


@dataclass(frozen=True, slots=True)
class NgramCounts:
    authors: list[str]
    #: Tokens joined by spaces. Shorter n-grams come first, and each order is alphabetical.
    vocabulary: list[str]
    #: A row for each author, and a column for each n-gram.
    counts: sparse.csr_array
    #: Each author's total of tokens, those outside the vocabulary included.
    words: Offsets


class _Shard(NamedTuple):
    """Some whole authors, with `BREAK` in place of each word that is not counted."""

    tokens: Codes
    lengths: Offsets
    size: int
    #: The sorted keys of the phrases kept so far, from pairs up. None when counting words.
    phrases: list[Keys] | None


class _ShardCounts(NamedTuple):
    keys: Keys
    #: A column for each key.
    counts: sparse.csc_array


def count_ngrams(
    messages: MessageSource | EncodedCorpus,
    orders: Sequence[int] = (1, 2, 3),
    min_authors: int = 1,
    vocabulary: Sequence[str] | None = None,
) -> NgramCounts:
    """Count the n-grams of these orders that enough authors use. None crosses a message.

    Given a `vocabulary`, count exactly those n-grams instead, in its order.

    >>> count_ngrams([("a", "so far so good"), ("b", "So good!")], min_authors=2).vocabulary
    ['good', 'so', 'so good']
    """
    if not orders or not set(orders) <= set(range(1, MAX_ORDER + 1)):
        raise UserError(f"N-grams have from 1 to {MAX_ORDER} words.")
    corpus = read_corpus(messages)
    if vocabulary is not None:
        return _count_given(corpus, vocabulary)
    keys, counts = _common(_tallies(corpus, np.arange(len(corpus.lexicon)), None), min_authors)
    order = sorted(range(len(keys)), key=[corpus.lexicon[key] for key in keys].__getitem__)
    words = [corpus.lexicon[key] for key in keys[order]]
    names, blocks, numbers = [words], [counts[:, order]], _numbers(corpus, words)
    phrases: list[Keys] = []
    for _ in range(1, max(orders)):
        keys, counts = _common(_tallies(corpus, numbers, phrases), min_authors)
        phrases.append(keys)
        heads, lasts = (part.tolist() for part in np.divmod(keys, max(len(words), 1)))
        names.append([f"{names[-1][a]} {words[b]}" for a, b in zip(heads, lasts, strict=True)])
        blocks.append(counts)
    wanted = sorted(set(orders))
    matrix = sparse.hstack([blocks[n - 1] for n in wanted], format="csr")
    matrix.sort_indices()
    return NgramCounts(
        corpus.authors, [name for n in wanted for name in names[n - 1]], matrix, corpus.words
    )


def _count_given(corpus: EncodedCorpus, vocabulary: Sequence[str]) -> NgramCounts:
    ngrams = [ngram.split(" ") for ngram in vocabulary]
    words = sorted({word for ngram in ngrams for word in ngram})
    codes = {word: code for code, word in enumerate(words)}
    numbers = _numbers(corpus, words)
    blocks = [_columns(_tallies(corpus, numbers, None), np.arange(len(words)))]
    phrases: list[Keys] = []
    # Each n-gram's column in the block of the longest head that has been counted.
    heads = np.array([codes[ngram[0]] for ngram in ngrams], np.int64)
    lengths = np.array([len(ngram) for ngram in ngrams], np.int64)
    for known in range(1, lengths.max(initial=1)):
        longer = np.flatnonzero(lengths > known)
        lasts = np.array([codes[ngrams[row][known]] for row in longer], np.int64)
        keys, heads[longer] = np.unique(heads[longer] * len(words) + lasts, return_inverse=True)
        blocks.append(_columns(_tallies(corpus, numbers, phrases, len(words)), keys))
        phrases.append(keys)
    starts = np.cumsum([0, *(block.shape[1] for block in blocks)])
    matrix = sparse.hstack(blocks, format="csr")[:, starts[lengths - 1] + heads]
    matrix.sort_indices()
    return NgramCounts(corpus.authors, list(vocabulary), matrix, corpus.words)


def _numbers(corpus: EncodedCorpus, words: list[str]) -> Offsets:
    """For each word of the corpus, its position in `words`, or `BREAK`."""
    codes = {word: code for code, word in enumerate(words)}
    return np.array([codes.get(word, BREAK) for word in corpus.lexicon], np.int64)


def _tallies(
    corpus: EncodedCorpus, numbers: Offsets, phrases: list[Keys] | None, size: int | None = None
) -> list[_ShardCounts]:
    size = size or int(numbers.max(initial=0)) + 1
    renumbered = np.append(numbers, BREAK).astype(np.int32)
    spans = list(_spans(corpus.bounds))
    shards = (
        _Shard(renumbered[corpus.tokens[span[0] : span[-1]]], np.diff(span), size, phrases)
        for span in spans
    )
    doing = f"Counting {1 if phrases is None else len(phrases) + 2}-grams"
    return list(track(parallel_map(_tally, shards), doing, len(spans)))


def _spans(bounds: Offsets) -> Iterator[Offsets]:
    first = 0
    while True:
        last = int(np.searchsorted(bounds, bounds[first] + SHARD_TOKENS))
        last = min(last, first + _SHARD_AUTHORS, len(bounds) - 1)
        yield bounds[first : last + 1]
        if (first := last) == len(bounds) - 1:
            return


def _tally(shard: _Shard) -> _ShardCounts:
    tokens, authors = shard.tokens, len(shard.lengths)
    starts = np.flatnonzero(tokens != BREAK)
    keys = tokens[starts].astype(np.int64)
    for known, kept in enumerate([] if shard.phrases is None else [None, *shard.phrases], 1):
        following = tokens[starts + known]
        alive = following != BREAK
        if kept is not None:
            keys, found = _find(keys, kept)
            alive &= found
        starts, keys = starts[alive], keys[alive] * shard.size + following[alive]
    keys *= authors
    keys += np.repeat(np.arange(authors, dtype=np.int32), shard.lengths)[starts]
    keys.sort()
    runs = _runs(keys)
    keys, rows = np.divmod(keys[runs[:-1]], max(authors, 1))
    columns = _runs(keys)
    parts = tuple(part.astype(np.int32) for part in (np.diff(runs), rows, columns))
    return _ShardCounts(keys[columns[:-1]], sparse.csc_array(parts, (authors, len(columns) - 1)))


def _runs(ordered: Keys) -> Offsets:
    """Where each run of equal values starts, and then where the last one ends."""
    changes = np.ones(len(ordered) + 1, bool)
    changes[1:-1] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changes)


def _find(keys: Keys, ordered: Keys) -> tuple[Offsets, NDArray[np.bool_]]:
    positions = np.searchsorted(ordered, keys)
    return positions, np.append(ordered, -1)[positions] == keys


def _common(tallies: list[_ShardCounts], min_authors: int) -> tuple[Keys, sparse.csr_array]:
    """The keys that enough authors use, and their counts."""
    keys = np.concatenate([tally.keys for tally in tallies])
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    users = np.concatenate([np.diff(tally.counts.indptr) for tally in tallies])[order]
    starts = _runs(keys)[:-1]
    kept = keys[starts[np.add.reduceat(users, starts) >= min_authors]]
    return kept, _columns(tallies, kept)


def _columns(tallies: list[_ShardCounts], keys: Keys) -> sparse.csr_array:
    blocks = []
    for tally in tallies:
        positions, found = _find(keys, tally.keys)
        block = tally.counts[:, positions[found]].tocsr()
        columns = np.flatnonzero(found).astype(np.int32)[block.indices]
        shape = (block.shape[0], len(keys))
        blocks.append(sparse.csr_array((block.data, columns, block.indptr), shape))
    return sparse.vstack(blocks, format="csr")
