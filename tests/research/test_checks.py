"""The experts' checks of a position against what is undisputed."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.errors import SettingsError
from tests.support.backends import on_both
from tests.support.helpers import decide, outcome

BORN, DIED = "date of birth", "date of death"


def claims(*triples):
    """Each from a source of its own. A fourth part is the start of its period."""
    fields = ("subject", "predicate", "object", "valid_from")
    return [
        dict(zip(fields, triple, strict=False)) | {"source": f"Book {'/'.join(triple)}", "tier": "tertiary"}
        for triple in triples
    ]


def dispute(subject, predicate, *values):
    return [claim | {"exclusive": True} for claim in claims(*((subject, predicate, value) for value in values))]


@pytest.mark.parametrize(
    ("question", "possible", "impossible", "known"),
    [
        (("Ida", DIED), "1850", "1780", [("Ida", BORN, "1800")]),
        (("Ida", BORN), "1800", "1700", [("Ida", "died", "1850")]),
        (("Ida", "mother"), "Eva", "Una", [("Ida", BORN, "1800"), ("Una", BORN, "1795"), ("Eva", BORN, "1775")]),
        (("Olaf", DIED), "1820", "1790", [("Ida", "father", "Olaf"), ("Ida", BORN, "1800")]),
        (("Ida", BORN), "1800", "1830", [("Olaf", "child", "Ida"), ("Olaf", DIED, "1810")]),
        (("Ida", DIED), "1850", "1820", [("Ida", "held office", "mayor", "1840")]),
        (("Ida", "spouse"), "Olaf", "Erik", [("Ida", BORN, "1800"), ("Erik", DIED, "1750")]),
        (("Ida", "age at death"), "50", "70", [("Ida", BORN, "1800"), ("Ida", DIED, "1850")]),
        (("Ida", "father"), "Olaf", "Erik", [("Ida", DIED, "1800"), ("Erik", BORN, "1900")]),
        (("Ida", "father"), "Olaf", "Erik", [("Erik", "mother", "Ida")]),
        (("Nairobi", "continent"), "Africa", "Asia", [("Nairobi", "country", "Kenya")]),
        (("Voss", "part of"), "Vik", "Dal", [("Voss", "population", "9,000"), ("Dal", "population", "500")]),
        (("The guild", "dissolved"), "1850", "1750", [("The guild", "founded", "1800")]),
        (("The mill", "country"), "Norway", "Spain", [("The mill", "located in", "Bergen")]),
        (("Mill", "country"), "Norway", "Spain", [("Mill", "located in", "Uldal"), ("Uldal", "country", "Norway")]),
        (("Norway", "capital"), "Oslo", "Stockholm", []),
        (("Voss", "population"), "9,000", "900,000", [("Voss", "located in", "Vik"), ("Vik", "population", "50,000")]),
        (("Vik", "area"), "90 km2", "9 km2", [("Voss", "part of", "Vik"), ("Voss", "area", "4,000 hectares")]),
        (("Ida", "height"), "168 cm", "168 m", [("Ida", BORN, "1800")]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, tuple) else "",
)  # fmt: skip
def test_what_cannot_be_squared_with_the_undisputed_loses(question, possible, impossible, known):
    right, wrong, *_ = decide(*dispute(*question, possible, impossible), *claims(*known))
    assert (right.score, wrong.score) == (0.6, 0.4)


@pytest.mark.parametrize(
    ("question", "values", "known"),
    [
        (("Ida", BORN), ("March 1801", "May 1800"), claims(("Ida", "father", "Olaf"), ("Olaf", DIED, "July 1800"))),
        (("Ida", DIED), ("1850", "1780"), dispute("Ida", BORN, "1800", "1801")),
        (("Ida", DIED), ("1850", "1780"), [claim | {"tier": "inference"} for claim in claims(("Ida", BORN, "1800"))]),
        (("Ida", DIED), ("1750", "1780"), claims(("Ida", BORN, "1800"))),
        (("Ida", DIED), ("1850", "1798"), claims(("Ida", BORN, "c. 1800"))),
        (("Ida", DIED), ("1850", "1780"), claims(("Eva", BORN, "1800"))),
        (("Vladivostok", "continent"), ("Asia", "Europe"), claims(("Vladivostok", "country", "Russia"))),
        (("Ida", "reign start"), ("1470", "1460"), claims(("Ida", "reign end", "1461", "1422"))),
    ],
    ids=["posthumous", "disputed", "weak", "all fail", "approximate", "another person", "wide", "twice"],
)  # fmt: skip
def test_no_score_moves_without_sound_grounds(question, values, known):
    assert [result.score for result in decide(*dispute(*question, *values), *known)[:2]] == [0.6, 0.6]


@on_both
def test_a_check_follows_its_grounds_as_they_come_and_go(orchestrator, debate):
    _, wrong = orchestrator.submit_many(dispute("Ida", DIED, "1850", "1780"))
    birth, rival = dispute("IDA", BORN, "1800", "1760")
    orchestrator.submit(birth)
    assert orchestrator.result(wrong.claim).status == "rejected"
    shown = debate("show", orchestrator.positions("Ida")[-1].debates[-1]).out
    assert "would have died before being born. Undisputed: IDA, date of birth: 1800" in shown
    assert 'Chronologist, for "1850"' in shown
    doubt = orchestrator.submit(rival)
    assert orchestrator.result(wrong.claim).status == "contested"
    debate("withdraw", doubt.claim, "--why", "A misprint")
    assert orchestrator.result(wrong.claim).status == "rejected"
    assert debate("verify").status == debate("replay", "--all").status == 0


def test_a_batch_debates_a_topic_once_with_its_grounds(debate, orchestrator):
    orchestrator.submit_many([*dispute("Ida", DIED, "1850", "1780"), *claims(("Ida", BORN, "1800"))])
    assert debate("replay", "--all", "--json").json["replayed"] == 1


def test_what_fails_with_no_rival_stands_and_is_queued(orchestrator, debate):
    results = orchestrator.submit_many(claims(("Ida", "reign start", "1850"), ("Ida", "reign end", "1840")))
    assert [(result.status, result.score) for result in results] == [("provisional", 0.6)] * 2
    assert [item["concerns"][0]["kind"] for item in debate("review", "--json").json["items"]] == ["check", "check"]


def test_a_river_may_lie_in_several_countries(orchestrator, debate):
    countries = (
        ("Danube", "country", "Germany"),
        ("Danube", "country", "Austria"),
        ("Danube", "located in", "Hungary"),
    )
    orchestrator.submit_many(claims(*countries))
    assert debate("review", "--json").json["items"] == []


def test_no_claim_can_declare_that_it_contradicts_known_facts():
    [result] = decide(claims(("Ida", BORN, "1800"))[0] | {"modifiers": ["contradicts_known_facts"]})
    assert result.score == 0.6
    assert "only a debate" in result.warnings[0]


def test_one_unit_for_another_is_named_as_a_slip(argued):
    _, transcript = argued(*dispute("Store Skagastølstind", "elevation", "2,405 m", "2,405 ft"))
    assert "as when one unit is put for the other" in transcript["concerns"][0]["text"]


FAMILY = [
    *dispute("Ida", "father", "Olaf", "Erik"),
    *dispute("Olaf", BORN, "1770", "1798"),
    *claims(("Ida", BORN, "1800"), ("Erik", DIED, "1750"), ("Eva", "parent", "Olaf"), ("Eva", BORN, "1803")),
]


@settings(max_examples=8)
@given(st.permutations(FAMILY), st.integers(1, 4))
def test_the_outcome_does_not_depend_on_order_or_batching(shuffled, size):
    def after(batches):
        with Orchestrator(":memory:") as orchestrator:
            for batch in batches:
                orchestrator.submit_many(batch)
            return outcome(position.model_dump() for position in orchestrator.positions(all=True))

    whole = after([FAMILY])
    assert sum(position["status"] == "rejected" for position in whole) == 2
    assert after(shuffled[start : start + size] for start in range(0, len(shuffled), size)) == whole


MINTS = """
from orchestrator.checks import Objection, check

@check("struck in", "mint", "date of opening")
def mints(tested, known):
    for mint in known.about(tested.entity, "mint") if tested.predicate == "struck in" else ():
        for opened in known.about(mint.object_entity, "date of opening"):
            if tested.date.last < opened.date.first:
                yield Objection(f"the mint at {mint.value} was not open yet", [mint, opened])
"""


def write_expert(checks):
    Path("mine/agents").mkdir(parents=True)
    fields = f'title = "Numismatist"\nfield = "coins"\nlooks_for = "a die"\nprompt = "advocate"\nchecks = ["{checks}"]'
    Path("mine/agents/numismatist.toml").write_text(fields)


def test_a_check_from_the_users_own_package_has_a_node_and_stays_with_the_ledger(tmp_path, monkeypatch):
    Path("coins.py").write_text(MINTS)
    Path("coins-1.dist-info").mkdir()
    Path("coins-1.dist-info/METADATA").write_text("Name: coins\nVersion: 1\n")
    Path("coins-1.dist-info/entry_points.txt").write_text("[debate_orchestrator.checks]\nmints = coins:mints\n")
    monkeypatch.syspath_prepend(tmp_path)
    write_expert("mints")
    with Orchestrator(config={"folder": "mine"}) as orchestrator:
        orchestrator.submit_many(claims(("Penny", "mint", "Kongsberg"), ("Kongsberg", "date of opening", "1686")))
    with Orchestrator() as orchestrator:
        given = {"claims": dispute("Penny", "struck in", "1700", "1650")}
        updates = orchestrator.graph.stream(given, stream_mode="updates", subgraphs=True)
        assert {"numismatist", "source_critic"} <= {node for _, update in updates for node in update}
        assert [position.object for position in orchestrator.positions("Penny")] == ["Kongsberg", "1700"]


def test_a_check_that_is_not_installed_is_named_and_no_module_is_imported_for_it():
    write_expert("this:s")
    with pytest.raises(SettingsError, match=r'agents/numismatist.toml: checks: no check "this:s" is installed'):
        Orchestrator(config={"folder": "mine"})
