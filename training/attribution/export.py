"""Write the trained networks as ONNX graphs with 8-bit weights, for lexicon/attribution.py."""

from pathlib import Path

import torch
from onnx import TensorProto
from torch import nn

from lexicon.attribution import PLACEHOLDERS
from training.attribution.networks import POSITIONS, Encoder, Screen
from training.graph import Graph


def export_encoder(encoder: Encoder, temperature: float, path: Path) -> None:
    g = Graph()
    states = g("Unsqueeze", g.norm(_embedded(g, encoder), encoder.norm), [0])
    states = g.layers(states, encoder.layers, "focus")
    logits = g("Div", g.linear(states, encoder.head), temperature)
    g.save(path, {"tokens": 1, "focus": 1, "part_of_speech": 1}, g("Softmax", logits))


def _embedded(g: Graph, encoder: Encoder) -> str:
    high, low = encoder.steps.chunk(2, dim=1)
    packed = g("Gather", (16 * high + low).to(torch.uint8), "tokens")
    packed = g("Cast", packed, to=TensorProto.FLOAT)
    first = g("Floor", g("Div", packed, 16.0))
    steps = g("Concat", first, g("Sub", packed, g("Mul", first, 16.0)), axis=1)
    words = g("Mul", g("Sub", steps, 7.5), g("Gather", encoder.sizes, "tokens"))

    places = g("Slice", torch.arange(POSITIONS), [0], g("Shape", "tokens"))
    distance = g("Sub", places, "focus")
    is_marker = g("Cast", g("Equal", distance, [0]), to=TensorProto.FLOAT)
    return g(
        "Sum",
        words,
        g("Gather", encoder.placeholders, g("Min", "tokens", [len(PLACEHOLDERS)])),
        g("Gather", encoder.positions, places),
        g("Gather", encoder.distances, g("Add", distance, [POSITIONS])),
        g("Mul", g("Unsqueeze", is_marker, [1]), g("Gather", encoder.parts, "part_of_speech")),
    )


def export_screen(screen: Screen, path: Path) -> None:
    g = Graph()
    vectors = screen.project(screen.vectors)
    sizes = vectors.abs().amax(0) / 127
    table = g.name((vectors / sizes).round().to(torch.int8))
    left, right = (
        g("Mul", g("Cast", g("Gather", table, g("Transpose", side)), to=TensorProto.FLOAT), sizes)
        for side in ("before", "after")
    )
    read = g(
        "Concat", _recurrent(g, left, screen.before), _recurrent(g, right, screen.after), axis=1
    )
    mixed = g(
        "Sum",
        g.linear(read, screen.mix),
        g.linear(g("Gather", left, -1), screen.marker),
        g("Gather", screen.parts.weight, "part_of_speech"),
    )
    logits = g.linear(g("Relu", mixed), screen.head)
    g.save(path, {"before": 2, "after": 2, "part_of_speech": 1}, g("Softmax", logits))


def _recurrent(g: Graph, sequence: str, gru: nn.GRU) -> str:
    return g("Squeeze", g.recurrent(sequence, gru, last_only=True), [0])
