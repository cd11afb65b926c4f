"""The two networks, as PyTorch trains them. Each gives logits over ABOUT for a batch."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from lexicon.attribution import PAD, PARTS_OF_SPEECH, PLACEHOLDERS, Window
from lexicon.mentions import ABOUT
from training.encoders import Layer

POSITIONS = 64


class Batch(NamedTuple):
    tokens: Tensor
    focus: Tensor
    part_of_speech: Tensor

    @classmethod
    def of(cls, windows: Sequence[Window]) -> "Batch":
        width = max(len(window.tokens) for window in windows)
        return cls(
            torch.tensor([w.tokens + [PAD] * (width - len(w.tokens)) for w in windows]),
            torch.tensor([w.focus for w in windows]),
            torch.tensor([w.part_of_speech for w in windows]),
        )


class Encoder(nn.Module):
    """A pretrained BERT that is read at the marker. Its word vectors stay as they are."""

    def __init__(self, pretrained: str, vectors: Tensor) -> None:
        super().__init__()
        bert = AutoModel.from_pretrained(pretrained)
        embeddings, width = bert.embeddings, vectors.shape[1]
        positions = embeddings.position_embeddings.weight[:POSITIONS]
        # Four bits a number keep the file small, and training gets used to the rounding.
        sizes = 2.7 * vectors.std(1, keepdim=True) / 7.5
        self.register_buffer("steps", (vectors / sizes + 7.5).round().clamp(0, 15))
        self.register_buffer("sizes", sizes)
        self.placeholders = nn.Parameter(torch.zeros(len(PLACEHOLDERS) + 1, width))
        self.positions = nn.Parameter(
            (positions + embeddings.token_type_embeddings.weight[0]).detach()
        )
        #: Added to each word by its distance from the marker.
        self.distances = nn.Parameter(torch.zeros(2 * POSITIONS, width))
        self.parts = nn.Parameter(torch.zeros(len(PARTS_OF_SPEECH), width))
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(map(Layer, bert.encoder.layer))
        self.head = nn.Linear(width, len(ABOUT))

    def words(self, tokens: Tensor) -> Tensor:
        learned = functional.embedding(
            tokens.clamp(max=len(PLACEHOLDERS)), self.placeholders, padding_idx=len(PLACEHOLDERS)
        )
        return (self.steps[tokens] - 7.5) * self.sizes[tokens] + learned

    def forward(self, batch: Batch) -> Tensor:
        rows, places = torch.arange(len(batch.tokens)), torch.arange(batch.tokens.shape[1])
        distance = places - batch.focus[:, None]
        states = self.words(batch.tokens) + self.positions[: len(places)]
        states = states + functional.embedding(distance + POSITIONS, self.distances)
        states = states + (distance == 0)[..., None] * self.parts[batch.part_of_speech, None]
        states = functional.dropout(self.norm(states), 0.1, self.training)
        mask = (batch.tokens != PAD)[:, None, None]
        for layer in self.layers[:-1]:
            states = layer(states, states, mask)
        # Only the marker's state is read, so the last layer computes no other.
        marker = self.layers[-1](states[rows, batch.focus, None], states, mask)
        return self.head(functional.dropout(marker[:, 0], 0.1, self.training)).float()


class Screen(nn.Module):
    """Two small recurrent networks that read towards the marker, one from each side."""

    def __init__(self, vectors: Tensor, width: int = 32, hidden: int = 48) -> None:
        super().__init__()
        self.register_buffer("vectors", functional.normalize(vectors))
        self.project = nn.Linear(vectors.shape[1], width)
        nn.init.normal_(self.project.weight, std=0.5)
        self.before, self.after = (nn.GRU(width, hidden, batch_first=True) for _ in range(2))
        self.parts = nn.Embedding(len(PARTS_OF_SPEECH), 2 * hidden)
        nn.init.zeros_(self.parts.weight)
        self.marker = nn.Linear(width, 2 * hidden)
        self.mix = nn.Linear(2 * hidden, 2 * hidden)
        self.head = nn.Linear(2 * hidden, len(ABOUT))

    def forward(self, before: Tensor, after: Tensor, part_of_speech: Tensor) -> Tensor:
        words, places = torch.cat([before, after], 1).unique(return_inverse=True)
        embedded = functional.embedding(places, self.project(self.vectors[words]))
        left, right = functional.dropout(embedded, 0.1, self.training).split(before.shape[1], 1)
        read = torch.cat([self.before(left)[1][0], self.after(right)[1][0]], 1)
        mixed = self.mix(read) + self.marker(left[:, -1]) + self.parts(part_of_speech)
        return self.head(mixed.relu())
