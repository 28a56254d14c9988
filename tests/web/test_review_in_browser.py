"""The review queue and the last word, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import MARKUP, assert_accessible, assert_fits_a_phone, assert_no_markup
from tests.support.helpers import cited, close_calls, death
from tests.support.serving import serving

expect.set_options(timeout=20_000)


def slip(subject):
    """The first leads."""
    return [
        death("14 CE", cited("Annals", "secondary_populist"), subject=subject, id=f"{subject}/1", agent="annalist"),
        death("14 BCE", cited("Notes", "tertiary"), subject=subject, id=f"{subject}/2", agent="indexer"),
    ]


@pytest.fixture
def site():
    with serving() as running:
        running.engine.run([*slip("Augustus"), *slip("Livia"), *slip("Tiberius")])
        yield running


def statuses(site, subject):
    found = site.client.get("/v1/positions", params={"subject": subject, "all": True}).json()["items"]
    return {position["object"]: position["status"] for position in found}


def focused(page):
    return page.locator(".item:focus-within h3")


def notice(page):
    return page.get_by_role("status")


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def leaving(page, *pressed):
    with page.expect_navigation():
        keys(page, *pressed)


def decide(page, choice, why="I have checked.", within=None):
    form = (within or page).locator("form.act", has=page.get_by_label(choice)).first
    form.get_by_label(choice).check()
    form.get_by_label("Why?").fill(why)
    form.get_by_label("Your name").fill("Mary")
    with page.expect_navigation():
        form.get_by_role("button").click()


def open_topic(page, site, subject):
    page.goto(f"{site.url}/review")
    with page.expect_navigation():
        page.get_by_role("link", name=f"{subject}: date of death").click()


def test_back_shows_the_queue_as_it_is_and_returns_what_a_refused_form_held(site, page):
    page.goto(f"{site.url}/review")
    page.evaluate("document.querySelector('[name=csrf]').value = 'from_before_a_restart'")
    decide(page, "14 BCE", "It took me an hour to write this")
    expect(page.locator("h1")).to_have_text("That page was out of date")
    page.go_back()
    expect(page.get_by_label("14 BCE").first).to_be_checked()
    expect(page.get_by_label("Why?").first).to_have_value("It took me an hour to write this")
    with page.expect_navigation():
        page.get_by_role("button", name="Record it").click()
    page.go_back()
    expect(page.locator(".item")).to_have_count(2)
    expect(page.locator("[name=choice]:checked")).to_have_count(0)


def test_the_queue_is_worked_by_keyboard_alone(site, page):
    page.goto(f"{site.url}/review")
    keys(page, "j", "ArrowDown", "j", "k")
    expect(focused(page)).to_contain_text("Livia")
    keys(page, "Control+k", "Alt+j", "1", "Escape")
    expect(page.locator("input:checked[name=choice]")).to_have_count(0)
    keys(page, "2")
    page.keyboard.type("jk 1 ab u? are only letters here")
    keys(page, "Tab")
    page.keyboard.type("Mary Ó")
    leaving(page, "Enter")
    expect(focused(page)).to_contain_text("Tiberius")
    expect(notice(page)).to_contain_text("14 BCE")
    assert statuses(site, "Livia")["14 CE"] == "superseded"

    leaving(page, "u")
    expect(notice(page)).to_contain_text("Undone")
    expect(focused(page)).to_contain_text("Livia")
    assert set(statuses(site, "Livia").values()) == {"contested"}

    leaving(page, "Enter")
    expect(page.locator("h1")).to_contain_text("Livia")
    leaving(page, "n")
    leaving(page, "q")
    expect(focused(page)).to_contain_text("Tiberius")
    keys(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Both stand")
    assert_accessible(page)
    keys(page, "Escape", "a")
    page.keyboard.type("No way to tell")
    leaving(page, "Enter")
    leaving(page, "a", "Enter")  # the name and the reason are remembered
    keys(page, "b")
    page.keyboard.type("Two calendars")
    leaving(page, "Enter")
    expect(page.locator("main")).to_contain_text("Nothing needs a look")

    page.goto(f"{site.url}/history")
    assert page.locator("blockquote").all_inner_texts() == [
        "Two calendars",
        "No way to tell",
        "No way to tell",
        "jk 1 ab u? are only letters here",
    ]
    expect(page.locator(".acts > li", has_text="Mary Ó")).to_have_count(4)


def test_it_all_works_without_scripts(site, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(f"{site.url}/review")
    decide(page, "Rule for 14 CE")
    expect(page.locator(".item:target")).to_contain_text("Livia")
    expect(page.get_by_label("Your name").first).to_have_value("Mary")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".item:target")).to_contain_text("Augustus")


def test_a_group_is_paged_through_or_left_in_one_act(site, page):
    site.engine.run(close_calls(22))
    page.goto(f"{site.url}/review")
    expect(page.locator(".item")).to_have_count(4)
    assert_accessible(page)
    assert_fits_a_phone(page)
    leaving(page, *"jjjj", "Enter")
    expect(page.locator("h1")).to_contain_text("22 topics")
    leaving(page, *"j" * 20)
    expect(page.locator(".item")).to_have_count(2)
    decide(page, "Leave all 22")
    expect(page.locator(".item")).to_have_count(3)
    leaving(page, "u")
    expect(focused(page)).to_contain_text("22 topics")


def test_new_evidence_returns_a_ruled_topic_to_the_head_of_the_queue(site, page):
    open_topic(page, site, "Tiberius")
    page.get_by_text("Decide on this position").first.click()
    decide(page, "Rule that it is right")
    assert page.locator(".item h3").all_inner_texts() == ["Augustus: date of death", "Livia: date of death"]
    site.client.post("/v1/claims", json=death("14 BCE", cited("Fasti"), subject="Tiberius")).raise_for_status()
    page.goto(f"{site.url}/review")
    expect(page.locator(".cause").first).to_have_text("New evidence against a person's choice")
    expect(page.locator(".item").first).to_contain_text("Tiberius")
    assert statuses(site, "Tiberius")["14 BCE"] == "rejected"


def test_a_stale_page_shows_what_is_new_and_keeps_the_reason(site, page):
    page.goto(f"{site.url}/review")
    site.engine.run([death("19 CE", cited("Epitome", "tertiary"), subject="Augustus")])
    decide(page, "Rule for 14 CE", "Suetonius is clear")
    expect(page.get_by_role("alert")).to_contain_text("has changed")
    expect(page.locator("main")).to_contain_text("Epitome")
    expect(page.get_by_label("Why?")).to_have_value("Suetonius is clear")
    assert set(statuses(site, "Augustus").values()) == {"contested"}
    assert_accessible(page)
    page.get_by_role("button", name="Record it").click()
    expect(notice(page)).to_contain_text("Act 1")


def test_relations_are_corrected_within_a_topic_and_across_two(site, page):
    open_topic(page, site, "Livia")
    page.get_by_text("Decide on the topic as a whole").click()
    decide(page, "These two do not conflict")
    assert set(statuses(site, "Livia").values()) == {"provisional"}

    site.engine.run([death("14 CE", cited("Dio"), subject="Octavian", id="other")])
    open_topic(page, site, "Augustus")
    page.get_by_text("Decide on this position").first.click()
    page.get_by_role("link", name="the same as a position on another").first.click()
    page.get_by_label("A subject").fill("octavian")
    leaving(page, "Enter")
    assert_accessible(page)
    decide(page, "Octavian")
    expect(notice(page)).to_contain_text("Act 2")
    one, other = (site.client.get(f"/v1/claims/{claim}").json()["position"] for claim in ("Augustus/1", "other"))
    assert one == other


def test_a_marker_is_overridden_and_a_source_withdrawn_from_a_claims_page(site, page):
    page.goto(f"{site.url}/claims/Livia%2F2")
    page.get_by_text("Decide on this claim").click()
    decide(page, "Mark as verified")
    expect(page.locator(".marker").first).to_contain_text("[V*]")
    leaving(page, "u")
    expect(page.locator(".marker").first).to_contain_text("[~]")

    page.get_by_text("Decide on this claim").click()
    assert_accessible(page)
    decide(page, "Withdraw all from the source Notes", "A student's crib")
    expect(page.locator("main")).to_contain_text("This takes out 3 claims")
    assert "14 BCE" in statuses(site, "Augustus")
    page.get_by_role("button", name="Withdraw them").click()
    expect(notice(page)).to_contain_text("Act 2")
    assert list(statuses(site, "Augustus")) == ["14 CE"]

    page.goto(f"{site.url}/history")
    page.get_by_text("Undo act 2").click()
    page.get_by_label("Why?").fill("It was another crib")
    assert_accessible(page)
    leaving(page, "Enter")
    expect(page.locator(".acts > li").first).to_contain_text("Undone by Mary")
    assert "14 BCE" in statuses(site, "Augustus")


def test_markup_stays_text(site, page):
    marked = [
        death(value, cited(f"{MARKUP} {name}", "tertiary"), subject=f"{MARKUP}", id=f"{MARKUP}&{name}", agent=MARKUP)
        for value, name in (("44 BCE", "one"), ("44 BCE", "two"), ("40 BCE", "three"), ("40 BCE", "four"))
    ]
    site.engine.run(marked)
    page.goto(f"{site.url}/review")
    assert_no_markup(page)
    assert_fits_a_phone(page)
    page.locator(".item", has_text="44 BCE").locator(".open").click()
    page.get_by_text("Decide on this position").first.click()
    page.get_by_role("link", name="Withdraw one of its 2 claims").first.click()
    page.get_by_role("radio").first.check()
    assert_no_markup(page)
    page.get_by_label("Why?").fill(MARKUP)
    page.get_by_label("Your name").fill(MARKUP)
    leaving(page, "Enter")
    expect(notice(page)).to_contain_text("Act 1")
    assert_no_markup(page)
    page.goto(f"{site.url}/history")
    expect(page.locator("blockquote")).to_have_text(MARKUP)
    assert_no_markup(page)
    assert_fits_a_phone(page)
