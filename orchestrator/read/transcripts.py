"""Transcript files."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from orchestrator.errors import InputError
from orchestrator.schema.base import explain
from orchestrator.schema.transcript import TRANSCRIPT_VERSION, Transcript
from orchestrator.text import decode_utf8


def read_document(path: Path) -> Any:
    try:
        document = json.loads(decode_utf8(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a transcript: {error}") from None
    # A ledger that began in an older format may still hold such transcripts, and those are read.
    if isinstance(document, dict) and (document.get("format"), document.get("version")) == ("debate-transcript", 1):
        raise InputError(
            f"{path}: transcript version 1, but this release reads 2 and later; "
            "replay it with debate-orchestrator 0.1.0"
        )
    return document


def parse_transcript(document: object, where: object) -> Transcript:
    if not isinstance(document, dict) or document.get("format") != "debate-transcript":
        raise InputError(f'{where}: not a transcript: it lacks "format": "debate-transcript"')
    if document.get("version") not in range(1, TRANSCRIPT_VERSION + 1):
        raise InputError(
            f"{where}: transcript version {document.get('version')}, but this release reads up to "
            f"{TRANSCRIPT_VERSION}; upgrade debate-orchestrator"
        )
    try:
        return Transcript.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{where}: {explain(error)}") from None
