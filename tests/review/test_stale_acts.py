"""An act is checked against what its author saw, and a join leaves rulings as they were made."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest

from tests.support.acting import SIGNED, standing, submit
from tests.support.backends import on_both
from tests.support.helpers import cited, close_calls, death

MARY = {"who": "Mary", "why": "I have checked."}
CLAIMS = [
    death("44 BCE", cited("Annals", "secondary_populist"), id="a", agent="scribe"),
    death("44 CE", cited("Notes", "tertiary"), id="b"),
    death("44 BCE", cited("Dio", "tertiary"), subject="Gaius", id="c"),
    death("40 BCE", cited("Primer", "tertiary"), subject="Gaius", id="d"),
    death("14 CE", cited("Tacitus"), subject="Augustus", id="elsewhere"),
]


class Desk:
    """A server on CLAIMS. Each claim's id names its position and its topic."""

    def __init__(self, site):
        self.site, self.client = site, site.client
        self.client.post("/v1/claims", json=CLAIMS)
        self.position = {c["id"]: self.client.get(f"/v1/claims/{c['id']}").json()["position"] for c in CLAIMS}
        self.topic = {key: self.client.get(f"/v1/positions/{p}").json()["topic"] for key, p in self.position.items()}

    def act(self, action, **fields):
        body = {"action": action, "who": "Ronald", "why": "The stone says so."} | fields
        return self.client.post("/v1/interventions", json=body)

    def history(self):
        return self.client.get("/v1/interventions").json()["items"]

    def seen(self):
        return self.client.get(f"/v1/topics/{self.topic['a']}").headers["Ledger-Version"]

    def form(self, address, holding):
        return form_in(self.client.get(address).text, holding)

    def send(self, form, path="/act/decide"):
        return self.client.post(path, data=form | MARY)


def form_in(page, holding):
    """The first that holds this text, with the choice that does."""
    form = next(form for form in re.findall(r"<form .*?</form>", page, re.DOTALL) if holding in html.unescape(form))
    inputs = re.findall(r'<input type="(hidden|radio)" name="(\w+)" value="([^"]*)"', form)
    fields = [(kind, name, html.unescape(value)) for kind, name, value in inputs]
    return {name: value for kind, name, value in fields if kind == "hidden" or holding in value}


def text(answer):
    return html.unescape(re.sub(r"<.*?>", "", answer.text))


@pytest.fixture
def desk(serve):
    return Desk(serve())


def test_every_form_is_refused_with_who_did_what_and_why_and_can_then_go_on(desk):
    a, b, c = (desk.position[key] for key in "abc")
    topic, pair = f"/topics/{desk.topic['a']}", {"a": a, "b": b}
    forms = [
        ("/review", f"position={a}", {}),
        ("/review", desk.topic["a"], {"choice": "action=keep"}),
        (topic, "action=both_stand", {}),
        (topic, "action=same", pair),
        (topic, "action=no_conflict", pair),
        (topic, "action=override", {}),
        (topic, "action=withdraw_claim", {}),
        ("/claims/a", "action=override", {}),
        ("/claims/a", "action=withdraw_claim", {}),
        ("/claims/a", "action=withdraw_agent", {}),
        ("/claims/a", "action=withdraw_source", {}),
        ("/sources/one?name=Annals", "action=withdraw_source", {}),
        (f"/act/withdraw?position={a}", "action=withdraw_claim", {}),
        (f"/act/same?position={a}&q=Gaius", f"a={c}", {}),
        (f"/act/same?position={c}&q=Caesar", f"a={a}", {}),
    ]
    for address, choice, more in forms:
        form = desk.form(address, choice) | more
        theirs = desk.act("override", target="b", marker="S").json()["number"]
        refusal = desk.send(form)
        assert refusal.status_code == 409, (address, choice)
        assert re.search(f"Ronald made act {theirs}: Marked.*44 CE.*The stone says so", text(refusal))
        assert desk.history()[0]["number"] == theirs
        assert desk.send(form_in(refusal.text, "/act/decide")).status_code == 303, (address, choice)
        assert desk.history()[0]["who"] == "Mary"
        desk.client.post(f"/v1/interventions/{theirs + 1}/undo").raise_for_status()


def test_a_refusal_for_another_cause_hides_no_change(desk):
    form = desk.form("/claims/a", "action=withdraw_claim")
    desk.client.post("/v1/claims", json=death("45 BCE", cited("Epitome"), id="new", agent="reader"))
    refusal = desk.client.post("/act/decide", data=form | {"why": "So."})
    assert refusal.status_code == 422
    assert re.search(r"45 BCE.* \(new\) arrived, from Epitome, made by reader", text(refusal))


def test_a_group_says_who_took_a_question_out_of_it(serve):
    site = serve()
    site.client.post("/v1/claims", json=close_calls(6))
    form = form_in(site.client.get("/review").text, "action=keep")
    topic = site.client.get("/v1/review").json()["items"][0]["topic"]
    site.client.post("/v1/interventions", json={"action": "keep", "topics": [topic], "who": "Ronald", "why": "Fine."})
    refusal = site.client.post("/act/decide", data=form | MARY)
    assert (refusal.status_code, "Ronald made act 1" in text(refusal)) == (409, True)
    assert site.client.post("/act/decide", data=form_in(refusal.text, "/act/decide") | MARY).status_code == 303


def test_an_undo_is_checked_too(desk):
    desk.act("rule", position=desk.position["b"])
    forms = [desk.form(address, "/act/undo") for address in ("/history", "/claims/b", f"/topics/{desk.topic['b']}")]
    desk.act("withdraw_claim", claim="a")
    for form in forms:
        refusal = desk.send(form, "/act/undo")
        assert (refusal.status_code, "Ronald made act 2: Withdrew" in text(refusal)) == (409, True)
    again = form_in(refusal.text, "/act/undo")
    assert desk.send(again, "/act/undo").status_code == 303
    late = desk.client.post("/act/undo", data=again | {"who": "Tom", "why": "So."})
    assert (late.status_code, "Mary undid act 1" in text(late), "/act/undo" in late.text) == (409, True, False)


def test_only_the_visitor_who_has_just_acted_is_offered_an_undo(desk):
    landing = desk.send(desk.form("/review", f"position={desk.position['b']}")).headers["location"]
    other = desk.site.connect()
    for address in (landing, "/review?done=1", "/history?done=1", f"/topics/{desk.topic['a']}?done=1"):
        assert not re.search('data-key="u"|just-done', other.get(address).text)
    undo = desk.form(landing, 'data-key="u"')
    assert 'data-key="u"' not in desk.client.get("/review?done=1").text
    desk.act("keep", topics=[desk.topic["a"]])
    assert desk.send(undo, "/act/undo").status_code == 409


@on_both
def test_a_caller_who_names_what_it_saw_gets_the_same_check(desk):
    a, b, c = (desk.position[key] for key in "abc")
    desk.act("override", target="a", marker="V")
    seen = desk.seen()
    desk.client.post("/v1/overrides", json={"id": "a", "undo": True, "who": "Tom", "why": "Not checked."})
    desk.act("withdraw_claim", claim="b")
    refusals = [
        desk.act("rule", position=b, seen=seen),  # it is gone
        desk.act("same", a=c, b=a, seen=seen),
        desk.act("both_stand", ids=[desk.topic["a"]], seen=seen),
        desk.act("withdraw_source", source="Annals", seen=seen),
        desk.client.post("/v1/overrides", json={"id": b, "to": "S", "why": "So.", "seen": seen}),
        desk.client.post("/v1/overrides", json={"id": "a", "undo": True, "seen": seen}),
        desk.client.post("/v1/interventions/2/undo", json={"seen": seen}),
    ]
    for refusal in refusals:
        assert refusal.status_code == 409
        assert re.search("Ronald made act 2.*The stone.*Tom undid an override.*Not checked", refusal.text)
    assert desk.act("withdraw_claim", claim="elsewhere", seen=seen).status_code == 200
    assert [desk.act("rule", position=a, seen=bad).status_code for bad in ("", "x", "99999", "9" * 30)] == [422] * 4
    seen = desk.seen()
    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(lambda marker: desk.act("override", target="a", marker=marker, seen=seen), "VS~")
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409]


def test_a_change_that_came_from_another_question_is_told(desk):
    rests = death("37 CE", cited("Dio", "tertiary"), subject="Tiberius", id="rests", premises=["elsewhere"])
    rests["reasoning"] = "He reigned for 23 years."
    desk.act("override", target="elsewhere", marker="V")
    assert desk.client.post("/v1/claims", json=rests).json()["marker"] == "[S]"
    seen = desk.seen()
    desk.act("withdraw_claim", claim="elsewhere")
    refusal = desk.act("override", target="rests", marker="V", seen=seen)
    assert refusal.status_code == 409
    assert "marked [~]" in refusal.text


@pytest.mark.parametrize("pair", ["ab", "ba"])
def test_a_join_leaves_a_ruling_with_its_value(debate, pair):
    submit(*CLAIMS[:2], ledger="ledger.db")
    debate("rule", "b", *SIGNED)
    assert debate("relate", *pair, "--same", *SIGNED).status == 0
    assert [(value, status[-1]) for value, status in standing(debate).items()] == [("44 CE", "*")]
    debate("undo", "1")
    assert list(standing(debate)) == [{"a": "44 BCE", "b": "44 CE"}[pair[0]]]


@pytest.mark.parametrize("pair", ["ac", "ca"])
@pytest.mark.parametrize("ruled", ["ad", "da"])
def test_a_join_that_would_overturn_a_ruling_is_refused(desk, pair, ruled):
    for key in ruled:
        desk.act("rule", position=desk.position[key])
    sides = dict(zip("ab", map(desk.position.get, pair), strict=True))
    for refusal in (
        desk.act("same", **sides),
        desk.site.post_form("/act/decide", MARY | {"choice": urlencode({"action": "same", **sides})}),
    ):
        assert refusal.status_code == 409
        assert re.search("choice of Ronald.*undo act 1 first.*The stone says so", refusal.text)
    desk.client.post("/v1/interventions/1/undo")
    assert desk.act("same", **sides).status_code == 200
