"""Which nodes of one graph are the same thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from orchestrator.identify.names import name_form
from orchestrator.schema.identity import Entity
from orchestrator.schema.patch import NodeMerge
from orchestrator.services.cleaning.stored_edges import End, StoredEdge
from orchestrator.text import fold


def node_merges(edges: Sequence[StoredEdge], entities: Mapping[str, Entity], file: str | None) -> list[NodeMerge]:
    """Of the nodes of one entity, that with the most edges stays, so that the fewest have to be moved."""
    ends = [end for edge in edges for end in (edge.source, edge.target) if end]
    degree = Counter(end.id for end in ends)
    nodes: dict[str, dict[str, End]] = defaultdict(dict)  # by entity, with the one that stays first
    for end in sorted(set(ends), key=lambda end: (-degree[end.id], -len(end.name), end.id, end.type or "")):
        if end.referent:
            nodes[end.referent.entity].setdefault(end.id, end)
    common = {end.id for edge in edges for end in (edge.source, edge.target) if end and _is_a_noun(end, edge)}
    staying = {entity: next(iter(own.values())) for entity, own in nodes.items()}
    found = [
        _merge(node, staying[entity], entities.get(entity), common, file)
        for entity, own in nodes.items()
        for node in own.values()
        if node is not staying[entity]
    ]
    found += _suggested(staying, entities, degree, file)
    return sorted(found, key=lambda merge: (merge.action, merge.into_name, merge.name, merge.id))


def _merge(node: End, into: End, entity: Entity | None, common: Collection[str], file: str | None) -> NodeMerge:
    is_a_guess = node.referent != into.referent
    if is_a_guess and entity:
        own = [pair for pair in entity.guesses if name_form(node.name) in map(name_form, pair.names)]
        reason = " ".join(f"{pair.quoted}: {pair.reason}." for pair in (own or entity.guesses)[:1])
    elif name_form(node.name) == name_form(into.name):
        reason = "They have one name." if node.name == into.name else "Their names differ only in form."
    else:
        reason = "An identifier, an alias or a person joins them."
    merge = _row(node, into, reason, file).model_copy(update={"guess": is_a_guess})
    if node.type and into.type and fold(node.type) != fold(into.type):
        return merge.model_copy(update={"reason": f"{reason} But their types differ: {node.type} and {into.type}."})
    is_by_form = fold(node.name) != fold(into.name) and name_form(node.name) == name_form(into.name)
    if is_by_form and (node.id in common or into.id in common):
        doubt = "But it is a common noun, which may mean another thing each time."
        return merge.model_copy(update={"reason": f"{reason} {doubt}"})
    return merge.model_copy(update={"action": "merge"})


def _is_a_noun(end: End, edge: StoredEdge) -> bool:
    """Whether it is one word that the edge writes in small letters. One chunk's `the door` is seldom another's."""
    form = name_form(end.name)
    return form.isalpha() and bool(re.search(rf"\b(?:[Tt]he|[Aa]n?) {form}\b", edge.statement))


def _suggested(
    staying: Mapping[str, End], entities: Mapping[str, Entity], degree: Mapping[str, int], file: str | None
) -> Iterator[NodeMerge]:
    pairs = {pair.entities: pair for key in staying if key in entities for pair in entities[key].suggestions}
    for pair in (pair for both, pair in pairs.items() if all(key in staying for key in both)):
        node, into = sorted((staying[key] for key in pair.entities), key=lambda end: (degree[end.id], end.id))
        yield _row(node, into, f"{pair.quoted} may be one: {pair.reason}.", file)


def _row(node: End, into: End, reason: str, file: str | None) -> NodeMerge:
    return NodeMerge(
        action="review",
        id=node.id,
        name=node.name,
        into=into.id,
        into_name=into.name,
        reason=reason,
        guess=True,
        file=file,
    )
