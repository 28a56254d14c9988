"""The acts in force, in the form in which they take effect. Overrides have a view of their own."""

from collections.abc import Iterable
from functools import lru_cache

from orchestrator.ledger.database import Database
from orchestrator.schema.acts import SignedAct

BLANKET = ("withdraw_agent", "withdraw_source")  # these bear on every topic, even those to come

WITHDRAWALS = ("withdraw_claim", "replace", *BLANKET)
NAMING = ("join", "part")  # these take effect through the entities
TARGETED = """
    undone IS NULL
    AND action IN ('rule', 'both_stand', 'same', 'no_conflict', 'withdraw_claim', 'replace', 'keep', 'release')
"""
_ANCHORS = f"""
    SELECT topic, intervention, claim FROM claims CROSS JOIN anchors CROSS JOIN interventions
    WHERE claim = claims.id AND interventions.id = intervention AND topic IN (?) AND {TARGETED}
"""


def acts_in_force(db: Database, *actions: str) -> list[SignedAct]:
    """Oldest first."""
    rows = db.rows_for("SELECT document FROM interventions WHERE action IN (?) AND undone IS NULL ORDER BY id", actions)
    return [_parse(document) for (document,) in rows]


def replaced_claims(db: Database, claims: Iterable[str]) -> set[str]:
    """Those of these claims that a replacement keeps out, and that another could restore."""
    sql = """SELECT claim, max(intervention) FROM anchors CROSS JOIN interventions
        WHERE interventions.id = intervention AND claim IN (?) AND action = 'replace' AND undone IS NULL
        GROUP BY claim"""
    acts = {signed.number: signed for signed in acts_in_force(db, "replace")}
    latest = db.rows_for(sql, claims) if acts else []
    return {claim for claim, number in latest if claim not in acts[number].restores}


def anchors_in(db: Database, topics: Iterable[str]) -> tuple[list[tuple[str, int, str]], dict[int, SignedAct]]:
    """Topic, number and claim of each anchor of an act in force, blanket ones aside; and those acts by number."""
    if not db.rows(f"SELECT 1 FROM interventions WHERE {TARGETED} LIMIT 1"):
        return [], {}
    anchors = db.rows_for(_ANCHORS, topics)
    rows = db.rows_for("SELECT id, document FROM interventions WHERE id IN (?)", {number for _, number, _ in anchors})
    acts = {number: _parse(document) for number, document in rows}
    # Where a topic has been parted since, an act stays with the positions that it names.
    named = {(topic, number) for topic, number, claim in anchors if claim in (acts[number].sides or [claim])}
    return [row for row in anchors if row[:2] in named], acts


@lru_cache(maxsize=256)
def _parse(document: str) -> SignedAct:
    """One act may keep thousands of topics, and is met again on each page of them."""
    return SignedAct.model_validate_json(document)
