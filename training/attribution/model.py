"""Rebuild the attribution model in lexicon/data: ``python -m training.attribution.model``."""

import json
import random

import numpy as np
import torch

from lexicon.attribution import ENCODER, SCREEN, encode
from lexicon.mentions import ABOUT
from lexicon.wordlists import DATA
from training.attribution.examples import Example, plain_examples, real_examples
from training.attribution.export import export_encoder, export_screen
from training.attribution.fit import fit_encoder, fit_screen, losses, soften
from training.attribution.labels import biographies, is_development, is_held_out, own_labels
from training.attribution.networks import Encoder, Screen
from training.attribution.variations import variations
from training.attribution.vocabulary import choose_words, starting_vectors
from training.encoders import prune

PRETRAINED = "intfloat/e5-small-v2"
#: The heads and neurons left after each cut, of 144 and 18,432.
CUTS = ((126, 12_500), (112, 9_000), (100, 6_800))

# Chosen on the development people and the shared labels of people who are not held out.
TEMPERATURE = 1.25


class Material:
    """Everything that the networks learn from."""

    def __init__(self) -> None:
        names = [name for name in biographies() if not is_held_out(name)]
        words, also_names = choose_words(biographies()[name] for name in names)
        stored = {"words": " ".join(words), "also_names": " ".join(also_names)}
        (DATA / "vocabulary.json").write_text(json.dumps(stored, indent=1), encoding="utf-8")
        self.vectors = starting_vectors(words, PRETRAINED)
        names = [name for name in names if not is_development(name)]
        self.candidates = list(real_examples(names, own_labels("training")))
        self.labelled = [example for example in self.candidates if example.about is not None]
        self.real = self.labelled

    def epoch(self, size: int | None = None) -> list[Example]:
        """The real labels, with fresh variations and plain sentences."""
        chance = random.Random(random.random())
        examples = [*self.real, *variations(self.labelled, chance)]
        # Real denials are rare, so they are seen more often.
        examples += [e for e in self.real if e.about == ABOUT.index("denied")] * 2
        examples += plain_examples(2400, chance.getrandbits(32))
        return chance.sample(examples, size or len(examples))


def narrow(encoder: Encoder, material: Material) -> None:
    """Cut the encoder down in steps, teaching it what it believed while it was whole."""
    unlabelled = [example for example in material.candidates if example.about is None]
    material.real = list(soften(encoder, material.labelled + random.sample(unlabelled, 3000)))
    for heads, neurons in CUTS:
        prune(encoder.layers, losses(encoder, material.epoch(1000)), heads, neurons)
        fit_encoder(encoder, [material.epoch(4000)], rate=1e-4)
    fit_encoder(encoder, [material.epoch() for _ in range(2)], rate=1.3e-4)


def save(encoder: Encoder, material: Material) -> None:
    """Write the encoder, and a screen that is taught to imitate it."""
    export_encoder(encoder, TEMPERATURE, ENCODER)

    examples = [*material.candidates, *plain_examples(6000)]
    examples += variations(material.labelled, random.Random(0))
    sure = np.eye(len(ABOUT))
    chances = [
        encode(example.window) if example.name else sure[example.about] for example in examples
    ]
    screen = Screen(material.vectors)
    fit_screen(screen, [example.window for example in examples], np.array(chances), epochs=8)
    export_screen(screen, SCREEN)


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    material = Material()
    encoder = Encoder(PRETRAINED, material.vectors)
    fit_encoder(encoder, [material.epoch() for _ in range(2)], rate=1.5e-4)
    narrow(encoder, material)
    save(encoder, material)


if __name__ == "__main__":
    main()
