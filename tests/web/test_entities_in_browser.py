"""Entities over HTTP and in the pages."""

from playwright.sync_api import expect

from tests.support.browsing import assert_accessible, assert_fits_a_phone
from tests.support.helpers import cited, death

NAMES = ("Geta", "Publius Septimius <b>Geta</b>")
CLAIMS = [death("211", cited(f"Book {number}", "tertiary"), subject=name) for number, name in enumerate(NAMES)]


def test_a_reviewer_goes_from_the_queue_to_the_evidence_joins_two_names_and_undoes_it(serve, page):
    running = serve()
    running.engine.run(CLAIMS)
    page.goto(f"{running.url}/review")
    page.get_by_role("link", name="Compare the names").click()
    expect(page.get_by_role("row", name="date of death")).to_contain_text("211 Book 0")
    assert_accessible(page)
    form = page.locator("section form")
    form.get_by_text("They are one").click()
    form.get_by_label("Why?").fill("One emperor.")
    form.get_by_label("Your name").fill("Mary")
    form.get_by_role("button", name="Record it").click()
    expect(page.get_by_text("Also called")).to_contain_text("<b>Geta</b>")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="May be one")).to_be_visible()
    page.goto(f"{running.url}/entities")
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_names_are_listed_and_joined_over_http(serve):
    client = serve().client
    client.post("/v1/claims", json=CLAIMS)
    first = client.get("/v1/entities?limit=1").json()
    assert len(first["items"] + client.get("/v1/entities", params={"cursor": first["next"]}).json()["items"]) == 2
    act = {"action": "join", "names": first["items"][0]["suggestions"][0]["names"], "why": "One emperor."}
    assert client.post("/v1/interventions", json=act).is_success
    [entity] = client.get("/v1/entities?name=geta").json()["items"]
    assert set(client.get(f"/v1/entities/{entity['id']}").json()["names"]) == set(NAMES)
    assert len(client.get("/v1/positions", params={"subject": entity["id"]}).json()["items"][0]["claims"]) == 2
