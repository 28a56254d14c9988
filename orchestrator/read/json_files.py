"""Claims in JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from orchestrator.errors import ClaimError
from orchestrator.read.familiar import column_key
from orchestrator.read.limits import MAX_NESTING, MAX_ROWS, require_within

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:\ufeff]*")
_COMMENT = ("#", "//")
_TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"


def json_records(text: str, suffix: str) -> Iterator[tuple[int, object]] | None:
    """None if the text is not meant as JSON. What is in a file counts for more than its name."""
    first, rest = [*re.split(r"[\r\n]", text.strip(), maxsplit=1), ""][:2]
    is_one_line_each = rest and first.startswith("{") and first.rstrip(", \t").endswith("}")
    if is_one_line_each or suffix in (".jsonl", ".ndjson"):
        with suppress(ValueError):
            return _document(text)  # one document after all
        return _lines(text)
    if suffix == ".json" or re.match(r'\{|\[\s*([]{"[]|$)', text.lstrip()):
        try:
            return _document(text)
        except ValueError:
            if (several := _run_of_objects(text)) is None:
                raise
            return iter(several)
    return None


def _lines(text: str) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if (line := line.strip().lstrip("\ufeff").removesuffix(",")) and not line.startswith(_COMMENT):
            try:
                yield number, json.loads(line)
            except json.JSONDecodeError as error:
                yield number, ClaimError(f"not valid JSON at column {error.colno}: {_cause(error)}")
            except (ValueError, RecursionError):
                yield number, ClaimError(f"{_TOO_DEEP}, or holds a number too long to read")


def _document(text: str) -> Iterator[tuple[int, object]]:
    """One claim, a list of claims, or an object with a list under `claims` or under its only key."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: not valid JSON: {_cause(error)}") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if isinstance(document, list):
        require_within(len(document), MAX_ROWS, "rows")
        return _numbered(text, text.index("[") + 1)
    if not isinstance(document, dict):
        raise ValueError("should hold a claim or a list of claims")
    members = _values(text, text.index("{") + 1)
    for (_, key), (offset, value) in zip(members, members, strict=True):
        if isinstance(value, list) and (len(document) == 1 or column_key(str(key)) == "claims"):
            require_within(len(value), MAX_ROWS, "rows")
            return _numbered(text, offset + 1)
    return _numbered(text, 0)


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and after.startswith(("]", "}")):
        return "the last item must have no comma after it"
    return "it cannot hold comments" if after.startswith((*_COMMENT, "/*")) else error.msg


def _run_of_objects(text: str) -> list[tuple[int, object]] | None:
    """Objects that follow one another, each over several lines, as jq prints them."""
    with suppress(ValueError, RecursionError):
        records = list(_numbered(text, 0))
        if len(records) > 1 and all(isinstance(item, dict) for _, item in records):
            return records
    return None


def _numbered(text: str, offset: int) -> Iterator[tuple[int, object]]:
    line, counted = 1, 0
    for start, item in _values(text, offset):
        line, counted = line + text.count("\n", counted, start), start
        yield line, item


def _values(text: str, offset: int) -> Iterator[tuple[int, object]]:
    """Each value from here to the end of the list, object or text around it, with where it starts."""
    ends = ("]", "}") if offset else ("",)
    while (gap := _BETWEEN.match(text, offset)) and text[gap.end() : gap.end() + 1] not in ends:
        item, offset = _DECODER.raw_decode(text, gap.end())
        yield gap.end(), item
