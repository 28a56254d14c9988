"""Opens what is to be graded, and tells an article from JSON evidence and from claims."""

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from orchestrator.errors import InputError
from orchestrator.read.columns import Columns
from orchestrator.read.limits import MAX_FILE_BYTES, MAX_NESTING, require_within
from orchestrator.read.places import Place, Row
from orchestrator.read.rows import as_claims, open_rows
from orchestrator.schema.base import explain
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.config import Config
from orchestrator.schema.evidence import DocumentPart, GradedDocument
from orchestrator.text import clip, decode, mend

EvidenceSource = str | os.PathLike[str] | Mapping[str, Any] | Claim | Sequence[Any]

MAX_CHARS = 2_000_000  # of an article or of JSON evidence
_TABLES = frozenset({".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx"})
_HEADER = re.compile(r'(?:"?[\w ]{1,30}"?[,;\t]){0,30}"?(?:text|subject)"?(?:[,;\t]"?\w[\w ]{0,30}"?){1,30}\r?\n', re.I)
_SOURCE_KEYS = ("source", "sources", "references", "citations", "bibliography")
_TEXT_KEYS = ("text", "claim", "statement", "content", "body", "quote", "excerpt")
_CITATION_KEYS = frozenset({"author", "title", "url", "passage"})


class ClaimRows(NamedTuple):
    rows: list[Row]
    warnings: list[str]


def read_evidence(
    given: EvidenceSource | None, config: Config, text: str | None = None, *, encoding: str | None = None
) -> str | GradedDocument | ClaimRows:
    """Prose, JSON evidence or claims. A string given is the name of a file, and `-` is standard input."""
    if (given is None) == (text is None):
        raise InputError("give either the evidence or its text")
    if text is not None:
        return _limited(text, "text")
    if not isinstance(given, str | os.PathLike):
        content = json.loads(_dumped(given))
        claims = _claims_in(content, config)
        if claims is None:
            return _document(content, "evidence")
        rows = (Row(Place("evidence", number), claim) for number, claim in enumerate(claims, 1))
        return ClaimRows(list(as_claims(rows, Columns(config.columns), config)), [])
    if given == "-":
        with TemporaryDirectory() as folder:  # it may have to be read twice
            (path := Path(folder, "input")).write_bytes(sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
            return _read_file(path, "standard input", config, encoding)
    if "\n" in os.fspath(given):
        raise InputError("that is not the name of a file; to grade text itself, pass it as text=")
    return _read_file(Path(given), os.fspath(given), config, encoding)


def _read_file(path: Path, label: str, config: Config, encoding: str | None) -> str | GradedDocument | ClaimRows:
    if (suffix := path.suffix.lower()) not in _TABLES:
        try:
            require_within(path.stat().st_size, MAX_FILE_BYTES, "bytes")
            text = decode(path.read_bytes(), encoding, configured=config.formats.encoding)
        except OSError as error:
            raise InputError(f"{clip(label, 200)}: {error.strerror}") from None
        except ValueError as error:
            hint = "; save it as Markdown or plain text" if "text file" in str(error) else ""
            raise InputError(f"{label}: {error}{hint}") from None
        content = None
        with suppress(ValueError, RecursionError):
            content = json.loads(text)
        if isinstance(content, dict | list):
            if _claims_in(content, config) is None:
                return _document(content, label)
        elif suffix != ".json" and not re.match(r'\s*(\[\s*)?\{\s*"', text) and not _HEADER.match(text):
            return _limited(text, label)
    warnings: list[str] = []
    try:
        rows = list(open_rows(str(path), config, warnings.append, encoding=encoding))
    except InputError as error:
        raise InputError(str(error).replace(str(path), label, 1)) from None
    return ClaimRows([row._replace(place=row.place._replace(file=label)) for row in rows], warnings)


def _limited(text: str, label: str) -> str:
    if len(text) > MAX_CHARS:
        raise InputError(f"{label}: over the limit of {MAX_CHARS:,} characters; grade it in parts")
    return mend(text)


def _dumped(content: object) -> str:
    def plain(value: object) -> object:
        if isinstance(value, BaseModel):
            return value.model_dump(mode="json", exclude_defaults=True)
        return dict(value) if isinstance(value, Mapping) else list(value) if isinstance(value, Iterator) else str(value)

    try:
        return mend(json.dumps(content, default=plain, ensure_ascii=False))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"evidence: cannot be read as JSON: {error}") from None


def _claims_in(content: object, config: Config) -> list[Any] | None:
    """None unless it is a claim, a list of them, or has one under `claims`."""
    if isinstance(content, dict) and "evidence" in content:
        return None
    listed = content.get("claims", [content]) if isinstance(content, dict) else content
    if not isinstance(listed, list):
        return None
    objects = [entry for entry in listed if isinstance(entry, dict)]
    if any(entry.keys() & {"predicate", *config.columns} for entry in objects):
        return listed
    is_claims = any("text" in entry for entry in objects) and not any(_CITATION_KEYS & e.keys() for e in objects)
    return listed if is_claims else None


def _document(content: object, label: str) -> GradedDocument:
    document = GradedDocument([], [], is_prose=False)
    try:
        _collect(json.loads(_limited(_dumped(content), label)), (), document)
    except ValueError as error:
        raise InputError(f"{label}: {error}") from None
    # What the file as a whole says rests on all the evidence that it lists.
    if isinstance(content, dict) and document.parts and any(isinstance(content.get(key), str) for key in _TEXT_KEYS):
        opening = document.parts[0]
        document.parts[0] = opening._replace(sources=(*opening.sources, *(source for _, source in document.listed)))
    return document


def _collect(value: object, path: tuple[str, ...], into: GradedDocument) -> None:
    """Every value becomes evidence, under its own `id` or else its place."""
    place = ".".join(path) or "text"
    if len(path) > MAX_NESTING:
        raise ValueError(f"{path[0]}: nested more than {MAX_NESTING} levels deep")
    if isinstance(value, list):
        for number, entry in enumerate(value, 1):
            _collect(entry, (*(path or ["item"]), str(number)), into)
    elif isinstance(value, dict):
        rest = dict(value)
        ref = rest.pop("id", None) or rest.pop("ref", None)
        sources = _sources([rest.pop(key) for key in _SOURCE_KEYS if key in rest], rest.get("tier"), place)
        text = next((rest.pop(key) for key in _TEXT_KEYS if isinstance(rest.get(key), str)), None)
        if path and not sources and ({"author", "url", "tier", "passage"} & rest.keys()):
            into.listed.extend((ref and str(ref), s) for s in _sources([{"passage": text} | rest], None, place))
            if into.listed and into.listed[-1][1].label:
                return
        if text and text.strip():
            into.parts.append(DocumentPart(str(ref or place), text, sources))
        else:
            into.listed.extend((None, source) for source in sources)
        for key, entry in sorted(rest.items()):
            _collect(entry, (*([str(ref)] if ref and path else path), key), into)
    elif value is not None and str(value).strip():
        text = value if isinstance(value, str) else json.dumps(value)
        into.parts.append(DocumentPart(place, text, needs_source=len(text.split()) > 3 and path[-1:] != ("title",)))


def _sources(values: list[Any], tier: object, place: str) -> tuple[Source, ...]:
    given = (entry for value in values for entry in (value if isinstance(value, list) else [value]) if entry)
    try:
        sources = [Source.model_validate(entry) for entry in given]
    except ValidationError as error:
        raise ValueError(f"{place}: {explain(error)}") from None
    return tuple(s.model_copy(update={"tier": tier}) if isinstance(tier, str) and not s.tier else s for s in sources)
