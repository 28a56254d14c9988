"""What the forms of the last word refuse, and where they lead."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.review.acts import history
from tests.support.helpers import cited, close_calls, death
from tests.support.serving import serving

SIGNED = {"why": "I have checked.", "who": "Mary"}


@pytest.fixture
def site():
    with serving() as running:
        running.engine.run(close_calls(3))
        yield running


def first_form(client, address="/review"):
    """Its hidden fields, and its first choice."""
    form = re.search(r'<form class="act".*?</form>', client.get(address).text, re.DOTALL)[0]
    fields = re.findall(r'<input type="(?:hidden|radio)" name="(\w+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in reversed(fields)} | SIGNED


def done(site):
    return history(site.engine.ledger).interventions


def test_a_post_without_the_csrf_token_is_refused(site):
    form = first_form(site.client)
    assert site.client.post("/act/decide", data=form | {"csrf": ""}).status_code == 403
    assert not done(site)
    assert site.client.post("/act/decide", data=form).status_code == 303
    assert site.client.post("/act/undo", data={"number": 1, **SIGNED}).status_code == 403
    assert not done(site)[0].undone


def test_only_a_reviewer_sees_forms_and_signs_with_the_tokens_name(site):
    reviewer, agent = site.as_("reviewer", "Ronald"), site.as_("agent")
    form = first_form(reviewer)
    for address in ("/review", f"/topics/{form['topic']}"):
        seen = agent.get(address).text
        assert ("44 BCE" in seen, "/act/" in seen) == (True, False)
    del form["csrf"]
    assert site.post_form("/act/decide", form, client=agent).status_code == 403
    assert site.post_form("/act/decide", form, client=reviewer).status_code == 303
    assert site.post_form("/act/undo", {"number": 1, **SIGNED}, client=agent).status_code == 403
    assert "/act/" not in agent.get("/history").text + agent.get("/review?done=1").text
    assert [act_record.who for act_record in done(site)] == ["Ronald"]


def test_a_reader_is_not_sent_to_upload():
    with serving() as site:
        reader, agent = site.as_("reader"), site.as_("agent")
        for address in ("/", "/review", "/search", "/sources", "/export"):
            assert ["/upload" in client.get(address).text for client in (reader, agent)] == [False, True]


def test_a_form_sent_many_times_acts_once(site):
    form = first_form(site.client)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: site.client.post("/act/decide", data=form), range(4)))
    assert len({answer.headers["location"] for answer in answers}) == len(done(site)) == 1
    assert [site.post_form("/act/undo", {"number": 1, **SIGNED}).status_code for _ in range(2)] == [303, 303]


def test_a_second_reviewer_does_not_overrule_the_first_unawares(site):
    mine, theirs = first_form(site.client), first_form(site.client)
    site.client.post("/act/decide", data=theirs | {"choice": "action=keep"})
    assert site.client.post("/act/decide", data=mine).status_code == 409
    assert len(done(site)) == 1


def test_a_group_or_a_withdrawal_that_has_grown_is_shown_again(site):
    site.engine.run(close_calls(5))
    group = first_form(site.client)
    withdrawal = {"choice": "action=withdraw_source&source=Primer", **SIGNED}
    reach = re.search(r'name="reach" value="(.*?)"', site.post_form("/act/decide", withdrawal).text)[1]
    site.engine.run(close_calls(6))
    for form, words in ((group, "Leave 6 topics"), (withdrawal | {"reach": reach}, "takes out 6 claims")):
        answer = site.post_form("/act/decide", form)
        assert (answer.status_code, words in answer.text) == (409, True)
    assert not done(site)


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"why": "  "}, 422, "Please say why"),
        ({"why": "I have checked." * 200}, 422, "may have 2,000"),
        ({"why": "I have checked.\0"}, 422, "not text"),
        ({"who": ""}, 422, "Please give your name"),
        ({"choice": ""}, 422, "Please choose"),
        ({"choice": "action=abolish"}, 422, "abolish"),
        ({"choice": "action=rule&position=p-none"}, 404, "p-none"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_what_was_typed(site, fields, status, cause):
    answer = site.client.post("/act/decide", data=first_form(site.client) | fields)
    assert (answer.status_code, cause in answer.text) == (status, True)
    assert ("Mary" if "why" in fields else "I have checked.") in answer.text
    assert not done(site)


def test_no_address_leads_off_the_site_or_writes_a_notice(site):
    for back in ("//elsewhere.example", "https://elsewhere.example/review", "/\\elsewhere.example"):
        answer = site.client.post("/act/decide", data=first_form(site.client) | {"back": back})
        assert answer.headers["location"].startswith("/review")
        site.client.get(answer.headers["location"])
    for query in ("at=planted&group=planted", f"done=1&page={10**30}", "page=-1"):
        answer = site.client.get(f"/review?{query}")
        assert (answer.status_code, "planted" in answer.text, 'role="status"' in answer.text) == (200, False, False)


def test_the_history_is_paged_and_empty_pages_say_what_to_do():
    with serving() as site:
        assert "Upload a file of claims" in site.client.get("/review").text
        assert "Go to the review queue" in site.client.get("/history").text
        site.engine.run([death("44 BCE", cited("Dio"), id="c")])
        for number in range(26):
            fields = {"choice": f"action=override&target=c&marker={'VS'[number % 2]}", "why": f"Reason {number}."}
            site.post_form("/act/decide", SIGNED | fields)
        pages = [re.findall(r"Reason (\d+)\.", site.client.get(f"/history?page={page}").text) for page in (1, 2)]
        assert pages == [[str(number) for number in range(25, 0, -1)], ["0"]]
