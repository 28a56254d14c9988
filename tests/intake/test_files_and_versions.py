"""A file's ids are its own, and a corrected file can replace its earlier version."""

from pathlib import Path

import pytest

from orchestrator import Orchestrator, OrchestratorError
from tests.support.backends import on_both
from tests.support.helpers import death, outcome, write_claims
from tests.support.uploading import upload

FULL = {"author": "R. Syme", "title": "Tacitus", "year": 1958, "paraphrase": True}


def kings(*years, name="kings.csv", ids=False):
    rows = (f"{n if ids else ''},King {n},date of death,{year},Annals,primary" for n, year in enumerate(years, 1))
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(["id,subject,predicate,object,source,tier", *rows]))
    return name


def graph(debate):
    return [position["object"] for position in debate("export").rows]


def test_two_files_may_use_the_same_ids(debate):
    first, second = kings(901, 902, ids=True), kings(801, 802, name="other/kings.csv", ids=True)
    assert debate("run", first, second, "--json").json["new_claims"] == 4
    assert debate("run", second, first, "--json").json["new_claims"] == 0
    claims = {p["object"]: p["claims"] for p in debate("export", "--all").rows}
    assert claims == {"901": ["1"], "902": ["2"], "801": ["kings.csv:1"], "802": ["kings.csv:2"]}


@pytest.mark.parametrize("own", [death("9 CE", subject="Varus"), death("?", subject="Varus"), {"subject": "Varus"}])
@pytest.mark.parametrize("conclusion_id", [{"id": "2"}, {}])
def test_a_premise_is_looked_for_in_its_own_file_first(debate, own, conclusion_id):
    conclusion = {"text": "An age had ended", "premises": ["1"], "reasoning": "It follows.", **conclusion_id}
    debate("run", write_claims([death("44 BCE", FULL, id="1", tier="primary"), conclusion], "a.jsonl"))
    debate("run", write_claims([conclusion, own | {"id": "1"}], "b.jsonl"), "--results", "b.out")
    mine = debate("export", "--all").rows
    [position] = [p for p in mine if p["text"] == "An age had ended"]
    shown = [debate("show", claim, "--json").out for claim in position["claims"]]
    assert sorted('"b.jsonl:1"' in claim for claim in shown) == [False, True]


def test_a_premise_that_its_own_file_lacks_is_found_in_another(debate):
    debate("run", write_claims([death("44 BCE", FULL, id="1", tier="primary")], "a.jsonl"))
    debate("run", write_claims([{"text": "An age had ended", "premises": ["1"], "reasoning": "So."}], "b.jsonl"))
    assert sorted(position["marker"] for position in debate("export").rows) == ["[S]", "[V]"]


def test_within_a_file_and_through_python_an_id_names_one_claim(debate):
    twice = [death("44 BCE", id="1"), death("45 BCE", id="1")]
    assert debate("run", write_claims(twice), "--json").json["invalid"] == 1
    with Orchestrator() as orchestrator:
        assert orchestrator.submit_many(twice)[1].decision == "invalid"


@on_both
@pytest.mark.parametrize("ids", [False, True])
def test_a_corrected_file_replaces_its_typo_in_one_act_that_can_be_undone(debate, ids):
    debate("run", kings(901, 9020, 903, 904, ids=ids))
    done = debate("run", kings(901, 902, 903, ids=ids), "--replace")
    assert (done.status, "withdrew 2 claims" in done.out, "debate undo 1" in done.out) == (0, True, True)
    assert graph(debate) == ["901", "902", "903"]
    assert debate("run", "kings.csv", "--replace").status == 0
    assert debate("history", "--json").json["total"] == 1
    assert debate("undo", 1).status == debate("verify").status == 0
    assert graph(debate) == ["901", "902", "9020", "903", "904"]


def test_the_outcome_is_that_of_the_corrected_file_alone(debate):
    for years in ([901, 9020], [901, 902], [901, 9020, 903], [901, 902, 903]):
        debate("run", kings(*years), "--replace")
    debate("run", "kings.csv", "--ledger", "fresh.db")
    assert outcome(debate("export", "--all").rows) == outcome(debate("export", "--all", "--ledger", "fresh.db").rows)


@pytest.mark.parametrize(
    ("name", "advice"),
    [("kings.csv", "with --replace"), ("new/kings.csv", "with --replace"), ("v2.csv", '--document "kings.csv"')],
)
def test_without_the_flag_a_changed_file_is_recognised(debate, name, advice):
    debate("run", kings(901, 9020, 903))
    assert advice in debate("run", kings(901, 902, 903, name=name)).err
    assert "9020" in graph(debate)
    debate("run", name, "--replace", *["--document", "kings.csv"] * (name == "v2.csv"))
    assert graph(debate) == ["901", "902", "903"]


def test_a_changed_row_with_an_id_is_refused_with_the_way_out(debate):
    debate("run", kings(9010, ids=True))
    done = debate("run", kings(901, ids=True))
    assert (done.status, "to correct that, run it with --replace" in done.err) == (3, True)


def test_a_file_that_only_shares_the_name_is_left_alone(debate):
    debate("run", kings(901, 902))
    assert "no earlier version" in debate("run", kings(801, 802, name="france/kings.csv"), "--replace").err
    assert len(graph(debate)) == 4


def test_a_claim_that_another_file_makes_too_stays_until_both_drop_it(debate):
    debate("run", kings(901, 902), kings(901, 802, 803, name="other.csv"))
    debate("run", kings(900, 902), "--replace")
    assert "901" in graph(debate)
    debate("run", kings(900, 802, 803, name="other.csv"), "--replace")
    assert "901" not in graph(debate)


def test_nothing_is_withdrawn_for_a_file_with_an_invalid_row(debate):
    debate("run", write_claims([death("44 BCE")]))
    done = debate("run", write_claims([death("44 BCE", confidence=7)]), "--replace")
    assert (done.status, "Nothing is withdrawn" in done.err, graph(debate)) == (3, True, ["44 BCE"])


def test_python_replaces_a_document(orchestrator):
    orchestrator.submit_many([death("440 BCE"), death("14 CE", subject="Augustus")], document="Report")
    orchestrator.submit_many([death("44 BCE")], document="Report", replace=True)
    assert [position.object for position in orchestrator.positions()] == ["44 BCE"]
    with pytest.raises(OrchestratorError, match="needs the name of the document"):
        orchestrator.submit_many([], replace=True)


def test_over_http_an_agent_replaces_only_its_own_document(serve, debate):
    site = serve()
    ada, bob = site.as_("agent", "ada"), site.as_("agent", "bob")
    ada.post("/v1/claims?document=notes", json=[death("440 BCE")])
    bob.post("/v1/claims?document=notes&replace=true", json=[death("14 CE", subject="Augustus")])
    assert graph(debate) == ["14 CE", "440 BCE"]
    ada.post("/v1/claims?document=notes&replace=true", json=[death("44 BCE")])
    assert graph(debate) == ["14 CE", "44 BCE"]
    assert ada.post("/v1/claims?replace=true", json=[]).status_code == 422


def test_an_upload_replaces_its_earlier_version(serve, debate):
    site = serve()
    for years, fields in (((901, 9002), {}), ((901, 902), {"replace": "on"})):
        upload(site, Path(kings(*years)).read_bytes(), "kings.csv", **fields)
    assert graph(debate) == ["901", "902"]


@pytest.mark.parametrize("ids", [False, True])
def test_a_renamed_file_replaces_its_earlier_version_also_at_the_second_try(debate, ids):
    debate("run", kings(1900, ids=ids))
    corrected = kings(1909, name="corrected.csv", ids=ids)
    assert "add --document" in debate("run", corrected, "--replace").err
    for options in (["--document", "kings.csv"], []):
        debate("run", corrected, "--replace", *options)
        assert graph(debate) == ["1909"]
