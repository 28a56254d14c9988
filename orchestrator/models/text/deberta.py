"""A DeBERTa-v3 classifier as an ONNX graph, made from its published weights. That spares users torch.

A text gets the same chances, to the last bit, in any batch: its padding depends on its own length alone, and each
token is rounded to 8 bits on a scale of its own.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from orchestrator.models.text.onnx_graph import Graph, session

Floats = NDArray[np.float32]

# The one variant of the architecture that is implemented.
REQUIRED = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False, "hidden_act": "gelu"}
# Of a weight. At 127, the sums overflow on a processor that has AVX2 and nothing newer.
_STEPS = 63
# The byte that stands for zero in a row of either sign, and in one that GELU has left no lower than -0.17.
_ZERO, _GELU_ZERO, _GELU_FLOOR = 128, 24, 0.17
_PADDED_TO = 4  # tokens


def padded(length: int) -> int:
    return length + -length % _PADDED_TO


class Deberta:
    """`config` and `weights` are as the transformers library saves them."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> None:
        self._buckets, self._longest = config["position_buckets"], config["max_position_embeddings"]
        self._heads = config["num_attention_heads"]
        self._embeddings = weights["deberta.embeddings.word_embeddings.weight"]
        network = _Network(config, weights)
        self._tables, self._encoder, self._classifier = network.tables(), network.encoder(), network.classifier()

    def probabilities(self, texts: Sequence[Sequence[int]]) -> list[Floats]:
        """The texts have one `padded` length."""
        length = padded(len(texts[0]))
        tokens = np.array([[*text, *[0] * (length - len(text))] for text in texts])
        is_padding = np.arange(length) >= np.array([len(text) for text in texts])[:, None]
        buckets = self._distance_buckets(length)
        first, last, scores = buckets.min(), buckets.max(), (self._heads, len(texts), length, length)
        given = {
            "embedded": self._embeddings[tokens.ravel()].astype(np.float32),
            "openings": np.arange(0, tokens.size, length, dtype=np.int64),
            "by text": np.array([self._heads, len(texts), length, -1], np.int64),
            "padding": np.where(is_padding, -1e9, 0).astype(np.float32)[:, None],
            "distance": np.broadcast_to(buckets - first, scores).astype(np.int32, order="C"),
            "distance back": np.broadcast_to(buckets.T - first, scores).astype(np.int32, order="C"),
            **{name: table[first : last + 1] for name, table in self._tables.items()},
        }
        # One at a time, since a product of one row is not added up as that of several is.
        return [self._classifier.run(None, {"opening": row[None]})[0][0] for row in self._encoder.run(None, given)[0]]

    def _distance_buckets(self, length: int) -> NDArray[np.int64]:
        """For each pair of tokens, the row of its distance: exact nearby, and on a log scale further off."""
        offsets = np.subtract.outer(np.arange(length), np.arange(length))
        near, size = self._buckets // 2, np.abs(offsets)
        far = np.ceil(np.log(np.maximum(size, near) / near) / np.log((self._longest - 1) / near) * (near - 1)) + near
        rows = np.where(size <= near, offsets, far * np.sign(offsets)) + self._buckets
        return rows.clip(0, 2 * self._buckets - 1).astype(np.int64)  # type: ignore[no-any-return]


class _Rounded(NamedTuple):
    whole: str
    steps: str  # of each row
    zero: NDArray[np.uint8]


class _Network:
    """Each private method adds to the graph, and gives the name of its result."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> None:
        self._weights = {name.removeprefix("deberta."): value for name, value in weights.items()}
        self._heads, self._width = config["num_attention_heads"], config["hidden_size"] // config["num_attention_heads"]
        self._layers = [f"encoder.layer.{index}" for index in range(config["num_hidden_layers"])]
        self._tables = [f"{layer}.attention.self.{part}_proj" for layer in self._layers for part in ("key", "query")]
        self._epsilon = float(config["layer_norm_eps"])

    def tables(self) -> dict[str, Floats]:
        """Each layer's keys and queries of the distances, by distance and head. They are the same for every text."""
        graph = self._start({"weight": "float32", "bias": "float32"})
        distances = self._norm("encoder.LayerNorm", self._weight("encoder.rel_embeddings.weight"))
        project = session(graph.model(self._by_head(self._add("Gemm", distances, "weight", "bias", transB=1))))
        return {
            name: project.run(None, {part: self._weight(f"{name}.{part}") for part in ("weight", "bias")})[0]
            for name in self._tables
        }

    def encoder(self) -> Any:
        """Has a row for each token of each text, and gives those of the texts' first tokens."""
        inputs = {"openings": "int64", "by text": "int64", "distance": "int32", "distance back": "int32"}
        graph = self._start(inputs | dict.fromkeys(["embedded", "padding", *self._tables], "float32"))
        hidden = self._norm("embeddings.LayerNorm", "embedded")
        for layer in self._layers:
            attended = self._attend(f"{layer}.attention.self", hidden)
            if layer == self._layers[-1]:
                hidden, attended = (self._add("Gather", rows, "openings") for rows in (hidden, attended))
            hidden = self._update(f"{layer}.attention.output", hidden, self._rounded(attended))
            inner = self._dense(f"{layer}.intermediate.dense", self._rounded(hidden), "com.microsoft.BiasGelu")
            hidden = self._update(f"{layer}.output", hidden, self._rounded(inner, after_gelu=True))
        return session(graph.model(hidden))

    def classifier(self) -> Any:
        graph = self._start({"opening": "float32"})
        pooled = self._add("com.microsoft.Gelu", self._exact("pooler.dense", "opening"))
        return session(graph.model(self._add("Softmax", self._exact("classifier", pooled))))

    def _start(self, inputs: Mapping[str, str]) -> Graph:
        graph = Graph(inputs)
        self._add = graph.add
        return graph

    def _attend(self, name: str, hidden: str) -> str:
        """Attention of content to content, content to distance, and distance to content."""
        add, rounded = self._add, self._rounded(hidden)

        def by_text(rows: str) -> str:
            return add("Reshape", rows, "by text")

        def to_distance(rows: str, part: str, distance: str) -> str:
            products = add("com.microsoft.FusedMatMul", rows, f"{name}.{part}_proj", transB=1, transBatchB=1)
            return add("GatherElements", by_text(products), distance, axis=3)

        queries, keys, values = (
            add("Transpose", self._by_head(self._dense(f"{name}.{part}_proj", rounded)), perm=[1, 0, 2])
            for part in ("query", "key", "value")
        )
        scores = add(
            "Sum",
            add("com.microsoft.FusedMatMul", by_text(queries), by_text(keys), transB=1),
            to_distance(queries, "key", "distance"),
            add("Transpose", to_distance(keys, "query", "distance back"), perm=[0, 1, 3, 2]),
        )
        scores = add("Add", add("Mul", scores, np.array((3 * self._width) ** -0.5, np.float32)), "padding")
        mixed = add("MatMul", add("Softmax", scores), by_text(values))
        mixed = add("Transpose", add("Reshape", mixed, np.array([0, -1, self._width], np.int64)), perm=[1, 0, 2])
        return add("Reshape", mixed, np.array([0, -1], np.int64))

    def _by_head(self, rows: str) -> str:
        return self._add("Reshape", rows, np.array([0, -1, self._width], np.int64))

    def _update(self, name: str, hidden: str, update: _Rounded) -> str:
        return self._norm(f"{name}.LayerNorm", self._add("Add", hidden, self._dense(f"{name}.dense", update)))

    def _rounded(self, rows: str, *, after_gelu: bool = False) -> _Rounded:
        """To 8 bits, which is several times as fast. A few tokens are far the largest, so each has its own step."""
        add, zero = self._add, np.array(_GELU_ZERO if after_gelu else _ZERO, np.uint8)
        largest = add("ReduceMax", rows if after_gelu else add("Abs", rows), axes=[1], keepdims=0)
        least_step = np.array(_GELU_FLOOR / _GELU_ZERO if after_gelu else 1e-12, np.float32)
        steps = add("Max", add("Div", largest, np.array(255 - zero, np.float32)), least_step)
        whole = add("QuantizeLinear", rows, steps, add("Expand", zero, add("Shape", steps)), axis=0)
        return _Rounded(whole, add("Unsqueeze", steps, np.array([1], np.int64)), zero)

    def _dense(self, name: str, rows: _Rounded, with_bias: str = "Add") -> str:
        add, weight = self._add, self._weight(f"{name}.weight")
        step = np.abs(weight).max(1) / _STEPS + 1e-12
        whole = np.rint(weight / step[:, None]).astype(np.int8).T
        product = add("com.microsoft.MatMulIntegerToFloat", rows.whole, whole, np.ones((), np.float32), step, rows.zero)
        return add(with_bias, add("Mul", product, rows.steps), self._weight(f"{name}.bias"))

    def _exact(self, name: str, rows: str) -> str:
        return self._add("Gemm", rows, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"), transB=1)

    def _norm(self, name: str, rows: str | Floats) -> str:
        scale, shift = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._add("LayerNormalization", rows, scale, shift, epsilon=self._epsilon)

    def _weight(self, name: str) -> Floats:
        return self._weights[name].astype(np.float32, copy=False)
