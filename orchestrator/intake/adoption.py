"""Makes a run's settings those of the ledger, and keeps them so while the run writes."""

from orchestrator.deciding.findings import carry_over
from orchestrator.errors import LedgerError
from orchestrator.intake.verdicts import Verdicts, verdicts_now
from orchestrator.ledger.events import Event, SettingsAdopted
from orchestrator.ledger.index import Index
from orchestrator.ledger.kept_settings import Stored, from_stored, outcome_digest, to_stored
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.schema.rubric import AMBIGUOUS
from orchestrator.settings.load import Settings


class Adoption:
    def __init__(self, ledger: Ledger, settings: Settings, matcher: Matcher) -> None:
        self._ledger, self._settings, self._matcher = ledger, settings, matcher
        self._stored = to_stored(settings)
        self._digest = outcome_digest(self._stored)
        # Settings that nobody gave have nothing to tell a ledger that agrees with them.
        self._has_told = not settings.is_given

    def adopt(self) -> Verdicts | None:
        """If this changes the ledger's settings, gives the verdicts that it had until now."""
        if self._ledger.settings_digest() == self._digest and (self._has_told or self._is_stored()):
            self._has_told = True
            return None
        with self._ledger.db.transaction(write=True):
            before, earlier = self._ledger.settings_digest(), self._ledger.settings()
            is_change = before not in (None, self._digest)
            if is_change and not self._settings.is_given and before != self._settings.kept_from:
                self.require()
            verdicts = verdicts_now(self._ledger) if is_change else None
            if earlier and _reading(earlier) != _reading(self._stored):
                self._ledger.append(self._matching_again(earlier))
            elif before is None or is_change or not (self._has_told or self._is_stored()):
                self._ledger.append([SettingsAdopted(digest=self._digest, settings=self._with_kept(earlier))])
        self._has_told = True
        return verdicts

    def require(self) -> None:
        if self._ledger.settings_digest() != self._digest:
            raise LedgerError(
                f"{self._ledger.db.name}: another writer changed the settings during this run; "
                "give all writers one configuration, and run again"
            )

    def drop_findings(self) -> None:
        """So that the text models read everything again. Call it in the transaction in which they do."""
        self.require()
        self._ledger.append([self._sending_claims_home(self._ledger.settings())])
        Index(self._ledger).clear()

    def _is_stored(self) -> bool:
        return self._ledger.settings() == self._stored

    def _with_kept(self, earlier: Stored | None) -> Stored:
        """Under a new release or notation, a ledger still keeps all that it was given."""
        if earlier is None or self._settings.is_given:
            return self._stored
        return earlier | {key: self._stored[key] for key in ("config", "rubric", "anchored", "notation", "matching")}

    def _sending_claims_home(self, earlier: Stored | None) -> SettingsAdopted:
        homes = ((claim, topic, self._matcher.home(claim)) for claim, topic in self._ledger.every_claim())
        moved = {claim.id or "": new for claim, old, new in homes if new != old}
        return SettingsAdopted(digest=self._digest, settings=self._with_kept(earlier), moved=moved, compare_again=True)

    def _matching_again(self, earlier: Stored) -> list[Event]:
        index, before = Index(self._ledger), from_stored(earlier)
        events: list[Event] = [self._sending_claims_home(earlier)]
        if index.reach():
            carried, are_alike = carry_over(self._ledger, Matcher(before.config, before.rubric), self._matcher)
            events.append(carried)
            if not are_alike or _readers(earlier) != _readers(self._stored):
                index.outdate()
        return events


def _reading(stored: Stored) -> object:
    """The part of the settings on which matching depends."""
    hedges = stored["rubric"]["modifiers"].get(AMBIGUOUS, {}).get("cues")
    return stored["config"], stored["rubric"]["match"], hedges, stored["matching"]


def _readers(stored: Stored) -> object:
    """The part on which it depends what the text models make of the same statements."""
    config = stored["config"]
    return config.get("sentences"), config.get("formats"), stored["rubric"]["match"], stored["matching"]
