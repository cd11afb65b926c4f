"""The shipped reader of statements.

A small recurrent screen reads every sentence, and an encoder reads those that it passes, each
after as much context as it takes to know who is meant.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lexicon.masking import SUBJECT, MaskedText, first_person_named, shortened
from lexicon.mentions import Subject
from lexicon.networks import load_network
from lexicon.statements import CODINGS, Coding, Statement
from lexicon.traits import KINDS
from lexicon.wordlists import DATA

ENCODER, SCREEN = DATA / "reader-encoder.onnx", DATA / "reader-screen.onnx"
PIECES = DATA / "reader-pieces.txt"
#: The pieces that open the vocabulary.
PAD, UNKNOWN, START, SEPARATOR = range(4)
#: No sentence is read beyond this many pieces, and no context.
LONGEST_SENTENCE, LONGEST_CONTEXT = 190, 62

#: The probabilities from which the screen passes a sentence on, a sentence is a statement, and a
#: statement has a further facet. All were chosen on the tuning texts.
SCREEN_THRESHOLD, THRESHOLD, FACET_THRESHOLD = 0.02, 0.35, 0.25
#: The logistic regression of the tuning texts' labels on the encoder's and the screen's log-odds.
_WEIGHTS, _INTERCEPT = np.array([0.6, 0.28]), -0.24

#: Sentences that the screen reads at once.
_BATCH = 64
_PARTS = re.compile(r"\w+|\S")
_LONGEST_PIECE = 18


def read(text: str, subject: Subject) -> list[Statement]:
    masked = MaskedText(text, subject)
    sentences = [pieces(masked.sentence(index)) for index in range(len(masked.spans))]
    statements = []
    screened = screen(sentences)
    for index in np.flatnonzero(screened >= SCREEN_THRESHOLD).tolist():
        chance, kinds, codings = encode(pieces(context(masked, index)), sentences[index])
        confidence = _pooled(chance, screened[index])
        if confidence >= THRESHOLD:
            start, end = masked.spans[index]
            kind = KINDS[int(kinds.argmax())]
            facets = likely_codings(codings)
            statements.append(Statement(text[start:end], start, kind, facets, round(confidence, 2)))
    return statements


def _pooled(encoded: float, screened: float) -> float:
    """The two networks err differently, so together they judge better than either."""
    chances = np.clip([encoded, screened], 1e-4, 1 - 1e-4)
    return float(1 / (1 + np.exp(-_INTERCEPT - _WEIGHTS @ np.log(chances / (1 - chances)))))


def context(masked: MaskedText, index: int) -> list[str]:
    """The antecedent's opening and the previous sentence, unless this one opens on the subject."""
    if first_person_named(masked.sentence(index)) == SUBJECT:
        return []
    antecedent = masked.antecedent(index)
    words: list[str] = []
    if antecedent is not None and antecedent < index - 1:
        words = shortened(masked.sentence(antecedent), 12, 0)
    if antecedent is not None or not masked.opens_paragraph(index):
        words = words + shortened(masked.sentence(index - 1), 12, 8)
    return words


def likely_codings(chances: NDArray[np.float32]) -> tuple[Coding, ...]:
    """The likeliest pole of the likeliest facet, and of any other facet that is likely enough."""
    codings: dict[str, Coding] = {}
    for column in np.argsort(-chances).tolist():
        if codings and chances[column] < FACET_THRESHOLD:
            break
        codings.setdefault(CODINGS[column].facet, CODINGS[column])
    return tuple(codings.values())


def screen(sentences: Sequence[list[int]]) -> NDArray[np.float32]:
    """Each sentence's probability of being a statement, judged without its context."""
    lengths = np.array([len(sentence) for sentence in sentences], np.int64)
    chances = np.zeros(len(sentences), np.float32)
    order = np.argsort(lengths, kind="stable")
    order = order[lengths[order] > 0]
    for first in range(0, len(order), _BATCH):
        rows = order[first : first + _BATCH]
        tokens = np.full((lengths[rows].max(), len(rows)), PAD)
        for column, row in enumerate(rows.tolist()):
            tokens[: lengths[row], column] = sentences[row]
        inputs = {"tokens": tokens, "lengths": lengths[rows]}
        chances[rows] = load_network(SCREEN).run(None, inputs)[0].ravel()
    return chances


def encoder_inputs(context: list[int], sentence: list[int]) -> tuple[list[int], list[int]]:
    """The tokens, and for each whether it belongs to the context (1) or not (0)."""
    before = [*context[:LONGEST_CONTEXT], SEPARATOR] if context else []
    segments = [0] + [1] * len(before) + [0] * (len(sentence) + 1)
    return [START, *before, *sentence, SEPARATOR], segments


def encode(
    context: list[int], sentence: list[int]
) -> tuple[float, NDArray[np.float32], NDArray[np.float32]]:
    """The probability of a statement, a score for each of KINDS, and each coding's probability."""
    # One at a time: 8-bit scaling is shared within a batch, so neighbours would sway a result.
    tokens, segments = encoder_inputs(context, sentence)
    inputs = {"tokens": np.array(tokens, np.int64), "segments": np.array(segments, np.int64)}
    chances = load_network(ENCODER).run(None, inputs)[0].ravel()
    return float(chances[0]), chances[1 : 1 + len(KINDS)], chances[1 + len(KINDS) :]


def pieces(words: Iterable[str]) -> list[int]:
    return list(chain.from_iterable(map(_word_pieces, words)))[:LONGEST_SENTENCE]


@lru_cache(maxsize=100_000)
def _word_pieces(word: str) -> tuple[int, ...]:
    """BERT's WordPiece: the longest known piece first, with "##" before all that follow."""
    ids = _piece_ids()
    if word in ids:
        return (ids[word],)
    found: list[int] = []
    for part in _PARTS.findall(word):
        prefix = ""
        while part:
            ends = range(min(len(part), _LONGEST_PIECE), 0, -1)
            end = next((end for end in ends if prefix + part[:end] in ids), None)
            if end is None:
                found.append(UNKNOWN)
                break
            found.append(ids[prefix + part[:end]])
            prefix, part = "##", part[end:]
    return tuple(found)


@cache
def _piece_ids() -> dict[str, int]:
    return {piece: number for number, piece in enumerate(PIECES.read_text("utf-8").split())}
