"""Overview, search, sources, upload and download, in real Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browsing import MARKUP, assert_accessible, assert_fits_a_phone, assert_no_markup
from tests.support.copiers import World
from tests.support.helpers import close_calls, death
from tests.support.uploading import lines_of

PATIENT = {"timeout": 60_000}


def choose(page, url, name, content):
    page.goto(f"{url}/upload")
    page.get_by_label("File of claims").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    )
    page.get_by_role("button", name="Upload").click()


def upload(page, url, name, content):
    choose(page, url, name, content)
    for button in ("Continue", "Add at once"):
        page.get_by_role("button", name=button).click()


def assert_fit_for_use(page):
    assert_accessible(page)
    assert_fits_a_phone(page)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def test_from_the_overview_through_a_search_to_a_download(page, serve, debate):
    rows = ["Nero,date of death,68,Dio,primary", "Otho,date of death,69,Tacitus,primary"]
    Path("emperors.csv").write_text("\n".join(["subject,predicate,object,source,tier", *rows]))
    debate("run", "emperors.csv")
    page.goto(serve().url)
    expect(page.get_by_role("region", name="Recent runs")).to_contain_text("emperors.csv")
    page.get_by_role("link", name="What stands").click()
    expect(page.locator(".results > li")).to_have_count(2)
    page.get_by_label("Source", exact=True).fill("tacit")
    page.keyboard.press("Enter")
    expect(page.locator(".results a")).to_have_text(["Otho, date of death: 69"])
    page.locator(".results a").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Otho")

    page.get_by_role("link", name="Export").click()
    assert_fit_for_use(page)
    page.get_by_label("Turtle").check()
    page.get_by_label("Everything").check()
    written = debate("export", "--all", "--format", "turtle").out.encode()
    assert downloaded(page, page.get_by_role("button", name="Download")) == ("positions-all.ttl", written)


@pytest.mark.parametrize("has_scripts", [True, False])
def test_progress_ends_in_the_report_by_itself(new_page, serve, has_scripts):
    page, running = new_page(java_script_enabled=has_scripts), serve()
    with running.engine.ledger.db.transaction(write=True):  # which holds the job up
        upload(page, running.url, "slow.jsonl", lines_of(close_calls(2)))
        expect(page.get_by_role("status").first).to_contain_text("reading the file")
        if has_scripts:
            assert_accessible(page)
    expect(page).to_have_title("Finished: slow.jsonl · Debate", **PATIENT)
    expect(page.get_by_role("status")).to_contain_text("4 new claims stored")


def test_a_file_over_the_limit_is_not_sent(page, serve):
    choose(page, serve(max_upload=0.001).url, "large.csv", "x" * 2000)
    assert "over the limit of 0.001 MB" in page.get_by_label("File of claims").evaluate(
        "field => field.validationMessage"
    )
    assert page.url.endswith("/upload")


def test_markup_stays_text_and_full_pages_are_accessible(page, serve):
    claims, _ = World(independent=(0.8,) * 4, copiers=4, questions=40).generate("date", seed=1)
    claims = [claim | {"predicate": "date of birth"} for claim in claims]
    claims = [claim | {"source": MARKUP} if claim["source"] == "copier-0.example" else claim for claim in claims]
    claims += [death(value, value, subject=MARKUP, agent=MARKUP) | {"confidence": 0.7} for value in ("14 BC", "AD 14")]
    claims += [death("1", id=MARKUP), death("2", id=MARKUP)]
    url, name = serve().url, "<img class=injected src=x onerror=alert(3)>.jsonl"
    upload(page, url, name, lines_of(claims))
    expect(page).to_have_title(f"Finished: {name} · Debate", **PATIENT)

    def check():
        assert_no_markup(page)
        assert_fit_for_use(page)

    check()
    page.goto(url)
    expect(page.get_by_role("region", name="Recent runs")).to_contain_text(name)
    check()
    page.get_by_label("Search the claims").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Words")).to_have_value(MARKUP)
    check()
    page.goto(f"{url}/sources")
    check()
    page.get_by_role("rowheader").get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    check()
    page.get_by_role("link", name="See what it claims").click()
    expect(page.get_by_role("heading", level=2)).to_have_text("40 positions")

    page.go_back()
    page.get_by_text("Withdraw this source").click()
    page.get_by_label("Why?").fill("It copies")
    page.get_by_label("Your name").fill("Ada")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("main")).to_contain_text("This takes out 40 claims")
    page.get_by_role("button", name="Withdraw them").click()
    expect(page.locator("main")).to_contain_text("Ada withdrew this source")
    page.goto(f"{url}/search?source=injected")
    expect(page.get_by_role("heading", level=2)).to_have_text("Nothing matches")
