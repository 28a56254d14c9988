import pytest

from tests.support.helpers import death, decide, write_claims

FILLER = "The harvest was gathered early that year. Roads in the province were repaired by the soldiers. " * 150


def quoting(passage, **fields):
    return {"author": "Suetonius", "title": "Lives", "year": 121, "tier": "primary", "passage": passage, **fields}


@pytest.mark.usefixtures("text_models")
@pytest.mark.parametrize(
    ("text", "passage", "expected"),
    [
        ("Caesar died in 44 BCE", "Julius Caesar was stabbed to death on 15 March 44 BC.", "supports"),
        ("Caesar died in 44 BCE", "He was murdered in the senate in 44 BC.", "supports"),
        ("Trajan was 1.83 m tall", "Trajan stood 183 cm tall.", "supports"),
        ("Caesar died in 44 BCE", f"{FILLER}Caesar came to the senate. He was killed in 44 BC. {FILLER}", "supports"),
        ("Caesar died in 44 BCE", f"{FILLER}Caesar was killed in 45 BC. {FILLER}", "contradicts"),
        ("Caesar died in 44 BCE", "Caesar died in AD 44.", "contradicts"),
        ("Nero started the fire", "Nero was away at Antium and did not start the fire.", "contradicts"),
        ("Nero was born in Rome", "Nero was born in Antium, on the coast.", "contradicts"),
        ("Caesar defeated Pompey at Pharsalus", "Pompey defeated Caesar at Pharsalus.", "contradicts"),
        ("Caesar died in 44 BCE", "Cicero was an orator. He died in 44 BCE.", "unclear"),
        ("Caesar died in 44 BCE", FILLER, "unclear"),
        ("Smith was convicted of fraud", "Smith was charged with fraud.", "unclear"),
        ("Vaccines cause autism", "Wakefield claimed that vaccines cause autism.", "unclear"),
        ("Caesar died in 85 BCE", "Caesar's father died in 85 BCE.", "unclear"),
        ("Zeus is the father of Apollo", "Zeus is the father of Athena.", "unclear"),
        ("Caesar conquered Britain", "Caesar conquered Gaul.", "unclear"),
        ("Marius was consul in 107 BCE", "Marius was consul in 104 BCE.", "unclear"),
        ("Gordian II died in 238", "Gordian III died in 238.", "unclear"),
        ("Nero started the fire", "It is uncertain whether Nero started the fire.", "unclear"),
    ],
    ids=lambda value: value[:40],
)
def test_a_model_reads_the_passage_of_a_sentence(text, passage, expected):
    [result] = decide({"text": text, "sources": [quoting(passage)]})
    assert (result.passages, result.marker) == ([expected], "[~]" if expected == "contradicts" else "[V]")


HEIGHT = {"subject": "Trajan", "predicate": "height", "object": "1.83 m", "exclusive": True}


@pytest.mark.parametrize(
    ("claim", "passage", "expected"),
    [
        (death("44 BCE"), "Caesar was born in 100 BC and died on 15 March 44 BC.", "supports"),
        (death("44 BCE"), f"{FILLER}He was killed in 45 BC.", "contradicts"),
        (death("44 BCE"), "Caesar did not die in 44 BCE.", "contradicts"),
        (death("44 BCE"), "Caesar was born in 44 BCE.", "unclear"),
        (death("44 BCE"), "Caesar was born in 100 BCE.", "unclear"),
        (death("44 BCE"), "His father died in 85 BCE.", "unclear"),
        (death("44 BCE"), "Perhaps he died in 45 BCE.", "unclear"),
        (HEIGHT, "Trajan was 183 cm tall.", "supports"),
        (HEIGHT, "Trajan was 170 cm tall.", "contradicts"),
        (death("44 BCE"), "Caesar died at the age of 55.", "unclear"),
        (death("44 BCE"), "Caesar wept when Pompey was killed in 48 BCE.", "unclear"),
        (death("44 BCE"), "Caesar executed Vercingetorix in 46 BCE.", "unclear"),
        (death("44 BCE"), "Cicero was a great orator. He died in 43 BCE.", "unclear"),
        (death("43 BCE"), "Cicero died in 43 BCE.", "unclear"),
        (death("1934", subject="Marie Curie"), "Pierre Curie died in 1906.", "unclear"),
        ({"subject": "Syria", "predicate": "governor", "object": "Gabinius"}, "Gabinius governed it.", "supports"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_values_are_enough_for_the_passage_of_a_triple(claim, passage, expected):
    assert decide(claim | {"sources": [quoting(passage)]})[0].passages == [expected]


def test_a_contradiction_is_a_warning_a_review_and_an_argument_for_the_other_side(debate):
    claims = [
        death("45 BCE", quoting("Caesar was killed in 44 BC."), id="wrong"),
        death("44 BCE", "Dio", tier="primary"),
    ]
    finished = debate("run", write_claims(claims))
    assert "line 1: the passage from Suetonius, Lives contradicts the claim: it has 44 BC for 45 BCE" in finished.err
    [item] = debate("review", "--json").json["items"]
    assert "passage" in [concern["kind"] for concern in item["concerns"]]
    assert "Passages that contradict their claim (1)" in debate("review").out
    shown = debate("show", "wrong", "--json").json
    assert (shown["marker"], shown["status"], shown["score"]) == ("[~]", "superseded", 0.725)
    assert "conflicting_sources" in debate("show", shown["debate"]).out


def test_another_source_can_still_verify_it():
    sources = [quoting("Caesar died in 45 BC."), quoting("Caesar died in 44 BC.", author="Plutarch")]
    [result] = decide(death("44 BCE", *sources))
    assert (result.passages, result.marker) == (["contradicts", "supports"], "[V]")
