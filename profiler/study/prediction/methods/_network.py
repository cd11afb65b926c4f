"""The very deep character-level network of Conneau and others (2017), in JAX."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from profiler.stats.intervals import Array

#: For each depth, the convolutions in each of the four stages. One more comes before them.
STAGES = {9: (2, 2, 2, 2), 17: (4, 4, 4, 4), 29: (10, 10, 4, 4), 49: (16, 16, 10, 6)}
ALPHABET = 256
EMBEDDING = 16
TOP_K = 8

#: Nested lists and dictionaries of arrays.
Weights = dict[str, Any]
#: The mean and variance at each convolution's batch normalisation.
Moments = list[Any]


def initial(depth: int, filters: int, protected: int, outputs: int) -> Weights:
    """He's initialisation. Each block starts as the identity, so that 49 layers can train."""
    random = np.random.default_rng(0)

    def normal(*shape: int) -> Array:
        return random.normal(0, np.sqrt(2 / np.prod(shape[:-1])), shape).astype(np.float32)

    def convolution(inputs: int, width: int, gain: float) -> Weights:
        zeros = np.zeros(width, np.float32)
        return {"kernel": normal(3, inputs, width), "gain": zeros + gain, "bias": zeros}

    stages, inputs = [], filters
    for stage, layers in enumerate(STAGES[depth]):
        width, blocks = filters << stage, []
        for _ in range(layers // 2):
            blocks.append([convolution(inputs, width, 1), convolution(width, width, 0)])
            inputs = width
        stages.append(blocks)
    hidden = 32 * filters
    sizes = [(TOP_K * inputs, hidden, 1), (hidden, hidden, 1), (hidden, outputs, 0)]
    return {
        "embedding": random.normal(0, 1, (ALPHABET, EMBEDDING)).astype(np.float32),
        "first": convolution(EMBEDDING, filters, 1),
        "stages": stages,
        "dense": [[gain * normal(m, n), np.zeros(n, np.float32)] for m, n, gain in sizes],
        "protected": np.zeros((protected, outputs), np.float32),
    }


@jax.jit
def forward(weights: Weights, chunks: Any, moments: Moments | None = None) -> tuple[Any, Moments]:
    """The outputs, and the batch's moments. Without `moments`, the batch's own are used."""
    seen: Moments = []

    def normalise(x: Any) -> Any:
        axes = tuple(range(x.ndim - 1))
        seen.append(moments[len(seen)] if moments else jnp.stack([x.mean(axes), x.var(axes)]))
        return (x - seen[-1][0]) * jax.lax.rsqrt(seen[-1][1] + 1e-5)

    def convolve(x: Any, layer: Weights) -> Any:
        padded = jnp.pad(x, ((0, 0), (1, 1), (0, 0)))
        windows = jnp.concatenate([padded[:, :-2], x, padded[:, 2:]], axis=-1)
        x = windows @ layer["kernel"].reshape(windows.shape[-1], -1)
        return normalise(x) * layer["gain"] + layer["bias"]

    x = jax.nn.relu(convolve(weights["embedding"][chunks], weights["first"]))
    for stage, blocks in enumerate(weights["stages"]):
        if stage:
            x = jnp.maximum(x[:, ::2], x[:, 1::2])
        for first, second in blocks:
            change = convolve(jax.nn.relu(convolve(x, first)), second)
            shortcut = jnp.pad(x, ((0, 0), (0, 0), (0, change.shape[-1] - x.shape[-1])))
            x = jax.nn.relu(shortcut + change)
    x = normalise(jax.lax.top_k(x.swapaxes(1, 2), TOP_K)[0].reshape(len(x), -1))
    for number, (matrix, bias) in enumerate(weights["dense"]):
        x = (jax.nn.relu(x) if number else x) @ matrix + bias
    return x, seen


def descend(
    weights: Weights, batches: Iterator[tuple[Array, ...]], steps: int, classes: tuple[int, ...]
) -> Weights:
    """Train on batches of chunks, targets and protected attributes, by Adam."""
    rate = optax.warmup_cosine_decay_schedule(0, 2e-3, steps // 10 + 1, steps + 2)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adam(rate))

    @jax.jit
    def step(weights: Weights, state: Any, batch: tuple[Array, ...]) -> tuple[Weights, Any]:
        slopes = jax.grad(partial(_loss, classes=classes))(weights, *batch)
        updates, state = optimiser.update(slopes, state)
        return optax.apply_updates(weights, updates), state

    state = jax.jit(optimiser.init)(weights)
    for batch in batches:
        weights, state = jax.block_until_ready(step(weights, state, batch))
    trained: Weights = jax.tree.map(np.asarray, weights)
    return trained


def _loss(weights: Weights, chunks: Any, y: Any, protected: Any, classes: tuple[int, ...]) -> Any:
    # The factor lets the attribute's few weights outrun the text's many.
    outputs = forward(weights, chunks)[0] + 30 * protected @ weights["protected"]
    total, start = jnp.zeros(()), 0
    for values, count in zip(y.T, classes, strict=True):
        own, target = outputs[:, start : start + max(count, 1)], jnp.nan_to_num(values)
        if count:
            loss = optax.softmax_cross_entropy_with_integer_labels(own, target.astype(int))
        else:
            loss = optax.l2_loss(own[:, 0], target)
        total += jnp.where(jnp.isnan(values), 0, loss).mean()
        start += own.shape[1]
    return total
