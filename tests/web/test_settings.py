"""The page of settings, through a real server."""

import tomllib
from pathlib import Path

from orchestrator import Orchestrator
from tests.support.backends import on_both
from tests.support.uploading import answer, begin, form_of, lines_of, text_of, upload

SEATS = [
    {"subject": "Numa", "predicate": "seat", "object": "Cures", "source": "Livy", "tier": "tertiary"},
    {"subject": "Numa", "predicate": "seat", "object": "Alba", "source": "Rumour", "tier": "tertiary"},
]


def statuses(debate):
    return {position["object"]: position["status"] for position in debate("export", "--all").rows}


def propose(running, part, **changes):
    return answer(running, running.client.get("/settings", params={"part": part}), "settings", **changes)


@on_both
def test_a_change_is_counted_before_it_is_saved_and_other_writers_follow(serve, debate):
    running = serve()
    with Orchestrator("ledger.db") as other:
        other.submit_many(SEATS)
        head = running.engine.ledger.head()
        preview = propose(running, "predicates", values={0: "one"})
        assert "would move 2 verdicts" in text_of(preview)
        assert running.engine.ledger.head() == head
        assert "moved 2 verdicts" in text_of(answer(running, preview, "confirm"))
        assert statuses(debate) == {"Alba": "contested", "Cures": "contested"}
        assert other.submit(SEATS[0] | {"object": "Veii", "source": "Gossip", "tier": "inference"}).decision == "reject"
    answer(running, propose(running, "predicates", values={0: ""}), "confirm")
    assert set(statuses(debate).values()) == {"provisional"}
    assert debate("verify").status == 0


def test_two_changes_made_side_by_side_are_both_kept(serve, debate):
    running = serve()
    running.engine.run(SEATS)
    first, second = propose(running, "predicates", values={0: "one"}), propose(running, "sources", tier={0: "primary"})
    assert "would move 1 verdict" in text_of(second)
    answer(running, first, "confirm")
    again = answer(running, second, "confirm")
    assert "changed the settings meanwhile" in text_of(again)
    assert "would move 2 verdicts" in text_of(again)
    answer(running, again, "confirm")
    assert statuses(debate)["Cures"] == "accepted"
    kept = tomllib.loads(running.client.get("/settings/debate.toml").text)
    assert kept == {"predicates": {"seat": {"values": "one"}}, "sources": {"Livy": {"tier": "primary"}}}


def test_aliases_are_added_checked_and_removed(serve, debate):
    running, name = serve(), 'Cu"res\\'
    running.engine.run(SEATS)
    answer(running, propose(running, "aliases", name={0: name}, aliases={0: "Alba\r\n\r\n Cures "}), "confirm")
    assert len(statuses(debate)) == 1
    answer(running, propose(running, "aliases", name={1: name}, aliases={1: "Quirium"}), "confirm")
    kept = tomllib.loads(running.client.get("/settings/debate.toml").text)
    assert kept == {"aliases": {name: ["Alba", "Cures", "Quirium"]}}
    refused = propose(running, "aliases", name={1: "Rome"}, aliases={1: "alba"})
    assert (refused.status_code, form_of(refused, "settings")["name"]) == (422, [name, "Rome"])
    assert "already stands for" in text_of(refused)
    answer(running, propose(running, "aliases", aliases={0: ""}), "confirm")
    assert len(statuses(debate)) == 2


def test_a_servers_own_file_is_never_overruled(serve, debate):
    Path("own.toml").write_text(
        '[sources]\nLivy = { author = "Titus Livius" }\n[prices."openai:x"]\ninput = 1\noutput = 1'
    )
    running = serve(config="own.toml")
    assert "ask whoever runs the server" in text_of(upload(running, lines_of(SEATS)))
    preview, head = propose(running, "sources", tier={0: "primary"}), running.engine.ledger.head()
    assert "would move 1 verdict" in text_of(preview)
    running.post_form(f"/upload/{preview.url.path.split('/')[-1]}/confirm")
    assert "come from a configuration file" in text_of(running.client.get(preview.url))
    assert running.engine.ledger.head() == head
    changed = tomllib.loads(running.client.get(f"{preview.url}/debate.toml").text)
    assert changed == {"sources": {"Livy": {"author": "Titus Livius", "tier": "primary"}}}


def test_one_tier_is_given_to_all_the_sources_that_have_none(serve, debate):
    running = serve()
    rows = "".join(f"King {n},seat,Cures,Annal{'abc'[n]},{tier}\n" for n, tier in enumerate(["", "odd", "primary"]))
    page = answer(running, begin(running, f"subject,predicate,object,source,tier\n{rows}"), "columns")
    answer(running, answer(running, page, "meaning", **{"other-sources": {0: "tertiary"}}), "confirm")
    assert [position["score"] for position in debate("export").rows] == [0.6, 0.6, 0.925]
