"""The forward pass of a DeBERTa-v3 classifier in NumPy, which spares users an installation of torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# The one variant of the architecture that is implemented.
REQUIRED = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False, "hidden_act": "gelu"}


class Deberta:
    """`config` and `weights` are as the transformers library saves them."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> None:
        self._weights = {
            name.removeprefix("deberta."): value.astype(np.float32, copy=False) for name, value in weights.items()
        }
        for name, value in self._weights.items():
            if value.ndim == 2 and "embeddings" not in name:  # laid out as they are multiplied, for speed
                self._weights[name] = np.ascontiguousarray(value.T)
        self._heads = config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        self._buckets = config["position_buckets"]
        self._longest = config["max_position_embeddings"]
        self._layers = [f"encoder.layer.{index}" for index in range(config["num_hidden_layers"])]
        distances = self._norm("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])
        self._distances = {
            name: self._by_head(name, distances)
            for layer in self._layers
            for name in (f"{layer}.attention.self.query_proj", f"{layer}.attention.self.key_proj")
        }

    def probabilities(self, tokens: Sequence[int]) -> Floats:
        hidden = self._norm("embeddings.LayerNorm", self._weights["embeddings.word_embeddings.weight"][tokens])
        buckets = self._distance_buckets(len(tokens))
        for layer in self._layers:
            attended = self._attend(f"{layer}.attention.self", hidden, buckets)
            hidden = self._add(f"{layer}.attention.output", hidden, attended)
            hidden = self._add(f"{layer}.output", hidden, _gelu(self._dense(f"{layer}.intermediate.dense", hidden)))
        return _softmax(self._dense("classifier", _gelu(self._dense("pooler.dense", hidden[:1]))))[0]  # type: ignore[no-any-return]

    def _distance_buckets(self, length: int) -> NDArray[np.intp]:
        """For each pair of tokens, the row of its distance: exact nearby, and on a log scale further off."""
        offsets = np.subtract.outer(np.arange(length), np.arange(length))
        near, size = self._buckets // 2, np.abs(offsets)
        far = np.ceil(np.log(np.maximum(size, near) / near) / np.log((self._longest - 1) / near) * (near - 1)) + near
        rows = np.where(size <= near, offsets, far * np.sign(offsets)) + self._buckets
        return rows.clip(0, 2 * self._buckets - 1).astype(np.intp)  # type: ignore[no-any-return]

    def _attend(self, name: str, hidden: Floats, buckets: NDArray[np.intp]) -> Floats:
        """Attention of content to content, content to distance, and distance to content."""
        queries, keys, values = (self._by_head(f"{name}.{part}_proj", hidden) for part in ("query", "key", "value"))
        used, column = slice(buckets.min(), buckets.max() + 1), buckets - buckets.min()
        token = np.arange(len(hidden))
        scores = queries @ keys.swapaxes(1, 2)
        scores += (queries @ self._distances[f"{name}.key_proj"][:, used].swapaxes(1, 2))[:, token[:, None], column]
        scores += (keys @ self._distances[f"{name}.query_proj"][:, used].swapaxes(1, 2))[:, token, column]
        mixed: Floats = _softmax(scores / (3 * queries.shape[-1]) ** 0.5) @ values
        return mixed.swapaxes(0, 1).reshape(hidden.shape)

    def _by_head(self, name: str, rows: Floats) -> Floats:
        return self._dense(name, rows).reshape(len(rows), self._heads, -1).swapaxes(0, 1)

    def _add(self, name: str, hidden: Floats, update: Floats) -> Floats:
        return self._norm(f"{name}.LayerNorm", hidden + self._dense(f"{name}.dense", update))

    def _dense(self, name: str, rows: Floats) -> Floats:
        return rows @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _norm(self, name: str, rows: Floats) -> Floats:
        centred = rows - rows.mean(-1, keepdims=True)
        scaled: Floats = centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + self._epsilon)
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _gelu(x: Floats) -> Floats:
    """In its tanh form, since NumPy has no erf."""
    gate: Floats = 1 + np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))
    return 0.5 * x * gate


def _softmax(scores: Floats) -> Floats:
    raised: Floats = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Floats = raised / raised.sum(-1, keepdims=True)
    return shares
