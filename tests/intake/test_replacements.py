"""The act by which a run withdraws what the new version of a file no longer claims."""

import pytest

from orchestrator.errors import CannotBeDone, UnknownId
from orchestrator.ledger import track_records
from orchestrator.ledger.acts import replaced_claims
from orchestrator.ledger.ledger import Ledger
from orchestrator.review.acts import carry_out
from orchestrator.schema.acts import Replace
from orchestrator.services.upkeep import resolve_again
from tests.support.acting import SIGNED, standing, submit
from tests.support.backends import on_both
from tests.support.helpers import cited, death

TYPO = death("440 BCE", cited("Suetonius"), id="typo")
RIGHT = death("44 BCE", cited("Primer", "tertiary"), id="right")


def replace(ledger, **lists):
    done = carry_out(ledger, Replace(action="replace", name="kings.csv", why="A new version.", **lists), "Ada")
    resolve_again(ledger, done.topics)


def test_it_withdraws_just_its_claims_and_is_undone_exactly(debate):
    submit(TYPO, RIGHT, ledger="ledger.db")
    before = debate("export", "--all").rows
    with Ledger("ledger.db") as ledger:
        replace(ledger, claims=["typo"])
        assert track_records.last_evidence(ledger) == track_records.last_act(ledger, ["replace"])
    assert standing(debate) == {"44 BCE": "provisional*"}
    assert "new version of kings.csv no longer makes it" in debate("show", "typo", "--json").json["reason"]
    [done] = debate("history", "--json").json["interventions"]
    assert done["summary"] == "Replaced kings.csv: withdrew 1 claim that its new version no longer makes."
    assert done["act"] == {"action": "replace", "name": "kings.csv", "why": done["why"], "withdrawn": 1, "restored": 0}
    debate("undo", "1", *SIGNED)
    assert debate("export", "--all").rows == before
    with Ledger("ledger.db") as ledger:
        replace(ledger, claims=["typo"])
    [again] = submit(TYPO | {"id": "again"}, ledger="ledger.db")
    assert again.status == "accepted"
    assert debate("verify").status == 0


@on_both
def test_the_latest_that_names_a_claim_decides(serve):
    site = serve()
    client, ledger, ids = site.client, site.engine.ledger, ["typo", "right"]
    client.post("/v1/claims", json=[TYPO, RIGHT])

    def out():
        found = {key for key in ids if client.get(f"/v1/claims/{key}").json()["decision"] == "withdrawn"}
        assert replaced_claims(ledger.db, ids) == found
        return found

    replace(ledger, claims=ids)
    assert out() == {"typo", "right"}
    replace(ledger, restored=["right"])
    assert out() == {"typo"}
    replace(ledger, claims=["right"], restored=["typo"])
    assert out() == {"right"}
    for address in ("/history", "/claims/right"):
        assert "no longer makes, and restored 1 claim that an earlier" in client.get(address).text
    client.post("/v1/interventions/3/undo")
    assert out() == {"typo"}
    client.post("/v1/interventions/2/undo")
    assert out() == {"typo", "right"}


def test_it_restores_nothing_that_a_person_withdrew_and_only_a_run_makes_it(serve):
    site = serve()
    client, ledger = site.client, site.engine.ledger
    client.post("/v1/claims", json=[TYPO, RIGHT])
    client.post("/v1/interventions", json={"action": "withdraw_claim", "claim": "typo", "why": "Forged."})
    replace(ledger, restored=["typo"])
    assert "Forged." in client.get("/v1/claims/typo").json()["reason"]
    act = {"action": "replace", "name": "kings.csv", "claims": ["right"], "why": "So."}
    assert client.post("/v1/interventions", json=act).status_code == 422
    form = {"choice": "action=replace&name=kings.csv", "why": "So.", "who": "Ada"}
    assert site.post_form("/act/decide", form).status_code == 422
    for lists in ({}, {"claims": ["right"], "restored": ["right"]}, {"claims": ["right", "nothing"]}):
        with pytest.raises((CannotBeDone, UnknownId)):
            replace(ledger, **lists)
    assert len(client.get("/v1/interventions").json()["items"]) == 2
