"""Checks one file: finds its notation profile and ledger, and prints what comes of it."""

import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from orchestrator.cli.console import DEFAULT_LEDGER, Exit, complain, say_json
from orchestrator.documents.checking.check import check_analysis
from orchestrator.errors import InputError
from orchestrator.ledger.database import ledger_exists
from orchestrator.ledger.kept_settings import settings_for
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.analysis import Format, Kind
from orchestrator.schema.claim import Claim
from orchestrator.schema.result import Result
from orchestrator.settings.load import DEFAULT_CONFIG, Settings, load_settings
from orchestrator.settings.notation import DEFAULT_PROFILE
from orchestrator.text import count, decode


def check_file(
    file: str,
    kind: Kind | None,
    format: Format,
    notation: Path | None,
    location: str,
    config: Path | None,
    encoding: str | None,
    *,
    store: bool,
    as_json: bool,
) -> Exit:
    settings = load_settings(config)
    notation = notation or _find_profile(file, settings, config)
    name = "standard input" if file == "-" else file
    text = _read(file, name, encoding, settings)
    with ExitStack() as stack:
        ledger = None
        # A ledger that is named has to be there, or its overrides would be passed over in silence.
        if ledger_exists(location) or (location != DEFAULT_LEDGER and not store):
            ledger = stack.enter_context(Ledger(location))
            settings = settings_for(ledger, settings)
        try:
            if store and not ledger:
                check_analysis(text, settings)  # a file that cannot be checked leaves no ledger behind
                ledger = stack.enter_context(Ledger(location, create=True))
            submit = partial(_submit, ledger, settings) if ledger and store else None
            analysis = check_analysis(
                text, settings, kind=kind, format=format, notation=notation, ledger=ledger, submit=submit
            )
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    for warning in analysis.warnings:
        complain("warning", warning)
    if as_json:
        say_json(analysis.model_dump(mode="json"))
    else:
        sys.stdout.write(analysis.rendered)
    return Exit.DONE if analysis.complete else Exit.CHECK_FAILED


def _read(file: str, name: str, encoding: str | None, settings: Settings) -> str:
    data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    try:
        return decode(data, encoding, configured=settings.config.formats.encoding)
    except ValueError as error:
        hint = "; save it as Markdown or plain text" if "text file" in str(error) else ""
        raise InputError(f"{name}: {error}{hint}") from None


def _find_profile(file: str, settings: Settings, config: Path | None) -> Path | None:
    if settings.config.notation:
        return (config or DEFAULT_CONFIG).parent / settings.config.notation
    return next(filter(Path.is_file, (Path(file).parent / DEFAULT_PROFILE, DEFAULT_PROFILE)), None)


def _submit(ledger: Ledger, settings: Settings, claims: list[Claim]) -> list[Result]:
    # Importing LangGraph takes longer than a check does.
    from orchestrator.services.setup import ModelChoice, Setup

    done = Setup(settings, ModelChoice()).graph(ledger).run(claims)
    for warning in done.warnings:
        complain("warning", warning)
    if pending := sum(result.decision == "pending" for result in done.results):
        complain("warning", f"{count(pending, 'step')} stored and still pending; `debate run` finishes the work")
    return done.results
