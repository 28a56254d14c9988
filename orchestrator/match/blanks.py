"""Tells the marks that people write for "not known" from values."""

import re
from functools import lru_cache

from orchestrator.text import fold

_NO_VALUE = re.compile(
    r"-*|--:--|#?n/a|n\.[ad]\.?|null|unknown|unspecified|no data|tb[ad]"
    r"|not (?:available|applicable|known|specified|provided(?: by \w+)?)"
)


@lru_cache(maxsize=16384)
def is_no_value(text: str) -> bool:
    return bool(_NO_VALUE.fullmatch(fold(text).strip("?()[] ")))
