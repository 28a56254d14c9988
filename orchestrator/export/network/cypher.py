"""Cypher in which a position is a `:Claim` of Chrystallum's schema, and a typed edge. It can all be run again."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from orchestrator.export.exported_topic import ExportedTopic
from orchestrator.export.network.chrystallum import GraphRows, Row, former_row, topic_rows
from orchestrator.export.network.edges import Network
from orchestrator.schema.config import Config

_ROWS_PER_STATEMENT = 200
_ROWS_WAITING = 5000  # enough for the edges of one type to share statements
_KEYS = {
    "Claim": "claim_id", "Agent": "agent_id", "Entity": "qid", "Value": "value_id", "Review": "review_id",
    "Synthesis": "synthesis_id",
}  # fmt: skip
_ORIGIN = "origin: 'debate-orchestrator'"
_OURS = f"{{{_ORIGIN}}}"  # a later load retires only what has this
_CLAIM = "(c:Claim {claim_id: row.claim_id})"
_ENDS = {"entity": "Entity {qid: row.object}", "value": "Value {value_id: row.object}"}
# Links are merged from the claim's end: an agent may have thousands, which an engine would search for each row.
_LOAD = GraphRows(
    claims=f"MERGE {_CLAIM}\nSET c += row",
    updates=f"MATCH {_CLAIM}\nSET c += row",
    kept_edges=f"MATCH {_CLAIM}<-[:SUBJECT_OF {_OURS}]-(e)\nMATCH (e)-[old {_OURS}]->()\n"
    "WHERE old.position = row.claim_id AND NOT old.edge_id IN row.keep\nDELETE old",
    kept_links=f"MATCH {_CLAIM}<-[old {_OURS}]-(n)\n"
    "WITH row, old, CASE type(old) WHEN 'MADE_CLAIM' THEN n.agent_id WHEN 'SUBJECT_OF' THEN n.qid "
    "ELSE n.claim_id END AS linked\nWHERE type(old) IN row.types AND NOT linked IN row.keep\nDELETE old",
    entities="MERGE (e:Entity {qid: row.qid}) ON CREATE SET e.label = row.label\n"
    "SET e.entity_id = row.entity, e.names = row.names, e.identifiers = row.identifiers",
    values=f"MERGE (v:Value {{value_id: row.value_id}})\nSET v += row, v += {_OURS}",
    agents=f"MATCH {_CLAIM}\nMERGE (a:Agent {{agent_id: row.agent_id}})\nMERGE (c)<-[:MADE_CLAIM {_OURS}]-(a)",
    subjects=f"MATCH {_CLAIM}\nMATCH (e:Entity {{qid: row.qid}})\nMERGE (c)<-[:SUBJECT_OF {_OURS}]-(e)",
    winners=f"MATCH {_CLAIM}\nMATCH (w:Claim {{claim_id: row.winner}})\nMERGE (c)<-[:SUPERSEDES {_OURS}]-(w)",
    syntheses="MERGE (s:Synthesis {synthesis_id: row.synthesis_id})\nSET s += row",
    reviews=f"MATCH {_CLAIM}\nMATCH (s:Synthesis {{synthesis_id: row.debate_id}})\n"
    "MERGE (r:Review {review_id: row.review_id})\nSET r += row\nMERGE (r)-[:REVIEWS]->(c)\nMERGE (s)-[:REVIEWS]->(c)",
    edges="MATCH (s:Entity {qid: row.subject})\nMATCH (o:%(end)s)\n"
    f"MERGE (s)-[e:`%(type)s` {{edge_id: row.edge_id, {_ORIGIN}}}]->(o)\nSET e += row.fields",
)
_SYNTHESIS = "(s:Synthesis {synthesis_id: row.debate_id})"
_REMOVE_DEBATE = (
    f"MATCH {_SYNTHESIS}-[:REVIEWS]->(:Claim)<-[:REVIEWS]-(r:Review)\n"
    "WHERE r.debate_id = row.debate_id\nDETACH DELETE r",
    f"MATCH {_SYNTHESIS}\nDETACH DELETE s",
)
_REMOVE_POSITION = (
    f"MATCH {_CLAIM}<-[:REVIEWS]-(r:Review)\nWHERE r.review_id = r.debate_id + '/' + row.claim_id\nDETACH DELETE r",
    f"MATCH {_CLAIM}\nDETACH DELETE c",
)
_REMOVE_VALUES = f"\nMATCH (v:Value {_OURS})\nWHERE NOT (v)--()\nDELETE v;\n"
_SPECIAL = re.compile("\\\\[uU]?|['\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Some parsers expand \u before they look for strings, even after an escaped backslash, so the two never meet.
_ESCAPES = {"\\": "\\\\", "\\u": "\\\\' + 'u", "\\U": "\\\\' + 'U", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def cypher(
    topics: Iterable[ExportedTopic], network: Network, former: Mapping[str, bool], lapsed: Sequence[str], config: Config
) -> Iterator[str]:
    """`former` holds the ids of positions that an earlier export may have had, and whether each was withdrawn.

    `lapsed` holds the debates that go with what was withdrawn.
    """
    for label, key in _KEYS.items():
        yield f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE;\n"
    moved = [key for key, is_withdrawn in former.items() if not is_withdrawn]
    yield from _statements([former_row(key) for key in moved], _LOAD.updates)
    yield from _statements([{"claim_id": key, "keep": []} for key in former], _LOAD.kept_edges)
    yield from _statements([{"claim_id": key, "types": ["SUPERSEDES"], "keep": []} for key in moved], _LOAD.kept_links)
    for removal in _REMOVE_DEBATE:
        yield from _statements([{"debate_id": debate} for debate in lapsed], removal)
    for removal in _REMOVE_POSITION:
        yield from _statements([{"claim_id": key} for key, is_withdrawn in former.items() if is_withdrawn], removal)
    waiting: GraphRows[list[Row]] = GraphRows._make([] for _ in _LOAD)
    for topic in topic_rows(topics, network, config):
        for rows, more in zip(waiting, topic, strict=True):
            rows += more
        if max(map(len, waiting)) >= _ROWS_WAITING:
            yield from _flush(waiting)
    yield from _flush(waiting)
    yield _REMOVE_VALUES


def _flush(waiting: GraphRows[list[Row]]) -> Iterator[str]:
    for rows, load in zip(waiting, _LOAD, strict=True):
        yield from _typed(rows) if rows is waiting.edges else _statements(rows, load)
        rows.clear()


def _typed(edges: Iterable[Row]) -> Iterator[str]:
    """A type cannot come from a row, so each has its own statements. It has only letters, digits and underscores."""
    alike = defaultdict(list)
    for row in edges:
        alike[_LOAD.edges % {"type": row.pop("type"), "end": _ENDS[str(row.pop("to"))]}].append(row)
    for load, rows in alike.items():
        yield from _statements(rows, load)


def _statements(rows: Sequence[Row], load: str) -> Iterator[str]:
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        listed = ",\n".join(f"  {_literal(row)}" for row in rows[start : start + _ROWS_PER_STATEMENT])
        yield f"\nUNWIND [\n{listed}\n] AS row\n{load};\n"


def _literal(value: object) -> str:
    """Always one line, so that only the end of a statement puts a semicolon at the end of one."""
    if isinstance(value, str):
        return "'" + _SPECIAL.sub(lambda found: _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}", value) + "'"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(value)
