"""Fit either network. Both take lists of tokens and give a logit for each of COLUMNS."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from lexicon.traits import KINDS
from training.encoders import Trainer

_KINDS, _CODINGS = slice(1, 1 + len(KINDS)), slice(1 + len(KINDS), None)

Inputs = Sequence[list[int]]


def loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Whether it is a statement, and as far as it is one, its kind and facets."""
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    kinds = -(targets[:, _KINDS] * logits[:, _KINDS].log_softmax(1)).sum(1)
    return (
        entropy[:, 0] + targets[:, 0] * (0.2 * kinds + 0.5 * entropy[:, _CODINGS].sum(1))
    ).mean()


def fit(
    network: nn.Module,
    inputs: Inputs,
    targets: np.ndarray,
    batches: Sequence[list[int]],
    rate: float,
) -> None:
    trainer = Trainer(network, network.parameter_groups(rate), len(batches))
    for rows in track(batches, type(network).__name__):
        # On a CPU, the backward pass of fused attention takes as long as all the rest.
        with torch.autocast("cpu", torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            logits = network([inputs[row] for row in rows])
        trainer.step(loss(logits.float(), torch.from_numpy(targets[rows])))
    network.eval()


def epochs_of(inputs: Inputs, shares: np.ndarray, epochs: int, size: int) -> list[list[int]]:
    """Batches of inputs of about one length. An input is in an epoch with its share's chance."""
    batches = []
    for _ in range(epochs):
        rows = np.flatnonzero(np.random.random(len(shares)) < shares).tolist()
        rows.sort(key=lambda row: len(inputs[row]) * random.uniform(1, 1.25))
        epoch = [rows[start : start + size] for start in range(0, len(rows), size)]
        batches += random.sample(epoch, len(epoch))
    return batches
