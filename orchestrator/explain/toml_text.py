"""Lines for a user to paste into `debate.toml`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

# TOML forbids some of these even in a comment, and the others would break or reverse a line on a screen.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def toml_string(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def alias_line(name: str, aliases: Iterable[str]) -> str:
    return toml_line(name, tuple(aliases))


def toml_line(name: str, value: object) -> str:
    return f"{toml_string(name)} = {_value(value)}"


def toml_tables(tables: Mapping[str, Mapping[str, object]]) -> Iterator[str]:
    """Those that are not empty, each after a blank line."""
    for name, table in tables.items():
        if table:
            yield from ("", f"[{name}]", *(toml_line(key, value) for key, value in table.items()))


def _value(part: object) -> str:
    if isinstance(part, Mapping):  # of a model's fields, whose names need no quotation marks
        return f"{{ {', '.join(f'{key} = {_value(item)}' for key, item in part.items())} }}"
    if isinstance(part, tuple):
        return f"[{', '.join(map(_value, part))}]"
    return toml_string(part) if isinstance(part, str) else json.dumps(part)
