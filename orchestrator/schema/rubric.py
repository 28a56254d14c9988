"""The scoring rubric: every number and word list that the rules use."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from orchestrator.schema.base import Exact, Fraction, Frozen
from orchestrator.text import slug

Count = Annotated[int, Field(ge=0, strict=True)]
Positive = Annotated[int, Field(ge=1, strict=True)]

MULTIPLE_SOURCES = "multiple_sources_agree"
CONTEMPORARY = "contemporary_source"
LATER = "later_interpretation"
AMBIGUOUS = "primary_ambiguous"
CONFLICTING = "conflicting_sources"
KNOWN_FACTS = "contradicts_known_facts"  # only a debate can add it
SPECULATION = "speculation"


class Tier(Frozen):
    """A kind of source, and the score that it starts from."""

    base: Fraction
    range: tuple[Fraction, Fraction]
    typical: str = ""
    known_works: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _base_is_in_range(self) -> Self:
        if not self.range[0] <= self.base <= self.range[1]:
            raise ValueError(f"base {self.base} is outside its range, {self.range[0]} to {self.range[1]}")
        return self


class Modifier(Frozen):
    """What raises or lowers the score of a source or a position."""

    value: Annotated[Exact, Field(ge=-1, le=1)]
    scope: Literal["source", "position"]
    meaning: str
    cues: tuple[str, ...] = ()

    @property
    def stays_with_its_source(self) -> bool:
        """A loss does so whatever its scope, so that no claim weakens another's source."""
        return self.scope == "source" or self.value < 0


class Scoring(Frozen):
    """The numbers of a score, besides tiers and modifiers."""

    untiered_base: Fraction
    sources_for_agreement: Positive


class Resolution(Frozen):
    """The thresholds that decide what stands."""

    accepted_from: Fraction
    held_up_to: Fraction
    gap: Fraction
    debate_from: Fraction
    decisive_from: Fraction
    credible_from: Fraction
    winner_from: Fraction
    protected_from: Fraction
    well_supported_from: Fraction

    @model_validator(mode="after")
    def _bands_are_in_order(self) -> Self:
        if self.held_up_to >= self.accepted_from:
            raise ValueError("held_up_to must be below accepted_from")
        return self


class ApproachRules(Frozen):
    """The scores below which a position is exported as a reasoning chain."""

    chain_below: Fraction
    several_sources_chain_below: Fraction


class Matching(Frozen):
    """How values are compared."""

    approximate_years: Count
    # Predicates with one value, besides those of the vocabulary. Transcripts of version 2 list some.
    one_valued_dates: tuple[str, ...] = ()
    one_valued: tuple[str, ...] = ()


class DebateRules(Frozen):
    """The budget of a debate, and what its motions need."""

    rounds: Annotated[int, Field(ge=1, le=20, strict=True)]
    contemporary_within_years: Count
    later_from_years: Count
    editions_from_year: Count
    copied_from_words: Positive
    authoritative_from: Fraction
    secondary_from: Fraction
    quotations_need_cues: bool
    graded_on: tuple[str, ...]

    @model_validator(mode="after")
    def _periods_are_apart(self) -> Self:
        if self.contemporary_within_years >= self.later_from_years:
            raise ValueError("contemporary_within_years must be below later_from_years")
        return self


class Rubric(Frozen):
    """Every number and word list that the rules use."""

    tiers: dict[str, Tier]
    modifiers: dict[str, Modifier]
    score: Scoring
    resolve: Resolution
    approach: ApproachRules
    match: Matching
    debate: DebateRules

    @model_validator(mode="after")
    def _names_can_be_matched(self) -> Self:
        for table, names in (("tiers", self.tiers), ("modifiers", self.modifiers)):
            for name in names:
                if name != slug(name):
                    raise ValueError(f"{table}.{name}: write the name as {slug(name)}")
        if MULTIPLE_SOURCES not in self.modifiers or self.modifiers[MULTIPLE_SOURCES].scope != "position":
            raise ValueError(f'modifiers.{MULTIPLE_SOURCES}.scope: must be "position"')
        return self
