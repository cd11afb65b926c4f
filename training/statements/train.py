"""Rebuild the reader in lexicon/data: ``python -m training.statements.train``. It needs a GPU."""

import random
from collections.abc import Sequence

import numpy as np
import torch

from lexicon.reader import ENCODER, PIECES, SCREEN
from training.encoders import prune
from training.statements.examples import (
    Example,
    own_labels,
    plain_examples,
    target,
    text_examples,
    written_examples,
)
from training.statements.fit import DEVICE, Inputs, batches_of, fit, losses, predict
from training.statements.students import Encoder, Screen, choose_pieces
from training.statements.teacher import Teacher, clause, of_someone_else, reworded
from training.statements.texts import training_texts

TEACHER, STUDENT = "FacebookAI/roberta-large", "intfloat/e5-small-v2"
#: The heads and neurons left after each cut, of 144 and 18,432.
CUTS = ((120, 12_000), (96, 7_680), (72, 4_608))
EPOCHS = 5


def fit_teacher(examples: Sequence[Example], pretrained: str, epochs: int = 2) -> Teacher:
    labelled = [example for example in examples if example.code]
    teacher = Teacher(pretrained).to(DEVICE)
    inputs, targets = teacher.inputs(labelled), np.array([target(e.code) for e in labelled])
    batches = [b for _ in range(epochs) for b in batches_of(inputs, range(len(inputs)), 96)]
    fit(teacher, inputs, targets, batches, rate=2e-5)
    return teacher


def soft_targets(teacher: Teacher, examples: Sequence[Example]) -> np.ndarray:
    """The teacher's beliefs, mixed with the label where there is one."""
    targets = predict(teacher, teacher.inputs(examples))
    for row, example in zip(targets, examples, strict=True):
        if example.code == "no":
            row[0] *= 0.6
        elif example.code:
            row += 0.4 * (target(example.code) - row)
    return targets


def variations(examples: Sequence[Example], targets: np.ndarray, pretrained: str) -> list[Example]:
    """More sentences like the statements and near misses, for the teacher to code."""
    likely = [e for e, row in zip(examples, targets, strict=True) if row[0] > 0.3]
    doubtful = [e for e, row in zip(examples, targets, strict=True) if 0.04 < row[0] <= 0.3]
    varied = [*map(of_someone_else, likely), *(clause(e) for e in likely if len(e.sentence) > 15)]
    return [*varied, *reworded(likely * 6 + doubtful * 2 + varied, pretrained)]


def epochs_of(inputs: Inputs, targets: np.ndarray, epochs: int, size: int) -> list[list[int]]:
    """Each epoch has every doubtful sentence, and a fresh fifth of the plainly irrelevant."""
    chances = np.where(targets[:, 0] > 0.01, 1, 0.2)
    draws = (np.flatnonzero(np.random.random(len(chances)) < chances) for _ in range(epochs))
    return [batch for rows in draws for batch in batches_of(inputs, rows.tolist(), size)]


def cut(encoder: Encoder, inputs: Inputs, targets: np.ndarray, heads: int, neurons: int) -> None:
    batches = epochs_of(inputs, targets, 1, 64)[:150]
    prune(encoder.layers, losses(encoder, inputs, targets, batches), heads, neurons)
    fit(encoder, inputs, targets, epochs_of(inputs, targets, 2, 256), rate=2e-4)


def fit_screen(encoder: Encoder, examples: Sequence[Example], targets: np.ndarray) -> Screen:
    screen = Screen(encoder.words.weight.detach().cpu()).to(DEVICE)
    inputs = screen.inputs(examples)
    fit(screen, inputs, targets, epochs_of(inputs, targets, 6, 1024), rate=5e-3)
    return screen


def main() -> None:
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)
    labels = own_labels()
    examples = [e for t in training_texts() for e in text_examples(t, labels.get(t.url, {}))]
    examples = [
        example
        for example in [*examples, *written_examples(), *plain_examples(12_000)]
        if example.sentence
    ]
    pieces = choose_pieces((word for example in examples for word in example.sentence), STUDENT)
    PIECES.write_text("\n".join(pieces) + "\n", encoding="utf-8")

    teacher = fit_teacher(examples, TEACHER)
    targets = soft_targets(teacher, examples)
    varied = variations(examples, targets, TEACHER)
    examples, targets = examples + varied, np.vstack([targets, soft_targets(teacher, varied)])

    encoder = Encoder(STUDENT, pieces).to(DEVICE)
    inputs = encoder.inputs(examples)
    fit(encoder, inputs, targets, epochs_of(inputs, targets, EPOCHS, 256), rate=2e-4)
    for heads, neurons in CUTS:
        cut(encoder, inputs, targets, heads, neurons)
    fit_screen(encoder, examples, targets).cpu().export(SCREEN)
    encoder.cpu().export(ENCODER)


if __name__ == "__main__":
    main()
