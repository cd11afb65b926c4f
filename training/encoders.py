"""What the two encoders share: BERT layers that can be pruned, and the optimiser."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD_WIDTH = 32
#: Neurons are kept in multiples of this, which suits the matrix kernels.
_BLOCK = 32


class Layer(nn.Module):
    """A BERT layer that can lose attention heads and neurons."""

    def __init__(self, bert: nn.Module) -> None:
        super().__init__()
        attention, output = bert.attention.self, bert.attention.output
        self.query, self.key, self.value = attention.query, attention.key, attention.value
        self.merge, self.attention_norm = output.dense, output.LayerNorm
        self.widen, self.narrow = bert.intermediate.dense, bert.output.dense
        self.output_norm = bert.output.LayerNorm

    def forward(self, queries: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            projected.unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2)
            for projected in (self.query(queries), self.key(states), self.value(states))
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask)
        attended = attended.transpose(1, 2).flatten(2)
        states = self.attention_norm(queries + self.merge(attended))
        return self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Trainer:
    """AdamW, with a rate that warms up and then falls to nothing."""

    def __init__(self, network: nn.Module, groups: list[dict], steps: int) -> None:
        self._network = network.train()
        self._optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimiser, lambda step: min((step + 1) / 0.06, (steps - step) / 0.94) / steps
        )

    def step(self, loss: Tensor) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._optimiser.step()
        self._schedule.step()
        self._optimiser.zero_grad()


def prune(layers: nn.ModuleList, losses: Iterable[Tensor], heads: int, neurons: int) -> None:
    """Keep this many heads and neurons in all: those without which the loss would change most.

    At a given cost, twelve thin layers read better than six full ones.
    """
    by_head = [torch.zeros(layer.merge.weight.shape[1] // HEAD_WIDTH) for layer in layers]
    by_neuron = [torch.zeros(layer.narrow.weight.shape[1]) for layer in layers]
    for loss in losses:
        loss.backward(inputs=list(layers.parameters()))
        for layer, head_scores, neuron_scores in zip(layers, by_head, by_neuron, strict=True):
            head_scores += _effect(layer.merge).view(-1, HEAD_WIDTH).sum(1).abs()
            neuron_scores += _effect(layer.narrow).abs()
        layers.zero_grad()

    for layer, kept in zip(layers, _best(by_head, heads, 1), strict=True):
        rows = (kept[:, None] * HEAD_WIDTH + torch.arange(HEAD_WIDTH)).flatten()
        _keep(rows, [layer.query, layer.key, layer.value], layer.merge)
    for layer, kept in zip(layers, _best(by_neuron, neurons, _BLOCK), strict=True):
        _keep(kept, [layer.widen], layer.narrow)


def _effect(linear: nn.Linear) -> Tensor:
    """To first order, how the loss would change without each input."""
    return (linear.weight.detach() * linear.weight.grad).sum(0).cpu()


def _best(scores: list[Tensor], total: int, block: int) -> list[Tensor]:
    least = torch.cat(scores).topk(total).values[-1]
    counts = [max(1, round(int((layer >= least).sum()) / block)) * block for layer in scores]
    return [layer.topk(count).indices for layer, count in zip(scores, counts, strict=True)]


def _keep(units: Tensor, writers: list[nn.Linear], reader: nn.Linear) -> None:
    for linear in writers:
        linear.weight = nn.Parameter(linear.weight.detach()[units])
        linear.bias = nn.Parameter(linear.bias.detach()[units])
    reader.weight = nn.Parameter(reader.weight.detach()[:, units])
