"""Claims in JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterator

from orchestrator.errors import ClaimError

_DECODER = json.JSONDecoder()
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_WRAPPER = re.compile(r'"claims"\s*:\s*\[')


def json_lines(text: str) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield number, json.loads(line)
            except json.JSONDecodeError as error:
                yield number, ClaimError(f"not valid JSON at column {error.colno}: {error.msg}")
            except (ValueError, RecursionError):
                yield number, ClaimError("nested too deeply, or holds a number too long to read")


def json_records(text: str) -> Iterator[tuple[int, object]]:
    """One claim, a list of claims, or an object with a list under `claims`."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if isinstance(document, list):
        return _items(text, text.index("[") + 1)
    if not isinstance(document, dict):
        raise ValueError("should hold a claim or a list of claims")
    for found in _WRAPPER.finditer(text):
        if _DECODER.raw_decode(text, found.end() - 1)[0] == document.get("claims"):
            return _items(text, found.end())
    return iter([(text.count("\n", 0, text.index("{")) + 1, document)])


def _items(text: str, offset: int) -> Iterator[tuple[int, object]]:
    """Walk a list that is known to be valid, to learn the line on which each item starts."""
    line, counted = 1, 0
    while (gap := _BETWEEN_ITEMS.match(text, offset)) and text[gap.end()] != "]":
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        item, offset = _DECODER.raw_decode(text, gap.end())
        yield line, item
