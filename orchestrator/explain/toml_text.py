"""Lines for a user to paste into `debate.toml`."""

import json
import re
from collections.abc import Iterable

# TOML forbids some of these even in a comment, and the others would break or reverse a line on a screen.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def toml_string(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def alias_line(name: str, aliases: Iterable[str]) -> str:
    return f"{toml_string(name)} = [{', '.join(map(toml_string, aliases))}]"
