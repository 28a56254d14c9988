"""An upload or a change of settings, and how far its sender has taken it."""

import secrets
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from orchestrator.schema.access import Visitor
from orchestrator.schema.library import LibraryChange
from orchestrator.settings.amendment import Amendment
from orchestrator.web.uploads.choices import Choices
from orchestrator.web.uploads.columns import Layout
from orchestrator.web.uploads.encodings import Preview
from orchestrator.web.uploads.outcome import Outcome

Step = Literal["unread", "encoding", "documents", "columns", "meaning", "preview", "report"]


def may_handle(visitor: Visitor, sender: Visitor) -> bool:
    """An agent has only its own uploads."""
    return visitor.role == "reviewer" or (visitor.name, visitor.role) == (sender.name, sender.role)


@dataclass
class Job:
    """Until it is `confirmed`, nothing of it is in the ledger."""

    name: str  # of the file, as its sender calls it: never a path
    sender: Visitor
    replace: bool = False  # the earlier upload of this name
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    folder: Path = Path()  # its own, on the server
    files: list[str] = field(default_factory=list)  # their names. A change of settings has none.

    step: Step = "unread"
    idle: threading.Event = field(default_factory=threading.Event)
    progress: tuple[str, int, int | None] = ("wait", 0, None)  # as `controls.Progress` gives it
    problem: str | None = None  # with the last thing that was tried
    confirmed: bool = False

    previews: list[Preview] = field(default_factory=list)
    encoding: str | None = None
    layout: Layout = field(default_factory=lambda: Layout([], []))
    columns: dict[str, str] = field(default_factory=dict)  # the layout, as `[columns]`
    choices: Choices | None = None
    answers: dict[str, list[str]] = field(default_factory=dict)  # the form in which they were made
    amendment: Amendment = field(default_factory=Amendment)
    previewed_under: str | None = None  # the digest of the ledger's settings
    outcome: Outcome | None = None
    library_change: LibraryChange | None = None

    def file(self, number: int = 0) -> Path:
        return self.folder / str(number)

    @property
    def bad_rows(self) -> Path:
        return self.folder / "bad-rows.csv"

    @property
    def address(self) -> str:
        return f"/upload/{self.id}" if self.files else f"/settings/changes/{self.id}"

    @property
    def earlier_steps(self) -> list[Step]:
        """Those to which its sender can go back."""
        steps: list[Step] = []
        if self.layout.columns and self.step in ("meaning", "preview"):
            steps.append("columns")
        if self.choices and self.step == "preview":
            steps.append("meaning")
        return steps

    def drop_files(self) -> None:
        for number in range(len(self.files)):
            self.file(number).unlink(missing_ok=True)
