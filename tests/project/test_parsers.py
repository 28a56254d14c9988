"""What holds of each parser for any jumble of its own tokens, and for inputs that are very long."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.documents.citations.finder import find_citations
from orchestrator.errors import SettingsError
from orchestrator.identify.works import Identity, goes_by, group_works
from orchestrator.score.notation import translate
from orchestrator.settings.notation import load_profile, log_conflicts
from orchestrator.testing import ScriptedModel
from orchestrator.values.kinds import is_finer, read_value, relate_values
from orchestrator.values.periods import period_bounds, periods_overlap, read_period
from orchestrator.values.style import Style
from tests.support.extracting import CITED, died, write_text
from tests.support.helpers import cited, close_calls, death, decide
from tests.support.relating import relation
from tests.support.wire import openai_reply

STYLE = Style(5)
NAMES = {"predicates": {"author": {"values": "one", "kind": "names"}}}


def jumbles(tokens, most=4):
    return st.lists(st.sampled_from(tokens.split("¦")), min_size=1, max_size=most).map(" ".join)


DATES = jumbles("44 BC¦55¦1920¦AD 14¦15¦March¦c.¦-¦to¦or¦late¦1st century¦1920s¦03/04/1920¦?¦now¦٤", 3)
VALUES = {
    "date": DATES,
    "time": jumbles("11¦10:30¦23:59¦24:00¦noon¦pm¦-¦about¦UTC¦ET¦-08:00¦Dec 2¦2011-12-02", 3),
    "number": jumbles("0¦5¦183¦1.8¦1/2¦1e99¦-¦±¦%¦$¦million¦m¦cm¦ft¦°F¦/¦over¦about¦to", 3),
    "names": jumbles("Syme¦Ronald¦R.¦AR¦van¦the¦of¦V¦Jr.¦King¦et al.¦Gaius¦,¦;¦&#¦(¦王"),
    "id": jumbles("www.a.org/¦doi:10.1000/1¦Q42¦ISBN¦0-306-40615-2¦B¦1-23¦123¦%ff¦(old)", 2),
}
CITATIONS = jumbles('Hale,¦A. B.¦On Tides,¦*Rome*¦"¦1990¦(1990)¦44 BC¦p. 12¦by¦(¦)¦;¦.¦Tac.¦https://a.org//¦\n', 8)
PROFILES = jumbles("r(T)¦`rho(T)`¦BC¦m¦->¦->¦not¦as¦or¦,¦:¦(¦|¦`¦$¦\n-¦\n|-|-|\n¦\n#¦Mine¦Conflicts Log", 10)


@pytest.mark.parametrize("kind", VALUES)
@settings(max_examples=60)
@given(st.data())
def test_values_relate_the_same_either_way_and_however_they_are_spaced(kind, data):
    one, other = data.draw(VALUES[kind]), data.draw(VALUES[kind])
    a, spaced = (read_value(text, kind, STYLE) for text in (one, one.replace(" ", "\xa0 ")))
    assert relate_values(a, spaced) == "duplicate"
    for b in (read_value(text, kind, STYLE) for text in (other, f"{one} {other}")):
        assert relate_values(a, b) == relate_values(b, a)
        assert is_finer(a, b) + is_finer(b, a) == (relate_values(a, b) == "refines")


@settings(max_examples=60)
@given(st.lists(st.none() | DATES, min_size=4, max_size=4))
def test_a_period_runs_forwards_and_overlaps_itself(ends):
    a, b = read_period(*ends[:2], STYLE), read_period(*ends[2:], STYLE)
    first, last = period_bounds(a)
    assert first <= last
    assert periods_overlap(a, a)
    assert periods_overlap(a, b) == periods_overlap(b, a)


@settings(max_examples=60)
@given(st.lists(CITATIONS, min_size=2, max_size=3), st.booleans())
def test_citations_never_overlap_and_are_grouped_alike_in_any_order(texts, labelled):
    text = " Hale, On Tides, 1990; ".join(texts)
    places = [0, *(place for _, *span in find_citations(text, labelled=labelled) for place in span), len(text)]
    assert places == sorted(places)
    labels = {Identity(name, None, None, None, None, ()): name for name in map(str.strip, texts) if name}
    assert group_works(labels) == group_works(dict(reversed(labels.items())))
    assert all(goes_by(source, name) for source, name in labels.items())


@settings(max_examples=60)
@given(PROFILES)
def test_any_profile_translates_openly_and_is_not_changed_by_its_log(text):
    path, statement = Path(write_text(text, "NOTATION.md")), "r(T) < m in 44 BC"
    try:
        profile = load_profile(path)
    except SettingsError:
        return
    done = translate(statement, profile)
    assert bool(done.applied) == (done.text != statement)
    log_conflicts(path, ["`a` written as `b`"])
    assert load_profile(path) == profile


JUNK = st.sampled_from([None, "", "\ud800\0", {"\ud800": 1}, 10**400, float("nan"), -1, True, [[]], "F1", "x" * 6000])


def spoiled(reply, turns, junk):
    """The reply with junk in the place that the turns lead to."""
    if not (turns and reply and isinstance(reply, dict | list)):
        return junk
    keys = list(reply) if isinstance(reply, dict) else range(len(reply))
    key, copy = keys[turns[0] % len(keys)], reply.copy()
    copy[key] = spoiled(reply[key], turns[1:], junk)
    return copy


@pytest.mark.parametrize("role", ["advocate", "judge", "grader", "extractor"])
def test_no_reply_crashes_a_command_or_spoils_its_ledger(debate, server, role):
    @settings(max_examples=5)
    @given(st.lists(st.integers(0, 11), min_size=3, max_size=5), JUNK)
    def check(turns, junk):
        def answer(prompt):
            sound = {"grader": lambda: prompt.grade(3), "extractor": lambda: {"claims": [died("Titus", "81 BCE")]}}
            reply = sound.get(prompt.role, prompt.plain_reply)()
            return json.dumps(spoiled(reply, turns, junk) if prompt.role == role else reply)

        Path("ledger.db").unlink(missing_ok=True)
        server.answer = lambda prompt: openai_reply(answer(prompt))
        text = write_text("Titus died in 81 BCE.")
        if role == "extractor":
            done = debate("extract", text, *CITED, *server.options, "--json")
            found = done.json["extraction"]
            assert done.status == (3 if found["unread"] else 0)
            assert (
                len(found["submitted"])
                == len(debate("export", "--all").rows)
                == found["proposed"] - len(found["dropped"])
            )
        elif role == "grader":
            done = debate("grade", text, *server.options)
            assert (done.status, bool(done.out)) == ((2, False) if "no grade was given" in done.err else (0, True))
        else:
            with Orchestrator(model=ScriptedModel(**{role: answer})) as orchestrator:
                assert {result.score for result in orchestrator.submit_many(close_calls(1))} == {0.6}
        assert debate("verify").status == debate("replay", "--all").status == 0

    check()


def byline(names):
    return {"subject": "A book", "predicate": "author", "object": names}


def test_an_entity_too_long_to_be_a_number_stops_no_run():
    assert relation(byline("Ronald Syme"), byline(f"Syme, Ronald &#{'9' * 5000};"), NAMES) == "duplicate"


def test_a_name_of_initials_alone_is_supported_by_a_finer_one():
    coarse, _ = decide(byline("J. R.") | {"tier": "tertiary"}, byline("J. R., Jr.") | {"tier": "primary"}, config=NAMES)
    assert coarse.score == 0.925


# Work that grew with the square of these lengths would take minutes.


def test_a_very_long_address_is_read():
    slashes = "https://example.org" + "/" * 200_000
    [result] = decide(death("44 BCE", {"url": slashes + "a"}, {"url": slashes + "a/"}, "Dio", tier="primary"))
    assert result.score == 0.925
    assert read_value("www." + "a" * 200_000 + " b", None, STYLE).kind == "text"


def test_very_long_names_are_compared():
    one, other = (read_value(start + "Gaius Julius " * 10_000, "name", STYLE) for start in ("Ann ", "Bob "))
    assert relate_values(one, other) == "conflict"


def test_a_source_with_a_very_long_author_and_year_is_read():
    author = " ".join(f"name{number}" for number in range(5000))
    assert decide(death("44 BCE", cited("A", author=author, year="y" * 200_000)))[0].score == 0.925


@pytest.mark.parametrize("step", ["*" * 19_000 + "x", "Title:" + "$ " * 9000 + "(2)"], ids=["stars", "dollars"])
def test_a_step_of_very_many_signs_is_checked(debate, step):
    assert debate("check", write_text(f"1. [S] {step}"), "--json").json["speculative"] == 1


@pytest.mark.parametrize(
    "reply",
    ["So" + "<think>" * 50_000, "".join(f'{{"steps": {number}}}' for number in range(50_000))],
    ids=["thoughts", "answers"],
)
def test_a_model_that_is_caught_in_a_loop_leaves_its_debate_pending(reply):
    assert decide(*close_calls(1), model=ScriptedModel(advocate=reply))[0].decision == "pending"
