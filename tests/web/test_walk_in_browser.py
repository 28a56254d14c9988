"""A historian's first hour, with no terminal."""

import io
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

from orchestrator.services.setup import ModelChoice
from tests.support.browsing import MARKUP, assert_accessible, assert_fits_a_phone, assert_no_markup

SHEET = [
    ["Ships of the line"],
    ["Vessel", "Launched", "Yard", "Shelf", "Where I found it"],
    ["Fram", 1892, "Larvik", "B7", "Maritime encyclopedia"],
    ["Fram", 1829, "Larvik", MARKUP, "Quiz book"],
    ["Endeavour", 1764, "Whitby", "B9", "Maritime encyclopedia"],
]
PATIENT = {"timeout": 60_000}


def click(page, words):
    page.get_by_role("button", name=words, exact=True).click()


def check(page, heading):
    expect(page.get_by_role("heading", name=heading)).to_be_visible(**PATIENT)
    assert_accessible(page)
    assert_fits_a_phone(page)


def workbook():
    book = openpyxl.Workbook()
    for row in SHEET:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return {"name": "ships.xlsx", "mimeType": "application/octet-stream", "buffer": content.getvalue()}


def test_from_a_wide_sheet_to_a_ruling_and_a_workbook(page, serve, database, server, debate):
    """On PostgreSQL, with the debate held by a model behind a mock server."""
    page.goto(serve(database, model=ModelChoice(server.options[1], server.options[3])).url)
    page.get_by_role("link", name="Upload a file of claims").click()
    check(page, "What you can send")
    page.get_by_label("File of claims").set_input_files(workbook())
    click(page, "Upload")

    check(page, "What does each column hold?")
    assert_no_markup(page)
    page.get_by_label("Shelf Holds").select_option("meta")
    page.get_by_label("Where I found it Holds").select_option("source")
    expect(page.get_by_label("Name of the property in Shelf")).to_be_hidden()
    page.get_by_label("Name of the property in Yard").fill("built at")
    click(page, "Continue")

    check(page, "How good is each source?")
    page.get_by_label("Tier of Maritime encyclopedia").select_option("secondary_populist")
    page.get_by_label("Tier of Quiz book").select_option("tertiary")
    click(page, "Preview")
    check(page, "What would happen")
    expect(page.locator("main")).to_contain_text("6 new claims would be stored")
    assert not server.prompts
    click(page, "Add to the ledger")
    expect(page.locator("main")).to_contain_text("of which 1 is contested", **PATIENT)
    assert server.prompts

    page.get_by_role("link", name="Review what is in doubt").click()
    item = page.locator(".item", has_text="Fram: launched")
    item.get_by_role("link", name="Replay the debate").click()
    expect(page.get_by_text("Replays to the same result")).to_be_visible()
    expect(page.locator("main")).to_contain_text("openai:mock")
    page.go_back()
    item.get_by_label("1892").check()
    item.get_by_label("Why?").fill("The quiz book has turned two figures round.")
    item.get_by_label("Your name").fill("Ada")
    with page.expect_navigation():
        item.get_by_role("button").click()
    expect(item).to_have_count(0)

    page.get_by_role("navigation").get_by_role("link", name="Settings").click()
    check(page, "Values that can be read in two ways")
    expect(page.get_by_label("Values of launched")).to_have_value("one")

    page.get_by_role("navigation").get_by_role("link", name="Export").click()
    page.get_by_label("Excel").check()
    with page.expect_download() as download:
        click(page, "Download")
    book = openpyxl.load_workbook(io.BytesIO(Path(download.value.path()).read_bytes()))
    said = " ".join(str(cell) for row in book.worksheets[0].values for cell in row)
    assert [word in said for word in ("1892", "1764", "built at", "B7")] == [True, True, True, False]
    standing = debate("export", "--ledger", database).rows
    assert [p["object"] for p in standing if (p["subject"], p["predicate"]) == ("Fram", "launched")] == ["1892"]
    assert debate("verify", "--ledger", database).status == 0
