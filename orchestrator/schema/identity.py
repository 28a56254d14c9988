"""Entities, and what is known of a question from the rest of the ledger."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from orchestrator.schema.base import SPARSE, Frozen, Light
from orchestrator.schema.config import Kind
from orchestrator.text import clip


class Mention(NamedTuple):
    """One way in which claims refer to an entity."""

    name: str  # as it was spelled
    meant: str  # after aliases
    identifier: str = ""  # as `identifier_form` gives it


class Given(NamedTuple):
    """A value, and who gives it."""

    value: str
    sources: tuple[str, ...]
    entity: Mention | None  # if the value names one
    is_sound: bool  # it holds at all times, and is no guess or misreading


class Dossier(Light, frozen=True):
    """All that identifying needs of the claims that have one home."""

    subjects: tuple[Mention, ...]
    predicate: str = ""  # blank for sentences
    is_one_valued: bool = False
    kind: Kind | None = None
    places: Literal["in", "around"] | None = None
    values: tuple[Given, ...] = ()


class Referent(Frozen):
    """The entity that a mention means."""

    entity: str
    certain: str  # the part of it that is joined by more than a guess


class Filed(NamedTuple):
    """A mention, as it is looked up."""

    key: str
    forms: tuple[str, ...]
    referent: Referent


class Identity(Frozen):
    """What matching has to know of one home, beyond its claims. Most have none."""

    subject: Referent | None = None
    names: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    question: str | None = None  # the first of the homes that ask the same of its entity, if there are several
    guess: str | None = None  # a sentence on the guess by which its entity has other names
    namesakes: str | None = None  # why its claims may be about two entities, as a clause
    lookalikes: tuple[str, ...] = ()  # a sentence for each entity that may be the same
    objects: dict[str, Referent] = Field(default_factory=dict)  # by mention
    around: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # by place: those that it lies in


NO_IDENTITY = Identity()


class NamePair(Frozen):
    """Two names that may be of one entity."""

    names: tuple[str, str]
    reason: str
    entities: tuple[str, str]

    @property
    def quoted(self) -> str:
        return " and ".join(f'"{clip(name, 80)}"' for name in self.names)


class Entity(Frozen):
    """One thing, under all its names."""

    id: str
    names: tuple[str, ...] = Field(description="As the claims spell them, the most used first.")
    identifiers: tuple[str, ...] = Field((), description="Each as `scheme:number`.")
    guesses: Annotated[tuple[NamePair, ...], SPARSE] = Field((), description="Its names that only a guess joins.")
    suggestions: Annotated[tuple[NamePair, ...], SPARSE] = Field((), description="Others that it may be one with.")
    namesakes: Annotated[str | None, SPARSE] = Field(None, description="Why it may really be two.")

    @property
    def is_more_than_a_name(self) -> bool:
        return len(self.names) > 1 or bool(self.identifiers or self.namesakes)


class AliasSuggestion(Frozen):
    """One line for `[aliases]`. It repeats the aliases that the name has already."""

    name: str
    aliases: tuple[str, ...]
    why: str
