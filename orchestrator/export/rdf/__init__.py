"""Topics in CIDOC CRM, CRMinf and PROV-O: one graph, which `syntax` writes as Turtle or JSON-LD."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from orchestrator.export.exported_topic import ExportedTopic
from orchestrator.export.rdf.beliefs import chain_nodes
from orchestrator.export.rdf.positions import is_simple, position_nodes, topic_node
from orchestrator.export.rdf.provenance import debate_nodes, source_nodes, testimony_nodes
from orchestrator.export.rdf.terms import IRI, Node, Value, vocabulary

_REMEMBERED = 20_000


def graph(exported_topics: Iterable[ExportedTopic]) -> Iterator[Node]:
    """Saying a thing twice does no harm in RDF, so only so many nodes are remembered."""
    yield from vocabulary()
    written: set[Node] = set()
    for exported in exported_topics:
        for node in _merged(_topic(exported)) if exported.entries else ():
            if node not in written:
                written.add(node)
                yield node
        if len(written) > _REMEMBERED:
            written.clear()


def _topic(exported: ExportedTopic) -> Iterator[Node]:
    yield topic_node(exported)
    shown = {entry.record.id for entry in exported.entries}
    for entry in exported.entries:
        winner = exported.winners.get(entry.record.id)
        yield from position_nodes(entry, winner if winner in shown else None)
        yield from source_nodes(entry.record)
        for testimony in entry.testimony:
            yield from testimony_nodes(testimony)
        if not is_simple(entry.record):
            yield from chain_nodes(entry, exported.topic)
    for debate in exported.debates:
        yield from debate_nodes(debate, exported.topic)


def _merged(nodes: Iterable[Node]) -> Iterator[Node]:
    """All that is said of a thing, in one place."""
    types: dict[IRI, dict[str, None]] = defaultdict(dict)
    values: dict[IRI, dict[str, dict[Value, None]]] = defaultdict(lambda: defaultdict(dict))
    for node in nodes:
        types[node.name] |= dict.fromkeys(node.types)
        for key, more in node.properties:
            values[node.name][key] |= dict.fromkeys(more)
    for name, kinds in types.items():
        yield Node(name, tuple(kinds), tuple((key, tuple(some)) for key, some in values[name].items()))
