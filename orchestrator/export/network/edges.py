"""Positions as edges, each from its subject to its object."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from orchestrator.explain.topics import reference
from orchestrator.export.exported_topic import ExportedPosition
from orchestrator.identify.names import identifier_form, mention_key, name_form, own_entity
from orchestrator.schema.claim import Claim
from orchestrator.schema.config import Config
from orchestrator.schema.identity import Entity, Mention
from orchestrator.schema.outcome import PositionRecord
from orchestrator.text import content_id, digest, tidy


class Node(NamedTuple):
    """An entity; a value, such as a date; or a sentence that lacks one end or both."""

    id: str
    kind: Literal["entity", "value", "sentence"]
    label: str
    names: Sequence[str] = ()
    identifiers: Sequence[str] = ()


class Edge(NamedTuple):
    """A position, with those of its claims that join these two nodes."""

    id: str
    start: Node
    end: Node
    position: PositionRecord
    claims: Sequence[Claim]

    def properties(self) -> dict[str, object]:
        """What every format says of it."""
        record = self.position
        cited = (source for work in record.sources if not work.discounted for source in work.citations)
        fields = ("predicate", "text", "status", "leading", "score", "probability", "marker", "reason")
        return {
            "position": record.id,
            **{field: getattr(record, field) for field in (*fields, "valid_from", "valid_to", "until")},
            "sources": list(dict.fromkeys(reference(source) for source in cited if source.label)),
            "claims": [claim.id for claim in self.claims],
        }


class Network:
    """Gives an entity the same node wherever it is met, and by whichever name."""

    def __init__(self, entities: Iterable[Entity], config: Config) -> None:
        self._config = config
        self._nodes: dict[str, Node] = {}
        self._by_name: dict[str, Node] = {}
        self._by_identifier: dict[str, Node] = {}
        # A bare name means the entity that has no identifier, if there is one.
        for entity in sorted(entities, key=lambda entity: (bool(entity.identifiers), entity.id)):
            node = Node(entity.id, "entity", config.canonical(entity.names[0]), entity.names, entity.identifiers)
            self._nodes[entity.id] = node
            self._by_identifier |= dict.fromkeys(entity.identifiers, node)
            for name in entity.names:
                self._by_name.setdefault(name_form(config.canonical(name)), node)

    def subject(self, record: PositionRecord) -> Node | None:
        return self._entity(record.subject, record.entity, record.identifiers) if record.subject else None

    def edges(self, entry: ExportedPosition) -> Iterator[Edge]:
        """One, unless the same sentence was said of several pairs."""
        record, claims = entry.record, [testimony.claim for testimony in entry.testimony]
        pairs = defaultdict(list)
        for claim in claims:
            pairs[self._ends(record, claim)].append(claim)
        for (start, end), joining in sorted(pairs.items()):
            key = record.id if len(pairs) == 1 else f"{record.id}/{digest([start.id, end.id])[:8]}"
            yield Edge(key, start, end, record, joining)

    def _ends(self, record: PositionRecord, claim: Claim) -> tuple[Node, Node]:
        if record.predicate and record.object and (subject := self.subject(record)):
            return subject, self._object(record.object, record.object_entity, claim)
        sentence = Node(record.id, "sentence", record.text)
        start = self._named(claim.subject, claim.identifier("subject_id")) if claim.subject else self.subject(record)
        end = self._named(claim.object, claim.identifier("object_id")) if claim.object else None
        return start or sentence, end or sentence

    def _object(self, value: str, entity: str | None, claim: Claim) -> Node:
        if entity:
            identifier = claim.identifier("object_id")
            return self._entity(value, entity, (identifier_form(identifier),) if identifier else ())
        known = self._by_name.get(name_form(value))
        if known and value in known.names:  # a year or a title may be a subject too
            return known
        return Node(content_id("v", tidy(value)), "value", tidy(value))

    def _named(self, name: str, identifier: str | None) -> Node:
        if not identifier:
            return self._entity(name, None, ())
        form = identifier_form(identifier)
        return self._by_identifier.get(form) or self._entity(
            name, own_entity(mention_key(Mention(name, name, form))), (form,)
        )

    def _entity(self, name: str, key: str | None, identifiers: tuple[str, ...]) -> Node:
        meant = self._config.canonical(name)
        if key is None and (known := self._by_name.get(name_form(meant))):
            return known
        key = key or own_entity(mention_key(Mention(name, meant)))
        return self._nodes.setdefault(key, Node(key, "entity", meant, (name,), identifiers))
