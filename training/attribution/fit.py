"""The training loops."""

import random
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from lexicon.attribution import PARTS_OF_SPEECH, PLACEHOLDERS, Window, screen_inputs
from lexicon.mentions import ABOUT
from training.attribution.examples import Example
from training.attribution.networks import Batch, Encoder, Screen
from training.encoders import Trainer

#: How often a marker is hidden, so that users' words, which the model never saw, work too.
HIDDEN = 0.05


def loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy, and as much again for whether the word is said of the subject at all."""
    logs, own = logits.log_softmax(1), targets[:, :2].sum(1)
    coarse = own * logs[:, :2].logsumexp(1) + (1 - own) * logs[:, 2:].logsumexp(1)
    return -((targets * logs).sum(1) + coarse).mean()


def fit_encoder(encoder: Encoder, epochs: Iterable[list[Example]], rate: float) -> None:
    batches = [batch for examples in epochs for batch in batches_of(examples, 32)]
    new = [encoder.placeholders, encoder.distances, encoder.parts, *encoder.head.parameters()]
    groups = [
        {"params": new, "lr": 1e-3, "weight_decay": 0},
        {"params": [encoder.positions, *encoder.norm.parameters()], "lr": rate / 2},
    ]
    # Lower layers know more that is worth keeping, and so move less.
    for depth, layer in enumerate(reversed(encoder.layers)):
        groups.append({"params": layer.parameters(), "lr": rate * 0.85**depth})
    trainer = Trainer(encoder, groups, len(batches))
    unknown = PLACEHOLDERS.index(f"<{PARTS_OF_SPEECH[0]}>")
    for examples in batches:
        batch, targets = tensors(examples)
        hide = (torch.rand(len(examples)) < HIDDEN) & (targets[:, ABOUT.index("unrelated")] < 0.5)
        batch.tokens[hide, batch.focus[hide]] = unknown + batch.part_of_speech[hide]
        with torch.autocast("cpu", torch.bfloat16):
            logits = encoder(batch)
        trainer.step(loss(logits, targets))
    encoder.eval()


def losses(encoder: Encoder, examples: list[Example]) -> Iterator[Tensor]:
    for batch, targets in map(tensors, batches_of(examples, 16)):
        with torch.autocast("cpu", torch.bfloat16):
            logits = encoder(batch)
        yield loss(logits, targets)


@torch.no_grad()
def soften(encoder: Encoder, examples: list[Example]) -> Iterator[Example]:
    """Mix each label with the encoder's belief, so that a doubtful one is not learnt by heart."""
    for batch in batches_of(examples, 48):
        with torch.autocast("cpu", torch.bfloat16):
            beliefs = encoder(Batch.of([example.window for example in batch])).softmax(1)
        for example, belief in zip(batch, beliefs, strict=True):
            label = belief if example.about is None else torch.eye(len(ABOUT))[example.about]
            yield example._replace(chances=tuple(((belief + label) / 2).tolist()))


def fit_screen(screen: Screen, windows: Sequence[Window], chances: np.ndarray, epochs: int) -> None:
    """Teach the screen to give these probabilities."""
    inputs = {name: torch.tensor(values) for name, values in screen_inputs(windows).items()}
    targets = torch.tensor(chances, dtype=torch.float32)
    batches = [rows for _ in range(epochs) for rows in torch.randperm(len(windows)).split(256)]
    rest = [weights for name, weights in screen.named_parameters() if "project" not in name]
    groups = [{"params": screen.project.parameters(), "lr": 3e-2}, {"params": rest, "lr": 6e-3}]
    trainer = Trainer(screen, groups, len(batches))
    for rows in batches:
        logits = screen(**{name: side[rows] for name, side in inputs.items()})
        trainer.step(loss(logits, targets[rows]))
    screen.eval()


def tensors(examples: Sequence[Example]) -> tuple[Batch, Tensor]:
    sure = torch.eye(len(ABOUT)).tolist()
    targets = torch.tensor([example.chances or sure[example.about] for example in examples])
    return Batch.of([example.window for example in examples]), targets


def batches_of(examples: list[Example], size: int) -> list[list[Example]]:
    """In random order, but each of windows of about one length, which saves padding."""
    ordered = sorted(examples, key=lambda example: len(example.window.tokens) + 4 * random.random())
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return random.sample(batches, len(batches))
