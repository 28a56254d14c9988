"""From a text to a run: cuts it, has the pieces read, and submits the claims that pass."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from orchestrator.extract.document import Document
from orchestrator.extract.pieces import cut
from orchestrator.extract.reader import PieceReader, PieceReading
from orchestrator.extract.report import Extraction, Submitted, Unread
from orchestrator.extract.vetting import Vetted, Vetter
from orchestrator.graph.bound import Run
from orchestrator.graph.controls import Controls, Progress
from orchestrator.models.chat.pool import side_by_side
from orchestrator.read.origin import Origin
from orchestrator.schema.claim import Claim, Source
from orchestrator.services.engine import Engine
from orchestrator.text import Stretch

_PIECES_IN_A_PROMPT = 4  # a piece is kept well below `prompt_chars`, since its reply is the longer of the two


class Extractor:
    """For one text."""

    def __init__(self, engine: Engine, document: Document, source: Source, agent: str, origin: Origin) -> None:
        self._engine, self._document, self._source, self._origin = engine, document, source, origin
        settings = engine.settings
        model = engine.setup.seat_extractor()
        size = settings.config.calls.prompt_chars // _PIECES_IN_A_PROMPT
        self._pieces = [piece for piece in cut(document.text, document.body, size) if document[piece].strip()]
        self._reader = PieceReader(document, source, settings, model)
        self._vetter = Vetter(document, source, settings, agent, model)
        self._readings: list[PieceReading] = []
        self._vetted = Vetted([], [], 0)

    def run(self, controls: Controls) -> Run:
        return self._engine.run_batch(Path(self._document.name).name, self._claims(controls.progress), controls)

    def account(self, run: Run) -> Extraction:
        lines = self._document.lines
        return Extraction(
            file=self._document.name,
            source=self._source,
            pieces=len(self._pieces),
            proposed=sum(len(reading.proposals) for reading in self._readings),
            repeats=self._vetted.repeats,
            dropped=self._vetted.dropped,
            unread=[Unread(lines=lines(r.piece), reason=r.failure) for r in self._readings if r.failure],
            submitted=[
                Submitted(lines=lines(found.passage), claim=found.claim, result=result)
                for found, result in zip(self._vetted.kept, run.results, strict=True)
            ],
        )

    def _claims(self, progress: Progress) -> Iterator[Origin | Claim]:
        """A generator, so that the calls fall inside the run: they count to its cost, and a halt holds for it."""
        asker, finished = self._engine.setup.asker(self._engine.ledger), count(1)

        def read(piece: Stretch) -> list[PieceReading]:
            readings = self._reader.read(piece, asker)
            progress("extract", next(finished), len(self._pieces))
            return readings

        progress("extract", 0, len(self._pieces))
        parts = side_by_side(read, self._pieces, self._engine.setup.meter)
        self._readings = [reading for readings in parts for reading in readings]
        self._vetted = self._vetter.vet(self._readings)
        # What a text no longer claims is known only when all of it has been read.
        if not (self._engine.setup.dry_run or any(reading.failure for reading in self._readings)):
            yield self._origin
        yield from (found.claim for found in self._vetted.kept)
