"""What a model says of a text does not depend on what else it is given."""

import pytest

from orchestrator.errors import ModelsUnavailable
from orchestrator.models.text import models
from orchestrator.models.text.batching import Batcher, on_every_core
from orchestrator.settings.load import load_settings

TEXTS = [
    f"{who} {did}{when}."
    for who in ("Ann Frost", "The miller", "John Webb of Leeds")
    for did in ("sold the mill", "did not sell the old mill", "bought a boat")
    for when in ("", " in 1802")
]


def test_a_text_gets_the_same_bits_alone_and_in_any_batch(text_models):
    reader = models.text_models(*load_settings({}).text_models)
    texts, batcher = [reader._encoder()[0].encode(text).ids for text in TEXTS], Batcher(reader._embed)
    answers = [batcher.ask(tokens) for tokens in texts]  # all are asked before any is awaited
    assert len(set(map(len, texts))) < len(texts)
    assert [list(answer()) for answer in answers] == [list(reader._embed([tokens])[0]) for tokens in texts]


def test_threads_get_their_own_answers_from_batches_of_one_length():
    batches = []

    def run(texts):
        batches.append(texts)
        return list(map(sum, texts))

    batcher, texts = Batcher(run), [[number] * (1 + number % 5) for number in range(600)]
    assert list(on_every_core(lambda tokens: batcher.ask(tokens)(), texts)) == list(map(sum, texts))
    assert sum(map(len, batches)) == len(texts)
    assert all(len(set(map(len, batch))) == 1 for batch in batches)


def test_a_batch_that_failed_is_run_again_when_it_is_next_awaited():
    outcomes = [ModelsUnavailable("offline")]

    def run(texts):
        if outcomes:
            raise outcomes.pop()
        return list(map(sum, texts))

    answer = Batcher(run).ask([1, 2])
    with pytest.raises(ModelsUnavailable):
        answer()
    assert answer() == 3
