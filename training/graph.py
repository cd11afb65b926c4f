"""Write a trained network as an ONNX graph with 8-bit weights."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from training.encoders import HEAD_WIDTH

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
        array = np.asarray(torch.as_tensor(operand).detach().cpu())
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

    def layers(self, states: str, layers: nn.ModuleList, focus: Operand) -> str:
        """Only the state at `focus` is read, so the last layer computes no other."""
        for layer in layers:
            queries = self("Gather", states, focus, axis=1) if layer is layers[-1] else states
            attended = self(
                "MultiHeadAttention",
                self.quantised(queries, layer.query),
                self.quantised(states, layer.key),
                self.quantised(states, layer.value),
                num_heads=len(layer.query.weight) // HEAD_WIDTH,
            )
            merged = self("Add", queries, self.quantised(attended, layer.merge))
            states = self.norm(merged, layer.attention_norm)
            widened = self.quantised(states, layer.widen, bias=False)
            narrowed = self.quantised(self("BiasGelu", widened, layer.widen.bias), layer.narrow)
            states = self.norm(self("Add", states, narrowed), layer.output_norm)
        return states

    def recurrent(
        self, sequence: str, gru: nn.GRU, lengths: str = "", last_only: bool = False
    ) -> str:
        def gates(name: str) -> Tensor:
            """ONNX has the update gate before the reset gate."""
            sides = [weights for key, weights in gru.named_parameters() if key.startswith(name)]
            chunks = [weights.chunk(3) for weights in sides]
            return torch.stack([torch.cat([update, reset, new]) for reset, update, new in chunks])

        return self(
            "GRU",
            sequence,
            gates("weight_ih"),
            gates("weight_hh"),
            torch.cat([gates("bias_ih"), gates("bias_hh")], 1),
            lengths,
            skip=int(last_only),
            direction="bidirectional" if gru.bidirectional else "forward",
            hidden_size=gru.hidden_size,
            linear_before_reset=1,
        )

    def table(self, vectors: Tensor, rows: str) -> str:
        """Look up rows of a table that is stored with eight bits a number."""
        sizes = vectors.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        steps = self("Gather", (vectors / sizes).round().to(torch.int8), rows)
        return self("Mul", self("Cast", steps, to=TensorProto.FLOAT), self("Gather", sizes, rows))

    def save(self, path: Path, inputs: dict[str, int], probabilities: str) -> None:
        """`inputs` gives the number of dimensions of each input."""
        graph = helper.make_graph(
            [*self.nodes, helper.make_node("Identity", [probabilities], ["probabilities"])],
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
