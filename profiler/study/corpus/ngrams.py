"""Count each author's n-grams, as integers in arrays.

The corpus is read twice: to find the n-grams that enough authors use, and to count just those.
So the many rare n-grams are never held author by author.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from crawler.errors import UserError
from profiler.parallel import parallel_map
from profiler.progress import counted, track
from profiler.render.frames import data_frame
from profiler.stats.tfidf import count_terms, stack_rows
from profiler.study.corpus.encoding import BREAK, Codes, EncodedCorpus, Offsets, read_corpus
from profiler.study.corpus.messages import MessageSource

if TYPE_CHECKING:
    from pandas import DataFrame

Result = TypeVar("Result")

MAX_ORDER = 5
SHARD_TOKENS = 2_000_000
# Few enough that a phrase's key and an author fit one 64-bit integer.
_SHARD_AUTHORS = 20_000


@dataclass(frozen=True, slots=True, repr=False)
class NgramCounts:
    authors: list[str]
    #: Tokens joined by spaces. Shorter n-grams come first, and each order is alphabetical.
    vocabulary: list[str]
    #: A row for each author, and a column for each n-gram.
    counts: sparse.csr_array
    #: Each author's total of tokens, those outside the vocabulary included.
    words: Offsets

    def __repr__(self) -> str:
        sizes = counted(len(self.authors), "author"), counted(len(self.vocabulary), "n-gram")
        return f"<NgramCounts: {', '.join(sizes)}>"

    def to_frame(self) -> "DataFrame":
        """A row for each author and n-gram that they use, with its count."""
        cells = self.counts.tocoo()
        authors, ngrams = np.array(self.authors, object), np.array(self.vocabulary, object)
        return data_frame(
            {"author": authors[cells.row], "ngram": ngrams[cells.col], "count": cells.data}
        )


class _Shard(NamedTuple):
    """Some whole authors."""

    #: Numbers of words, and `BREAK` for each word that is not counted.
    tokens: Codes
    #: Each author's number of entries in `tokens`.
    lengths: Offsets
    words: int
    #: For each order from 2 up, a phrase's number plus one. The row is the number of the phrase
    #: without its last word, and the column is that word's.
    tables: list[sparse.csr_array]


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
    if vocabulary is None:
        common = common_ngrams(corpus, max(orders), min_authors)
        vocabulary = [ngram for ngram in common if ngram.count(" ") + 1 in orders]
    words, tables, columns = _index(vocabulary)
    shards = _map_shards(partial(_count, columns), corpus, words, tables, "Counting n-grams")
    counts = sparse.vstack(list(shards), format="csr")
    return NgramCounts(corpus.authors, list(vocabulary), counts, corpus.words)


def common_ngrams(corpus: EncodedCorpus, longest: int, min_authors: int) -> dict[str, int]:
    """Each n-gram that enough authors use, with its count in the whole corpus."""
    shards = _map_shards(_survey_words, corpus, corpus.lexicon, [], "Finding common words")
    keys, totals = _common(shards, min_authors)
    common = dict(sorted(zip([corpus.lexicon[key] for key in keys], totals, strict=True)))
    words = prefixes = list(common)
    tables: list[sparse.csr_array] = []
    while prefixes and len(tables) + 1 < longest:
        doing = f"Finding common {len(tables) + 2}-grams"
        shards = _map_shards(_survey_phrases, corpus, words, tables, doing)
        keys, totals = _common(shards, min_authors)
        tables.append(_table(keys, len(prefixes), len(words)))
        prefixes = [f"{prefixes[key // len(words)]} {words[key % len(words)]}" for key in keys]
        common.update(zip(prefixes, totals, strict=True))
    return common


def _index(vocabulary: Sequence[str]) -> tuple[list[str], list[sparse.csr_array], Offsets]:
    """The words and tables that find these n-grams, and each one's column among all they find."""
    ngrams = [ngram.split(" ") for ngram in vocabulary]
    words = sorted({word for ngram in ngrams for word in ngram})
    numbers = {word: number for number, word in enumerate(words)}
    lengths = np.array([len(ngram) for ngram in ngrams], np.int64)
    # The number of each n-gram's longest prefix so far, among the phrases of that order.
    prefixes = np.array([numbers[ngram[0]] for ngram in ngrams], np.int64)
    tables, sizes = [], [len(words)]
    for length in range(1, lengths.max(initial=1)):
        longer = np.flatnonzero(lengths > length)
        following = np.array([numbers[ngrams[row][length]] for row in longer], np.int64)
        keys = prefixes[longer] * len(words) + following
        keys, prefixes[longer] = np.unique(keys, return_inverse=True)
        tables.append(_table(keys, sizes[-1], len(words)))
        sizes.append(len(keys))
    return words, tables, np.cumsum([0, *sizes])[lengths - 1] + prefixes


def _table(keys: ArrayLike, prefixes: int, words: int) -> sparse.csr_array:
    """A phrase's key is its prefix's number times the number of words, plus its last word's."""
    cells = np.divmod(np.asarray(keys, np.int64), words)
    numbers = np.arange(1, len(cells[0]) + 1, dtype=np.int32)
    return sparse.csr_array((numbers, cells), (prefixes, words))


def _map_shards(
    function: Callable[[_Shard], Result],
    corpus: EncodedCorpus,
    words: list[str],
    tables: list[sparse.csr_array],
    doing: str,
) -> Iterator[Result]:
    numbers = {word: number for number, word in enumerate(words)}
    # The last entry maps BREAK, which is -1, to itself.
    renumbered = np.array([*map(numbers.get, corpus.lexicon, repeat(BREAK)), BREAK], np.int32)
    lengths = corpus.words + corpus.messages
    blocks = np.cumsum(lengths) // SHARD_TOKENS + np.arange(len(lengths)) // _SHARD_AUTHORS
    spans = [slice(*ends) for ends in pairwise(_run_bounds(blocks).tolist())]
    shards = (
        _Shard(renumbered[corpus.tokens(span)], lengths[span], len(words), tables) for span in spans
    )
    return track(parallel_map(function, shards), doing, len(spans))


def _number_ngrams(shard: _Shard) -> list[Codes]:
    """For each order, the number of the n-gram that starts at each token, or `BREAK`."""
    orders = [shard.tokens]
    for length, table in enumerate(shard.tables, 1):
        prefixes, following = orders[-1][:-length], shard.tokens[length:]
        starts = np.flatnonzero((prefixes != BREAK) & (following != BREAK))
        numbers = np.full(len(shard.tokens), BREAK, np.int32)
        if len(starts):
            numbers[starts] = table[prefixes[starts], following[starts]] - 1
        orders.append(numbers)
    return orders


def _count(columns: Offsets, shard: _Shard) -> sparse.csr_array:
    orders = np.column_stack(_number_ngrams(shard))
    offsets = np.cumsum([0, shard.words, *(table.nnz for table in shard.tables)], dtype=np.int32)
    authors = np.split(orders, np.cumsum(shard.lengths)[:-1])
    rows = [count_terms((own + offsets[:-1])[own != BREAK]) for own in authors]
    counts = stack_rows(rows, offsets[-1])[:, columns]
    counts.sort_indices()
    return counts.astype(np.int32)


def _survey_words(shard: _Shard) -> sparse.csr_array:
    starts = np.flatnonzero(shard.tokens != BREAK)
    return _survey(shard, starts, shard.tokens[starts].astype(np.int64), shard.words)


def _survey_phrases(shard: _Shard) -> sparse.csr_array:
    """Of the phrases one word longer than the tables hold."""
    prefixes = _number_ngrams(shard)[-1]
    # A phrase has no more authors than its prefix has, or its suffix.
    starts = np.flatnonzero((prefixes[:-1] != BREAK) & (prefixes[1:] != BREAK))
    following = shard.tokens[starts + len(shard.tables) + 1]
    keys = prefixes[starts].astype(np.int64) * shard.words + following
    known = shard.tables[-1].nnz if shard.tables else shard.words
    return _survey(shard, starts, keys, known * shard.words)


def _survey(shard: _Shard, starts: Offsets, keys: Offsets, width: int) -> sparse.csr_array:
    """A column for each key, with its number of authors in one row and of uses in the other."""
    authors = len(shard.lengths)
    uses = np.sort(keys * authors + np.repeat(np.arange(authors), shard.lengths)[starts])
    first_uses = _run_bounds(uses)
    keys = uses[first_uses[:-1]] // authors
    first_users = _run_bounds(keys)
    counts = np.concatenate([np.diff(first_users), np.diff(first_uses[first_users])])
    index = sparse.get_index_dtype(maxval=max(width, len(counts)))
    columns = np.tile(keys[first_users[:-1]].astype(index), 2)
    rows = np.array([0, len(counts) // 2, len(counts)], index)
    return sparse.csr_array((counts.astype(np.int32), columns, rows), (2, width))


def _common(surveys: Iterator[sparse.csr_array], min_authors: int) -> tuple[list[int], list[int]]:
    """The keys that enough authors use, and their numbers of uses."""
    total = reduce(operator.add, surveys)
    users, uses = np.split(total.data, 2)
    kept = np.flatnonzero(users >= min_authors)
    return total.indices[kept].tolist(), uses[kept].tolist()


def _run_bounds(ordered: Offsets) -> Offsets:
    """Where each run of equal values starts, and then where the last one ends."""
    changes = np.ones(len(ordered) + 1, bool)
    changes[1:-1] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changes)
