"""The two networks that ship, as PyTorch trains them and as ONNX graphs for lexicon/reader.py."""

import string
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from onnx import TensorProto
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn
from transformers import AutoModel, AutoTokenizer

from lexicon.masking import GAP, NUMBER, OTHER, RELATIVE, SUBJECT
from lexicon.reader import PAD, SEPARATOR, UNKNOWN, encoder_inputs, pieces
from training.encoders import Layer
from training.graph import Graph
from training.statements.examples import COLUMNS, Example
from training.statements.fit import Inputs

_POSITIONS = 256
#: Each placeholder's vector starts as the mean of these words'.
_LIKE = {
    SUBJECT: "john smith",
    RELATIVE: "thomas mary senior",
    OTHER: "robert wilson london jones paris",
    NUMBER: "1950 12 1984 three",
    GAP: "…",
}


def _padded(inputs: Inputs) -> Tensor:
    return rnn.pad_sequence(list(map(torch.tensor, inputs)), batch_first=True, padding_value=PAD)


def choose_pieces(words: Iterable[str], pretrained: str) -> list[str]:
    """The pretrained pieces that these words need, and enough to spell any other."""
    tokenizer = AutoTokenizer.from_pretrained(pretrained)
    used = set(tokenizer.tokenize(" ".join(sorted(set(words)))))
    used |= {*string.punctuation, *string.ascii_lowercase}
    used |= {f"##{letter}" for letter in string.ascii_lowercase}
    return [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        *_LIKE,
        *sorted(filter(str.isascii, used - {"[UNK]"})),
    ]


class Encoder(nn.Module):
    def __init__(self, pretrained: str, known_pieces: list[str]) -> None:
        super().__init__()
        bert = AutoModel.from_pretrained(pretrained).float()
        ids, embeddings = AutoTokenizer.from_pretrained(pretrained).vocab, bert.embeddings
        table = embeddings.word_embeddings.weight.detach()
        rows = [[ids[like] for like in _LIKE.get(piece, piece).split()] for piece in known_pieces]
        vectors = torch.stack([table[like].mean(0) for like in rows])
        self.words = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.positions = nn.Parameter(embeddings.position_embeddings.weight[:_POSITIONS].detach())
        self.segments, self.norm = embeddings.token_type_embeddings, embeddings.LayerNorm
        self.layers = nn.ModuleList(map(Layer, bert.encoder.layer))
        self.head = nn.Linear(vectors.shape[1], len(COLUMNS))
        nn.init.constant_(self.head.bias, -2.5)

    def inputs(self, examples: Sequence[Example]) -> Inputs:
        return [encoder_inputs(pieces(e.context), pieces(e.sentence))[0] for e in examples]

    def forward(self, inputs: Inputs) -> Tensor:
        tokens = _padded(inputs)
        # The context is what has two separators at or after it.
        segments = ((tokens == SEPARATOR).flip(1).cumsum(1).flip(1) == 2).long()
        segments[:, 0] = 0
        states = self.words(tokens) + self.positions[: tokens.shape[1]] + self.segments(segments)
        states = functional.dropout(self.norm(states), 0.1, self.training)
        mask = (tokens != PAD)[:, None, None]
        for layer in self.layers[:-1]:
            states = layer(states, states, mask)
        return self.head(self.layers[-1](states[:, :1], states, mask)[:, 0])

    def parameter_groups(self, rate: float) -> list[dict]:
        below = [self.positions, *self.segments.parameters(), *self.norm.parameters()]
        return [
            {"params": [*below, *self.words.parameters()], "lr": rate / 2},
            {"params": self.layers.parameters(), "lr": rate},
            {"params": self.head.parameters(), "lr": 10 * rate},
        ]

    def export(self, path: Path) -> None:
        g = Graph()
        states = g(
            "Sum",
            g.table(self.words.weight, "tokens"),
            g("Slice", self.positions, [0], g("Shape", "tokens")),
            g("Gather", self.segments.weight, "segments"),
        )
        states = g.layers(g("Unsqueeze", g.norm(states, self.norm), [0]), self.layers, [0])
        g.save(path, {"tokens": 1, "segments": 1}, g("Sigmoid", g.linear(states, self.head)))


class Screen(nn.Module):
    """A two-way recurrent network over a projection of the encoder's word vectors."""

    def __init__(self, vectors: Tensor, width: int = 96, hidden: int = 96) -> None:
        super().__init__()
        self.register_buffer("vectors", functional.normalize(vectors - vectors.mean(0)).detach())
        self.project = nn.Linear(vectors.shape[1], width)
        nn.init.normal_(self.project.weight, std=0.4)
        self.offsets = nn.Embedding.from_pretrained(torch.zeros(len(vectors), width), freeze=False)
        self.gru = nn.GRU(width, hidden, bidirectional=True)
        self.mix, self.head = nn.Linear(2 * hidden, 128), nn.Linear(128, len(COLUMNS))

    def inputs(self, examples: Sequence[Example]) -> Inputs:
        return [pieces(example.sentence) or [UNKNOWN] for example in examples]

    def table(self) -> Tensor:
        return self.project(self.vectors) + self.offsets.weight

    def forward(self, inputs: Inputs) -> Tensor:
        tokens = _padded(inputs).T
        with torch.autocast("cpu", enabled=False):
            words = functional.dropout(
                functional.embedding(tokens, self.table()), 0.15, self.training
            )
            packed = rnn.pack_padded_sequence(words, list(map(len, inputs)), enforce_sorted=False)
            # Padding gives zeros, which the rectifier makes harmless.
            pooled = rnn.pad_packed_sequence(self.gru(packed)[0])[0].amax(0).relu()
            return self.head(self.mix(pooled).relu())

    def parameter_groups(self, rate: float) -> list[dict]:
        above = [*self.gru.parameters(), *self.mix.parameters(), *self.head.parameters()]
        return [
            {"params": self.project.parameters(), "lr": 4 * rate},
            {"params": above, "lr": rate},
            {"params": self.offsets.parameters(), "lr": rate / 4},
        ]

    def export(self, path: Path) -> None:
        g = Graph()
        lengths = g("Cast", "lengths", to=TensorProto.INT32)
        states = g.recurrent(g.table(self.table(), "tokens"), self.gru, lengths)
        pooled = g("Relu", g("ReduceMax", states, axes=[0], keepdims=0))
        pooled = g("Flatten", g("Transpose", pooled, perm=[1, 0, 2]))
        logits = g.linear(g("Relu", g.linear(pooled, self.mix)), self.head)
        g.save(path, {"tokens": 2, "lengths": 1}, g("Sigmoid", g("Gather", logits, [0], axis=1)))
