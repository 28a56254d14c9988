"""The parts of a sentence that can be compared without a model."""

from orchestrator.schema.base import Frozen


class Wording(Frozen):
    """A sentence with its date, quantities and denial taken out."""

    frame: str
    quantities: tuple[str, ...] = ()
    denied: bool = False
    repeatable: bool = False
    once_only: bool = False
    vague: bool = False
    definite: bool = False  # a particular event, of a kind that may or may not recur
    rounded: bool = False  # a quantity has decimals
