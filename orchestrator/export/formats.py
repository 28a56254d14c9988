"""The export formats, for the command and the page. Each is a method of `ledger_export.Export`."""

from typing import Literal, NamedTuple

Format = Literal["jsonl", "csv", "xlsx", "turtle", "jsonld", "cypher", "graphml", "markdown", "latex"]


class FileType(NamedTuple):
    name: str
    suffix: str
    media_type: str
    purpose: str


_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FILE_TYPES: dict[Format, FileType] = {
    "xlsx": FileType("Excel workbook", "xlsx", _WORKBOOK, "One row a position, for Excel or LibreOffice."),
    "csv": FileType("CSV", "csv", "text/csv", "The same table, as text that any program reads."),
    "markdown": FileType("Markdown", "md", "text/markdown", "A report to read, topic by topic."),
    "latex": FileType("LaTeX", "tex", "application/x-tex", "The same report to typeset, with markers in the margin."),
    "jsonl": FileType("JSON Lines", "jsonl", "application/jsonl", "Every field of every position, for programs."),
    "turtle": FileType("Turtle", "ttl", "text/turtle", "Linked data, with CRMinf reasoning chains."),
    "jsonld": FileType("JSON-LD", "jsonld", "application/ld+json", "The same linked data, as JSON."),
    "cypher": FileType("Cypher", "cypher", "text/plain", "Statements that load the graph into Neo4j."),
    "graphml": FileType("GraphML", "graphml", "application/graphml+xml", "Entities and edges, for NetworkX or Gephi."),
}


def format_of(suffix: str) -> Format | None:
    """The format that a file's ending, such as `.ttl`, stands for."""
    return next((format for format, kind in FILE_TYPES.items() if suffix.lower() == f".{kind.suffix}"), None)
