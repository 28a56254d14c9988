"""A user's notation, and what translating a statement into it did."""

from pydantic import Field

from orchestrator.schema.base import Frozen


class Convention(Frozen):
    """What a source writes as `theirs`, the user writes as `ours`."""

    theirs: str = Field(min_length=1)
    ours: str = Field(min_length=1)
    meaning: str | None = None

    def __str__(self) -> str:
        return f"`{self.theirs}` written as `{self.ours}`"


class Symbol(Frozen):
    """One that the profile defines. If `reserved`, it is listed as taken."""

    symbol: str
    meaning: str
    reserved: bool = False


class Profile(Frozen):
    conventions: tuple[Convention, ...] = ()
    symbols: tuple[Symbol, ...] = ()


class Translation(Frozen):
    text: str
    applied: tuple[Convention, ...] = ()
    refused: tuple[Convention, ...] = ()
    refusals: tuple[str, ...] = ()  # one sentence for each of those

    @property
    def note(self) -> str | None:
        return ", ".join(map(str, self.applied)) or None

    def log_entries(self, source: str | None = None) -> list[str]:
        """What belongs in the profile's log. `source` names the work whose notation it was."""
        return [f"{convention}, from {source}" if source else str(convention) for convention in self.applied]
