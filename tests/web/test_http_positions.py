"""Listings and look-ups, over HTTP."""

import pytest

from orchestrator.ledger.ledger import Ledger
from orchestrator.web.api import upkeep
from tests.support.backends import on_both
from tests.support.helpers import EXAMPLE, cited, close_calls, death


def pages(client, path, **params):
    while True:
        page = client.get(path, params=params).raise_for_status().json()
        yield page["items"]
        if page["next"] is None:
            return
        params["cursor"] = page["next"]


def listed(client, path="/v1/positions", **params):
    return [item for page in pages(client, path, **params) for item in page]


@pytest.fixture
def rome(debate, serve):
    debate("run", *EXAMPLE)
    return serve().client


@on_both
def test_the_pages_make_up_the_export(rome, debate):
    for flags in ((), ("all",), ("leading",)):
        exported = debate("export", *(f"--{flag}" for flag in flags)).rows
        for limit in (1, 4, len(exported)):
            found = list(pages(rome, "/v1/positions", limit=limit, **dict.fromkeys(flags, True)))
            assert all(found)
            assert [item for page in found for item in page] == exported


@on_both
def test_filters_by_subject_and_status(rome, debate):
    every = debate("export", "--all").rows
    caesar = [row for row in every if row["subject"] == "Julius Caesar"]
    assert len(caesar) > 2
    assert listed(rome, subject="julius  CAESAR", all=True, limit=2) == caesar
    assert listed(rome, subject="Nobody") == []
    out = [row for row in every if row["status"] in ("rejected", "held")]
    assert out
    assert listed(rome, status=["rejected", "held"], limit=1) == out


def test_claims_that_arrive_between_pages_make_nothing_slip(serve):
    client = serve().client
    client.post("/v1/claims", json=close_calls(6))
    before, seen = {row["id"] for row in listed(client)}, []
    for number, page in enumerate(pages(client, "/v1/positions", limit=3)):
        seen += [row["id"] for row in page]
        client.post("/v1/claims", json=death("1 CE", subject=f"An early subject {number}"))
    assert sorted(seen) == sorted(before)


@on_both
def test_a_long_statement_makes_no_long_cursor(serve):
    client = serve().client
    client.post("/v1/claims", json=[death("1 CE", subject="é" * 30_000 + last) for last in "abc"])
    assert len(client.get("/v1/positions?limit=1").json()["next"]) < 100
    assert [row["subject"][-1] for row in listed(client, limit=1)] == ["a", "b", "c"]


def test_a_listing_brings_the_track_records_up_to_date(serve, debate):
    client = serve().client
    for name in ("Livy", "Dio"):
        client.post("/v1/claims", json=death("44 BCE", cited(name)))
    served = client.get("/v1/sources").json()
    assert {source["name"] for source in served["sources"]} == {"Livy", "Dio"}
    assert served == debate("sources", "--json").json


def test_a_listing_does_not_wait_for_ever_for_the_track_records(serve, monkeypatch):
    client = serve().client
    client.post("/v1/claims", json=death("44 BCE", "Livy"))
    with monkeypatch.context() as patch, Ledger("ledger.db") as other, other.db.transaction(write=True):
        patch.setattr(upkeep, "PATIENCE_SECONDS", 0.1)
        stale = client.get("/v1/positions")
    assert (stale.headers["Track-Records"], len(stale.json()["items"])) == ("stale", 1)
    assert "Track-Records" not in client.get("/v1/positions").headers


def test_a_position_and_its_topic_are_as_the_command_shows_them(rome, debate):
    position = listed(rome, status="contested")[0]
    assert rome.get(f"/v1/positions/{position['id']}").json() == position
    assert rome.get(f"/v1/topics/{position['topic']}").json() == debate("show", position["topic"], "--json").json


def test_a_bad_parameter_or_an_unknown_id_is_named(rome):
    for path in ("positions", "review", "interventions"):
        for name, value in (
            ("limit", "0"),
            ("limit", "1001"),
            ("cursor", "é"),
            ("cursor", "bnVsbA"),
            ("cursor", "LTE"),
        ):
            response = rome.get(f"/v1/{path}", params={name: value})
            assert (response.status_code, response.json()["detail"].partition(":")[0]) == (422, name)
    assert "'accepted'" in rome.get("/v1/positions?status=good").json()["detail"]
    for path in ("claims", "positions", "topics", "debates"):
        response = rome.get(f"/v1/{path}/no%00ne")
        assert (response.status_code, response.json()["detail"][:11]) == (404, "there is no")
