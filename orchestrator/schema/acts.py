"""Acts: what a person can do to an outcome, and the record of it.

An `Act` is what they ask for. The ledger stores it as a `SignedAct`, and its history tells of it as an `ActRecord`.
"""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError

from orchestrator.errors import InvalidAct
from orchestrator.schema.base import SPARSE, Frozen, explain
from orchestrator.schema.topic import Marker
from orchestrator.text import NOT_TEXT

LONGEST_NAME = 200
LONGEST_REASON = 2000
MOST_IDS = 100_000  # in one act
MOST_NAMES = 100
TOPICS_LISTED = 100
SOURCES_LISTED = 100
NO_REASON = "undone"  # an undo needs none


def _storable(text: str) -> str:
    if NOT_TEXT.search(text):
        raise ValueError("holds a character that is not text")
    return text


def _said(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be blank")
    return _storable(text.strip())


Id = Annotated[str, Field(min_length=1, max_length=10_000), AfterValidator(_storable)]
Said = Annotated[str, Field(min_length=1), AfterValidator(_said)]
Who = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME), AfterValidator(_said)]
Why = Annotated[str, Field(min_length=1, max_length=LONGEST_REASON), AfterValidator(_said)]


class Reasoned(Frozen):
    why: Why = Field(description="The reason. It is kept, and shown with the outcome.")


class Rule(Reasoned):
    """The position stands and leads, and pushes out all that conflict with it. No score changes."""

    action: Literal["rule"]
    position: Id = Field(description="The id of the position that is right.")


class BothStand(Reasoned):
    """The positions stand, even where the rules would push one out."""

    action: Literal["both_stand"]
    ids: tuple[Id, ...] = Field(
        min_length=1,
        max_length=MOST_IDS,
        description="Two or more positions of one topic; or the topic, for all its positions that have a rival.",
    )


class Same(Reasoned):
    """Two positions say the same, and become one. They may be in different topics."""

    action: Literal["same"]
    a: Id = Field(description="The position whose wording is kept, unless a person has ruled for the other.")
    b: Id = Field(description="The position that joins it.")


class NoConflict(Reasoned):
    """Two positions that were taken to conflict can both be true. They become perspectives."""

    action: Literal["no_conflict"]
    a: Id = Field(description="The id of one position.")
    b: Id = Field(description="The id of the other.")


class Join(Reasoned):
    """The names are of one entity, for certain."""

    action: Literal["join"]
    names: tuple[Id, ...] = Field(min_length=2, max_length=MOST_NAMES, description="Names or identifiers.")


class Part(Reasoned):
    """The names are of different entities, however alike they are."""

    action: Literal["part"]
    names: tuple[Id, ...] = Field(min_length=2, max_length=MOST_NAMES, description="Names or identifiers.")


class WithdrawClaim(Reasoned):
    """The claim stays in the ledger, and counts nowhere."""

    action: Literal["withdraw_claim"]
    claim: Id = Field(description="The id of the claim.")


class WithdrawAgent(Reasoned):
    """Withdraws every claim of an agent, and those that it sends later."""

    action: Literal["withdraw_agent"]
    agent: Id = Field(description="The agent's name, as its claims give it.")


class WithdrawSource(Reasoned):
    """The source supports nothing, now or later. A claim that has no other source is withdrawn."""

    action: Literal["withdraw_source"]
    source: Id = Field(description="The source's name or address; or an author, for all their works.")


class Keep(Reasoned):
    """A person has looked at these topics. They leave the review queue until their evidence changes."""

    action: Literal["keep"]
    topics: tuple[Id, ...] = Field(min_length=1, max_length=MOST_IDS, description="The ids of the topics.")


class Release(Reasoned):
    """Lets positions that are held as misread into the graph. Their passages still count for what they say."""

    action: Literal["release"]
    ids: tuple[Id, ...] = Field(
        min_length=1, max_length=MOST_IDS, description="Groups of the review queue, topics, positions or claims."
    )


class SetMarker(Reasoned):
    """Overrides a marker. What rests on the claim follows it."""

    action: Literal["override"]
    target: Id = Field(description="The id of a claim; or of a position, for all its claims.")
    marker: Marker = Field(description="V for verified, S for suggested, ~ for speculative.")
    why: Said = Field(description="The reason, of any length. It is kept.")


class Replace(Reasoned):
    """Withdraws exactly the claims that a new version no longer makes. Only a run asks for it, so it is no `Act`.

    For each claim, the latest replacement in force that names it in either list decides.
    """

    action: Literal["replace"]
    name: Id = Field(description="The file or document whose earlier version is replaced.")
    claims: tuple[str, ...] = Field((), description="The ids of the claims to withdraw.")
    restored: tuple[str, ...] = Field((), description="Those that an earlier replacement withdrew, to count again.")


class Replacement(Reasoned):
    """A run replaced the earlier version of a file or document. Its claims are counted, since they may be many."""

    action: Literal["replace"]
    name: str = Field(description="The file or document.")
    withdrawn: int = Field(description="How many claims the new version no longer makes.")
    restored: int = Field(description="How many it makes that an earlier replacement had withdrawn.")


WithdrawalByName = WithdrawClaim | WithdrawAgent | WithdrawSource
Withdrawal = WithdrawalByName | Replacement
_Asked = Rule | BothStand | Same | NoConflict | Join | Part | WithdrawalByName | Keep | Release | SetMarker
Act = Annotated[_Asked, Field(discriminator="action")]
RecordedAct = Annotated[_Asked | Replacement, Field(discriminator="action")]
_ACT: TypeAdapter[Act] = TypeAdapter(Act, config=ConfigDict(defer_build=True))


def read_act(given: object) -> Act:
    """From the fields of a form or a command."""
    try:
        return _ACT.validate_python(given)
    except ValidationError as error:
        tag = f"{given.get('action')}." if isinstance(given, dict) else ""
        raise InvalidAct("; ".join(part.removeprefix(tag) for part in explain(error).split("; "))) from None


class Signature(Frozen):
    """Who did something, why and when."""

    who: str
    why: str
    when: str = Field(description="In UTC, as ISO 8601.")


class Overruling(Frozen):
    """How an act that was never undone has lost its effect."""

    by: tuple[int, ...] = Field(description="The later acts that took its place; none if its claims were withdrawn.")
    wholly: bool = Field(description="False if a part of it still holds.")


class ActRecord(Frozen):
    """An act of a person, as the ledger has it."""

    number: int = Field(description="Counted from 1 in each ledger. It is undone by this number.")
    act: RecordedAct
    who: str
    why: str
    when: str = Field(description="In UTC, as ISO 8601.")
    summary: str = Field(description="A sentence that says what it did.")
    undone: Signature | None = Field(None, description="Who took it back, if anyone did.")
    overruled: Annotated[Overruling | None, SPARSE] = Field(None, description="In a history, if it no longer holds.")
    topics: tuple[str, ...] = Field((), description=f"The ids of the topics that it touched: {TOPICS_LISTED} at most.")
    topic_count: int = Field(0, description="How many topics it touched.")

    @property
    def is_in_force(self) -> bool:
        return not (self.undone or (self.overruled and self.overruled.wholly))


class History(Frozen):
    """A page of acts, newest first."""

    total: int
    interventions: list[ActRecord]


class Reach(Frozen):
    """What a withdrawal would take out."""

    claims: int = Field(description="Claims that would be withdrawn.")
    weakened: int = Field(description="Claims that would lose a source, and stay on their other sources.")
    positions: int = Field(description="Positions that would be left with no claim.")
    topics: int = Field(description="Topics that would be resolved again.")
    sources: tuple[str, ...] = Field((), description=f"The sources that go by that name: {SOURCES_LISTED} at most.")
    not_included: tuple[str, ...] = Field((), description="Shorter names that may mean one of them, and would stay.")


class SignedAct(Frozen):
    """An act as it is stored. Ids of positions and topics can change, so it takes effect through claims."""

    number: int
    act: RecordedAct
    who: str
    when: str
    summary: str
    sides: tuple[str, ...] = ()  # a claim of each position that it names
    sources_out: tuple[str, ...] = ()  # those that were withdrawn at the time
    restored: Annotated[tuple[str, ...], SPARSE] = ()  # a replacement withdraws the rest of its anchors

    @cached_property
    def restores(self) -> frozenset[str]:
        return frozenset(self.restored)

    @property
    def name(self) -> str:
        """Who did it, on one line."""
        return " ".join(self.who.split())

    @property
    def reason(self) -> str:
        """Why, on one line, to end a sentence with."""
        why = " ".join(self.act.why.split())
        return why if why[-1] in ".!?…。" else f"{why}."

    @property
    def all_of_them(self) -> str:
        return "both" if len(self.sides) == 2 else "all"
