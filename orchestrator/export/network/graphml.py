"""GraphML. Each edge holds its claims as they were submitted, so the file can be read back as claims."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from xml.sax.saxutils import escape

from orchestrator.export.network.edges import Edge, Node

_TEXTS = ("position", "label", "predicate", "text", "status", "marker", "reason", "valid_from", "valid_to", "until")
_LISTS = ("sources", "claims", "submitted")
_KEYS = {
    "graph": {"generator": "string"},
    "node": dict.fromkeys(("label", "kind", "names", "identifiers"), "string"),
    "edge": {
        **dict.fromkeys(_TEXTS + _LISTS, "string"),
        "leading": "boolean",
        "score": "double",
        "probability": "double",
    },
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def graphml(edges: Iterable[Edge]) -> Iterator[str]:
    """A node comes just before its first edge, so nothing has to be held back."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in _KEYS.items():
        for name, kind in keys.items():
            yield f'  <key id="{_key(owner, name)}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '  <graph edgedefault="directed">\n    <data key="generator">debate-orchestrator</data>\n'
    written = set()
    for edge in edges:
        for node in (edge.start, edge.end):
            if node.id not in written:
                written.add(node.id)
                yield _node(node)
        yield _edge(edge)
    yield "  </graph>\n</graphml>\n"


def _node(node: Node) -> str:
    data = _data("node", {name: getattr(node, name) for name in _KEYS["node"]})
    return f'    <node id="{node.id}">\n{data}    </node>\n'


def _edge(edge: Edge) -> str:
    submitted = [claim.model_dump(mode="json", exclude_defaults=True) for claim in edge.claims]
    data = _data("edge", {"label": edge.position.predicate, **edge.properties(), "submitted": submitted})
    return f'    <edge id="{edge.id}" source="{edge.start.id}" target="{edge.end.id}">\n{data}    </edge>\n'


def _data(owner: str, values: Mapping[str, object]) -> str:
    given = ((name, value) for name, value in values.items() if value not in (None, ()))
    return "".join(f'      <data key="{_key(owner, name)}">{_text(value)}</data>\n' for name, value in given)


def _key(owner: str, name: str) -> str:
    """Some tools take a key's id for its name, so the two are alike wherever they can be."""
    return "edge_label" if (owner, name) == ("edge", "label") else name


def _text(value: object) -> str:
    """GraphML has no lists, so they are JSON, which can also keep the characters that XML forbids."""
    if isinstance(value, str):
        return escape(_NOT_XML.sub("\ufffd", value), {"\r": "&#13;"})
    return escape(_NOT_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False)))
