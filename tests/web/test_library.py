"""The library over HTTP and on its page."""

from pathlib import Path

from orchestrator.testing import ScriptedModel
from tests.library.samples import pdf, write
from tests.library.test_commands import DISPUTE, LOG
from tests.support.backends import on_both
from tests.support.browsing import MARKUP, assert_accessible, assert_fits_a_phone, assert_no_markup
from tests.support.uploading import text_of

DOCUMENT = {"id": "logs/1 ?", "title": "Log", "author": "C. Lund", "year": 1802, "tier": "primary", "text": LOG}


@on_both
def test_documents_are_added_listed_searched_and_removed(serve):
    client = serve().client
    client.post("/v1/claims", json=DISPUTE)
    assert client.post("/v1/research", json={"ids": ["primer"]}).status_code == 409
    change = client.post("/v1/library", json=[DOCUMENT, {"id": "a", "text": "A gale."}, {"id": "b"}]).json()
    assert (len(change["added"]), change["topics"], change["problems"][0][:11]) == (2, 1, "document 3:")
    assert client.get("/v1/claims/primer").json()["status"] in ("rejected", "superseded")
    topic = client.get("/v1/positions").json()["items"][0]["topic"]
    assert "Against 9 June 1805" in text_of(client.get(f"/topics/{topic}"))
    assert "--" not in str(change["warnings"])

    first = client.get("/v1/library", params={"limit": 1}).json()
    second = client.get("/v1/library", params={"cursor": first["next"]}).json()
    assert [entry["id"] for entry in first["items"] + second["items"]] == ["a", "logs/1 ?"]
    assert client.get("/v1/library/search", params={"q": "whale"}).json()["items"][0]["document"] == "logs/1 ?"
    assert client.post("/v1/research", json={"ids": ["almanac"]}).json()[0]["claim"] == "almanac"
    assert client.post("/v1/research", json={"ids": ["nothing"]}).status_code == 404

    assert client.delete("/v1/library/logs%2F1%20%3F").json()["withdrawn"] >= 1
    assert client.get("/v1/claims/primer").json()["status"] == "contested"
    assert client.delete("/v1/library/logs%2F1%20%3F").status_code == 404


def test_files_are_sent_with_their_bibliography_and_no_path_is_ever_opened(serve):
    client, private = serve(max_body=0.01, max_upload=0.1).client, Path(write("private.txt", "Private.")).resolve()
    entry = f"@book{{log, title={{Log}}, author={{Lund, C.}}, year=1802, file={{{private}}}}}"
    files = [("file", ("a.bib", entry)), ("file", ("log.txt", LOG + "So. " * 5000)), ("file", ("scan.pdf", pdf([])))]
    change = client.post("/v1/library/files", files=files, data={"tier": "primary"}).json()
    assert [entry["source"]["author"] for entry in change["added"]] == ["C. Lund"]
    assert change["problems"][0].startswith("scan.pdf: is a PDF with no text")

    for body in (str(private), [str(private)], {"path": str(private)}, []):
        assert client.post("/v1/library", json=body).status_code == 422
    assert client.post("/v1/library/files", data={"file": str(private)}).status_code == 422
    assert client.post("/v1/library/files", files={"file": (str(private), b"")}).status_code == 422
    assert client.get("/v1/library/search", params={"q": "private"}).json() == {"items": []}
    assert client.post("/v1/library/files", files={"file": ("a.txt", "So. " * 30_000)}).status_code == 413
    assert client.post("/v1/library", json={"id": "a", "text": "So. " * 5000}).status_code == 413


def test_a_request_does_not_wait_for_a_models_debate(serve):
    client = serve(model=ScriptedModel()).client
    client.post("/v1/claims", json=DISPUTE)
    added = client.post("/v1/library", json=DOCUMENT | {"tier": "tertiary"})
    assert (added.status_code, added.json()["pending"]) in ((200, 0), (202, 1))
    assert len(added.json()["added"]) == 1


def test_each_role_is_offered_only_what_it_may_do(serve):
    running = serve()
    running.client.post("/v1/library", json=DOCUMENT)
    position = running.client.post("/v1/claims", json=DISPUTE[0]).json()["position"]
    offered = {}
    for role in ("reader", "agent", "reviewer"):
        client = running.as_(role)
        words = text_of(client.get("/library")) + text_of(client.get(f"/positions/{position}", follow_redirects=True))
        offered[role] = [offer in words for offer in ("C. Lund", "Look in the library", "Add documents", "Remove")]
    assert offered == {
        "reader": [True, False, False, False],
        "agent": [True, True, False, False],
        "reviewer": [True] * 4,
    }


def test_the_page_does_it_all_without_scripts(serve, new_page):
    running, page = serve(), new_page(java_script_enabled=False)
    position = running.client.post("/v1/claims", json=DISPUTE[0]).json()["position"]
    page.goto(f"{running.url}/library")
    page.get_by_label("Files").set_input_files([write("log.txt", LOG), write("scan.pdf", pdf([]))])
    page.get_by_label("Author").fill("C. Lund")
    page.get_by_label("Tier").select_option("primary")
    page.get_by_role("button", name="Add", exact=True).click()
    assert "Added 1 document" in page.locator("main").inner_text()
    assert "scan.pdf: is a PDF with no text" in page.get_by_role("alert").inner_text()

    page.get_by_label("Words or a question").fill("whales")
    page.get_by_role("button", name="Search").click()
    assert page.locator("mark").first.inner_text() == "whale"

    page.goto(f"{running.url}/positions/{position}")
    page.get_by_role("button", name="Look in the library").click()
    assert "Stated in" in page.locator(".searches").inner_text()

    page.goto(f"{running.url}/library")
    page.get_by_role("link", name="Remove").click()
    page.get_by_role("button", name="Remove it").click()
    assert "Removed 1 document. Withdrew" in page.get_by_role("status").first.inner_text()


def test_the_pages_are_accessible_fit_a_phone_and_show_markup_as_text(serve, page):
    running = serve()
    running.client.post("/v1/library", json={"id": MARKUP, "title": MARKUP, "text": f"A gale. {MARKUP} {'x' * 200}"})
    page.goto(f"{running.url}/library")
    steps = (
        lambda: page.get_by_text("Add documents").click(),
        lambda: page.get_by_role("link", name="Remove").click(),
        lambda: page.goto(f"{running.url}/library?q=gale"),
    )
    for step in steps:
        step()
        page.wait_for_load_state()
        assert_no_markup(page)
        if "remove" not in page.url:  # which has nothing but the site's usual parts
            assert_accessible(page)
        assert_fits_a_phone(page)
