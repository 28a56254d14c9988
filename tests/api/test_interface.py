"""What holds across the commands and the rubric, and for the graph as a plain runnable."""

import asyncio
import json
import warnings
from pathlib import Path

import pytest
from typer.main import get_command

from orchestrator import Orchestrator, get_approach_recommendation, should_use_crminf
from orchestrator.cli.app import app
from tests.support.helpers import ROOT, cited, close_calls, death, write_claims


def test_every_command_takes_a_ledger_and_can_print_json():
    groups = (getattr(command, "commands", {name: command}) for name, command in get_command(app).commands.items())
    for name, command in (entry for group in groups for entry in group.items()):
        assert {"--ledger", "--json"} <= {flag for given in command.params for flag in given.opts}, name


def test_copy_takes_its_source_from_the_ledger_option(debate):
    debate("run", write_claims(close_calls(1)), "--ledger", "a.db")
    copied = debate("copy", "b.db", "--ledger", "a.db", "--json").json
    assert (copied["ok"], copied["from"], copied["to"]) == (True, "a.db", "b.db")
    assert debate("copy", "a.db", "c.db", "--ledger", "b.db").status == 2


def test_a_what_if_on_a_changed_transcript_is_still_json(debate):
    transcript = json.loads(min((ROOT / "transcripts").iterdir()).read_text(encoding="utf-8"))
    Path("changed.json").write_text(json.dumps(transcript | {"stopped": "budget"}))
    Path("mine.toml").write_text("resolve.gap = 0.1")
    finished = debate("replay", "changed.json", "--rubric", "mine.toml", "--json")
    assert (finished.status, finished.json["ok"], "stopped" in finished.json["difference"]) == (1, False, True)


def rivals(a, b):
    return [death("44 BCE", "Dio", confidence=a), death("40 BCE", "Livy", confidence=b)]


ALONE = [death("44 BCE", cited("Dio", "tertiary"))]
TWICE = [death("44 BCE", "Dio", "Livy", tier="tertiary")]
EFFECTS = {
    "tiers.tertiary.base = 0.65": ALONE,
    "modifiers.weak_consensus.value = -0.3": [ALONE[0] | {"modifiers": ["weak_consensus"]}],
    "score.untiered_base = 0.45": [death("44 BCE")],
    "score.sources_for_agreement = 2": TWICE,
    "resolve.accepted_from = 0.6": ALONE,
    "resolve.held_up_to = 0.6": ALONE,
    "resolve.gap = 0.1": rivals(0.8, 0.65),
    "resolve.debate_from = 0.4": rivals(0.45, 0.4),
    "resolve.decisive_from = 0.9": rivals(0.85, 0.65),
    "resolve.credible_from = 0.5": rivals(0.75, 0.55),
    "resolve.winner_from = 0.7": rivals(0.65, 0.4),
    "resolve.protected_from = 0.7": [*ALONE, death("40 BCE", "Livy", confidence=0.9)],
    "resolve.well_supported_from = 0.7": [death("44 BCE", cited("Livy")), ALONE[0] | {"object": "March 44 BCE"}],
    "approach.chain_below = 0.7": ALONE,
    "approach.several_sources_chain_below = 0.5": TWICE,
    "match.approximate_years = 1": [*ALONE, death("c. 40 BCE", cited("Livy"))],
}


@pytest.mark.parametrize("change", EFFECTS)
def test_a_number_in_a_rubric_file_takes_effect(change):
    def outcome(**options):
        with Orchestrator(":memory:", **options) as opened:
            opened.submit_many(EFFECTS[change])
            return [(p.status, p.score, p.approach, p.leading, bool(p.debates)) for p in opened.positions(all=True)]

    Path("mine.toml").write_text(change)
    assert outcome(config={"rubric": "mine.toml"}) != outcome()


def test_the_recommendation_follows_the_rubric_in_use():
    Path("mine.toml").write_text("approach.chain_below = 0.9")
    assert should_use_crminf(0.85, config={"rubric": "mine.toml"})
    assert not should_use_crminf(0.85)
    Path("debate.toml").write_text('rubric = "mine.toml"')
    assert get_approach_recommendation(0.85)["reasons"] == ["the score is below 0.90"]
    assert not should_use_crminf(0.85, config={})


def test_modifiers_on_a_source_are_not_ignored_in_silence(orchestrator):
    claim = death("44 BCE", cited("Dio", modifiers=["primary_ambiguous"]))
    assert "belongs to the claim" in orchestrator.as_tools()[0].invoke(claim)
    [warning] = orchestrator.submit(claim).warnings
    assert "put them on the claim" in warning


def test_the_graph_describes_itself_and_serves_as_a_tool(orchestrator):
    graph = orchestrator.graph
    assert list(graph.get_input_jsonschema()["properties"]) == ["claims"]
    assert list(graph.get_output_jsonschema()["properties"]) == ["results"]
    with warnings.catch_warnings(action="ignore"):  # LangChain calls it beta
        tool = graph.as_tool()
    assert tool.invoke({"claims": [{"text": "Rome burned", "source": "Tacitus"}]})["results"][0].decision == "accept"


def test_the_graph_takes_a_durability_that_it_has_no_use_for(orchestrator):
    given = {"claims": ALONE}
    done = orchestrator.graph.invoke(given, durability="sync")
    assert asyncio.run(orchestrator.graph.ainvoke(given, durability="sync")) == done
