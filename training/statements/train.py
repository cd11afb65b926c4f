"""Rebuild the reader in lexicon/data: ``python -m training.statements.train``."""

import random
from collections.abc import Sequence

import numpy as np
import torch

from lexicon import reader
from training.statements.examples import (
    Example,
    own_labels,
    plain_examples,
    target,
    text_examples,
    written_examples,
)
from training.statements.fit import epochs_of, fit
from training.statements.networks import Encoder, Screen, choose_pieces
from training.statements.texts import training_texts

PRETRAINED = "intfloat/e5-small-v2"
#: The epochs and learning rate of each round, and its share in the mean of the weights. The mean
#: reads better than any one round's result, each of which learns some labels by heart.
ROUNDS = ((2, 1.3e-4, 0.15), (2, 1.1e-4, 0.3), (1, 8e-5, 0.55))


def fit_screen(screen: Screen, examples: Sequence[Example]) -> None:
    """The likely sentences were all labelled, so a sample of the rest stands for "no"."""
    inputs, targets = screen.inputs(examples), np.array([target(e.code or "no") for e in examples])
    shares = np.array([1 if example.code else 0.12 for example in examples])
    fit(screen, inputs, targets, epochs_of(inputs, shares, epochs=3, size=256), rate=5e-3)


def fit_encoder(encoder: Encoder, labelled: Sequence[Example]) -> None:
    inputs, targets = encoder.inputs(labelled), np.array([target(e.code) for e in labelled])
    # The encoder will seldom meet what the screen finds easy, and so needs less of it.
    is_hard = reader.screen([reader.pieces(example.sentence) for example in labelled]) > 0.15
    shares = np.where(is_hard | (targets[:, 0] > 0), 1, 0.3)
    mean = {name: torch.zeros_like(weights) for name, weights in encoder.state_dict().items()}
    for epochs, rate, share in ROUNDS:
        fit(encoder, inputs, targets, epochs_of(inputs, shares, epochs, size=48), rate)
        for name, weights in encoder.state_dict().items():
            mean[name] += share * weights
    encoder.load_state_dict(mean)


def main() -> None:
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)
    labels = own_labels()
    examples = [e for t in training_texts() for e in text_examples(t, labels.get(t.url, {}))]
    examples += [*written_examples(), *plain_examples(8000)]
    examples = [example for example in examples if example.sentence]
    pieces = choose_pieces((word for example in examples for word in example.sentence), PRETRAINED)
    reader.PIECES.write_text("\n".join(pieces) + "\n", encoding="utf-8")

    encoder = Encoder(PRETRAINED, pieces)
    screen = Screen(encoder.words.weight)
    fit_screen(screen, examples)
    screen.export(reader.SCREEN)
    fit_encoder(encoder, [example for example in examples if example.code])
    encoder.export(reader.ENCODER)


if __name__ == "__main__":
    main()
