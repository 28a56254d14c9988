"""Checks the log's hash chains, and the views against the log."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from pydantic import ValidationError

from orchestrator.errors import DamagedLedger
from orchestrator.ledger.chains import START, Head, heads, joint
from orchestrator.ledger.database import TEMPORARY, Database, chunks
from orchestrator.ledger.events import link
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.migrations import VIEWS
from orchestrator.ledger.packing import Packer
from orchestrator.ledger.views import replay_log
from orchestrator.text import mend

_EVENTS = "SELECT seq, type, version, at, hash, chain, follows, body FROM events ORDER BY seq"
_EVENTS_AT_ONCE = 500
_KEYS = {
    "premises": "claim, premise",
    "anchors": "claim, intervention",
    "file_claims": "claim, file",
    "grounds": "topic, question, is_own",
}


@dataclass(frozen=True)
class Verification:
    events: int
    head: str
    log_problems: list[str]
    view_problems: list[str]

    @property
    def problems(self) -> list[str]:
        return self.log_problems + self.view_problems


def verify(ledger: Ledger) -> Verification:
    with ledger.db.transaction():
        ledger.db.check_pages()
        try:
            broken = list(dict.fromkeys(_check_chains(ledger.db)))
        except (
            DamagedLedger,
            TypeError,
            AttributeError,
        ):  # bytes that are not text, or a value of another type than its column's
            broken = ["the log holds an event that cannot be read"]
        [(events,)] = ledger.db.rows("SELECT count(*) FROM events")
        return Verification(events, ledger.head()[1], broken, [] if broken else list(_check_views(ledger)))


def _events(db: Database) -> Iterator[tuple[Any, ...]]:
    """One that cannot be unpacked has no text, and so fails its hash."""
    packer = Packer(db)  # one that remembers no shared text from before any damage
    for page in chunks(db.stream(_EVENTS), _EVENTS_AT_ONCE):
        for row, text in zip(page, packer.unpack([row[-1] for row in page]), strict=True):
            yield *row[:4], row[4].hex(), *row[5:-1], text or b""


def _check_chains(db: Database) -> Iterator[str]:
    @lru_cache(maxsize=1024)
    def hash_at(seq: int) -> str:
        return next((found.hex() for (found,) in db.rows("SELECT hash FROM events WHERE seq = ?", seq)), "")

    ends: dict[int, Head] = {}
    latest = 0
    for seq, kind, version, at, recorded, chain, follows, text in _events(db):
        end = ends.get(chain, START)
        before, *others = _numbers(follows) or [seq - 1]
        vouched = [Head(other, hash_at(other)) for other in others]
        previous = end.hash if follows is None else joint(chain, [end, *vouched])
        if before > end.seq and not hash_at(before):
            yield _missing(latest + 1, before)
        elif gone := [head.seq for head in vouched if not head.hash]:
            yield from (_missing(other, other) for other in gone)
        elif before != end.seq or link(previous, seq, kind, version, at, text) != recorded:
            yield f"event {seq} ({kind}) does not match its hash: it was edited or moved"
        ends[chain], latest = Head(seq, recorded), seq
    yield from _check_heads(db, ends, latest)


def _check_heads(db: Database, ends: dict[int, Head], latest: int) -> Iterator[str]:
    recorded, listed = heads(db), {chain for (chain,) in db.rows("SELECT id FROM chains")}
    for chain in sorted({*ends, *recorded, *listed}):
        end, head = ends.get(chain, START), recorded.get(chain, START)
        if head.seq > end.seq:
            yield _missing(latest + 1, head.seq)
        elif head != end:
            what = "the log" if chain == 1 else f"chain {chain}"
            yield f"{what} ends at event {end.seq}, which is not the head that the ledger recorded (event {head.seq})"
        elif end == START:
            yield f"chain {chain} is missing"
        elif chain > 1 and chain not in listed:
            yield f"chain {chain} is not in the list of chains"


def _numbers(follows: str | None) -> list[int]:
    """None that an edit has made unreadable, so that the event fails its hash."""
    return [int(part) for part in (follows or "").split() if part.isdecimal() and len(part) < 19]


def _missing(first: int, last: int) -> str:
    return f"event {last} is missing" if first >= last else f"events {first} to {last} are missing"


def _check_views(ledger: Ledger) -> Iterator[str]:
    with Ledger(TEMPORARY, create=True) as rebuilt, rebuilt.db.transaction(write=True):
        try:
            replay_log(ledger.db, rebuilt.db)
        except (KeyError, ValidationError, DamagedLedger) as error:
            yield f"the log holds an event that cannot be read: {error.__cause__ or error}"
            return
        for view in VIEWS:
            sql = f"SELECT * FROM {view} ORDER BY {_KEYS.get(view, 'id')}"
            try:
                for actual, expected in zip_longest(*(db.stream(sql) for db in (ledger.db, rebuilt.db))):
                    if actual != expected and _mended(actual) != _mended(expected):
                        key = min(str(row[0]) for row in (actual, expected) if row)
                        yield f"the view {view} differs from the log, first at {key}"
                        break
            except DamagedLedger:  # its pages are sound, so it holds bytes that are not text
                yield f"the view {view} cannot be read"


def _mended(row: Sequence[object] | None) -> list[object]:
    """As PostgreSQL has to store it."""
    return [mend(value) if isinstance(value, str) else value for value in row or ()]
