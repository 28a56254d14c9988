"""Takes claims into the ledger, under settings that the ledger knows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from orchestrator.errors import ClaimError, LedgerError
from orchestrator.graph.matter import CLAIMS_KEPT
from orchestrator.match.matcher import MATCHING_VERSION, Matcher
from orchestrator.read.intake import take
from orchestrator.record.events import ClaimSubmitted, SettingsAdopted
from orchestrator.record.index import Index
from orchestrator.record.ledger import Ledger
from orchestrator.schema.claim import Claim
from orchestrator.schema.outcome import Result
from orchestrator.settings.load import Settings
from orchestrator.text import digest

_SKIPPED = Result(decision="skipped", reason="It has no value, so it was not stored.")
_HOW_CLAIMS_ARE_READ: dict[str, Any] = {
    **dict.fromkeys(("predicates", "aliases", "sources", "formats"), True),
    "sentences": {"embedder", "nli"},
}


@dataclass
class Receipts:
    """For each thing handed in, the id under which it is stored, or why it is not."""

    entries: list[str | Result] = field(default_factory=list)
    topics: set[str] = field(default_factory=set)
    new: int = 0
    claims: dict[str, Claim] = field(default_factory=dict)  # the first of the new ones, not to be read back


class Admission:
    def __init__(self, ledger: Ledger, settings: Settings, matcher: Matcher) -> None:
        self._ledger = ledger
        self._matcher = matcher
        # Only what can change an outcome: where the files lie, and who argues, cannot.
        self._settings: dict[str, Any] = {
            "config": settings.config.model_dump(mode="json", exclude_defaults=True, include=_HOW_CLAIMS_ARE_READ),
            "rubric": settings.rubric.model_dump(mode="json"),
            "anchored": {name: scale.model_dump(mode="json") for name, scale in settings.anchored.items()},
            "notation": settings.notation.model_dump(mode="json", exclude_defaults=True),
            "matching": MATCHING_VERSION,
        }
        if not self._settings["config"].get("sentences", True):  # only `words_only` was set
            del self._settings["config"]["sentences"]
        self._digest = digest(self._settings)

    def adopt_settings(self) -> bool:
        """Make these the ledger's settings. True if that changed them."""
        if self._ledger.settings_digest() == self._digest:
            return False
        with self._ledger.db.transaction(write=True):
            if (before := self._ledger.settings_digest()) == self._digest:
                return False
            event = SettingsAdopted(digest=self._digest, settings=self._settings)
            if (earlier := self._ledger.settings()) and _reading(earlier) != _reading(self._settings):
                homes = ((claim, topic, self._matcher.home(claim)) for claim, topic in self._ledger.every_claim())
                moved = {claim.id or "": new for claim, old, new in homes if new != old}
                event = event.model_copy(update={"moved": moved, "compare_again": True})
                Index(self._ledger).clear()
            self._ledger.append([event])
        return before is not None

    def require_settings(self) -> None:
        if self._ledger.settings_digest() != self._digest:
            raise LedgerError(
                f"{self._ledger.db.name}: another writer changed the settings during this run; "
                "give all writers one configuration, and run again"
            )

    def admit(self, given: Iterable[object], receipts: Receipts) -> None:
        """Store the claims that are new, in one transaction."""
        taken = [_take(item) for item in given]
        ids = [claim.id for claim in taken if isinstance(claim, Claim) and claim.id]
        homes = [self._matcher.home(claim) if isinstance(claim, Claim) else "" for claim in taken]
        with self._ledger.db.transaction(write=True, shared=True):
            self.require_settings()
            topic_at, events = self._ledger.topics_at(set(homes) - {""}), []
            self._ledger.db.lock([*topic_at.values(), *ids])  # one id may be sent to two topics
            known = self._ledger.claims(ids)
            for claim, home in zip(taken, homes, strict=True):
                if isinstance(claim, Result):
                    receipts.entries.append(claim)
                    continue
                assert claim.id
                if claim.id in known and known[claim.id].content() != claim.content():
                    reason = f'the id "{claim.id}" already names a claim with other content'
                    receipts.entries.append(Result(claim=claim.id, decision="invalid", reason=reason))
                    continue
                topic = topic_at[home]
                if claim.id not in known:
                    known[claim.id] = claim
                    events.append(ClaimSubmitted(topic=topic, claim=claim))
                receipts.entries.append(claim.id)
                receipts.topics.add(topic)
            self._ledger.append(events)
        receipts.new += len(events)
        if receipts.new <= CLAIMS_KEPT:
            receipts.claims.update((event.claim.id or "", event.claim) for event in events)


def _reading(settings: dict[str, Any]) -> object:
    """The part of the settings on which matching depends."""
    return settings["config"], settings["rubric"]["match"], settings["matching"]


def _take(item: object) -> Claim | Result:
    try:
        return take(item) or _SKIPPED
    except ClaimError as error:
        return Result(decision="invalid", reason=str(error))
