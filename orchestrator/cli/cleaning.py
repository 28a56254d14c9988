"""Writes the patch and the report."""

from collections.abc import Callable
from pathlib import Path

from orchestrator.cli.lookup import warn_if_unfinished
from orchestrator.cli.output_file import output_file
from orchestrator.cli.upkeep import bring_up_to_date
from orchestrator.errors import LedgerError
from orchestrator.ledger.ledger import Ledger
from orchestrator.services.cleaning.findings import findings_of
from orchestrator.services.cleaning.patch import patch_of
from orchestrator.services.cleaning.stored_edges import stored_edges
from orchestrator.text import listing


def write_patch(location: str, output: Path | None) -> None:
    _write(location, output, lambda ledger: patch_of(ledger, stored_edges(ledger)).model_dump_json(indent=1))


def write_report(location: str, output: Path | None, *, as_json: bool) -> None:
    _write(location, output, (lambda ledger: findings_of(ledger).model_dump_json()) if as_json else _page)


def _page(ledger: Ledger) -> str:
    from orchestrator.web.html.documents import document

    findings = findings_of(ledger)
    return document("report.html", listing(findings.files) or "All claims", [findings], ["overview.css"])


def _write(location: str, output: Path | None, make: Callable[[Ledger], str]) -> None:
    with Ledger(location) as ledger:
        target = output_file(output, ledger.db.path)
        if not bring_up_to_date(ledger):
            raise LedgerError("this ledger is from an earlier release; `debate run` brings it up to date")
        with target as file, ledger.db.transaction():
            warn_if_unfinished(ledger)
            file.write(f"{make(ledger)}\n".encode())
