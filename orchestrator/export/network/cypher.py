"""Cypher in Chrystallum's schema, where a position is a `:Claim`. Every statement can be run again."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from orchestrator.export.exported_topic import ExportedTopic
from orchestrator.export.network.chrystallum import GraphRows, Row, former_row, topic_rows
from orchestrator.schema.config import Config

_ROWS_PER_STATEMENT = 200
_KEYS = {"Claim": "claim_id", "Agent": "agent_id", "Entity": "qid", "Review": "review_id", "Synthesis": "synthesis_id"}
_OURS = "{origin: 'debate-orchestrator'}"  # a later load replaces only such edges
_CLAIM = "(c:Claim {claim_id: row.claim_id})"
# Edges are merged from the claim's end: an agent may have thousands, which an engine would search for each row.
_LOAD = GraphRows(
    claims=f"MERGE {_CLAIM}\nSET c += row\n"
    f"WITH c MATCH (c)<-[old:MADE_CLAIM|SUBJECT_OF|SUPERSEDES {_OURS}]-()\nDELETE old",
    updates=f"MATCH {_CLAIM}\nSET c += row\nWITH c MATCH (c)<-[old:SUPERSEDES {_OURS}]-()\nDELETE old",
    agents=f"MATCH {_CLAIM}\nMERGE (a:Agent {{agent_id: row.agent_id}})\nMERGE (c)<-[:MADE_CLAIM {_OURS}]-(a)",
    subjects=f"MATCH {_CLAIM}\nMERGE (e:Entity {{qid: row.qid}}) ON CREATE SET e.label = row.label\n"
    "SET e.entity_id = row.entity, e.names = row.names, e.identifiers = row.identifiers\n"
    f"MERGE (c)<-[:SUBJECT_OF {_OURS}]-(e)",
    winners=f"MATCH {_CLAIM}\nMATCH (w:Claim {{claim_id: row.winner}})\nMERGE (c)<-[:SUPERSEDES {_OURS}]-(w)",
    syntheses="MERGE (s:Synthesis {synthesis_id: row.synthesis_id})\nSET s += row",
    reviews=f"MATCH {_CLAIM}\nMATCH (s:Synthesis {{synthesis_id: row.debate_id}})\n"
    "MERGE (r:Review {review_id: row.review_id})\nSET r += row\nMERGE (r)-[:REVIEWS]->(c)\nMERGE (s)-[:REVIEWS]->(c)",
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
_SPECIAL = re.compile("\\\\[uU]?|['\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Some parsers expand \u before they look for strings, even after an escaped backslash, so the two never meet.
_ESCAPES = {"\\": "\\\\", "\\u": "\\\\' + 'u", "\\U": "\\\\' + 'U", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def cypher(
    exported_topics: Iterable[ExportedTopic], former: Mapping[str, bool], lapsed: Sequence[str], config: Config
) -> Iterator[str]:
    """`former` holds the ids of positions that an earlier export may have had, and whether each was withdrawn.

    `lapsed` holds the debates that go with what was withdrawn.
    """
    for label, key in _KEYS.items():
        yield f"CREATE INDEX IF NOT EXISTS FOR (n:{label}) ON (n.{key});\n"
    yield from _statements([former_row(key) for key, is_withdrawn in former.items() if not is_withdrawn], _LOAD.updates)
    for removal in _REMOVE_DEBATE:
        yield from _statements([{"debate_id": debate} for debate in lapsed], removal)
    for removal in _REMOVE_POSITION:
        yield from _statements([{"claim_id": key} for key, is_withdrawn in former.items() if is_withdrawn], removal)
    waiting: list[list[Row]] = [[] for _ in _LOAD]
    for topic in topic_rows(exported_topics, config):
        for rows, more in zip(waiting, topic, strict=True):
            rows += more
        if max(map(len, waiting)) >= _ROWS_PER_STATEMENT:
            yield from _flush(waiting)
    yield from _flush(waiting)


def _flush(waiting: Sequence[list[Row]]) -> Iterator[str]:
    for rows, load in zip(waiting, _LOAD, strict=True):
        yield from _statements(rows, load)
        rows.clear()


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
