"""Has the text models read the claims that they have not come to, if they can be loaded."""

import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field

from orchestrator.deciding.findings import needs_models
from orchestrator.errors import ModelsUnavailable
from orchestrator.intake.adoption import Adoption
from orchestrator.ledger.index import Index
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.settings.load import Settings

_RETRY_SECONDS = 30  # after a failure, so that not every submission waits for the network
_SHORT_WAIT = 100  # claims with text, which any run reads for an earlier one
WITHOUT_MODELS = (
    "Claims that need the text models are pending until a run has them. "
    "To match sentences and passages by their words instead, set words_only = true under [sentences]"
)


def without_models(error: ModelsUnavailable) -> str:
    return f"{error}. {WITHOUT_MODELS}"


@dataclass
class Linked:
    topics: set[str] = field(default_factory=set)  # to be resolved again
    afresh: bool = False  # what was found under earlier settings is found again
    warnings: list[str] = field(default_factory=list)


class Linker:
    def __init__(self, ledger: Ledger, settings: Settings, matcher: Matcher, adoption: Adoption) -> None:
        self._ledger, self._models, self._matcher, self._adoption = ledger, settings.text_models, matcher, adoption
        self._try_from = 0.0

    def left_waiting(self, given: Iterable[object]) -> list[str]:
        """The topics that the models have yet to read, if they are many and the claims `given` need not wait.

        Those are a run's own, by their ids. A topic comes once for each of its unread claims.
        """
        index = Index(self._ledger)
        if not (self._models and index.is_needed()) or index.is_outdated():
            return []
        own, waiting = [claim for claim in given if isinstance(claim, str)], index.unread_topics()
        if not own or len(waiting) <= _SHORT_WAIT:
            return []
        claims = (claim for key in own for claim in self._ledger.claims([key]).values())
        if any(needs_models(claim, self._matcher, index) for claim in claims):
            return []
        shared = set(self._ledger.topics_of(own).values())
        return [topic for topic in waiting if topic not in shared]

    def catch_up(self, progress: Callable[[int, int], None]) -> Linked:
        index, linked = Index(self._ledger), Linked()
        if self._models and time.monotonic() >= self._try_from and index.is_needed():
            linked.afresh = index.is_outdated()
            try:
                self._compare(self._models, linked, progress)
            except ModelsUnavailable as error:
                self._try_from = time.monotonic() + _RETRY_SECONDS
                linked.warnings.append(without_models(error))
        return linked

    def _compare(self, models: tuple[str, str], linked: Linked, progress: Callable[[int, int], None]) -> None:
        """Findings are made afresh in one transaction, so that the old ones stay if the models fail."""
        from orchestrator.deciding.comparing import Comparer  # NumPy is slow to import

        with self._ledger.db.transaction(write=True) if linked.afresh else nullcontext():
            if linked.afresh and Index(self._ledger).is_outdated():
                self._adoption.drop_findings()
                linked.topics.update(self._ledger.unfinished_topics())
            for topics in Comparer(self._ledger, self._matcher, models, self._adoption.require).catch_up(progress):
                linked.topics |= topics
