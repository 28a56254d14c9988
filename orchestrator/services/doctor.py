"""Tries each thing that a run depends on, and stores nothing."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from orchestrator.debate.proceedings import Adjourned
from orchestrator.errors import BadReply, LedgerError, ModelsUnavailable, OrchestratorError
from orchestrator.intake.linking import WITHOUT_MODELS
from orchestrator.ledger.backends import backend_for
from orchestrator.ledger.database import TEMPORARY, ledger_exists, ledger_format
from orchestrator.ledger.journal import LedgerJournal
from orchestrator.ledger.kept_settings import settings_for
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.migrations import FORMAT_VERSION
from orchestrator.models.chat.caller import Caller
from orchestrator.models.chat.meter import Meter
from orchestrator.models.chat.providers.naming import connect
from orchestrator.models.chat.request import ModelRequest
from orchestrator.panel.exhibits import fence
from orchestrator.panel.reply_text import answers_in
from orchestrator.schema.calls import Message, ModelSpec, Reply
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.services.setup import ModelChoice, models_named
from orchestrator.settings.load import ConfigSource, Settings, load_settings
from orchestrator.text import count

_QUESTION = (
    Message(role="system", content="This is a test of the connection. Reply with one JSON object and nothing else."),
    Message(role="user", content=fence("task", {"role": "doctor", "reply_with": {"ok": True}})),
)
_SCHEMA = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}


class Finding(NamedTuple):
    part: str
    ok: bool
    detail: str  # if it failed, why, and how to mend it


def examine(location: str, config: ConfigSource, choice: ModelChoice) -> Iterator[Finding]:
    """Raises SettingsError if the configuration cannot be read, since nothing else can be tried then."""
    settings = load_settings(config)
    try:
        detail, settings = _try_ledger(location, settings)
        yield Finding("ledger", True, detail)
    except (OrchestratorError, OSError) as error:
        yield Finding("ledger", False, str(error))
    specs = [spec for spec in models_named(settings.config.models, choice) if spec.name != BUILT_IN]
    for spec in specs:
        yield _finding(spec.name, partial(_try_model, spec, settings))
    if not specs:
        yield Finding("models", True, "none is set, so the built-in panel debates")
    yield _finding("text models", partial(_try_text_models, settings))


def _finding(part: str, attempt: Callable[[], str]) -> Finding:
    try:
        return Finding(part, True, attempt())
    except ModelsUnavailable as error:
        return Finding(part, False, f"{error}. {WITHOUT_MODELS}")
    except (OrchestratorError, Adjourned) as error:
        return Finding(part, False, str(error).removeprefix(f"{part} ").removeprefix(f'model "{part}"').lstrip(": "))


def _try_ledger(location: str, own: Settings) -> tuple[str, Settings]:
    """Also gives the settings that a run on it would have."""
    if not ledger_exists(location):
        backend = backend_for(location)
        if backend.path and not os.access(folder := backend.path.parent, os.W_OK):
            raise LedgerError(f"{backend.name} cannot be made, because {folder} is missing or cannot be written")
        return f"there is none yet at {backend.name}; `debate run` will make it", own
    if (version := ledger_format(location)) < FORMAT_VERSION:
        return f"it has format {version}, and the next command will upgrade it", own
    with Ledger(location) as ledger:
        with ledger.db.trial():
            ledger.db.write("UPDATE head SET seq = seq")
        return f"{ledger.db.name} can be read and written", settings_for(ledger, own)


def _try_model(spec: ModelSpec, settings: Settings) -> str:
    rules = settings.config.calls.model_copy(update={"attempts": 1, "asks": 1})
    client, meter, started = connect(spec, rules), Meter(1), time.monotonic()
    with Ledger(TEMPORARY, create=True) as scratch:
        caller = Caller({"judge": [client]}, rules, meter, LedgerJournal(scratch))
        obeyed, _ = caller.ask(ModelRequest("doctor", "judge", spec.name, _QUESTION, _SCHEMA), _obeys)
    answered = f"answered in {time.monotonic() - started:.1f} s, for {count(meter.total().tokens, 'token')}"
    answered += ", though not with the JSON that it was asked for" * (not obeyed)
    return "; ".join([answered, *(note.removeprefix(f"{spec.name} ") for note in client.notes)])


def _obeys(reply: Reply) -> bool:
    """Raises BadReply only if there was no answer at all."""
    try:
        return bool(answers_in(reply, "ok"))
    except BadReply:
        if reply.finish != "complete" or not reply.text.strip():
            raise
        return False


def _try_text_models(settings: Settings) -> str:
    from orchestrator.models.text.models import text_models

    if settings.text_models is None:
        return "not used, since sentences are matched by their words"
    models, sentence = text_models(*settings.text_models), "The ship was launched in spring."
    models.embed(sentence)
    models.infer(sentence, sentence)
    return " and ".join(settings.text_models) + " run"
