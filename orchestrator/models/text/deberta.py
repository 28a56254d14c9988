"""A DeBERTa-v3 classifier as an ONNX graph, made from its published weights. That spares users torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orchestrator.models.text.onnx_graph import Graph, session

Floats = NDArray[np.float32]

# The one variant of the architecture that is implemented.
REQUIRED = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False, "hidden_act": "gelu"}
# Of a weight. At 127, the sums overflow on a processor that has AVX2 and nothing newer.
_STEPS = 63


class Deberta:
    """`config` and `weights` are as the transformers library saves them."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> None:
        self._buckets, self._longest = config["position_buckets"], config["max_position_embeddings"]
        self._heads = config["num_attention_heads"]
        self._embeddings = weights["deberta.embeddings.word_embeddings.weight"]
        self._session = session(_Network(config, weights).model())

    def probabilities(self, tokens: Sequence[int]) -> Floats:
        buckets = self._distance_buckets(len(tokens))
        given = {
            "embedded": self._embeddings[tokens].astype(np.float32),
            "first": np.array([buckets.min()]),
            "after": np.array([buckets.max() + 1]),
            "distance": np.repeat((buckets - buckets.min())[None], self._heads, 0),
        }
        chances: Floats = self._session.run(None, given)[0][0]
        return chances

    def _distance_buckets(self, length: int) -> NDArray[np.int64]:
        """For each pair of tokens, the row of its distance: exact nearby, and on a log scale further off."""
        offsets = np.subtract.outer(np.arange(length), np.arange(length))
        near, size = self._buckets // 2, np.abs(offsets)
        far = np.ceil(np.log(np.maximum(size, near) / near) / np.log((self._longest - 1) / near) * (near - 1)) + near
        rows = np.where(size <= near, offsets, far * np.sign(offsets)) + self._buckets
        return rows.clip(0, 2 * self._buckets - 1).astype(np.int64)  # type: ignore[no-any-return]


class _Network:
    """Each method adds to the graph, and gives the name of its result."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> None:
        self._weights = {name.removeprefix("deberta."): value for name, value in weights.items()}
        self._heads, self._layers = config["num_attention_heads"], config["num_hidden_layers"]
        self._epsilon = float(config["layer_norm_eps"])
        self._graph = Graph({"embedded": "float32", "first": "int64", "after": "int64", "distance": "int64"})
        self._add = self._graph.add

    def model(self) -> bytes:
        add = self._add
        hidden = self._norm("embeddings.LayerNorm", "embedded")
        # What rests on these alone is worked out once, when the graph is loaded.
        distances = self._norm("encoder.LayerNorm", self._weight("encoder.rel_embeddings.weight"))
        for index in range(self._layers):
            layer = f"encoder.layer.{index}"
            attended = self._attend(f"{layer}.attention.self", hidden, distances)
            if index == self._layers - 1:  # only the first token is classified
                hidden, attended = (add("Gather", rows, np.array([0], np.int64)) for rows in (hidden, attended))
            hidden = self._update(f"{layer}.attention.output", hidden, attended)
            inner = add("com.microsoft.Gelu", self._dense(f"{layer}.intermediate.dense", hidden))
            hidden = self._update(f"{layer}.output", hidden, inner)
        pooled = add("com.microsoft.Gelu", self._exact("pooler.dense", hidden))
        return self._graph.model(add("Softmax", self._exact("classifier", pooled)))

    def _attend(self, name: str, hidden: str, distances: str) -> str:
        """Attention of content to content, content to distance, and distance to content."""
        add = self._add

        def by_head(rows: str, *axes: int) -> str:
            return add("Transpose", add("Reshape", rows, np.array([0, self._heads, -1], np.int64)), perm=list(axes))

        def turned(rows: str) -> str:
            return add("Transpose", rows, perm=[0, 2, 1])

        def to_distance(rows: str, part: str, distance: str) -> str:
            table = by_head(self._exact(f"{name}.{part}_proj", distances), 1, 2, 0)
            used = add("Slice", table, "first", "after", np.array([2], np.int64))
            return add("GatherElements", add("MatMul", rows, used), distance, axis=2)

        queries, keys, values = (
            by_head(self._dense(f"{name}.{part}_proj", hidden), 1, 0, 2) for part in ("query", "key", "value")
        )
        scores = add(
            "Sum",
            add("MatMul", queries, turned(keys)),
            to_distance(queries, "key", "distance"),
            turned(to_distance(keys, "query", turned("distance"))),
        )
        width = len(self._weights[f"{name}.key_proj.bias"]) // self._heads
        shares = add("Softmax", add("Mul", scores, np.array((3 * width) ** -0.5, np.float32)))
        mixed = add("Transpose", add("MatMul", shares, values), perm=[1, 0, 2])
        return add("Reshape", mixed, np.array([0, -1], np.int64))

    def _update(self, name: str, hidden: str, update: str) -> str:
        return self._norm(f"{name}.LayerNorm", self._add("Add", hidden, self._dense(f"{name}.dense", update)))

    def _dense(self, name: str, rows: str) -> str:
        """In 8 bits, which is several times as fast. Each token has a scale of its own: a few are far the largest."""
        add, weight = self._add, self._weight(f"{name}.weight")
        step = np.abs(weight).max(1) / _STEPS + 1e-12
        whole = np.rint(weight / step[:, None]).astype(np.int8).T
        size = add("ReduceMax", add("Abs", rows), axes=[1])
        product = add("com.microsoft.DynamicQuantizeMatMul", add("Div", rows, size), whole, step)
        return add("Add", add("Mul", product, size), self._weight(f"{name}.bias"))

    def _exact(self, name: str, rows: str) -> str:
        return self._add("Gemm", rows, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"), transB=1)

    def _norm(self, name: str, rows: str | Floats) -> str:
        scale, shift = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._add("LayerNormalization", rows, scale, shift, epsilon=self._epsilon)

    def _weight(self, name: str) -> Floats:
        return self._weights[name].astype(np.float32, copy=False)
