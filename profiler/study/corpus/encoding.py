"""Messages as arrays of word numbers, which is all that counting and topics need."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crawler.errors import UserError
from crawler.processes import batches
from profiler.parallel import parallel_map
from profiler.progress import counted, track
from profiler.study.corpus.messages import MessageSource, read_messages
from profiler.study.corpus.tokens import normalize, split_lines

Codes = NDArray[np.int32]
Offsets = NDArray[np.int64]
Result = TypeVar("Result")

#: The number that ends each message.
BREAK = -1
#: Enough text to repay starting a worker.
BATCH_CHARACTERS = 10_000_000

_END = "END"  # Normalised text has no capitals.


@dataclass(frozen=True, repr=False)
class EncodedCorpus:
    authors: list[str]
    #: The distinct tokens.
    lexicon: list[str]
    #: Each author's text as positions in `lexicon`, with `BREAK` after each message. It stays in
    #: the pieces in which it was read, since joining them would hold the corpus twice.
    pieces: list[list[Codes]]
    #: How many messages each author wrote.
    messages: Offsets

    def __repr__(self) -> str:
        sizes = counted(len(self.authors), "author"), counted(int(self.words.sum()), "token")
        return f"<EncodedCorpus: {', '.join(sizes)}>"

    @cached_property
    def words(self) -> Offsets:
        """How many tokens each author wrote."""
        lengths = np.array([sum(map(len, own)) for own in self.pieces], np.int64)
        return lengths - self.messages

    def tokens(self, authors: slice = slice(None)) -> Codes:
        """The text of a range of authors, one after the other."""
        return np.concatenate([np.empty(0, np.int32), *chain.from_iterable(self.pieces[authors])])

    def take(self, rows: ArrayLike) -> "EncodedCorpus":
        """The corpus of some authors, by position or by mask."""
        chosen = np.arange(len(self.authors))[np.asarray(rows)]
        authors = [self.authors[row] for row in chosen]
        pieces = [self.pieces[row] for row in chosen]
        return EncodedCorpus(authors, self.lexicon, pieces, self.messages[chosen])


def read_corpus(source: "MessageSource | EncodedCorpus") -> EncodedCorpus:
    """Tokenize messages on all cores. Authors keep the order of their first messages."""
    if isinstance(source, EncodedCorpus):
        return source
    authors, words = numbering(), numbering()
    pieces: dict[int, list[Codes]] = defaultdict(list)
    messages: Counter[int] = Counter()
    stream = track(read_messages(source), "Reading messages")
    for rows, (lexicon, texts) in map_authors(encode_authors, stream, authors, BATCH_CHARACTERS):
        # The last entry maps BREAK, which is -1, to itself.
        renumbered = np.append(number(lexicon, words), np.int32(BREAK))
        for row, tokens in zip(rows, texts, strict=True):
            pieces[row].append(renumbered[tokens])
            messages[row] += int(np.count_nonzero(tokens == BREAK))
    if not words:
        raise UserError("The messages hold no text.")
    sizes = np.array(list(messages.values()), np.int64)
    return EncodedCorpus(list(authors), list(words), list(pieces.values()), sizes)


def map_authors(
    function: Callable[[list[list[str]]], Result],
    messages: Iterable[tuple[str, str]],
    authors: dict[str, int],
    characters: int,
    *,
    parallel: bool = True,
) -> Iterator[tuple[list[int], Result]]:
    """Apply a function to batches of about so many characters, grouped by author.

    Yields each batch's authors, by their `numbering` in `authors`, with its result.
    """
    owners: deque[list[int]] = deque()

    def grouped() -> Iterator[list[list[str]]]:
        for batch in batches(messages, lambda message: len(message[1]) + 1, characters):
            texts = defaultdict(list)
            for author, text in batch:
                texts[authors[author]].append(text)
            owners.append(list(texts))
            yield list(texts.values())

    for result in parallel_map(function, grouped()) if parallel else map(function, grouped()):
        yield owners.popleft(), result


def encode_authors(authors: list[list[str]]) -> tuple[list[str], list[Codes]]:
    """A batch's distinct tokens, and each author's messages as their numbers."""
    lexicon, tokens = _encode([text for texts in authors for text in texts])
    ends = np.flatnonzero(tokens == BREAK)[np.cumsum([len(texts) for texts in authors]) - 1]
    return lexicon, np.split(tokens, ends[:-1] + 1)


def _encode(texts: Sequence[str]) -> tuple[list[str], Codes]:
    # Most strings between spaces recur, so the tokenizer sees each distinct one only once.
    strings = numbering(_END)
    sequence = number(
        chain.from_iterable(f"{normalize(text)} {_END}".split() for text in texts), strings
    )
    # Less 2, the number of _END is BREAK, and the words start from 0.
    words = numbering("\n", _END)
    tokens = number(split_lines("\n".join([*strings, ""])), words)
    ends = np.flatnonzero(tokens == 0)
    sizes = (np.diff(ends, prepend=-1) - 1)[sequence]
    stops = np.cumsum(sizes)
    positions = np.repeat(ends[sequence] - stops, sizes) + np.arange(stops[-1])
    return list(words)[2:], tokens[positions] - 2


def numbering(*first: str) -> dict[str, int]:
    """A dictionary that gives each new key the next number."""
    return defaultdict(count(len(first)).__next__, zip(first, count(), strict=False))


def number(keys: Iterable[str], numbers: dict[str, int]) -> Codes:
    return np.fromiter(map(numbers.__getitem__, keys), np.int32)
