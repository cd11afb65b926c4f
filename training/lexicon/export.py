"""Write the trained networks as ONNX graphs with 8-bit weights, for lexicon/attribution.py."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from lexicon.attribution import PLACEHOLDERS
from training.lexicon.networks import HEAD_WIDTH, POSITIONS, Encoder, Screen

#: onnxruntime's fused operators, which its optimiser does not find in every exported graph.
_FUSED = {"BiasGelu", "DynamicQuantizeMatMul", "MultiHeadAttention"}

Operand = str | Tensor | float | list[int]


class Graph:
    """Each call adds a node and returns the name of its output."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *operands: Operand, skip: int = 0, **attributes) -> str:
        inputs, output = [self.name(operand) for operand in operands], f"n{len(self.nodes)}"
        domain = "com.microsoft" if operator in _FUSED else ""
        outputs = [""] * skip + [output]
        self.nodes.append(helper.make_node(operator, inputs, outputs, domain=domain, **attributes))
        return output

    def name(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        array = np.asarray(torch.as_tensor(operand).detach())
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, states: str, layer: nn.Linear) -> str:
        return self("Add", self("MatMul", states, layer.weight.T), layer.bias)

    def quantised(self, states: str, layer: nn.Linear, bias: bool = True) -> str:
        # Seven bits, because processors without VNNI overflow on eight.
        sizes = layer.weight.abs().amax(1) / 63
        steps = (layer.weight.T / sizes).round().to(torch.int8)
        return self("DynamicQuantizeMatMul", states, steps, sizes, *(["", layer.bias] * bias))

    def norm(self, states: str, layer: nn.LayerNorm) -> str:
        return self("LayerNormalization", states, layer.weight, layer.bias, epsilon=layer.eps)

    def save(self, path: Path, inputs: dict[str, int], logits: str) -> None:
        """`inputs` gives the number of dimensions of each input."""
        graph = helper.make_graph(
            [*self.nodes, helper.make_node("Softmax", [logits], ["probabilities"])],
            path.stem,
            [
                helper.make_tensor_value_info(name, TensorProto.INT64, [None] * rank)
                for name, rank in inputs.items()
            ],
            [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, None)],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def export_encoder(encoder: Encoder, temperature: float, path: Path) -> None:
    g = Graph()
    states = g("Unsqueeze", g.norm(_embedded(g, encoder), encoder.norm), [0])
    for layer in encoder.layers:
        last = layer is encoder.layers[-1]
        queries = g("Gather", states, "focus", axis=1) if last else states
        attended = g(
            "MultiHeadAttention",
            g.quantised(queries, layer.query),
            g.quantised(states, layer.key),
            g.quantised(states, layer.value),
            num_heads=len(layer.query.weight) // HEAD_WIDTH,
        )
        states = g.norm(g("Add", queries, g.quantised(attended, layer.merge)), layer.attention_norm)
        widened = g("BiasGelu", g.quantised(states, layer.widen, bias=False), layer.widen.bias)
        states = g.norm(g("Add", states, g.quantised(widened, layer.narrow)), layer.output_norm)
    logits = g("Div", g.linear(states, encoder.head), temperature)
    g.save(path, {"tokens": 1, "focus": 1, "part_of_speech": 1}, logits)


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
    g.save(path, {"before": 2, "after": 2, "part_of_speech": 1}, logits)


def _recurrent(g: Graph, sequence: str, gru: nn.GRU) -> str:
    def gates(weights: Tensor) -> Tensor:
        reset, update, new = weights.chunk(3)
        return torch.cat([update, reset, new])[None]

    final = g(
        "GRU",
        sequence,
        gates(gru.weight_ih_l0),
        gates(gru.weight_hh_l0),
        torch.cat([gates(gru.bias_ih_l0), gates(gru.bias_hh_l0)], 1),
        skip=1,
        hidden_size=gru.hidden_size,
        linear_before_reset=1,
    )
    return g("Squeeze", final, [0])
