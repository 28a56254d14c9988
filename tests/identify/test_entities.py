"""Which names are of one entity: for certain, on a guess, or by a person's word."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from tests.support.acting import SIGNED, standing
from tests.support.backends import on_both
from tests.support.helpers import cited, death, decide, outcome, write_claims


def died(name, year, source, tier="tertiary", **fields):
    return death(year, cited(source, tier), subject=name, **fields)


def identified(debate, *claims):
    """The sets of names that are joined, and the pairs that are suggested."""
    debate("run", write_claims(claims))
    found = debate("entities", "--json").json
    joined = [set(entity["names"]) for entity in found["entities"] if len(entity["names"]) > 1]
    return joined, [set(pair["names"]) for pair in found["suggestions"]]


def kinds(debate):
    return [item["kind"] for item in debate("review", "--json").json["items"]]


MILL = ["Søren & Wolfe Mills Ltd.", "the soren and wolfe mills", "Soren_&_Wolfe_Mills", "SØREN & WOLFE MILLS, INC"]


@on_both
def test_names_that_differ_only_in_form_meet_at_once_and_are_found_by_any(debate):
    with Orchestrator() as orchestrator:
        results = [orchestrator.submit(died(name, "1901", f"Register {name}")) for name in MILL]
        assert [result.decision for result in results] == ["accept", *["duplicate"] * 3]
        assert [len(orchestrator.positions(name)) for name in MILL] == [1] * 4
        assert orchestrator.submit(died(MILL[1], "1950", "Hunch", "inference")).decision == "reject"
    [row] = csv.DictReader(io.StringIO(debate("export", "--format", "csv").out))
    assert set(row["names"].split("; ")) == set(MILL)
    assert "Also called" in debate("show", MILL[2]).out
    assert debate("verify").status == 0


@pytest.mark.parametrize(
    "names",
    [
        ("Gordian II", "Gordian III"),
        ("CIL VI 1284", "CIL VI 1285"),
        ("9780000000002", "9780000000019"),
        ("秦始皇", "汉武帝"),
        ("Pliny the Elder", "Pliny the Younger"),
        ("C++", "C#"),
        ("Rome to Ostia", "Ostia to Rome"),
    ],
)
def test_near_names_of_different_things_stay_apart(debate, names):
    assert identified(debate, died(names[0], "238", "Almanac"), died(names[1], "260", "Primer")) == ([], [])


def test_a_guess_is_shown_as_one_and_pushes_nothing_out_until_a_person_confirms_it(debate):
    claims = [died("Antoninus Pius", "161", "Fasti", "primary"), died("Antonius Pius", "160", "Primer")]
    assert identified(debate, *claims) == ([{"Antoninus Pius", "Antonius Pius"}], [])
    guessed = outcome(debate("export", "--all").rows)
    assert (standing(debate), kinds(debate)) == ({"161": "contested*", "160": "contested"}, ["doubt"])
    assert all("on a guess" in row["notes"][0] for row in debate("export").rows)

    debate("join", "Antoninus Pius", "antonius pius", *SIGNED)
    assert (standing(debate), kinds(debate)) == ({"161": "accepted*", "160": "rejected"}, [])
    debate("part", "Antoninus Pius", "Antonius Pius", *SIGNED)
    assert standing(debate) == {"161": "accepted*", "160": "provisional*"}
    assert len({row["entity"] for row in debate("export").rows}) == 2
    debate("undo", 1)
    debate("undo", 2)
    assert outcome(debate("export", "--all").rows) == guessed
    assert debate("verify").status == 0


def test_a_weaker_likeness_is_suggested_and_what_is_claimed_can_make_it_a_guess(debate):
    names = {"Geta", "Publius Septimius Geta"}
    assert identified(debate, *(died(name, "211", f"Book {name}") for name in names)) == ([], [names])
    assert kinds(debate) == ["lookalike"]
    births = [died(name, "189", f"Book {name}", predicate="born on") for name in names]
    assert (identified(debate, *births), kinds(debate)) == (([names], []), [])


def test_a_name_that_fits_two_others_joins_neither_and_nor_do_two_names_of_one_source(debate):
    rivals = [died(f"Mercy Hill Hospital {town}", "1900", "Catalogue") for town in ("Leeds", "York")]
    within_one = [died(name, "1900", "Catalogue") for name in ("Upper Wharfe Mill", "Upper Wharfe Mill House")]
    assert identified(debate, *rivals, *within_one, died("Mercy Hill Hospital", "1900", "Index"))[0] == []


def test_a_person_can_join_any_names_and_part_even_those_of_one_form(debate):
    claims = [died("Octavian", "14", "Fasti"), died("Augustus", "14", "Annals")]
    identified(debate, *claims, died("Apple", "1990", "Herbal"), died("Apple Inc.", "2050", "Forecast"))
    debate("join", "Octavian", "Augustus", *SIGNED)
    debate("part", "Apple", "Apple Inc.", *SIGNED)
    assert standing(debate) == {"14": "provisional*", "1990": "provisional*", "2050": "provisional*"}
    assert len({row["entity"] for row in debate("export").rows}) == 3
    for names, cause in ((["Augustus", "Octavian"], "already"), (["Augustus", "Livia"], 'no claim names "Livia"')):
        assert cause in debate("join", *names, *SIGNED).err


def test_identifiers_decide(debate):
    claims = [
        died("Ida Holm", "1702", "Register", "primary", subject_id="Q11"),
        died("Mrs Dahl", "1750", "Primer", subject_id="https://www.wikidata.org/wiki/Q11"),
        died("Mrs Dahl", "1702", "Letters"),
        died("Ida Holm", "1841", "Almanac", subject_id="wd:Q22"),
    ]
    identified(debate, *claims)
    assert standing(debate) == {"1702": "accepted*", "1750": "rejected", "1841": "provisional*"}
    assert {tuple(row["identifiers"]): len(row["claims"]) for row in debate("export").rows} == {
        ("wikidata:Q11",): 2,
        ("wikidata:Q22",): 1,
    }
    assert "different identifiers" in debate("join", "Q11", "Q22", *SIGNED).err
    assert all(qid in debate("export", "--format", name).out for name in ("cypher", "turtle") for qid in ("Q11", "Q22"))


def test_objects_are_entities_too():
    def father(name, source, **fields):
        return {"subject": "Ida", "predicate": "father", "object": name, "source": source, **fields}

    with Orchestrator(":memory:") as orchestrator:
        claims = [father("Nils Holm", "A", object_id="Q5"), father("Nicolaus", "B", object_id="Q5")]
        orchestrator.submit_many([*claims, died("N. Holm", "1700", "C", subject_id="Q5")])
        [kinship], [death_of_father] = orchestrator.positions("Ida"), orchestrator.positions("Nicolaus")
    assert (len(kinship.claims), kinship.object_entity) == (2, death_of_father.entity)
    one, other = decide(father("Nils Holm", "A", object_id="Q5"), father("Nils Holm", "B", object_id="Q6"))
    assert (one.status, other.status) == ("contested", "contested")


def test_an_identifier_that_a_released_ledger_kept_in_meta_is_the_same_claim():
    plain = died("Ida Holm", "1702", "Register")
    one, other = decide(plain | {"meta": {"subject_id": "Q11"}}, plain | {"subject_id": "Q11"})
    assert one.claim == other.claim


@pytest.mark.parametrize(("years", "pushed_out"), [(("1841", "1919"), 0), (("1703", "1761"), 2)])
def test_two_lives_far_apart_may_be_namesakes(debate, years, pushed_out):
    lives = {("Register", "primary"): ("1702", "1760"), ("Almanac", "tertiary"): years}
    claims = [
        died("Ida Holm", year, *source, predicate=predicate)
        for source, life in lives.items()
        for predicate, year in zip(("born", "died"), life, strict=True)
    ]
    identified(debate, *claims)
    assert list(standing(debate).values()).count("rejected") == pushed_out
    assert ("Almanac gives 1841 and 1919" in debate("review").out) == (not pushed_out)


def test_the_offers_of_a_run_can_be_pasted(debate):
    claims = [died(name, "211", f"Book {name}") for name in ("Geta", "Publius Septimius Geta")]
    lines = debate("run", write_claims(claims)).out.splitlines()
    Path("debate.toml").write_text("\n".join(lines[lines.index("  [aliases]") :][:2]))
    assert debate("run", "claims.jsonl", "--json").json["alias_suggestions"] == []
    assert len(debate("export").rows) == 1


CLAIMS = st.builds(
    lambda name, identifier, fact, source, tier: died(
        name, fact[1], source, tier, predicate=fact[0], subject_id=identifier
    ),
    st.sampled_from(["Ida Holmberg", "The Ida Holmberg", "Ida Holmburg", "Ida Maria Holmberg", "Graz"]),
    st.sampled_from([None, None, "Q1", "Q2", "viaf:1"]),
    st.sampled_from([("born", "1702"), ("birthDate", "1841"), ("died", "1760"), ("died", "1919"), ("father", "Graz")]),
    st.sampled_from("ABC"),
    st.sampled_from(["primary", "tertiary"]),
)


@settings(max_examples=15)
@given(st.lists(CLAIMS, min_size=2, max_size=7), st.data())
def test_entities_do_not_depend_on_order_or_batching(claims, data):
    def export(batches):
        with Orchestrator(":memory:") as orchestrator:
            for batch in batches:
                orchestrator.submit_many(batch)
            return outcome(position.model_dump() for position in orchestrator.positions(all=True))

    shuffled, size = data.draw(st.permutations(claims)), data.draw(st.integers(1, 3))
    assert export([claims]) == export(shuffled[start : start + size] for start in range(0, len(claims), size))
