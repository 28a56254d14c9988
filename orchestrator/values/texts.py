"""Values that are only words."""

import re
import unicodedata
from functools import lru_cache

from orchestrator.schema.reading import Reading
from orchestrator.text import fold
from orchestrator.values.clutter import CODE_LABEL

# A remark on the evidence says nothing of the value. Any other may: Paris (Texas).
_ASIDE = re.compile(
    r" [(\[](?:\?|sic|disputed|uncertain|unconfirmed|confirmed|probably|possibly|likely|traditional(?:ly)?"
    r"|(?:according to|per|see|source:) [^()]{1,80})[)\]]$"
)
_DETAIL = re.compile(r" [(\[][^\W\d][^()\[\]]{0,80}[)\]]$")
_CODE = re.compile(r"([a-z]{1,4})[- ](\d+)")
_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_BETWEEN_ITEMS = re.compile(r", |[;/&|]| and ")
_PUNCTUATION = re.compile(r"^the |(?<=[^\W\d])[ .,'-]{1,3}(?=\w)|(?<=\d)[ -](?=[^\W\d])")


def read_text(text: str) -> Reading:
    words = _ASIDE.sub("", fold(text).removesuffix("."))
    core = _DETAIL.sub("", words)
    return Reading(kind="text", key=f"text {words}", core="" if core == words else f"text {core.removesuffix('.')}")


def detect_text(text: str) -> Reading:
    """As `read_text`, but `B-52` and `B 52` are `B52`."""
    code = _CODE.fullmatch(fold(text))
    return read_text(code[1] + code[2] if code else text)


def may_be_one_text(a: str, b: str) -> bool:
    """Of two keys: whether they differ only in accents, punctuation, the order of a list, or as `Rome, Italy` does."""
    return a.startswith(f"{b}, ") or b.startswith(f"{a}, ") or not _forms(a).isdisjoint(_forms(b))


@lru_cache(maxsize=4096)
def _forms(key: str) -> frozenset[str]:
    text = _ACCENT.sub("", unicodedata.normalize("NFD", CODE_LABEL.sub("", key.removeprefix("text "))))
    items = [item.strip() for item in _BETWEEN_ITEMS.split(text)]
    orders = (items, items[::-1]) if len(items) == 2 else (items, sorted(items))
    return frozenset(_PUNCTUATION.sub("", " ".join(filter(None, order))) for order in orders)
