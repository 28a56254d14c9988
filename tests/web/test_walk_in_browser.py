"""A reviewer's first hour, on the project's own example and with no terminal."""

from playwright.sync_api import expect

from tests.support.helpers import EXAMPLE


def test_upload_queue_replay_ruling_and_undo(page, serve, debate):
    claims, _, config = EXAMPLE
    page.goto(serve(config=config).url)
    page.get_by_role("link", name="Upload a file of claims").click()
    page.get_by_label("File of claims").set_input_files(claims)
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("main")).to_contain_text("30 new claims stored", timeout=60_000)
    unruled = debate("export", "--all").rows

    page.get_by_role("navigation").get_by_role("link", name="Review").click()
    item = page.locator(".item", has_text="Augustus: reign end")
    item.get_by_role("link", name="Replay the debate").click()
    expect(page.get_by_text("Replays to the same result")).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#turn-2")).to_be_visible()

    page.go_back()
    item.get_by_label("14 BC").check()
    item.get_by_label("Why?").fill("The notes know best.")
    item.get_by_label("Your name").fill("Ada")
    with page.expect_navigation():
        item.get_by_role("button").click()
    expect(item).to_have_count(0)
    ruled = {p["object"]: p["status"] for p in debate("export", "--all").rows if p["predicate"] == "reign end"}
    assert ruled == {"14 BC": "provisional", "0014-08-19": "superseded"}

    with page.expect_navigation():
        page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(item).to_be_visible()
    assert debate("export", "--all").rows == unruled
    assert debate("verify").status == debate("replay", "--all").status == 0
