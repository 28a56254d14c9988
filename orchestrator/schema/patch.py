"""What to change in a graph that was handed in, by that graph's own ids."""

from typing import Literal, Self

from pydantic import ValidationError

from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Claim
from orchestrator.schema.outcome import Status

EdgeAction = Literal["keep", "drop", "review"]
LITERAL = "literal"  # the type of a node that is only a value, as in RDF
EDGE = "edge"  # the key of a claim's `meta` that holds its `EdgeIds`


class EdgeIds(Frozen):
    """How the graph that a claim came from knows the edge and its two nodes."""

    id: str | None = None
    source: str
    target: str
    key: str | None = None
    source_type: str | None = None
    target_type: str | None = None

    @classmethod
    def of(cls, claim: Claim) -> Self | None:
        try:
            return cls.model_validate(claim.meta[EDGE]) if EDGE in claim.meta else None
        except ValidationError:  # the user's own column of that name
            return None


class EdgeChange(Frozen):
    """What to do with one edge."""

    action: EdgeAction
    id: str
    """The edge's own id; that of its claim if it has none."""
    source: str | None
    """The id of the node at which it starts."""
    target: str | None
    """The id of the node at which it ends."""
    key: str | None
    """What tells it from others between the same nodes, if it has no id."""
    statement: str
    reason: str
    duplicate_of: str | None = None
    """The `id` of the edge that stays in its place."""
    status: Status | None = None
    score: float | None = None
    claim: str
    """Its id in the ledger, for `debate show`."""
    file: str | None
    """The name of the file or folder that it came from."""


class NodeMerge(Frozen):
    """A node that is, or may be, the same thing as another."""

    action: Literal["merge", "review"]
    id: str
    name: str
    into: str
    """The id of the node that stays."""
    into_name: str
    reason: str
    guess: bool
    """False where the names differ only in form, or a person or an identifier joins them."""
    file: str | None


class Patch(Frozen):
    """Every edge, and the nodes that are duplicates."""

    edges: tuple[EdgeChange, ...]
    nodes: tuple[NodeMerge, ...]
