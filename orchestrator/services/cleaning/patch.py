"""Says of each edge whether to keep, drop or review it. Only what is settled is dropped."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from orchestrator.ledger.entities import entities
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.outcome import PUSHED_OUT, STANDING
from orchestrator.schema.patch import LITERAL, EdgeAction, EdgeChange, NodeMerge, Patch
from orchestrator.services.cleaning.merges import node_merges
from orchestrator.services.cleaning.stored_edges import StoredEdge

_Ends = tuple[str | None, str | None]


def patch_of(ledger: Ledger, edges: Sequence[StoredEdge]) -> Patch:
    """Each file is a graph of its own: nothing in it gives way to a node or an edge that only another has."""
    known, graphs = {entity.id: entity for entity in entities(ledger)}, defaultdict(list)
    for edge in edges:
        graphs[edge.file].append(edge)
    changes: list[EdgeChange] = []
    merges: list[NodeMerge] = []
    for file in sorted(graphs, key=lambda file: file or ("", "")):
        merges += (own := node_merges(graphs[file], known, file.name if file else None))
        changes += _changes(graphs[file], {merge.id: merge.into for merge in own if merge.action == "merge"})
    # A file that was run from two places is in the ledger twice.
    return Patch(edges=tuple(dict.fromkeys(changes)), nodes=tuple(dict.fromkeys(merges)))


def _changes(edges: Sequence[StoredEdge], merged: Mapping[str, str]) -> Iterator[EdgeChange]:
    def ends(edge: StoredEdge) -> _Ends:
        source, target = (end and merged.get(end.id, end.id) for end in (edge.source, edge.target))
        return source, target

    first: dict[object, StoredEdge] = {}
    for edge in sorted(
        edges, key=lambda edge: (not edge.is_borne_out, edge.is_unsupported, -len(edge.statement), edge.id)
    ):
        action, reason = _verdict(edge, ends(edge))
        position, twin = edge.position, edge
        if position and position.status in STANDING and action != "drop":
            twin = first.setdefault((position.id, _between(edge, ends(edge))), edge)
        if twin is not edge:
            action, reason = "drop", f"It says the same as an edge that stays: {twin.statement}"
        yield EdgeChange(
            action=action,
            id=edge.id,
            source=edge.source and edge.source.id,
            target=edge.target and edge.target.id,
            key=edge.key,
            statement=edge.statement,
            reason=reason,
            duplicate_of=None if twin is edge else twin.id,
            status=position and position.status,
            score=position and position.score,
            claim=edge.claim.id or "",
            file=edge.file and edge.file.name,
        )


def _between(edge: StoredEdge, ends: _Ends) -> object:
    """What two edges of one position have to share, for one to stand for the other."""
    if edge.target and edge.target.type == LITERAL:  # its language and its datatype are no part of its claim
        return ends, edge.key
    # A triple's value may be spelled in two ways. A description says the same whichever way its edge points.
    return ends[0] if edge.claim.is_triple else frozenset(ends)


def _verdict(edge: StoredEdge, ends: _Ends) -> tuple[EdgeAction, str]:
    placed, position = edge.placement, edge.position
    if placed and placed.withdrawn:
        return "drop", placed.withdrawn
    if not (placed and position) or placed.decision == "pending":
        return "review", "It is not decided yet; `debate run` finishes the work."
    if edge.claim.predicate and not edge.claim.object and "object" in edge.claim.meta:
        return "drop", f'"{edge.claim.meta["object"]}" stands for no value.'
    if position.status in PUSHED_OUT:
        is_queued = any(concern.kind in ("doubt", "ruling") for concern in edge.concerns)
        return "review" if is_queued else "drop", position.reason
    if edge.is_unsupported and not position.ruled_by and (position.status == "held" or not edge.claim.agent):
        is_an_echo = any(bearing.lacks == "template" for bearing in edge.faults)
        return "drop" if is_an_echo and position.status == "held" else "review", why_unsupported(edge)
    if position.status in ("held", "contested") and not position.ruled_by:
        return "review", " ".join(filter(None, [position.reason, position.lead_reason]))
    if any(concern.kind == "passage" for concern in edge.concerns) and "contradicts" in placed.passages:
        return "review", why_unsupported(edge)
    if edge.source and edge.target and edge.source.id != edge.target.id and ends[0] == ends[1]:
        return "review", "Its two nodes are merged, so it would join a node to itself."
    return "keep", f"{position.reason} {_on_its_passages(edge)}".strip()


def why_unsupported(edge: StoredEdge) -> str:
    found = sorted(edge.faults, key=lambda bearing: (bearing.extent != "denies", not bearing.difference))
    why = f": {found[0].difference}" if found and found[0].difference else ""
    if edge.placement and "contradicts" in edge.placement.passages:
        return f"Its passage goes against it{why}."
    return f"Its passage does not {'plainly ' * edge.is_borne_out}bear it out{why}."


def _on_its_passages(edge: StoredEdge) -> str:
    if edge.is_unsupported:
        return why_unsupported(edge)
    if edge.is_borne_out:
        return "Its passage bears it out."
    return "Its passage could not settle it." if edge.placement and edge.placement.passages else ""
