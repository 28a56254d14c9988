"""The pages of topics, claims and debates, and the same as files: what they say, read without a browser."""

import gzip
import json
import re
from html import unescape
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.match.passages.quotations import is_quoted
from orchestrator.testing import ScriptedModel
from orchestrator.web.html.addresses import claim_url
from orchestrator.web.html.quotations import excerpt
from tests.support.backends import on_both
from tests.support.helpers import EXAMPLE, ROOT, cited, death, write_claims


def text_of(html):
    bare = re.sub(r"<(script|style)>.*?</\1>|<[^>]*>", "", html, flags=re.DOTALL)
    return " ".join(unescape(bare).split())


def visit(running, path, status=200):
    answer = running.client.get(path, follow_redirects=True, headers={"Accept": "text/html"})
    assert answer.status_code == status, text_of(answer.text)
    return answer


def read(running, path):
    return text_of(visit(running, path).text)


def submit(*claims):
    with Orchestrator() as opened:
        return opened.submit_many(claims)


def example():
    claims, _, config = EXAMPLE
    with Orchestrator(config=config) as opened:
        return opened.submit_many(map(json.loads, claims.read_text(encoding="utf-8").splitlines()))


def act(running, **fields):
    answer = running.client.post("/v1/interventions", json={"why": "I saw the stone", **fields})
    assert answer.is_success, answer.text


def test_every_link_from_the_claims_of_the_example_leads_to_a_page(serve):
    results = example()
    running = serve()
    seen, waiting = set(), {claim_url(result.claim) for result in results if result.claim}
    while waiting:
        seen.add(path := waiting.pop())
        links = re.findall(r'href="(/(?:topics|claims|debates|positions|static)/[^"#]*)', visit(running, path).text)
        waiting |= set(links) - seen
    assert {f"/debates/{result.debate}" for result in results if result.debate} <= seen


def test_a_topic_says_what_leads_by_which_rule_and_how_each_score_came_about(serve):
    stone = cited("A stone", passage="It is worn. Caesar died in 44 BCE. The rest is lost.")
    strong, _ = submit(
        death("44 BCE", stone, modifiers=["archaeological_support"], agent="digger"),
        death("40 BCE", cited("Primer", "tertiary"), modifiers=["weak_consensus"], agent="skimmer"),
    )
    html = visit(serve(), f"/positions/{strong.position}").text
    page = text_of(html)
    assert "The answer 44 BCE" in page
    assert "“44 BCE” (1.00) pushed out “40 BCE” (0.45)" in page
    assert "44 BCE from A stone by digger" in page
    assert re.search(r"0.925 Base: A stone is primary.*\+0.10 Archaeological support, says digger", page)
    assert "−0.025 A score stays within 0 and 1. 1.00 The score." in page
    assert re.search(r"0.60 Base: Primer.*−0.15 Weak consensus.*0.45 The score.", page)
    assert "It is worn. <mark>Caesar died in 44 BCE.</mark> The rest is lost." in html
    assert "Supports it" in page
    assert "A source of tier primary: +0.475" in page


@pytest.mark.parametrize(
    ("scores", "rule"),
    [
        ([0.9], "so its own score decides: 0.90 reaches the 0.80"),
        ([0.7], "so its own score decides: 0.70 is below the 0.80"),
        ([0.2], "“40 BCE” (0.20) is held aside"),
        ([0.85, 0.65], "“40 BCE” (0.85) pushed out “41 BCE” (0.65): it is more than 0.15 ahead, and scores 0.80 or"),
        ([0.7, 0.5, 0.4], "scores 0.60 or more, against under 0.60. The same rule decided 1 more pair."),
        ([0.8, 0.65], "both stand: it takes a gap of more than 0.15"),
        ([0.78, 0.6], "both stand: it takes 0.80 to push out a position that scores 0.60 or more."),
        ([0.55, 0.35], "both stand: it takes at least 0.60"),
        ([0.7, 0.65], "A debate was called because rivals were less than 0.15 apart. It changed no score."),
    ],
)
def test_the_rule_that_decided_is_the_one_that_applied_here(debate, scores, rule):
    submit(*(death(f"{40 + n} BCE", f"Book {n}", confidence=score) for n, score in enumerate(scores)))
    told = re.search("that decided(.*?)The position", text_of(debate("show", "Caesar", "--format", "html").out))[1]
    assert rule in told
    assert ("debate was called" in told) == (scores in ([0.2], [0.7, 0.65]))


def test_the_chart_of_a_many_sided_debate_has_the_side_that_moved(debate):
    hedged = cited("Hedger", "tertiary", passage="Caesar perhaps died in 44 BCE.")
    rivals = (death(f"{year} BCE", cited(f"Book {year}", "tertiary")) for year in range(50, 57))
    result, *_ = submit(death("44 BCE", hedged), *rivals)
    chart = re.search("Scores by round(.*)The panel", text_of(debate("show", result.debate, "--format", "html").out))[1]
    assert re.search(r"A B C \+4 0.600.600.60 H 0.600.500.50 Positions with the same scores share a line", chart)
    assert "moved “44 BCE” from 0.60 to 0.50" in text_of(debate("show", "Caesar", "--format", "html").out)


@on_both
def test_the_address_of_a_debate_that_was_dropped_leads_to_its_topic(serve):
    with Orchestrator(model=ScriptedModel(), max_calls=0) as opened:
        one, _ = opened.submit_many(death(f"{n} BCE", cited(f"Book {n}", "tertiary")) for n in (44, 40))
    submit(death("44 BCE", cited("Fasti")))
    assert re.search("That debate was dropped.*The answer 44 BCE", read(serve(), f"/debates/{one.debate}"))


def test_the_history_has_claims_debates_that_lapsed_and_changes_in_order(serve):
    first, _ = submit(death("44 BCE", cited("Almanac", "tertiary")), death("40 BCE", cited("Primer", "tertiary")))
    submit(death("44 BCE", cited("Fasti")))
    running = serve()
    history = read(running, f"/positions/{first.position}").rpartition("History")[2]
    assert re.search(
        "2 claims arrived.*A debate was held.*It has lapsed.*contested at 0.60.*1 claim arrived.*accepted at 0.925",
        history,
    )
    assert "This debate has lapsed" in read(running, f"/debates/{first.debate}")


def test_many_positions_are_paged_and_each_address_finds_its_own(serve):
    results = submit(*(death(f"{year} BCE", cited(f"Book {year}", "inference")) for year in range(100, 130)))
    running = serve()
    pages = {str(visit(running, f"/positions/{result.position}").url).partition("#")[0] for result in results}
    shown = [found for page in pages for found in re.findall(r'<article [^>]*id="(.*?)"', visit(running, page).text)]
    assert len(pages) == 3
    assert sorted(shown) == sorted(result.position for result in results)
    assert "Page 3 of 3" in read(running, f"{min(pages)}?page=99")


def test_the_address_of_a_topic_that_was_joined_to_another_leads_there(serve):
    one, other = submit(death("44 BCE", "Almanac"), death("44 BCE", "Primer", subject="The dictator"))
    running = serve()
    before = {visit(running, f"/positions/{result.position}").url.path for result in (one, other)}
    act(running, action="same", a=one.position, b=other.position)
    after = {visit(running, path).url.path for path in (*before, f"/positions/{other.position}")}
    assert (len(before), len(after)) == (2, 1)
    assert re.search("The rules that decided.*are the same.*Nothing stands against it", read(running, *after))


def test_probabilities_are_shown_with_their_sources_and_add_up(debate, serve):
    claims = [
        death(f"{100 + number + wrong} BCE", cited(name, "inference"), subject=f"Person {number}", id=f"{name}{number}")
        for number in range(20)
        for name, wrong in (("Ann", 0), ("Bea", 0), ("Cy", 0), ("Dud", 30))
    ]
    debate("run", write_claims(claims))
    page = read(serve(), f"/positions/{debate('show', 'Ann0', '--json').json['position']}")
    shown = (
        r" (\d+)% 100 BCE, leading From Ann \(\d+–\d+% right\).* (\d+)% 130 BCE From Dud.* (\d+)% an answer that nobody"
    )
    assert sum(map(int, re.search(shown, page).groups())) == 100


@pytest.mark.parametrize("name", ["a/b?c#d %41", "..", "x/../y", "two\nlines", "עברית", "file"])
def test_any_id_of_a_claim_has_an_address(serve, name):
    submit(death("44 BCE", id=name, agent="scribe"))
    assert "Agentscribe" in read(serve(), claim_url(name))


def test_a_claim_shows_its_own_marker_and_its_premises(serve):
    source = {"author": "Suetonius", "title": "Caesar", "year": 121, "paraphrase": True, "shelf": "B 12"}
    submit(
        {"id": "death", "text": "Caesar died in 44 BCE", "sources": [source]},
        {"id": "sound", "text": "Caesar never saw Actium", "premises": ["death"], "reasoning": "It came later."},
        {"id": "loose", "text": "Brutus liked figs", "premises": ["nowhere"], "reasoning": "He did."},
    )
    running = serve()
    assert "shelfB 12" in read(running, "/claims/death")
    assert re.search(r"Own marker \[S\].*It follows from \[V\] verified Caesar died", read(running, "/claims/sound"))
    assert "nowhere ! No claim has this id" in read(running, "/claims/loose")


@on_both
def test_a_ruling_and_a_withdrawal_show_with_who_and_why(debate, serve):
    _, weak = submit(death("44 BCE", cited("Fasti"), id="one"), death("40 BCE", cited("Primer", "tertiary"), id="two"))
    running = serve()
    act(running, action="rule", position=weak.position)
    topic = visit(running, f"/positions/{weak.position}").url.path
    assert re.search(
        "The answer 40 BCE.*ruled for “40 BCE”.*against “44 BCE”.*History.*I saw the stone", read(running, topic)
    )
    for claim in ("one", "two"):
        act(running, action="withdraw_claim", claim=claim, why=f"Forged {claim}")
    assert re.search("Withdrawn.*Forged two", read(running, "/claims/two"))
    assert "Forged one" not in read(running, "/claims/two")
    assert "2 claims (2 withdrawn)" in read(running, "/")
    assert visit(running, f"/positions/{weak.position}").url.path == topic
    assert "Every claim on this topic has been withdrawn" in read(running, topic)
    assert debate("undo", 3, "--why", "It is genuine").status == 0
    assert re.search("Forged two Undone by.*undid this: .*It is genuine.*Resolved 40 BCE", read(running, topic))


@pytest.mark.parametrize("thing", ["topic", "claim", "position", "debate"])
def test_an_unknown_id_is_named_on_a_page(serve, thing):
    assert f"has no {thing} “<b>”" in text_of(visit(serve(), f"/{thing}s/%3Cb%3E", 404).text)


@pytest.mark.parametrize(
    ("url", "is_link"),
    [
        ("https://example.org/a?b=c", True),
        ("javascript:alert(1)", False),
        ("//example.org", False),
        ("http://[", False),
    ],
)
def test_only_a_web_address_becomes_a_link(debate, url, is_link):
    submit(death("44 BCE", cited("Site", url=url), id="linked"))
    html = debate("show", "linked", "--format", "html").out
    assert url in text_of(html)
    assert (f'href="{url}" rel="noreferrer"' in html) == (f'href="{url}' in html) == is_link


@on_both
def test_whatever_show_takes_can_be_a_file_with_no_link_to_a_server(debate):
    results = {row.claim: row for row in example()}
    held, position = results["colosseum-80"].debate, results["colosseum-72"].position
    topic = debate("show", position, "--json").json["topic"]
    Path("saved.json").write_text(debate("show", held, "--json").out, encoding="utf-8")
    expected = {
        held[:10]: "Replays to the same result",
        "saved.json": "Replays to the same result",
        topic: "The positions",
        position: "The position Position 2",
        "colosseum-72": "As it was submitted",
        "Julius Caesar": "Julius Caesar: date of birth",
    }
    for name, words in expected.items():
        html = debate("show", name, "--format", "html").out
        assert words in text_of(html)
        assert not re.search(r'<form|<img|href="(?!#|data:,|https?://)|src=', html)


def test_the_steps_of_a_debate_have_the_numbers_that_the_text_gives_them(debate):
    for held in {row.debate for row in example()} - {None}:
        text, page = debate("show", held).out, text_of(debate("show", held, "--format", "html").out)
        opening = text.partition("\nDebate ")[0].replace("\n- ", "\n")
        assert "".join(opening.split()) in page.replace(" ", "")
        for number, marker, start in re.findall(r"^ +(\d+)\. \[(.)\] (.{20})", text, re.MULTILINE):
            assert re.search(rf" {number} \[{marker}\] \w+ {re.escape(start)}", page)


def test_an_edited_transcript_does_not_get_the_badge(debate, argued):
    _, transcript = argued(death("44 BCE", cited("Almanac", "tertiary")), death("40 BCE", cited("Primer", "tertiary")))
    next(iter(transcript["scores_after"].values()))["score"] = 0.99
    Path("edited.json").write_text(json.dumps(transcript))
    page = text_of(debate("show", "edited.json", "--format", "html").out)
    assert "Does not replay to the same result" in page
    assert "recorded 0.99, replayed 0.6" in page

    Path("broken.json").write_text(json.dumps(transcript | {"outcome": {}}))
    refused = debate("show", "broken.json", "--format", "html")
    assert refused.status
    assert "broken.json: the transcript does not hold together" in refused.err


@pytest.mark.parametrize("folder", sorted(ROOT.glob("tests/released/format-*")), ids=lambda folder: folder.name)
def test_a_released_ledger_is_shown_and_its_debates_replay(debate, folder):
    Path("ledger.db").write_bytes(gzip.decompress((folder / "ledger.db.gz").read_bytes()))
    assert "Resolved AD 80" in text_of(debate("show", "Colosseum", "--format", "html").out)
    held = debate("show", "colosseum-80", "--json").json["debate"]
    assert "Replays to the same result" in debate("show", held, "--format", "html").out


WORDS = st.lists(st.sampled_from(["Straße", "ﬁre", "was", "wasp", "l’an", "44–43", "é", "e\u0301", "羅馬", "OK,"]))


@given(WORDS, WORDS.filter(bool), WORDS, st.sampled_from([" ", "\n  ", "\xa0"]))
def test_what_the_check_finds_in_a_passage_is_highlighted_there(before, quoted, after, space):
    passage, quote = space.join([*before, *quoted, *after]), f"“{' '.join(quoted).upper()}.”".replace("’", "'")
    found = excerpt(passage, quote)
    assert is_quoted(quote, passage)
    assert "".join(found) == passage
    assert is_quoted(quote, found.quoted)
    assert is_quoted(found.quoted, quote)


def test_a_card_gives_the_advice_that_the_result_gives_also_after_a_debate(serve):
    example()
    debated = [result for result in example() if result.debate and result.would_strengthen]
    running = serve()

    def letters(text):
        return re.sub(r"[\W_]", "", text).lower()

    assert debated
    for result in debated:
        page = letters(read(running, f"/positions/{result.position}"))
        assert [advice.text for advice in result.would_strengthen if letters(advice.text) not in page] == []
