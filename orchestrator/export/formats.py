"""The export formats, for the command and the page. Each is a method of `ledger_export.Export`."""

from typing import Literal, NamedTuple

Format = Literal["jsonl", "csv", "turtle", "jsonld", "cypher", "graphml", "markdown", "latex"]


class FileType(NamedTuple):
    name: str
    suffix: str
    media_type: str
    purpose: str


FILE_TYPES: dict[Format, FileType] = {
    "csv": FileType("Spreadsheet (CSV)", "csv", "text/csv", "One row a position, for Excel or LibreOffice."),
    "markdown": FileType("Markdown", "md", "text/markdown", "A report to read, topic by topic."),
    "latex": FileType("LaTeX", "tex", "application/x-tex", "The same report to typeset, with markers in the margin."),
    "jsonl": FileType("JSON Lines", "jsonl", "application/jsonl", "Every field of every position, for programs."),
    "turtle": FileType("Turtle", "ttl", "text/turtle", "Linked data, with CRMinf reasoning chains."),
    "jsonld": FileType("JSON-LD", "jsonld", "application/ld+json", "The same linked data, as JSON."),
    "cypher": FileType("Cypher", "cypher", "text/plain", "Statements that load the positions into Neo4j."),
    "graphml": FileType("GraphML", "graphml", "application/graphml+xml", "Entities and edges, for NetworkX or Gephi."),
}
