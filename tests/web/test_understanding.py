"""A reader can tell what the answer is and why, what still holds, and what each count counts."""

import csv
import html
import io
import json
import re

import pytest

from orchestrator import Orchestrator
from orchestrator.export.formats import FILE_TYPES
from tests.support.backends import on_both
from tests.support.helpers import ROOT, cited, death
from tests.support.serving import serving
from tests.web.test_pages import act, read, text_of, visit
from tests.web.test_review_forms import SIGNED, first_form

SYME = {"author": "Syme", "title": "Revolution", "year": 121, "tier": "tertiary"}


def books(*names):
    return [cited(name, "tertiary") for name in names]


def opening(running, position):
    return re.search("The answers? (.*?) The rules? that decided", read(running, f"/positions/{position}"))[1]


def run(running, *claims):
    with Orchestrator(running.ledger) as opened:
        return opened.submit_many(claims)


def download(running, address):
    return list(csv.DictReader(io.StringIO(running.client.get(address).content.decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Each test has subjects and sources of its own."""
    with serving(tmp_path_factory.mktemp("understanding") / "ledger.db") as running:
        yield running


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ({"44 BCE": [cited("Fasti")]}, "Well supported: its evidence scores 0.925 out of 1. Why Nobody has given"),
        (
            {"44 BCE": [cited("Fasti")], "40 BCE": books("A")},
            "rule that out (0.925 against 0.60). Its best source, Fasti (primary), counts for more than A (tertiary).",
        ),
        (
            {"44 BCE": books("A", "B"), "40 BCE": books("C")},
            "(2 sources against 1). PositionScoreSources 44 BCE contested 0.60 2 40 BCE contested 0.60 1",
        ),
        ({"44 BCE": [SYME], "40 BCE": books("A")}, "gave it 3 (Adequate) on a scale of 1 to 5, and the other 2 (Poor)"),
        ({"15 March 44 BCE": [cited("Fasti")], "44 BCE": books("A")}, "because it says the same more exactly"),
        ({"44 BCE": [cited("Fasti")], "15 March 44 BCE": [cited("A", "inference")]}, "more exact but not well enough"),
        ({"46-44 BCE": [cited("Fasti")], "45-42 BCE": books("A")}, "strength of its evidence (0.925 against 0.60)"),
    ],
)
def test_a_topic_opens_with_its_answer_how_sure_and_why(site, answers, said, request):
    subject = f"Person {request.node.callspec.indices['answers']}"
    first, *_ = run(site, *(death(value, *sources, subject=subject) for value, sources in answers.items()))
    told = opening(site, first.position)
    assert told.startswith(f"{next(iter(answers))} How sure")
    assert said in told


def test_a_check_or_a_passage_can_be_the_reason_and_a_passage_against_is_no_source(debate, serve):
    debate("library", "add", ROOT / "examples/library")
    debate("run", ROOT / "examples/flavians.jsonl")
    running, rows = serve(), {row["object"]: row for row in debate("export", "--all").rows}
    for told in (opening(running, rows["AD 96"]["id"]), read(running, "/review")):
        assert '"AD 69" fails the check of chronology' in told
    assert 'Notes on the Flavians contradicts "AD 19"' in opening(running, rows["AD 9"]["id"])

    wrong = rows["AD 19"]
    assert [[work["name"][:11] for work in wrong[side]] for side in ("sources", "against")] == [
        ["Revision no"],
        ["The editors"],
    ]
    card = read(running, f"/topics/{wrong['topic']}").partition("Position 2")[2]
    assert re.search("1 source Revision notes · tertiary 1 passage found against it The editors.* 1 claim AD 19", card)
    assert [row["object"] for row in download(running, "/search/download?format=csv&source=editors")] == ["AD 9"]
    [row] = download(running, "/search/download?format=csv&q=AD+19&subject=Vespasian")
    assert (row["sources"], row["against"]) == ("Revision notes", "The editors, Notes on the Flavians")
    [denial] = set(wrong["claims"]) - {"vespasian-19"}
    for path in (f"/claims/{denial}", f"/act/withdraw?position={wrong['id']}"):
        assert "A passage found against" in read(running, path)
    for format in ("turtle", "graphml", "cypher"):
        assert denial not in running.client.get(f"/export/download?format={format}&scope=all").text


def states(running):
    """Of the acts, oldest first."""
    badges = re.findall(r'<span class="badge \w+">.*?</span> (.*?)</span>', visit(running, "/history").text)
    return badges[::-1]


@on_both
def test_an_act_that_a_later_one_overruled_says_so_until_that_is_undone(serve, debate):
    running = serve()
    a, b, c = run(running, *(death(f"{year} BCE", *books(f"Book {year}")) for year in (44, 40, 30)))
    assert "moved on" not in read(running, f"/debates/{a.debate}")
    act(running, action="rule", position=a.position)
    act(running, action="rule", position=b.position)
    assert states(running) == ["Overruled by act 2", "In force"]
    assert "Overruled by act 2" in read(running, f"/positions/{a.position}")
    assert "(overruled by act 2)" in debate("history").out
    assert [done["number"] for done in debate("show", a.position, "--json").json["in_force"]] == [2]
    assert re.search(
        'moved on.*ruled on this topic.*"44 BCE" was contested and is now', read(running, f"/debates/{a.debate}")
    )
    running.client.post("/v1/interventions/2/undo", json={"why": "A slip"})
    assert states(running) == ["In force", "Undone"]
    act(running, action="both_stand", ids=[a.position, b.position])
    assert states(running)[0] == "Partly overruled by act 3"
    act(running, action="rule", position=c.position)
    act(running, action="withdraw_claim", claim=c.claim)
    assert states(running)[3] == "Without effect, since its claims are withdrawn"


def test_markers_names_and_corrections_are_overruled_too(serve):
    running = serve()
    a, b, _ = run(running, death("44 BCE", "Livy"), death("40 BCE", "Dio"), death("AD 14", "Dio", subject="Octavian"))
    act(running, action="override", target=a.claim, marker="V")
    act(running, action="override", target=a.claim, marker="S")
    act(running, action="no_conflict", a=a.position, b=b.position)
    act(running, action="same", a=a.position, b=b.position)
    act(running, action="join", names=["Caesar", "Octavian"])
    act(running, action="part", names=["octavian", "Caesar"])
    assert states(running) == [state for later in (2, 4, 6) for state in (f"Overruled by act {later}", "In force")]


@on_both
def test_after_an_undo_the_exports_are_what_they_were_before_the_act(serve):
    running = serve()
    one, _ = run(running, death("44 BCE", cited("Fasti"), *books("Almanac")), death("40 BCE", *books("Primer")))

    def exports():
        return {f: running.client.get(f"/export/download?format={f}&scope=all").text for f in FILE_TYPES if f != "xlsx"}

    before = exports()
    act(running, action="withdraw_source", source="Fasti")
    [caused] = json.loads(exports()["jsonl"].splitlines()[0])["debates"]
    running.client.post("/v1/interventions/1/undo", json={"why": "A slip"})
    after = exports()
    assert [format for format, text in after.items() if caused in text] == ["cypher"]  # which deletes it from Neo4j
    assert after["jsonl"].replace("superseded", "rejected") == before["jsonl"]
    for path in (f"/debates/{caused}", f"/positions/{one.position}"):
        assert "it rested on act 1, which was undone" in read(running, path)


def test_a_debate_that_new_claims_ended_stays_in_the_exports_whatever_is_undone(serve):
    running = serve()
    one, _ = run(running, death("44 BCE", *books("Almanac")), death("40 BCE", *books("Primer")))
    act(running, action="rule", position=one.position)
    two, *_ = run(running, death("30 BCE", *books("Digest")))
    running.client.post("/v1/interventions/1/undo", json={"why": "A slip"})
    run(running, death("44 BCE", cited("Fasti")))
    exported = running.client.get("/export/download?format=jsonl&scope=all").text
    assert one.debate in exported
    assert two.debate in exported


@pytest.mark.parametrize("after_a_refusal", [False, True])
def test_joining_across_a_misspelt_subject_offers_to_join_the_names(serve, after_a_refusal):
    running = serve()
    right, slip = run(running, death("44 BCE", cited("Fasti")), death("45 BCE", *books("Notes"), subject="Ceasar"))
    form = first_form(running.client, f"/act/same?position={slip.position}")
    if after_a_refusal:
        same = {"choice": f"action=same&a={right.position}&b={slip.position}"}
        refused = running.client.post("/act/decide", data=form | same)
        assert (refused.status_code, "Are “Caesar” and “Ceasar” one?" in text_of(refused.text)) == (409, True)
        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', refused.text)
        form = {name: html.unescape(value) for name, value in hidden} | SIGNED
    landed = text_of(running.client.post("/act/decide", data=form, follow_redirects=True).text)
    assert "are one entity" in landed
    assert 'It is far enough ahead of "45 BCE"' in opening(running, right.position)


@on_both
def test_a_search_its_download_and_the_whole_export_count_the_same(serve):
    running = serve()
    run(running, death("15 March 44 BCE", "Livy"), death("44 BCE", "Dio"), death("AD 14", "Dio", subject="Augustus"))
    page = read(running, "/search?source=Livy&whole=1")
    assert re.search("2 positions .* on 1 topic. The source itself gives 1 position, and supports 1 more", page)
    assert page.count("Through a more exact value") == 1
    found = download(running, "/search/download?format=csv&source=Livy&whole=1")
    assert found == [row for row in download(running, "/export/download?format=csv") if "Livy" in row["sources"]]
    assert [row["through_finer_value"] for row in found] == ["", "Livy"]
    for format in FILE_TYPES:
        answer = running.client.get(f"/search/download?format={format}&q=augustus")
        assert answer.status_code == 200
        assert format == "xlsx" or ("Augustus" in answer.text, "Caesar" in answer.text) == (True, False)
