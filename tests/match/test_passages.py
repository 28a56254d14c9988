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
        ("Vaccines cause autism", "Wakefield claimed that vaccines cause autism.", "supports"),
        ("Caesar died in 85 BCE", "Caesar's father died in 85 BCE.", "unclear"),
        ("Zeus is the father of Apollo", "Zeus is the father of Athena.", "unclear"),
        ("Caesar conquered Britain", "Caesar conquered Gaul.", "unclear"),
        ("Marius was consul in 107 BCE", "Marius was consul in 104 BCE.", "unclear"),
        ("Gordian II died in 238", "Gordian III died in 238.", "unclear"),
        ("Nero started the fire", "It is uncertain whether Nero started the fire.", "supports"),
        ("Nero started the fire", "People asked whether Nero started the fire.", "unclear"),
    ],
    ids=lambda value: value[:40],
)
def test_a_model_reads_the_passage_of_a_sentence(text, passage, expected):
    [result] = decide({"text": text, "sources": [quoting(passage)]})
    assert (result.passages, result.marker) == ([expected], "[V]" if expected == "supports" else "[~]")


SENT = "The salt was carried from Lüneburg to Lübeck."
SHOT = "Hamilton, whom Washington had promoted, was shot by Burr."
MYTH = "It is often said that the mill was built in 1500, but that is false: it was built in 1742."


@pytest.mark.usefixtures("text_models")
@pytest.mark.parametrize(
    ("triple", "passage", "expected"),
    [
        ("The salt|destination|Lübeck", SENT, "supports"),
        ("The salt|destination|Lüneburg", SENT, "contradicts"),
        ("Hamilton|shot by|Burr", SHOT, "supports"),
        ("Hamilton|shot by|Washington", SHOT, "contradicts"),
        ("Burr|shot by|Hamilton", SHOT, "unclear"),
        ("Hamilton|shot|Burr", SHOT, "unclear"),
        ("Hamilton|killed by|Burr", "Burr shot him dead.", "supports"),
        ("The mill|built in|1742", MYTH, "supports"),
        ("The mill|built in|1500", MYTH, "contradicts"),
        ("Tartu|population|97000", "Tartu lies on a river. The city has 97,000 inhabitants.", "supports"),
        ("Tartu|population|97000", "Narva lies on a river. The city has 97,000 inhabitants.", "unclear"),
        ("Ada Byron|age at death|36", "She died at the age of thirty-six.", "supports"),
        ("Ada Byron|birthDate|1815-12-10", "Byron was born on December 10th, 1815.", "supports"),
        ("Ada Byron|birthPlace|London", f"{FILLER}Ada Byron wrote. She was born in London. {FILLER}", "supports"),
        ("Ada Byron|birthPlace|London", "Ada Byron lectured at the University of London.", "unclear"),
    ],
    ids=lambda value: value[:40],
)
def test_a_model_reads_the_passage_of_a_triple(triple, passage, expected):
    claim = dict(zip(("subject", "predicate", "object"), triple.split("|"), strict=True))
    assert decide(claim | {"exclusive": True, "sources": [quoting(passage)]})[0].passages == [expected]


@pytest.mark.parametrize(
    ("passage", "score"),
    [
        ("He died, as most writers say, in 44 BCE.", 0.925),
        ("Caesar, who was probably born in Rome, died in 44 BCE.", 0.925),
        ("Some say that he died in 44 BCE.", 0.825),
        ("He died in 44 BCE, it is said.", 0.825),
    ],
)
def test_hearsay_is_grounds_for_doubt_and_consensus_is_not(passage, score):
    result, _ = decide(death("44 BCE", quoting(passage)), death("40 BCE", "Dio", tier="primary"))
    assert (result.passages, result.score) == (["supports"], score)


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (quoting("Er starb im Alter von 55 Jahren und wurde verbrannt."), "it is not in English"),
        (quoting("Ἀπέθανε δὲ Καῖσαρ ἐν τῇ βουλῇ."), "it is not in English"),
        (quoting("He died in 40 BCE.", paraphrase=True), "it is a paraphrase"),
    ],
)
def test_a_passage_that_is_not_read_has_no_effect(source, why):
    [result] = decide(death("44 BCE", source))
    assert (result.passages, result.marker, result.score) == (["unclear"], "[V]", 0.925)
    assert result.warnings == [f"its passage was not checked: {why}"]


def test_a_silent_source_gives_neither_its_tier_nor_its_agreement():
    silent = quoting("He was fond of horses.")
    [result] = decide(death("44 BCE", silent, "Almanac", "Primer", tier="tertiary"))
    assert (result.score, result.marker) == (0.6, "[~]")


def test_a_position_whose_passages_are_all_silent_pushes_nothing_out(orchestrator, debate):
    claims = [death("44 BCE", quoting("He was fond of horses.")), death("40 BCE", "Primer", tier="tertiary")]
    assert [result.status for result in orchestrator.submit_many(claims)] == ["contested", "contested"]
    assert 'no passage that is cited for "44 BCE" says so' in debate("review").out


def test_a_passage_may_use_an_alias():
    claim = death("14 CE", quoting("Octavian died in AD 14."), subject="Augustus")
    assert decide(claim)[0].passages == ["unclear"]
    assert decide(claim, config={"aliases": {"Augustus": ["Octavian"]}})[0].passages == ["supports"]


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
