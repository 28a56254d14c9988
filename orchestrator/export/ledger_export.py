"""A ledger in any of the export formats, piece by piece. Call it within a transaction, for one snapshot."""

import codecs
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from orchestrator.explain.outline import AnalysisOutline
from orchestrator.explain.topics import ShownTopic, position_steps, topic_blocks
from orchestrator.export.exported_topic import ExportedTopic
from orchestrator.export.formats import Format
from orchestrator.export.gathering import debates_withdrawn, exported_topics, without_debates
from orchestrator.export.latex import latex
from orchestrator.export.markdown import markdown
from orchestrator.export.network.cypher import cypher
from orchestrator.export.network.edges import Edge, Network
from orchestrator.export.network.graphml import graphml
from orchestrator.export.rdf import graph
from orchestrator.export.rdf.syntax import jsonld, turtle
from orchestrator.export.rows import csv_rows, json_line
from orchestrator.ledger import queries
from orchestrator.ledger.act_history import debates_undone
from orchestrator.ledger.database import chunks
from orchestrator.ledger.entities import entities
from orchestrator.ledger.kept_settings import holding_on, ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.outcome import STANDING, PositionRecord

_TOPICS_PER_PAGE = 500


@dataclass(frozen=True)
class Export:
    """Each format has a method. By default it holds the graph."""

    ledger: Ledger
    everything: bool = False
    leading: bool = False
    at: str | None = None  # a date, for only what held then
    only: Mapping[str, str] | None = None  # the positions that a search found, each with its topic

    def written_as(self, format: Format, *, as_file: bool = True) -> Iterator[bytes]:
        """A CSV file starts with a byte order mark, or Excel garbles its accents. A pipe is better off without."""
        holding_on(self.ledger, self.at)  # so that a date that cannot be read is refused before anything is written
        if as_file and format == "csv":
            yield codecs.BOM_UTF8
        for piece in getattr(self, format)():
            yield piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace")

    def jsonl(self) -> Iterator[str]:
        return map(json_line, self._documents())

    def csv(self) -> Iterator[str]:
        return csv_rows(self._documents())

    def xlsx(self) -> Iterator[bytes]:
        from orchestrator.export.workbook import workbook  # openpyxl is slow to import

        return workbook(self._documents())

    def turtle(self) -> Iterator[str]:
        return turtle(graph(self._exported()))

    def jsonld(self) -> Iterator[str]:
        return jsonld(graph(self._exported()))

    def cypher(self) -> Iterator[str]:
        former, config = queries.former_positions(self.ledger), ledger_settings(self.ledger).config
        topics, gone = self._exported(), sorted({*debates_withdrawn(self.ledger), *self._undone})
        if self.only is not None:  # loading it must not unlink what the search merely did not find
            topics = (topic._replace(left_out=()) for topic in topics)
        return cypher(topics, self._network(), former, gone, config)

    def graphml(self) -> Iterator[str]:
        return graphml(self.edges())

    def edges(self) -> Iterator[Edge]:
        network = self._network()
        for topic in self._exported():
            for entry in topic.entries:
                yield from network.edges(entry)

    def markdown(self) -> Iterator[str]:
        return markdown(self._analysis())

    def latex(self) -> Iterator[str]:
        return latex(self._analysis())

    def _network(self) -> Network:
        return Network(entities(self.ledger), ledger_settings(self.ledger).config)

    def _documents(self) -> Iterator[str]:
        if self.only is None:
            stored = queries.positions_in_order(self.ledger, everything=self.everything, leading=self.leading)
        else:
            stored = queries.positions_as_listed(self.ledger, self.only)
        return (without_debates(position, self._undone).model_dump_json() for position in filter(self._wants, stored))

    @cached_property
    def _undone(self) -> dict[str, int]:
        return debates_undone(self.ledger)

    def _topics(self) -> list[str]:
        return queries.resolved_topics(self.ledger) if self.only is None else list(dict.fromkeys(self.only.values()))

    def _exported(self) -> Iterator[ExportedTopic]:
        return exported_topics(self.ledger, self._topics(), self._wants)

    @cached_property
    def _held(self) -> Callable[[PositionRecord], bool]:
        return holding_on(self.ledger, self.at)

    def _wants(self, position: PositionRecord) -> bool:
        is_wanted = (self.everything or position.status in STANDING) and (position.leading or not self.leading)
        return is_wanted and (self.only is None or position.id in self.only) and self._held(position)

    def _analysis(self) -> AnalysisOutline:
        """Reads the positions twice, since the warning that counts them comes first."""
        return AnalysisOutline(position_steps(self._sections()), topic_blocks(self._sections()))

    def _sections(self) -> Iterator[ShownTopic]:
        for page in chunks(self._topics(), _TOPICS_PER_PAGE):
            topics = queries.topic_records(self.ledger, page)
            for key in page:
                if positions := list(filter(self._wants, queries.topic_positions(self.ledger, key))):
                    yield ShownTopic(topics[key], [without_debates(position, self._undone) for position in positions])
