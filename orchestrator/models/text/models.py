"""Runs the two models. Each is loaded on first need, once in a process.

Texts go through one at a time. In a batch, padding would make a result depend on its neighbours.
"""

import json
import math
import os
import platform
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from orchestrator.errors import ModelsUnavailable
from orchestrator.match.reader import Inference
from orchestrator.models.text.deberta import REQUIRED, Deberta
from orchestrator.models.text.hub import fetch, short_name
from orchestrator.models.text.onnx_graph import session
from orchestrator.text import clip

Vector = NDArray[np.int8]
T = TypeVar("T")
U = TypeVar("U")

_MOST_THREADS = 8
_MOST_TOKENS = 256
_REMEMBERED = 50_000


class TextModels:
    """Implements `match.reader.Reader`."""

    def __init__(self, embedder: str, nli: str) -> None:
        self._embedder, self._nli = embedder, nli
        self.name = short_name(nli)
        self._loading = threading.Lock()  # so that threads do not each load a model
        self.embed = lru_cache(_REMEMBERED)(self._embed)
        self.infer = lru_cache(_REMEMBERED)(self._infer)

    def similarity(self, a: str, b: str) -> float:
        """The same number as `cosines` gives."""
        one, other = self.embed(a).astype(np.float64), self.embed(b).astype(np.float64)
        return float(one.dot(other) / math.sqrt(one.dot(one) * other.dot(other)))

    def knows(self, word: str) -> bool:
        return self._nli_tokenizer.token_to_id(f"▁{word}") is not None

    def is_common(self, word: str) -> bool:
        """A vocabulary is ordered by frequency, so it knows whether a word is mostly written with a capital."""
        small, capital = (self._nli_tokenizer.token_to_id(f"▁{form}") for form in (word.lower(), word.capitalize()))
        return small is not None and (capital is None or small < capital)

    def _embed(self, text: str) -> Vector:
        """Rounded to whole numbers, with which all later arithmetic is exact."""
        with self._loading:
            tokenizer, network = self._encoder
        tokens = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        mean = network.run(None, {wanted.name: given[wanted.name] for wanted in network.get_inputs()})[0][0].mean(0)
        vector: Vector = np.rint(mean * (127 / np.abs(mean).max())).astype(np.int8)
        return vector

    def _infer(self, premise: str, hypothesis: str) -> Inference:
        with self._loading:
            network, labels = self._classifier
        chances = network.probabilities(self._nli_tokenizer.encode(premise, hypothesis).ids)
        return Inference(float(chances[labels["entailment"]]), float(chances[labels["contradiction"]]))

    @cached_property
    def _encoder(self) -> tuple[Any, Any]:
        _require_runtime()
        [weights] = fetch(self._embedder, ["onnx/model.onnx"])
        with _loading(self._embedder):
            network = session(str(weights))
        return _tokenizer(self._embedder), network

    @cached_property
    def _nli_tokenizer(self) -> Any:
        return _tokenizer(self._nli)

    @cached_property
    def _classifier(self) -> tuple[Deberta, dict[str, int]]:
        _require_runtime()
        settings, weights = fetch(self._nli, ["config.json", "model.safetensors"])
        with _loading(self._nli):
            from safetensors.numpy import load_file

            config = json.loads(settings.read_bytes())
            labels = {label.lower(): int(number) for number, label in config.get("id2label", {}).items()}
            if not {"entailment", "contradiction"} <= labels.keys() or any(
                config.get(k) != v for k, v in REQUIRED.items()
            ):
                raise ValueError("it is not a DeBERTa-v3 model for three-way inference")
            return Deberta(config, load_file(weights)), labels


@cache
def text_models(embedder: str, nli: str) -> TextModels:
    return TextModels(embedder, nli)


def on_every_core(read: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """A model leaves the interpreter free while it runs, so threads are enough."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(read, items))


def cosines(rows: Vector, columns: Vector) -> NDArray[np.float64]:
    left, right = rows.astype(np.float64), columns.astype(np.float64)
    lengths = np.sqrt(np.outer((left * left).sum(1), (right * right).sum(1)))
    similarities: NDArray[np.float64] = (left @ right.T) / lengths
    return similarities


def _require_runtime() -> None:
    """Asked before anything is downloaded."""
    if find_spec("onnxruntime") is None:
        raise ModelsUnavailable(
            "the text models need onnxruntime, which is installed only where it has a wheel; for "
            f"{platform.system()} on {platform.machine()} with Python {platform.python_version()}, "
            "try pip install onnxruntime, or your system's own package of it"
        )


def _tokenizer(model: str) -> Any:
    _require_runtime()
    [path] = fetch(model, ["tokenizer.json"])
    with _loading(model):
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return tokenizer


@contextmanager
def _loading(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the native libraries raise bare exceptions for a damaged file
        raise ModelsUnavailable(f"{model} could not be loaded ({clip(str(error), 160)})") from error
