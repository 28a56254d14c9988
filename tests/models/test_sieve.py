"""The sieve rules out no pair that a comparison would link, whatever the models say."""

import random
from itertools import chain

import pytest

from orchestrator.match.matcher import Matcher
from orchestrator.match.reader import Inference
from orchestrator.match.sentences.comparison import compare, compare_by_words
from orchestrator.match.sentences.parts import parts_of
from orchestrator.match.sentences.traits import traits_of
from orchestrator.models.text.sieve import Sieve
from orchestrator.read.validation import take
from orchestrator.schema.links import Relation
from orchestrator.settings.load import load_settings
from tests.match.test_position_index import PATTERNS, some_sentence

PARTIES = ["Galba", "Servius Galba", "Galba Minor", "Otho", "Ostia Antica", "Jean-Luc", "Luc", "May", "King Otho"]
DEALINGS = ["Ostia traded with ", "Ostia sold 40 ships to ", "Ostia was born in ", "Ostia fell because of "]


class Credulous:
    """Finds everything alike, and lets anything follow from anything."""

    name = "credulous"

    def infer(self, premise, hypothesis):
        return Inference(1, 0.5)

    def similarity(self, a, b):
        return 1

    def knows(self, word):
        return True

    def is_common(self, word):
        return word != "Ostia"


def sift(claims):
    """Each statement with each before it, and whether the sieve lets the pair through."""
    settings, reader = load_settings({}), Credulous()
    matcher = Matcher(settings.config, settings.rubric)
    statements = [matcher.statement(matcher.understand(take(claim))) for claim in claims]
    sieve = Sieve(["0"] * len(statements), [b"\1"] * len(statements), {0: range(len(statements))})
    for place, statement in enumerate(statements):
        sieve.learn(place, traits_of(statement, parts_of(statement, matcher.style, reader)))
        kept, _ = sieve.sift(place, sieve.filed_before(place, [0]))
        for other in range(place):
            yield statement, statements[other], other in kept, matcher.style, reader


@pytest.mark.parametrize(
    "patterns",
    [
        *PATTERNS,
        [*chain(*PATTERNS), "A market was held by Ostia{}"],
        *([f"{dealing}{party}{{}}" for party in PARTIES] for dealing in DEALINGS),
    ],
)
def test_what_is_ruled_out_would_get_no_link(patterns):
    chance = random.Random(1)
    pairs = sift(some_sentence(chance, patterns) for _ in range(60))
    ruled_out = [(a, b, rest) for a, b, is_kept, *rest in pairs if not is_kept and a.id != b.id]
    assert ruled_out
    for a, b, rest in ruled_out:
        assert compare(a, b, *rest).relation in (Relation.UNRELATED, compare_by_words(a, b).relation), (a.text, b.text)


@pytest.mark.parametrize(
    "claim",
    [
        lambda year: {"text": f"Ostia held a {'market' if year % 4 else 'fair'} in {year}"},
        lambda year: {"text": f"Ostia had {year * 7} ships in {year}"},
        lambda year: {"text": f"Ostia traded with Port {year}"},
        lambda year: {"text": f"Ostia grew in {year}"},
        lambda year: {"text": f"Ostia was at war with No. {year}", "valid_from": str(year), "valid_to": str(year)},
    ],
)
def test_one_pattern_with_many_dates_or_names_leaves_nothing_to_compare(claim):
    assert not any(is_kept for _, _, is_kept, *_ in sift(map(claim, range(1100, 1160, 2))))
