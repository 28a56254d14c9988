"""What the experts' checks need of the ledger: the topics that speak of an entity, and whose grounds have changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from orchestrator.ledger.ledger import Ledger

UNWATCHED = "*"  # in place of the digest of an answer that was too long to be read whole

_BOOKMARK = "referrals"
_LIVE = "SELECT topic, question, answers FROM grounds JOIN topics ON topics.id = topic WHERE is_own = {}"


def referrals_reach(ledger: Ledger) -> int:
    """The event up to which the claims are filed. New settings may read them all differently."""
    reach = ledger.bookmark(_BOOKMARK)
    return reach if reach >= ledger.settings_adopted_at() else 0


def file_referrals(ledger: Ledger, referrals: Iterable[tuple[str, str]], reach: int | None = None) -> None:
    with ledger.db.transaction(write=True, shared=True):
        ledger.db.lock([_BOOKMARK])
        ledger.db.write("INSERT INTO referrals VALUES (?, ?) ON CONFLICT DO NOTHING", sorted(referrals))
        if reach is not None:
            ledger.set_bookmark(_BOOKMARK, reach)


def homes_referring(ledger: Ledger, keys: Iterable[str], limit: int) -> list[str]:
    sql = f"SELECT home FROM referrals WHERE id IN (?) ORDER BY home LIMIT {limit:d}"
    return sorted({home for (home,) in ledger.db.rows_for(sql, keys)})[:limit]


def combined(digests: Iterable[str]) -> str:
    """One digest for the answers of several topics, whatever their order. That of none is `0`."""
    total = 0
    for each in digests:
        total ^= int(each, 16)
    return f"{total:x}"


def outdated(ledger: Ledger, touched: Collection[str] | None) -> set[str]:
    """The topics whose checks were told other than they would be now: of all, or where these topics are concerned."""
    db, consulted, given = ledger.db, _LIVE.format(0), _LIVE.format(1)
    with db.transaction():
        if touched is None:
            questions = {question for (question,) in db.rows("SELECT DISTINCT question FROM grounds WHERE is_own = 0")}
        else:
            questions = {q for (q,) in db.rows_for("SELECT question FROM grounds WHERE topic IN (?)", touched)}
        asked = db.rows_for(f"{consulted} AND question IN (?)", questions)
        answers: dict[str, dict[str, str]] = defaultdict(dict)
        for topic, question, digest in db.rows_for(f"{given} AND question IN (?)", {row[1] for row in asked}):
            answers[question][topic] = digest
    totals = {question: combined(by_topic.values()) for question, by_topic in answers.items()}
    return {
        topic
        for topic, question, told in asked
        if told not in (UNWATCHED, combined([totals.get(question, "0"), answers[question].get(topic, "0")]))
    }
