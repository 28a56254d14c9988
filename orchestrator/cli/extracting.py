"""The extraction job: a batch job whose claims a model finds in a text."""

from collections.abc import Mapping

from orchestrator.cli.batch import Batch, check_outputs, drive, open_ledger
from orchestrator.cli.console import Exit, complain
from orchestrator.cli.report import report, summarise
from orchestrator.errors import InputError
from orchestrator.extract.agent import Extractor
from orchestrator.extract.citation import citation_warnings, cite
from orchestrator.extract.document import read_document
from orchestrator.extract.report import ExtractionSummary, extraction_lines, unread_lines
from orchestrator.read.places import Place, Places
from orchestrator.read.rows import ColumnUse
from orchestrator.services.engine import Engine
from orchestrator.services.setup import Setup
from orchestrator.text import NOT_TEXT


def extract_batch(batch: Batch, given: Mapping[str, str | None], agent: str) -> Exit:
    # Whatever can be found wrong beforehand is, so that such a run leaves no trace.
    setup = Setup(batch.settings(), batch.choice)
    setup.seat_extractor()
    if NOT_TEXT.search(agent):
        raise InputError("--agent: holds bytes that are not text")
    document = read_document(batch.files[0], batch.encoding, setup.settings.config.formats.encoding)
    source, origin = cite(document, given, setup.settings), batch.origin(batch.files[0])
    check_outputs(batch)

    with open_ledger(batch) as ledger:
        engine = Engine(setup, ledger)
        extractor = Extractor(engine, document, source, agent, origin)
        early = [*document.warnings, *citation_warnings(source)]
        for warning in early:  # while there is still time to interrupt
            complain("warning", warning)
        if isinstance(done := drive(batch, ledger, extractor.run, keep=True), Exit):
            return done
        run, topics = done
        extraction = extractor.account(run)
        places = Places(Place(document.name, entry.lines[0]) for entry in extraction.submitted)
        summary = ExtractionSummary(
            **dict(summarise(ledger, run, topics, places, early, engine.setup, ColumnUse())), extraction=extraction
        )
        for line in unread_lines(extraction):
            complain("error", line)
        opening = extraction_lines(extraction, summary.dry_run)
        status = report(ledger, summary, topics, opening, as_json=batch.as_json, warned=len(early))
        return Exit.PARTLY_DONE if extraction.unread else status
