"""Fit and run any of the three networks, which take lists of tokens and give logits."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lexicon.traits import KINDS
from training.encoders import Trainer

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_KINDS, _CODINGS = slice(1, 1 + len(KINDS)), slice(1 + len(KINDS), None)

Inputs = Sequence[list[int]]


def padded(inputs: Inputs, pad: int) -> Tensor:
    """In widths of a multiple of eight, which suits a GPU."""
    tokens = np.full((len(inputs), -(-max(map(len, inputs)) // 8) * 8), pad)
    for row, one in zip(tokens, inputs, strict=True):
        row[: len(one)] = one
    return torch.from_numpy(tokens).to(DEVICE, non_blocking=True)


def loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Whether it is a statement, and as far as it is one, its kind and facets."""
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    kinds = -(targets[:, _KINDS] * logits[:, _KINDS].log_softmax(1)).sum(1)
    return (
        entropy[:, 0] + targets[:, 0] * (0.2 * kinds + 0.5 * entropy[:, _CODINGS].sum(1))
    ).mean()


def losses(
    network: nn.Module, inputs: Inputs, targets: np.ndarray, batches: Sequence[list[int]]
) -> Iterator[Tensor]:
    for rows in batches:
        with torch.autocast(DEVICE, torch.bfloat16):
            logits = network([inputs[row] for row in rows])
        wanted = torch.from_numpy(targets[rows]).to(DEVICE, non_blocking=True)
        yield loss(logits.float(), wanted)


def fit(
    network: nn.Module,
    inputs: Inputs,
    targets: np.ndarray,
    batches: Sequence[list[int]],
    rate: float,
) -> None:
    trainer = Trainer(network, network.parameter_groups(rate), len(batches))
    for one in losses(network, inputs, targets, batches):
        trainer.step(one)
    network.eval()


def batches_of(inputs: Inputs, rows: Sequence[int], size: int) -> list[list[int]]:
    """In random order, but each of inputs of about one length, which saves padding."""
    ordered = sorted(rows, key=lambda row: len(inputs[row]) * random.uniform(1, 1.25))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return random.sample(batches, len(batches))


@torch.no_grad()
def predict(network: nn.Module, inputs: Inputs) -> np.ndarray:
    """A probability for each input and each of COLUMNS."""
    order = np.argsort([len(one) for one in inputs])
    with torch.autocast(DEVICE, torch.bfloat16):
        parts = [
            network([inputs[row] for row in order[start : start + 512]]).float()
            for start in range(0, len(order), 512)
        ]
    logits = torch.cat(parts)
    chances = logits.sigmoid()
    chances[:, _KINDS] = logits[:, _KINDS].softmax(1)
    return chances.cpu().numpy()[np.argsort(order)]
