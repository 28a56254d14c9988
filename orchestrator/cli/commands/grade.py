"""`debate grade`."""

from typing import Annotated

import typer

from orchestrator.cli.console import (
    DEFAULT_LEDGER,
    ConfigOption,
    Exit,
    JsonOption,
    LedgerOption,
    complain,
    say,
    say_json,
)
from orchestrator.cli.file_options import EncodingOption


def grade(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="Markdown, plain text, JSON evidence or claims; - is standard input."),
    ],
    rubric: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="quality, confidence, or a rubric of your own.")
    ] = "quality",
    model: Annotated[
        str | None, typer.Option(metavar="PROVIDER:NAME", help="Grade by a model, not by the rubric's conditions.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="Where that model is served.")] = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Grade an article, an analysis or a file of claims on an anchored rubric."""
    from orchestrator.cli.grade_lines import grade_lines
    from orchestrator.documents.grading.evidence import read_evidence
    from orchestrator.documents.grading.grade import give_grade, prepare
    from orchestrator.ledger.ledger import Ledger
    from orchestrator.services.setup import ModelChoice, Setup
    from orchestrator.settings.anchored import load_anchored
    from orchestrator.settings.load import load_settings

    settings = load_settings(config)
    name, scale = load_anchored(rubric, settings)
    setup = Setup(settings, ModelChoice(model, base_url))
    prepared = prepare(read_evidence(file, settings.config, encoding=encoding), settings)
    with Ledger(ledger, create=True) as opened:
        report = give_grade(prepared, name, scale, opened, setup.grader(opened))
    for warning in (*report.warnings, *setup.notes):
        complain("warning", warning)
    if as_json:
        say_json(report.model_dump(mode="json"))
    else:
        say(grade_lines(report))
    raise typer.Exit(Exit.PARTLY_DONE if prepared.invalid else Exit.DONE)
