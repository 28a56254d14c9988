"""Topics, claims and debates in real Chromium."""

import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from orchestrator import Orchestrator
from orchestrator.testing import ScriptedModel
from orchestrator.web.html.addresses import claim_url
from tests.support.browsing import MARKUP, assert_accessible, assert_fits_a_phone, assert_no_markup
from tests.support.helpers import cited, death

PASSAGE = "Our authors differ. Caesar perhaps died in 44 BCE, on the Ides."
CLAIMS = [
    death("44 BCE", cited("Almanac", "tertiary", passage=PASSAGE), id="ides"),
    death("40 BCE", cited("Primer", "tertiary")),
]


def advocate(prompt):
    """Quotes the passage truly and then falsely, with a motion on each."""
    hedged = next(position for position in prompt.positions if "44 BCE" in str(position["statement"]))
    source = hedged["sources"][0]["id"]
    steps = [
        {"marker": "V", "text": "It hedges.", "cites": [{"ref": source, "quote": "PERHAPS died in 44 BCE"}]},
        {"marker": "V", "text": "It is late.", "cites": [{"ref": source, "quote": "written long after"}]},
    ]
    motions = [
        {"action": "add_modifier", "position": hedged["id"], "source": source, "modifier": name, "steps": [step]}
        for step, name in ((1, "primary_ambiguous"), (2, "later_interpretation"))
    ]
    return prompt.argument(steps, motions)


@pytest.fixture
def held():
    """The id of a debate in `ledger.db`: two openings and a ruling, then two rebuttals and a ruling."""
    with Orchestrator(model=ScriptedModel(advocate=advocate, judge=lambda prompt: prompt.verdict(True))) as opened:
        return opened.submit_many(CLAIMS)[0].debate


def step_through(page):
    on_stage, place = page.locator(".scene:visible"), page.locator("#place")
    expect(on_stage).to_have_count(1)
    expect(place).to_have_text("Turn 1 of 6")
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    expect(on_stage).to_contain_text("Upheld")
    expect(on_stage).to_contain_text("falls from 0.60 to 0.50")
    page.get_by_role("button", name="Previous").click()
    expect(place).to_have_text("Turn 2 of 6")
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    expect(on_stage).to_contain_text("Stopped after 2 rounds")
    page.get_by_role("link", name="Step 2:").click()
    expect(page.locator("#step-2")).to_be_in_viewport()
    expect(place).to_have_text("Turn 1 of 6")
    page.get_by_role("button", name="Show all").click()
    expect(on_stage).to_have_count(7)


def test_a_debate_is_stepped_through_with_its_quotations_and_what_was_struck_out(held, serve, page):
    page.goto(f"{serve().url}/debates/{held}")
    assert page.locator("main").inner_text().lstrip("! \n").startswith("WARNING: This analysis contains 4 speculative")
    expect(page.get_by_text("Replays to the same result")).to_be_visible()
    expect(page.locator("#step-1 blockquote")).to_have_text(PASSAGE)
    expect(page.locator("#step-1 mark")).to_have_text("perhaps died in 44 BCE")
    expect(page.locator("#step-2 del")).to_have_text("written long after")
    expect(page.locator("#step-2")).to_contain_text("Demoted from [V] by the check")
    expect(page.locator("#turn-1 .motions del")).to_contain_text("later interpretation")
    expect(page.locator("#turn-1")).to_contain_text("Struck out by the check: it rests on a speculative step")
    expect(page.locator(".margin tbody tr").last).to_contain_text("0.600.500.50")
    expect(page.locator(".chart polyline")).to_have_count(2)
    step_through(page)
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_without_scripts_every_turn_shows(held, serve, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(f"{serve().url}/debates/{held}")
    assert page.locator(".scene:visible").count() == 7
    assert not page.locator(".stepper").is_visible()


def test_the_single_file_works_from_disk_and_is_the_one_that_the_page_saves(held, debate, serve, page):
    saved = Path("debate.html").resolve()
    saved.write_text(debate("show", held, "--format", "html").out, encoding="utf-8")
    page.goto(f"{serve().url}/debates/{held}")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save as one file").click()
    assert download.value.path().read_text(encoding="utf-8") == saved.read_text(encoding="utf-8")

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(saved.as_uri())
    step_through(page)
    assert asked == [saved.as_uri()]
    assert_accessible(page)


def test_markup_in_a_claim_a_source_or_a_reply_stays_text(debate, serve, page):
    unbroken = "long" * 100
    source = cited(MARKUP, "tertiary", passage=f"{MARKUP} {unbroken}", url="javascript:alert(3)", note=MARKUP)
    fields = {"subject": MARKUP, "agent": unbroken, "predicate": unbroken, "exclusive": True, "reasoning": "It fits."}
    model = ScriptedModel(
        advocate=lambda prompt: prompt.argument([{"marker": "~", "text": f"Said: {MARKUP}", "doubt": MARKUP}])
    )
    with Orchestrator(model=model) as opened:
        result, _ = opened.submit_many(
            [death(MARKUP, source, id=MARKUP, **fields), death(unbroken, cited("رسالة", "tertiary"), **fields)]
        )
    site = serve().url
    addresses = [f"{site}/positions/{result.position}", site + claim_url(MARKUP), f"{site}/debates/{result.debate}"]
    for number, name in enumerate((result.position, result.debate)):
        (saved := Path(f"{number}.html").resolve()).write_text(debate("show", name, "--format", "html").out, "utf-8")
        addresses.append(saved.as_uri())
    for address in addresses:
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.evaluate("document.getElementById('all')?.click()")
        assert_no_markup(page)
        assert_fits_a_phone(page)
        assert page.locator("[href^=javascript]").count() == 0
    expect(page.locator("#step-1")).to_contain_text(f"Said: {MARKUP}")


def test_a_sentence_that_opens_with_a_quotation_in_arabic_still_runs_left_to_right(serve, page):
    running = serve()
    values = (f"نولا {MARKUP}", "روما")
    result, _ = running.engine.run([death(v, cited(v), predicate="place", exclusive=True) for v in values]).results
    page.goto(f"{running.url}/positions/{result.position}")
    expect(page.locator(".rules li > bdi").first).to_have_css("direction", "ltr")
    expect(page.locator(".rules bdi bdi").first).to_have_css("direction", "rtl")
    assert_no_markup(page)


def test_a_topic_and_a_claim_are_accessible(held, serve, page):
    page.goto(f"{serve().url}/claims/ides")
    assert_accessible(page)
    page.get_by_role("link", name="Caesar: date of death").click()
    leader, other = (card.bounding_box() for card in page.locator(".position").all())
    assert leader["y"] == other["y"]
    assert_accessible(page)
    page.get_by_role("link", name="Replay the debate").click()
    assert page.url.endswith(held)


def test_the_page_of_a_pending_debate_follows_it_to_the_end(serve, page):
    may_speak, may_rule = threading.Event(), threading.Event()
    model = ScriptedModel(
        advocate=lambda prompt: may_speak.wait(60) and advocate(prompt),
        judge=lambda prompt: may_rule.wait(60) and prompt.verdict(),
    )
    running = serve(model=model)
    try:
        pending = running.app.state.site.backlog.submit(CLAIMS).results[0]
        page.goto(f"{running.url}/positions/{pending.position}")
        page.get_by_role("link", name="Follow the debate").click()
        expect(page.get_by_text("Nobody has spoken yet")).to_be_visible()
        may_speak.set()
        expect(page.locator("#step-1 mark")).to_have_text("perhaps died in 44 BCE", timeout=20_000)
        expect(page.get_by_text("This debate is pending")).to_be_visible()
    finally:
        may_speak.set()
        may_rule.set()
    expect(page.get_by_text("Replays to the same result")).to_be_visible(timeout=20_000)
