"""What a summary needs to know of a run's results, which may be too many to keep."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from orchestrator.deciding.results import RESULTS_PER_PAGE
from orchestrator.ledger.database import chunks
from orchestrator.ledger.decisions import decisions
from orchestrator.ledger.ledger import Ledger
from orchestrator.read.validation import Skipped
from orchestrator.schema.result import Result


@dataclass
class RunTally:
    """Rows count from 0, in the order in which they were handed in."""

    rows: int = 0
    decisions: Counter[str] = field(default_factory=Counter)
    invalid: dict[int, str] = field(default_factory=dict)  # row: why
    skipped: Counter[str] = field(default_factory=Counter)  # by what stood in place of a value
    warnings: Counter[str] = field(default_factory=Counter)
    first_warned: dict[str, int] = field(default_factory=dict)  # warning: row

    @property
    def claims(self) -> int:
        """The rows that are in the ledger."""
        return self.rows - self.decisions["skipped"] - self.decisions["invalid"]

    def add(self, result: Result) -> None:
        if result.decision == "invalid":
            self.invalid[self.rows] = result.reason
        elif isinstance(result, Skipped):
            self.skipped[result.spelling] += 1
        self._count(result.decision, result.warnings)

    def add_unread(self, ledger: Ledger, entries: Sequence[str | Result]) -> None:
        """Without making their results. An entry is a claim's id, or the result of what was not stored."""
        for page in chunks(entries, RESULTS_PER_PAGE):
            found = decisions(ledger, [entry for entry in page if isinstance(entry, str)])
            for entry in page:
                if isinstance(entry, str):
                    self._count(*found[entry])
                else:
                    self.add(entry)

    def _count(self, decision: str, warnings: Iterable[str]) -> None:
        self.decisions[decision] += 1
        for warning in warnings:
            self.warnings[warning] += 1
            self.first_warned.setdefault(warning, self.rows)
        self.rows += 1
