"""A ledger keeps its settings unless it is given others, and says what others change."""

from pathlib import Path

import pytest

from orchestrator import Orchestrator
from tests.support.helpers import death, write_claims

CONFIG = """
[predicates."chief town"]
values = "one"
[sources.Atlas]
tier = "primary"
[columns]
Land = "subject"
"""
OTHER = death("44 BCE", "Dio", tier="primary")


def verdicts(debate):
    return {p["object"]: (p["status"], p["score"]) for p in debate("export", "--all").rows if p["subject"] == "Gaul"}


@pytest.fixture
def configured(debate):
    Path("my.toml").write_text(CONFIG)
    Path("a.csv").write_text("Land,predicate,object,source\nGaul,chief town,Lyon,Atlas\nGaul,chief town,Metz,Blog\n")
    assert debate("run", "a.csv", "--config", "my.toml").status == 0
    before = verdicts(debate)
    assert before == {"Lyon": ("accepted", 0.925), "Metz": ("rejected", 0.5)}
    return before


def test_a_run_without_the_configuration_keeps_it(debate, configured):
    Path("b.csv").write_text("Land,predicate,object,source\nGaul,chief town,Reims,Forum\n")
    done = debate("run", "b.csv", "--json")
    assert (done.status, done.json["changed_verdicts"]) == (0, [])
    assert verdicts(debate) == configured | {"Reims": ("rejected", 0.5)}


def test_so_do_python_and_a_stored_check(debate, configured):
    with Orchestrator("ledger.db") as orchestrator:
        orchestrator.submit(OTHER)
        orchestrator.graph.invoke({"claims": [OTHER | {"agent": "another"}]})
    Path("note.md").write_text("1. [~] Gaul had three parts. Why: hearsay. To verify: read Caesar.\n")
    assert debate("check", "note.md", "--store").status == 1
    assert verdicts(debate) == configured


def test_an_open_orchestrator_follows_the_settings_that_another_writer_gives(debate):
    with Orchestrator("ledger.db") as orchestrator:
        orchestrator.submit(OTHER)
        Path("my.toml").write_text(CONFIG)
        debate("run", "--config", "my.toml")
        assert orchestrator.submit(death("14 CE", "Atlas", subject="Augustus")).score == 0.925


def test_other_settings_say_how_many_verdicts_they_change_and_a_dry_run_lists_them(debate, configured):
    Path("empty.toml").touch()
    listed = debate("run", "--config", "empty.toml", "--dry-run")
    assert "Gaul, chief town: Metz: rejected at 0.50 -> provisional at 0.50, leading" in listed.out
    assert "Gaul, chief town: Lyon: accepted at 0.925, leading -> provisional at 0.50, leading" in listed.out
    assert verdicts(debate) == configured
    assert "2 verdicts changed" in debate("run", "--config", "empty.toml").err
    assert verdicts(debate) == {"Lyon": ("provisional", 0.5), "Metz": ("provisional", 0.5)}


def test_python_is_told_too(configured):
    with Orchestrator("ledger.db", config={}) as orchestrator, pytest.warns(RuntimeWarning, match="2 verdicts changed"):
        orchestrator.submit(OTHER)


def test_other_columns_or_another_encoding_resolve_nothing_again(debate, configured):
    Path("my.toml").write_text(CONFIG + 'Realm = "subject"\n[formats]\nencoding = "cp1250"\n')
    assert "verdict" not in debate("run", write_claims([OTHER]), "--config", "my.toml").err
    Path("b.csv").write_text("Realm,predicate,object\nŁódź,size,large\n", encoding="utf-8")
    assert debate("run", "b.csv").status == debate("verify").status == 0
    assert "Łódź" in {position["subject"] for position in debate("export").rows}
