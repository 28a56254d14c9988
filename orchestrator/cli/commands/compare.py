"""`debate compare`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption, complain, say, say_json


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A sentence.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    config: ConfigOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Tell how two sentences relate, and why. Nothing is stored."""
    from orchestrator.services.sentence_pairs import SentencePairs
    from orchestrator.settings.load import load_settings

    found = SentencePairs(load_settings(config), lambda warning: complain("warning", warning)).compare(a, b)
    if as_json:
        say_json(found.model_dump(mode="json"))
        return
    finer = [f"The finer is: {a if found.finer == 'a' else b}"] if found.finer else []
    say([f"{found.relation}: {found.reason}.", *finer, f"Found by {found.found_by}."])
