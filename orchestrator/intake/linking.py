"""Has the text models read the claims that they have not come to, if they can be loaded."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field

from orchestrator.errors import ModelsUnavailable
from orchestrator.intake.adoption import Adoption
from orchestrator.ledger.index import Index
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.settings.load import Settings

_RETRY_SECONDS = 30  # after a failure, so that not every submission waits for the network
WITHOUT_MODELS = (
    "Claims that need the text models are pending until a run has them. "
    "To match sentences and passages by their words instead, set words_only = true under [sentences]"
)


@dataclass
class Linked:
    topics: set[str] = field(default_factory=set)  # to be resolved again
    afresh: bool = False  # what was found under earlier settings is found again
    warnings: list[str] = field(default_factory=list)


class Linker:
    def __init__(self, ledger: Ledger, settings: Settings, matcher: Matcher, adoption: Adoption) -> None:
        self._ledger, self._models, self._matcher, self._adoption = ledger, settings.text_models, matcher, adoption
        self._try_from = 0.0

    def catch_up(self, progress: Callable[[int, int], None]) -> Linked:
        index, linked = Index(self._ledger), Linked()
        if self._models and time.monotonic() >= self._try_from and index.is_needed():
            linked.afresh = index.is_outdated()
            try:
                self._compare(self._models, linked, progress)
            except ModelsUnavailable as error:
                self._try_from = time.monotonic() + _RETRY_SECONDS
                linked.warnings.append(f"{error}. {WITHOUT_MODELS}")
        return linked

    def _compare(self, models: tuple[str, str], linked: Linked, progress: Callable[[int, int], None]) -> None:
        """Findings are made afresh in one transaction, so that the old ones stay if the models fail."""
        from orchestrator.deciding.comparing import Comparer  # NumPy is slow to import

        with self._ledger.db.transaction(write=True) if linked.afresh else nullcontext():
            if linked.afresh and Index(self._ledger).is_outdated():
                self._adoption.drop_findings()
                linked.topics.update(self._ledger.unfinished_topics())
            done, total = 0, Index(self._ledger).backlog()
            for claims, topics in Comparer(self._ledger, self._matcher, models, self._adoption.require).catch_up():
                linked.topics |= topics
                progress(done := done + claims, max(done, total))
