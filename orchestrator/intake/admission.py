"""Takes claims into the ledger."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import NamedTuple

from orchestrator.deciding.working_topic import CLAIMS_KEPT
from orchestrator.errors import ClaimError
from orchestrator.intake.file_versions import FileVersion
from orchestrator.ledger.events import ClaimSubmitted, Event
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.read.origin import NO_ORIGIN, Origin
from orchestrator.read.validation import skipped, take
from orchestrator.schema.acts import ActRecord
from orchestrator.schema.claim import Claim
from orchestrator.schema.result import Result

_CLAIMS_PER_WRITE, _MOST_PER_WRITE = 2000, 16_000


@dataclass
class Receipts:
    """For each thing handed in, the id under which it is stored, or why it is not."""

    entries: list[str | Result] = field(default_factory=list)
    topics: set[str] = field(default_factory=set)
    new: int = 0
    claims: dict[str, Claim] = field(default_factory=dict)  # the first of the new ones, not to be read back
    replacements: list[ActRecord] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_group: bool = False  # of single submissions

    @property
    def is_batch(self) -> bool:
        return (len(self.entries) > 1 and not self.is_group) or bool(self.replacements)


class _Taken(NamedTuple):
    claim: Claim | Result
    own_id: str | None


class Admission:
    def __init__(self, ledger: Ledger, matcher: Matcher, guard: Callable[[], None]) -> None:
        """`guard` raises if the ledger's settings are no longer those of `matcher`."""
        self._ledger, self._matcher, self._guard = ledger, matcher, guard

    def admit(self, given: Iterable[object], receipts: Receipts, progress: Callable[[int], None]) -> None:
        for origin, items in _by_origin(given):
            version = FileVersion(self._ledger, origin) if origin else None
            pages = _growing_pages(_take(item, self._matcher) for item in items)
            for page in pages:
                if version and any(isinstance(claim, Claim) and claim.premises for claim, _ in page):
                    page += (taken for later in pages for taken in later)  # a premise may name a later row
                self._store(page, version, receipts)
                progress(len(receipts.entries))
            if version:
                done = version.reconcile()
                receipts.topics |= done.topics
                receipts.warnings += done.warnings
                receipts.replacements += filter(None, [done.replacement])

    def _store(self, page: list[_Taken], version: FileVersion | None, receipts: Receipts) -> None:
        """Store the claims that are new, in one transaction."""
        homes = [self._matcher.home(claim) if isinstance(claim, Claim) else "" for claim, _ in page]
        with self._ledger.db.transaction(write=True, shared=True):
            self._guard()
            taken = _under_stored_ids(page, version) if version else [claim for claim, _ in page]
            ids = [claim.id for claim in taken if isinstance(claim, Claim) and claim.id]
            topic_at, submitted, stored = self._ledger.topics_at(set(homes) - {""}), [], []
            # One id may be sent to two topics.
            self._ledger.db.lock([*topic_at.values(), *ids, *([version.origin.id] if version else [])])
            known = self._ledger.claims(ids)
            for claim, home in zip(taken, homes, strict=True):
                if isinstance(claim, Claim) and claim.id in known and known[claim.id].content() != claim.content():
                    claim = _id_in_use(claim.id, version)
                if isinstance(claim, Result):
                    receipts.entries.append(claim)
                    if version and claim.decision == "invalid":
                        version.invalid_rows += 1
                    continue
                assert claim.id
                if claim.id not in known:
                    known[claim.id] = claim
                    submitted.append(ClaimSubmitted(topic=topic_at[home], claim=claim))
                stored.append(claim.id)
                receipts.entries.append(claim.id)
                receipts.topics.add(topic_at[home])
            events: list[Event] = [*submitted, *(version.makes(stored) if version else ())]
            self._ledger.append(events)
        receipts.new += len(submitted)
        if receipts.new <= CLAIMS_KEPT:
            receipts.claims.update((event.claim.id or "", event.claim) for event in submitted)


def _growing_pages(taken: Iterator[_Taken]) -> Iterator[list[_Taken]]:
    """A commit writes out each page of an index that it has touched, so a large file does better with fewer of them."""
    done = 0
    while page := list(islice(taken, min(max(_CLAIMS_PER_WRITE, done // 2), _MOST_PER_WRITE))):
        done += len(page)
        yield page


def _by_origin(given: Iterable[object]) -> Iterator[tuple[Origin | None, Iterator[object]]]:
    """The items after each origin, to be read before the next is asked for."""
    current: tuple[int, Origin | None] = (0, None)

    def section(item: object) -> tuple[int, Origin | None]:
        nonlocal current
        if isinstance(item, Origin):
            current = (current[0] + 1, None if item is NO_ORIGIN else item)
        return current

    for (_, origin), items in groupby(given, section):
        yield origin, (item for item in items if not isinstance(item, Origin))


def _take(item: object, matcher: Matcher) -> _Taken:
    given_id = item.get("id") if isinstance(item, Mapping) else getattr(item, "id", None)
    own_id = None if given_id is None else str(given_id).strip() or None
    try:
        claim = take(item, matcher)
    except ClaimError as error:
        return _Taken(Result(decision="invalid", reason=str(error)), own_id)
    return _Taken(claim, own_id and claim.id) if claim else _Taken(skipped(item), own_id)


def _under_stored_ids(page: list[_Taken], version: FileVersion) -> list[Claim | Result]:
    usable = [(claim, own_id) for claim, own_id in page if isinstance(claim, Claim)]
    unusable = (own_id for claim, own_id in page if own_id and isinstance(claim, Result))
    named = iter(version.ids.assign([claim for claim, _ in usable], [own_id for _, own_id in usable], unusable))
    return [next(named) if isinstance(claim, Claim) else claim for claim, _ in page]


def _id_in_use(key: str, version: FileVersion | None) -> Result:
    reason = f'the id "{key}" already names a claim with other content'
    if version and version.made_before(key):
        reason += ", from an earlier version of this file; to correct that, run it with --replace"
    return Result(claim=key, decision="invalid", reason=reason)
