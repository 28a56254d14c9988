"""Runs the two models. Each is loaded on first need, once in a process.

What either makes of a text does not depend on what else it is given.
"""

import json
import math
import platform
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from orchestrator.errors import ModelsUnavailable
from orchestrator.match.reader import Inference
from orchestrator.models.text.batching import Batcher, Tokens
from orchestrator.models.text.deberta import REQUIRED, Deberta
from orchestrator.models.text.hub import fetch, short_name
from orchestrator.models.text.onnx_graph import session
from orchestrator.text import clip

Vector = NDArray[np.int8]
T = TypeVar("T")

_MOST_TOKENS = 256
_REMEMBERED = 50_000


class TextModels:
    """Implements `match.reader.Reader`."""

    def __init__(self, embedder: str, nli: str) -> None:
        self._embedder, self._nli = embedder, nli
        self.name = short_name(nli)
        self._encoder, self._classifier = _once(self._load_encoder), _once(self._load_classifier)
        self._nli_tokenizer = _once(lambda: _tokenizer(nli))
        # The NLI model rounds all that it is given on one scale, so a pair has to be alone to get its own answer.
        embedder_batches, nli_batches = Batcher(self._embed), Batcher(self._infer, most_tokens=1)
        # What is remembered is the asking, so that threads which ask the same at once share one answer.
        remembered = lru_cache(_REMEMBERED)
        self._embedding = remembered(lambda text: embedder_batches.ask(self._encoder()[0].encode(text).ids))
        self._inference = remembered(lambda *pair: nli_batches.ask(self._nli_tokenizer().encode(*pair).ids))

    def embed(self, text: str) -> Vector:
        """Rounded to whole numbers, with which all later arithmetic is exact."""
        return self._embedding(text)()

    def infer(self, premise: str, hypothesis: str) -> Inference:
        self._classifier()  # before the pair waits for a core, so that all who ask at once share one attempt to load it
        return self._inference(premise, hypothesis)()

    def similarity(self, a: str, b: str) -> float:
        """The same number as the sieve finds."""
        one, other = self.embed(a).astype(np.float64), self.embed(b).astype(np.float64)
        return float(one.dot(other) / math.sqrt(one.dot(one) * other.dot(other)))

    def knows(self, word: str) -> bool:
        return self._nli_tokenizer().token_to_id(f"▁{word}") is not None

    def is_common(self, word: str) -> bool:
        """A vocabulary is ordered by frequency, so it knows whether a word is mostly written with a capital."""
        small, capital = (self._nli_tokenizer().token_to_id(f"▁{form}") for form in (word.lower(), word.capitalize()))
        return small is not None and (capital is None or small < capital)

    def _embed(self, texts: Sequence[Tokens]) -> list[Vector]:
        network, tokens = self._encoder()[1], np.array(texts, dtype=np.int64)
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        found = network.run(None, {wanted.name: given[wanted.name] for wanted in network.get_inputs()})[0]
        return [np.rint(mean * (127 / np.abs(mean).max())).astype(np.int8) for mean in (rows.mean(0) for rows in found)]

    def _infer(self, pairs: Sequence[Tokens]) -> list[Inference]:
        network, labels = self._classifier()
        return [
            Inference(float(chances[labels["entailment"]]), float(chances[labels["contradiction"]]))
            for chances in map(network.probabilities, pairs)
        ]

    def _load_encoder(self) -> tuple[Any, Any]:
        _require_runtime()
        [weights] = fetch(self._embedder, ["onnx/model.onnx"])
        with _loading(self._embedder):
            network = session(str(weights))
        return _tokenizer(self._embedder), network

    def _load_classifier(self) -> tuple[Deberta, dict[str, int]]:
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


def _once(load: Callable[[], T]) -> Callable[[], T]:
    """Threads that ask at once share one attempt, even if it fails. A later one tries again."""
    lock, loaded, failures = threading.Lock(), list[T](), list[ModelsUnavailable]()

    def get() -> T:
        if not loaded:
            latest = failures[:]
            with lock:
                if failures != latest:
                    raise failures[0]
                try:
                    loaded[:] = loaded or [load()]
                except ModelsUnavailable as error:
                    failures[:] = [error]
                    raise
        return loaded[0]

    return get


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
