"""Messages as one array of word numbers, which is all that counting and topics need."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crawler.errors import UserError
from crawler.processes import batches
from profiler.parallel import parallel_map
from profiler.progress import track
from profiler.study.corpus.messages import Message, MessageSource, read_messages
from profiler.study.corpus.tokens import normalize, split_lines

Codes = NDArray[np.int32]
Offsets = NDArray[np.int64]

#: The number that ends each message.
BREAK = -1
#: Enough text to repay starting a worker.
BATCH_CHARACTERS = 10_000_000

_END = "END"  # Normalised text has no capitals.


@dataclass(frozen=True)
class EncodedCorpus:
    authors: list[str]
    #: The distinct tokens.
    lexicon: list[str]
    #: Positions in `lexicon`, author by author, with `BREAK` after each message.
    tokens: Codes
    #: Author ``i`` wrote ``tokens[bounds[i]:bounds[i + 1]]``.
    bounds: Offsets

    @cached_property
    def messages(self) -> Offsets:
        """How many messages each author wrote."""
        return np.diff(np.searchsorted(np.flatnonzero(self.tokens == BREAK), self.bounds))

    @property
    def words(self) -> Offsets:
        """How many tokens each author wrote."""
        return np.diff(self.bounds) - self.messages

    def take(self, rows: ArrayLike) -> "EncodedCorpus":
        """The corpus of some authors, by position or by mask."""
        chosen = np.arange(len(self.authors))[np.asarray(rows)]
        if np.array_equal(chosen, np.arange(len(self.authors))):
            return self
        parts = [self.tokens[self.bounds[row] : self.bounds[row + 1]] for row in chosen]
        return _assemble([self.authors[row] for row in chosen], self.lexicon, [[p] for p in parts])


def read_corpus(source: "MessageSource | EncodedCorpus") -> EncodedCorpus:
    """Tokenize messages on all cores. Authors keep the order of their first messages."""
    if isinstance(source, EncodedCorpus):
        return source
    runs: dict[str, list[Codes]] = defaultdict(list)
    owners: list[list[str]] = []
    numbers = numbering()
    batches = _batches(track(read_messages(source), "Reading messages"), owners)
    for batch, (lexicon, tokens) in enumerate(parallel_map(encode, batches)):
        tokens = np.append(_number(lexicon, numbers), np.int32(BREAK))[tokens]
        ends = (np.flatnonzero(tokens == BREAK) + 1).tolist()
        start, authors = 0, owners[batch]
        for author, following, end in zip(authors, [*authors[1:], None], ends, strict=True):
            if author != following:
                runs[author].append(tokens[start:end])
                start = end
    if not numbers:
        raise UserError("The messages hold no text.")
    return _assemble(list(runs), list(numbers), list(runs.values()))


def _assemble(authors: list[str], lexicon: list[str], runs: list[list[Codes]]) -> EncodedCorpus:
    tokens = np.concatenate([np.empty(0, np.int32), *chain.from_iterable(runs)])
    return EncodedCorpus(
        authors, lexicon, tokens, np.cumsum([0, *(sum(map(len, own)) for own in runs)])
    )


def _batches(messages: Iterable[Message], owners: list[list[str]]) -> Iterator[list[str]]:
    """Yield the texts of each batch, and note its authors in `owners`."""
    for batch in batches(messages, lambda message: len(message[1]) + 1, BATCH_CHARACTERS):
        owners.append([author for author, _ in batch])
        yield [text for _, text in batch]


def encode(texts: Sequence[str]) -> tuple[list[str], Codes]:
    """A batch's distinct tokens, and its messages as their numbers.

    Most stretches between spaces recur, so the tokenizer sees each distinct one only once.
    """
    stretches = numbering(_END)
    sequence = _number(
        chain.from_iterable(f"{normalize(text)} {_END}".split() for text in texts), stretches
    )
    numbers = numbering("\n", _END)
    pieces = _number(split_lines("\n".join([*stretches, ""])), numbers)
    ends = np.flatnonzero(pieces == 0)
    sizes = (np.diff(ends, prepend=-1) - 1)[sequence]
    stops = np.cumsum(sizes)
    positions = np.repeat(ends[sequence] - stops, sizes) + np.arange(stops[-1])
    return list(numbers)[2:], pieces[positions] - 2


def numbering(*first: str) -> dict[str, int]:
    """A dictionary that gives each new key the next number."""
    return defaultdict(count(len(first)).__next__, zip(first, count(), strict=False))


def _number(keys: Iterable[str], numbers: dict[str, int]) -> Codes:
    return np.fromiter(map(numbers.__getitem__, keys), np.int32)
