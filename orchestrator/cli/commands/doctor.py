"""`debate doctor`."""

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, Exit, JsonOption, LedgerOption, say, say_json
from orchestrator.cli.model_options import BaseUrlOption, ModelOption


def doctor(
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    config: ConfigOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Try the ledger, the models and the text models, and say how to mend what fails. Each model gets a small call."""
    from orchestrator.services.doctor import examine
    from orchestrator.services.setup import ModelChoice

    findings = []
    for finding in examine(ledger, config, ModelChoice(model, base_url)):
        findings.append(finding)
        if not as_json:
            say([f"{'ok    ' if finding.ok else 'FAILED'}  {finding.part}: {finding.detail}"])
    is_well = all(finding.ok for finding in findings)
    if as_json:
        say_json({"ok": is_well, "checks": [finding._asdict() for finding in findings]})
    raise typer.Exit(Exit.DONE if is_well else Exit.CHECK_FAILED)
