"""Writers that work side by side in PostgreSQL, and the hash chains that they leave."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from orchestrator import ClaimError, Orchestrator
from orchestrator.intake.admission import Admission, Receipts
from orchestrator.intake.adoption import Adoption
from orchestrator.ledger.attributions import file_more
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.settings.load import load_settings
from orchestrator.testing import ScriptedModel
from tests.support.backends import query, tamper
from tests.support.helpers import cited, close_calls, death

PATIENCE = 60


@contextmanager
def half_written(database, *claims):
    """A writer that has appended these claims, and commits only when the block ends. Gives a pool for the others."""
    settings = load_settings(None)
    with ThreadPoolExecutor() as pool, Ledger(database, create=True) as ledger:
        matcher = Matcher(settings.config, settings.rubric)
        (adoption := Adoption(ledger, settings, matcher)).adopt()
        with ledger.db.transaction(write=True, shared=True):
            Admission(ledger, matcher, adoption.require).admit(claims, receipts := Receipts(), lambda _: None)
            assert receipts.new == len(claims)
            yield pool


def await_a_waiter(database):
    deadline = time.monotonic() + PATIENCE
    while not query(database, "SELECT 1 FROM pg_locks WHERE NOT granted"):
        assert time.monotonic() < deadline, "nothing waits for a lock"
        time.sleep(0.01)


def test_a_whole_submit_on_another_topic_does_not_wait(debate, database):
    first, second = close_calls(1)
    inference = death("68", subject="Nero", premises=["given"], id="drawn")
    with Orchestrator(database, model=ScriptedModel()) as other:
        other.submit(first | {"id": "given"})
        with half_written(database, death("44 BCE", id="slow")) as pool:
            debated = pool.submit(other.submit, second).result(PATIENCE)
            marked = pool.submit(other.submit, inference).result(PATIENCE)
            assert not query(database, "SELECT 1 FROM claims WHERE id = 'slow'")
    assert (bool(debated.debate), marked.decision) == (True, "accept")
    meanwhile = {kind for (kind,) in query(database, "SELECT type FROM events WHERE chain = 2")}
    assert meanwhile >= {"claim_submitted", "model_called", "debate_held", "topic_resolved", "claims_marked"}
    assert debate("verify", "--ledger", database).status == 0


def test_a_writer_waits_for_its_own_topic_and_holds_up_no_other_thread(debate, database):
    with Orchestrator(database) as other:
        with half_written(database, death("44 BCE", cited("Livy"))) as pool:
            same = pool.submit(other.submit, death("44 BCE", cited("Appian")))
            await_a_waiter(database)
            assert pool.submit(other.submit, death("68", subject="Nero")).result(PATIENCE).decision == "accept"
            assert not same.done()
        assert same.result().decision == "duplicate"
    assert debate("verify", "--ledger", database).status == 0


def test_one_id_sent_to_two_topics_at_once_is_stored_once(database):
    with Orchestrator(database) as other:
        with half_written(database, death("44 BCE", id="c1")) as pool:
            rival = pool.submit(other.submit, death("68", subject="Nero", id="c1"))
            await_a_waiter(database)
        with pytest.raises(ClaimError, match="already names a claim"):
            rival.result()


def test_thousands_of_locks_taken_in_opposite_orders_neither_run_out_nor_deadlock(database):
    keys, together, inside = [f"key {number}" for number in range(20_000)], threading.Barrier(2), []

    def write(ordered):
        with ledger.db.transaction(write=True, shared=True):
            together.wait(PATIENCE)
            ledger.db.lock(ordered)
            inside.append(ledger.bookmark("turns"))
            ledger.set_bookmark("turns", inside[-1] + 1)

    with Ledger(database, create=True) as ledger, ThreadPoolExecutor() as pool:
        list(pool.map(write, [keys, keys[::-1]]))
    assert inside == [0, 1]


@pytest.mark.parametrize("cache", ["index", "credits", "polls"])
def test_a_cache_does_not_skip_a_claim_that_commits_late_and_holds_up_no_writer(database, cache):
    with Orchestrator(database) as other, Ledger(database) as ledger:
        work = {
            "index": lambda: ledger.claims_after(0, 10),
            "credits": lambda: file_more(ledger),
            "polls": lambda: other.submit_many(close_calls(1)),
        }
        slow = [death(year, cited(f"Book {year}"), agent="scribe", id=year) for year in ("14", "15")]
        with half_written(database, *slow) as pool:
            other.submit(death("68", subject="Nero", id="quick"))
            caught_up = pool.submit(work[cache])
            await_a_waiter(database)
            assert pool.submit(other.submit, death("79", subject="Vespasian")).result(PATIENCE).decision == "accept"
        found = caught_up.result()
    if cache == "index":
        assert [claim.id for _, claim in found] == ["14", "15", "quick"]
    else:
        joined = {"credits": "claims.id = credits.claim", "polls": "claims.topic = polls.id"}[cache]
        assert query(database, f"SELECT 1 FROM claims JOIN {cache} ON {joined} WHERE claims.id = '14'")


@pytest.fixture
def two_chains(database):
    """Chain 2 has all the events of one topic, 3 and 4. Event 2, of chain 1, was committed after them."""
    with Orchestrator(database) as other, half_written(database, death("44 BCE")):
        other.submit(death("68", subject="Nero", id="nero"))
    assert query(database, "SELECT chain FROM events ORDER BY seq") == [(1,), (1,), (2,), (2,)]
    return database


ITS_VIEWS = """
    DELETE FROM positions WHERE subject = 'nero';
    DELETE FROM topics WHERE id = (SELECT topic FROM claims WHERE id = 'nero'); DELETE FROM claims WHERE id = 'nero';
"""
THE_CHAIN = f"{ITS_VIEWS} DELETE FROM events WHERE chain = 2; DELETE FROM head WHERE id = 2;"


@pytest.mark.parametrize(
    ("written_since", "tampering", "found"),
    [
        (
            False,
            "UPDATE events SET body = (SELECT body FROM events WHERE seq = 4) WHERE seq = 3",
            "event 3 (claim_submitted) does",
        ),
        (False, "UPDATE events SET chain = 1 WHERE seq = 3", "event 3 (claim_submitted) does"),
        (False, "UPDATE events SET follows = '0' WHERE seq = 3", "event 3 (claim_submitted) does"),
        (False, "DELETE FROM events WHERE seq = 3", "event 3 is missing"),
        (False, "DELETE FROM events WHERE seq = 4", "event 4 is missing"),
        (False, f"{ITS_VIEWS} DELETE FROM events WHERE chain = 2", "events 3 to 4 are missing"),
        (False, THE_CHAIN, "chain 2 is missing"),
        (True, f"{THE_CHAIN} DELETE FROM chains", "event 4 is missing"),
    ],
    ids=["edited", "moved", "cut loose", "removed", "tail", "topic", "chain and head", "every trace of a chain"],
)
def test_verify_finds_tampering_with_a_chain(debate, two_chains, written_since, tampering, found):
    if written_since:
        assert debate("run", "--ledger", two_chains).status == 0
    tamper(two_chains, tampering)
    checked = debate("verify", "--rebuild", "--ledger", two_chains)
    assert (checked.status, found in checked.out) == (1, True), checked.out


def test_a_write_that_is_given_up_leaves_a_sound_log_which_sqlite_carries_on(debate, two_chains):
    with pytest.raises(KeyboardInterrupt), half_written(two_chains, death("14", subject="Augustus")):
        raise KeyboardInterrupt
    assert debate("run", "--ledger", two_chains).status == 0
    sound = debate("verify", "--json", "--ledger", two_chains).json
    assert sound["events"] == query(two_chains, "SELECT max(seq) - 1 FROM events")[0][0]
    assert debate("copy", two_chains, "copy.db", "--json").json["head"] == sound["head"]
    with Orchestrator("copy.db") as carried_on:
        carried_on.submit(death("14", subject="Augustus"))
    after = debate("verify", "--json", "--ledger", "copy.db").json
    assert (sound["ok"], after["ok"], after["head"] == sound["head"]) == (True, True, False)
