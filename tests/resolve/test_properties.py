"""What must hold for any set of claims."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from tests.support.helpers import outcome

TIERS = [None, "primary", "secondary_academic", "secondary_populist", "tertiary", "inference", "speculation"]
MODIFIERS = ["multiple_sources_agree", "contemporary_source", "primary_ambiguous", "weak_consensus"]
DATES = ["44 BCE", "44 BC", "-0043-03-15", "14 March 44 BCE", "45 BCE", "c. 42 BCE", "50-45 BC", "spring"]
PASSAGES = ["He died in 44 BCE.", "Perhaps it was 45 BCE.", "A coin gives 44 BC.", "He kept horses."]
SENTENCES = [
    "Caesar died in 44 BCE", "In 44 BC Caesar died", "Caesar died in 45 BCE", "Caesar did not die in 44 BCE",
    "Caesar died on 15 March 44 BCE", "Caesar was bald", "Caesar was not bald", "Caesar was merciful",
]  # fmt: skip


def some(**choices):
    return {name: st.sampled_from(values) for name, values in choices.items()}


sources = st.fixed_dictionaries(
    some(name=["Dio", "dio", "Dio 44.19", "Livy", "Florus", "Wikipedia"]),
    optional=some(tier=TIERS, year=[-43, 229], passage=PASSAGES, derived_from=["Livy"], author=["Cicero"]),
)
statements = st.one_of(
    st.fixed_dictionaries(some(subject=["Caesar", "caesar"], predicate=["date of death"], object=DATES)),
    st.fixed_dictionaries(some(text=SENTENCES)),
    st.fixed_dictionaries(
        some(subject=["Syria"], predicate=["governor"], object=["Gabinius", "Crassus", "Bibulus"]),
        optional=some(exclusive=[True], valid_from=["57 BCE", "55 BCE"], valid_to=["55 BCE", "53 BCE"]),
    ),
)
backing = st.fixed_dictionaries(
    {"sources": st.lists(sources, max_size=3), **some(tier=TIERS)},
    optional={
        "modifiers": st.lists(st.sampled_from(MODIFIERS), max_size=2),
        **some(agent=["a", "b"], confidence=[0.3, 0.5, 0.65, 0.8, 0.95]),
    },
)
claim_sets = st.lists(st.builds(dict.__or__, statements, backing), min_size=2, max_size=10)


def exported(orchestrator):
    return outcome(position.model_dump(mode="json") for position in orchestrator.positions(all=True))


def assert_no_claim_is_lost(orchestrator, results):
    kept = [claim for position in orchestrator.positions(all=True) for claim in position.claims]
    assert sorted(kept) == sorted({result.claim for result in results})


def assert_a_one_valued_question_has_one_leader(orchestrator):
    standing = orchestrator.positions("Caesar")
    assert sum(position.leading for position in standing) == min(1, len(standing))


def assert_a_repeat_raises_no_score(orchestrator, original):
    repeat = original | {"id": "again"}
    if original["sources"]:  # otherwise another agent would be another source
        repeat |= {"agent": "echo", "sources": [source | {"locator": "p. 9"} for source in original["sources"]]}
    before = {position.id: position.score for position in orchestrator.positions(all=True)}
    assert orchestrator.submit(repeat).decision == "duplicate"
    assert all(position.score <= before[position.id] for position in orchestrator.positions(all=True))


@settings(max_examples=120)
@given(claim_sets, st.data())
def test_order_batching_and_repeats_do_not_change_the_outcome(claims, data):
    """The properties share their ledgers, which are slow to fill and quick to check."""
    shuffled = data.draw(st.permutations(claims))
    size = data.draw(st.integers(1, 4))
    with Orchestrator(":memory:") as at_once, Orchestrator(":memory:") as in_pieces:
        at_once.submit_many(claims)
        pieces = (shuffled[start : start + size] for start in range(0, len(shuffled), size))
        assert_no_claim_is_lost(in_pieces, [result for piece in pieces for result in in_pieces.submit_many(piece)])
        assert exported(at_once) == exported(in_pieces)
        assert_a_one_valued_question_has_one_leader(at_once)
        assert_a_repeat_raises_no_score(at_once, data.draw(st.sampled_from(claims)))


def test_every_transcript_replays_and_every_ledger_verifies(debate):
    replayed = []

    @settings(max_examples=60)
    @given(claim_sets)
    def check(claims):
        with tempfile.TemporaryDirectory() as folder:
            ledger = Path(folder, "ledger.db")
            with Orchestrator(ledger) as orchestrator:
                orchestrator.submit_many(claims[::2])
                orchestrator.submit_many(claims[1::2])
            replay = debate("replay", "--all", "--json", "--ledger", ledger).json
            assert replay["difference"] is None
            assert debate("verify", "--json", "--ledger", ledger).json["problems"] == []
            replayed.append(replay["replayed"])

    check()
    assert sum(replayed) > 20
