"""Sentences as the text models read them."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from tests.support.backends import on_both
from tests.support.helpers import cited, death, decide, outcome, write_claims

pytestmark = pytest.mark.usefixtures("text_models")

PAIRS = {
    "duplicate": [
        ("Caesar crossed the Rubicon in 49 BCE", "In 49 BC Caesar crossed the Rubicon"),
        ("Caesar crossed the Rubicon in 49 BCE", "The Rubicon was crossed by Julius Caesar in 49 BC"),
        ("Caesar defeated Pompey at Pharsalus", "Pompey was defeated by Caesar at Pharsalus"),
        ("Paris is the capital of France", "The capital of France is Paris"),
        ("Trajan was 183 cm tall", "Trajan was 1.83 m tall"),
        ("Caesar had ten legions", "Caesar had 10 legions"),
        ("A fish is being cut by a man", "A man is cutting a fish"),
    ],
    "refines": [
        ("Caesar was assassinated on 15 March 44 BCE", "Caesar died in 44 BC"),
        ("Hannibal crossed the Alps with elephants", "Hannibal crossed the Alps"),
        ("Trajan was 1.83 m tall", "Trajan was 1.8 m tall"),
    ],
    "conflict": [
        ("Caesar died in 44 BCE", "Julius Caesar was killed in 45 BC"),
        ("President Lincoln was assassinated in 1865", "Abraham Lincoln died in 1866"),
        ("Caesar crossed the Rubicon in 49 BCE", "Caesar crossed the Rubicon in 50 BCE"),
        ("Nero started the fire", "Nero did not start the fire"),
        ("The dog isn't playing in a park", "A dog is playing in the park"),
        ("Nero started the fire", "The fire was not started by Nero"),
        ("Trajan was 183 cm tall", "Trajan's height was 1.70 m"),
        ("Penicillin was discovered in 1928", "Fleming discovered penicillin in 1929"),
        ("Nero was born in Antium", "Nero was born in Alexandria"),
        ("Canberra is the capital of Australia", "Sydney is the capital of Australia"),
        ("Caesar won the battle of Pharsalus", "Caesar lost the battle of Pharsalus"),
    ],
    "perspective": [
        ("Siege of Alesia was militarily decisive", "Siege of Alesia was primarily political consolidation"),
        ("Exports to China rose", "Exports from China rose"),
        ("Sales rose by 5%", "Sales rose to 5%"),
        ("Pluto was a planet", "Pluto is not a planet"),
        ("Did Nero start the fire?", "Nero did not start the fire"),
        ("Rome fell because of economic decline", "Barbarian invasions caused the fall of Rome"),
        ("Caesar defeated Pompey at Pharsalus", "Pompey defeated Caesar at Pharsalus"),
    ],
    "unrelated": [
        ("Caesar was consul in 59 BCE", "Caesar was pontifex maximus in 59 BCE"),
        ("Marius was consul in 107 BCE", "Marius held the consulship in 104 BCE"),
        ("Caesar died in 44 BCE", "Cicero died in 43 BCE"),
        ("Caesar died in 44 BCE", "Caesar's father died in 85 BCE"),
        ("Diocletian ceased to reign in 305", "Diocletian died in 311"),
        ("M. Aburius M. f. was born in 216 BCE", "M. Antonius M. f. was born in 215 BCE"),
        ("Caesar died in 44 BCE", "Gaius Caesar died in AD 4"),
        ("Caesar died in 44 BCE", "Caesar killed Vercingetorix in 46 BCE"),
        ("Inflation fell in 2009", "Inflation fell in 2015"),
        ("An earthquake occurred in Chile in 1960", "An earthquake occurred in Chile in 2010"),
        ("Einstein published papers in 1905", "Einstein published papers in 1915"),
        ("Google was founded in 1998", "Google Ventures was founded in 2009"),
        ("John Adams died in 1826", "John Quincy Adams died in 1848"),
        ("The iPhone was released in 2007", "The iPhone was released in China in 2009"),
        ("Acme's revenue was $5 million", "Acme's profit was $2 million"),
        ("Caesar visited Rome", "Caesar visited Alexandria"),
        ("Gordian II died in 238", "Gordian III died in 238"),
        ("Pliny the Elder died in 79", "Pliny the Younger died in 113"),
        ("CIL VI 1284 names Scipio", "CIL VI 1285 names Scipio"),
        ("Lemma 3 holds for all primes", "Lemma 4 holds for all primes"),
        ("秦始皇 died in 210 BCE", "汉武帝 died in 87 BCE"),
    ],
}


@pytest.mark.parametrize(("a", "b", "relation"), [(*pair, name) for name, pairs in PAIRS.items() for pair in pairs])
def test_a_run_finds_what_compare_does(orchestrator, a, b, relation):
    assert orchestrator.compare(a, b).relation == orchestrator.compare(b, a).relation == relation
    first, second = (orchestrator.submit({"text": text}) for text in (a, b))
    found = [entry.relation for position in orchestrator.positions() for entry in position.relations]
    assert (second.decision == "duplicate") == (relation == "duplicate")
    assert found == ([] if relation in ("duplicate", "unrelated") else [relation] * 2)
    assert (orchestrator.submit({"text": a}).position == second.position) == (relation == "duplicate")
    assert first.decision == "accept"


@pytest.mark.parametrize(
    "pair",
    [
        ("Zeus is the father of Apollo", "Zeus is the father of Athena"),
        ("Caesar died before Cicero", "Cicero died after Caesar"),
        ("Kyoto was the capital of Japan", "Tokyo is the capital of Japan"),
        ("C was created in 1972", "C++ was created in 1985"),
        ("Napoleon won a battle", "Napoleon lost a battle"),
    ],
)
def test_what_can_both_be_true_is_no_conflict(orchestrator, pair):
    assert orchestrator.compare(*pair).relation != "conflict"


def test_compare_explains_a_pair(debate):
    pair = ["Caesar died in 44 BCE", "Julius Caesar was killed in 45 BC"]
    assert debate("compare", *pair).out.splitlines() == [
        "conflict: the year differs (44 BCE or 45 BCE).",
        "Found by DeBERTa-v3-base-mnli-fever-anli.",
    ]
    assert debate("compare", "Nero died", "Nero died in 68", "--json").json["finer"] == "b"
    assert debate("compare", "Nero died", " ").status == 2


def test_the_finer_sentence_lends_its_source():
    coarse, _ = decide(
        {"text": "Hannibal crossed the Alps", "tier": "tertiary"},
        {"text": "Hannibal crossed the Alps with elephants", "sources": [cited("Polybius")]},
    )
    assert coarse.score == 0.925


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("triple", "text"),
    [
        (death("15 March 44 BCE", subject="Julius Caesar"), "Caesar died on March 15, 44 BC"),
        ({"subject": "Nero", "predicate": "birthPlace", "object": "Antium"}, "Nero was born in Antium"),
        ({"subject": "Acme", "predicate": "founded", "object": "1976"}, "Acme was founded in 1976"),
        ({"subject": "Smoking", "predicate": "causes", "object": "cancer"}, "Smoking causes cancer"),
        ({"subject": "Trajan", "predicate": "height", "object": "1.83 m"}, "Trajan was 183 cm tall"),
        (
            {"subject": "Marius", "predicate": "held office", "object": "consul", "valid_from": "107 BCE"}
            | {"valid_to": "107 BCE"},
            "Marius was consul in 107 BC",
        ),
    ],
)
def test_a_sentence_and_a_triple_that_say_the_same_meet(orchestrator, triple, text, order):
    _, second = (orchestrator.submit(claim) for claim in [triple, {"text": text}][::order])
    [position] = orchestrator.positions()
    assert (second.decision, position.object, len(position.claims)) == ("duplicate", triple["object"], 2)


def test_a_triple_pushes_out_a_sentence_and_leaves_the_subject_s_other_facts():
    _, birth, wrong = decide(
        death("44 BCE", cited("Dio")),
        {"text": "Caesar was born in 100 BCE", "tier": "tertiary"},
        {"text": "Caesar was killed in 45 BC", "tier": "tertiary"},
    )
    assert (birth.status, wrong.status) == ("provisional", "rejected")
    assert "the year differs" in wrong.reason


def test_the_finer_of_a_sentence_and_a_triple_leads(orchestrator):
    orchestrator.submit_many(
        [{"text": "Caesar died in 44 BC", "tier": "primary"}, death("15 March 44 BCE", cited("Dio"))]
    )
    assert [position.object for position in orchestrator.positions(leading=True)] == ["15 March 44 BCE"]


def test_a_subject_tells_namesakes_apart():
    claims = [{"subject": f"Gordian {number}", "text": "Gordian died in 238"} for number in ("I", "II")]
    assert [result.decision for result in decide(*claims)] == ["accept", "accept"]


def test_aliases_apply_within_sentences():
    config = {"aliases": {"Augustus": ["Octavian"]}}
    _, second = decide({"text": "Augustus died in AD 14"}, {"text": "Octavian died in 14 CE"}, config=config)
    assert second.decision == "duplicate"


RIVALS = [{"text": "Caesar died in 44 BCE", "source": "Dio"}, {"text": "Julius Caesar was killed in 45 BC"}]


def test_replay_and_rebuilding_need_no_model(debate, monkeypatch):
    assert debate("run", write_claims(RIVALS), "--transcripts", "out", "--json").json["debates"] == 1
    before = debate("export").rows
    assert before[0]["relations"][0]["found_by"] == "DeBERTa-v3-base-mnli-fever-anli"

    monkeypatch.setenv("DEBATE_WORDS_ONLY", "1")
    with closing(sqlite3.connect("ledger.db")) as ledger, ledger:
        ledger.execute("DELETE FROM links")
    assert debate("verify").status == 1
    assert debate("verify", "--rebuild").status == debate("replay", "out").status == debate("run").status == 0
    assert debate("export").rows == before


@on_both
def test_a_later_run_with_the_models_links_what_words_could_not(debate, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("DEBATE_WORDS_ONLY", "1")
        assert debate("run", write_claims(RIVALS), "--json").json["statuses"] == {"provisional": 2}
    assert debate("run", "--json").json["statuses"] == {"contested": 2}


@on_both
def test_links_lapse_with_the_alias_that_made_them(debate, tmp_path):
    claims = write_claims([{"text": "Augustus died in AD 14"}, {"text": "Octavian passed away in 15 CE"}])
    (tmp_path / "with.toml").write_text('aliases.Augustus = ["Octavian"]')
    assert debate("run", claims, "--config", "with.toml", "--json").json["topics"] == 1
    (tmp_path / "debate.toml").touch()
    debate("run")
    assert [position["status"] for position in debate("export").rows] == ["provisional"] * 2
    assert debate("verify").status == 0


STATEMENTS = [
    *({"text": text} for text in (
        "Caesar died in 44 BCE", "Julius Caesar was killed in 44 BC", "Caesar died in 45 BCE", "Caesar died",
        "Caesar was assassinated on 15 March 44 BCE", "Caesar was not killed in 44 BC", "Caesar was born in 100 BCE",
    )),
    death("44 BC"), death("45 BC"), death("44 BCE") | {"predicate": "died on"},
]  # fmt: skip
CLAIMS = st.builds(
    lambda statement, name, tier: statement | {"sources": [cited(name, tier)]},
    st.sampled_from(STATEMENTS),
    st.sampled_from(["Dio", "Livy", "Florus"]),
    st.sampled_from(["primary", "secondary_academic", "tertiary"]),
)


def test_order_and_batching_do_not_change_the_outcome(debate, tmp_path_factory):
    @settings(max_examples=25)
    @given(st.lists(CLAIMS, min_size=3, max_size=8), st.data())
    def check(claims, data):
        path = tmp_path_factory.mktemp("order") / "ledger.db"
        with Orchestrator(":memory:") as at_once, Orchestrator(path) as singly:
            at_once.submit_many(claims)
            results = [singly.submit(claim) for claim in data.draw(st.permutations(claims))]
            one, other = ([p.model_dump(mode="json") for p in o.positions(all=True)] for o in (at_once, singly))
        assert outcome(one) == outcome(other)
        assert sorted(claim for position in other for claim in position["claims"]) == sorted({r.claim for r in results})
        assert debate("verify", "--ledger", path).status == debate("replay", "--all", "--ledger", path).status == 0

    check()
