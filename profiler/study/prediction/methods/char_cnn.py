"""Cutler and Kulis's character-level network, on chunks of each author's text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil
from types import ModuleType

import numpy as np

from crawler.errors import UserError
from profiler.progress import counted, track
from profiler.stats.intervals import Array
from profiler.study.prediction.counts import code_points
from profiler.study.prediction.learner import Inference, Learner, Pairs

BATCH = 8
# Three poolings halve a chunk, and the last takes the top eight of what is left.
_STRIDE = 64
_MOMENT_BATCHES = 50


@dataclass(eq=False)
class CharCnn(Learner):
    """A row of `X` is an author, so no split can part an author's chunks.

    An author's prediction is the mean of their chunks' outputs. The paper's network has a `depth`
    of 49 and 64 `filters`.
    """

    slow = True

    depth: int = 9
    filters: int = 16
    epochs: int = 2
    chunk: int = 4000

    def read(self, messages: Pairs, *, training: bool = False, parallel: bool = True) -> Array:
        """Each author's text at a byte a character. Those beyond ASCII share 128 codes."""
        if self.depth not in _network().STAGES:
            raise UserError(f"The depth is {self.depth}. Choose 9, 17, 29 or 49.")
        texts: dict[str, bytearray] = defaultdict(bytearray)
        for author, text in messages:
            codes = code_points(text + "\n")
            texts[author] += np.where(codes < 128, codes, codes | 128).astype(np.uint8).tobytes()
        return np.fromiter(texts.values(), object, len(texts))

    def _fit(self, X: Array, y: Array, protected: Array) -> None:
        network = _network()
        numeric = np.equal(self.classes, 0)
        spread = np.nanstd(y, axis=0)
        self.centres_ = np.where(numeric, np.nanmean(y, axis=0), 0)
        self.scales_ = np.where(numeric & (spread > 0), spread, 1)
        self.length_ = ceil(min(self.chunk, max(map(len, X))) / _STRIDE) * _STRIDE
        chunks, owners = chunked(X, min(self.chunk, self.length_), self.length_)
        targets = ((y - self.centres_) / self.scales_).astype(np.float32)
        steps = ceil(self.epochs * len(chunks) / BATCH)
        batches = (
            (chunks[rows], targets[owners[rows]], protected[owners[rows]].astype(np.float32))
            for rows in track(_draws(len(chunks), steps), "Training the network", steps)
        )
        outputs = sum(max(count, 1) for count in self.classes)
        start = network.initial(self.depth, self.filters, protected.shape[1], outputs)
        self.weights_ = network.descend(start, batches, steps, tuple(self.classes))
        draws = _draws(len(chunks), min(steps, _MOMENT_BATCHES))
        seen = [network.forward(self.weights_, chunks[rows])[1] for rows in draws]
        self.moments_ = [np.mean(layer, axis=0) for layer in zip(*seen, strict=True)]

    def infer(self, X: Array) -> Inference:
        chunks, owners = chunked(X, min(self.chunk, self.length_), self.length_)
        # Every batch is full, so that the network is compiled once.
        batches = np.resize(np.arange(len(chunks)), (ceil(len(chunks) / BATCH), BATCH))
        outputs = np.vstack(
            [
                _network().forward(self.weights_, chunks[rows], self.moments_)[0]
                for rows in track(batches, "Predicting", len(batches))
            ]
        )
        means = np.column_stack([np.bincount(owners, own[: len(owners)]) for own in outputs.T])
        ends = np.cumsum([max(count, 1) for count in self.classes])
        parts = np.split(means / np.bincount(owners)[:, None], ends[:-1], axis=1)
        columns = [
            part.argmax(axis=1) if count else part[:, 0]
            for part, count in zip(parts, self.classes, strict=True)
        ]
        class_scores = [
            (part - part.mean(axis=1, keepdims=True))[:, :count]
            for part, count in zip(parts, self.classes, strict=True)
        ]
        return Inference(np.column_stack(columns) * self.scales_ + self.centres_, class_scores)

    def describe(self, protect: str | None) -> str:
        return (
            f"Following Cutler and Kulis (2018), a character-level network of {self.depth} layers, "
            f"with {self.filters} filters in the first, was trained for "
            f"{counted(self.epochs, 'epoch')} on chunks of up to {self.chunk:,} characters. An "
            "author's prediction is the mean over their chunks."
        )

    def choices(self, outcome: int) -> dict[str, str]:
        return {"network": f"{self.depth} layers from {self.filters} filters, {self.epochs} epochs"}


def chunked(texts: Iterable[bytes], most: int, length: int) -> tuple[Array, Array]:
    """Each text in equal chunks of up to `most` characters, padded to `length`, and their owners.

    Equal cuts leave no scrap under the paper's 1,000 characters, unless that is the whole text.
    """
    pieces = [
        (owner, piece)
        for owner, text in enumerate(texts)
        for piece in np.array_split(np.frombuffer(text, np.uint8), ceil(len(text) / most))
    ]
    chunks = np.zeros((len(pieces), length), np.uint8)
    for row, (_, piece) in zip(chunks, pieces, strict=True):
        row[: len(piece)] = piece
    return chunks, np.array([owner for owner, _ in pieces])


def _draws(size: int, steps: int) -> Iterator[Array]:
    random = np.random.default_rng(0)
    epochs = [random.permutation(size) for _ in range(ceil(steps * BATCH / size))]
    return iter(np.concatenate(epochs)[: steps * BATCH].reshape(steps, BATCH))


def _network() -> ModuleType:
    try:
        from profiler.study.prediction.methods import _network as network
    except ImportError:
        raise UserError(
            "The char-cnn method needs JAX. Install adjectival's `cnn` extra."
        ) from None
    return network


METHOD = CharCnn
