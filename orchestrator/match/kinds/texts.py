"""Values that are only words."""

import re

from orchestrator.schema.reading import Reading
from orchestrator.text import fold

# A remark on the evidence says nothing of the value. Any other may: Paris (Texas).
_ASIDE = re.compile(
    r" [(\[](?:\?|sic|disputed|uncertain|unconfirmed|confirmed|probably|possibly|likely|traditional(?:ly)?"
    r"|(?:according to|per|see|source:) [^()]{1,80})[)\]]$"
)
_DETAIL = re.compile(r" [(\[][^\W\d][^()\[\]]{0,80}[)\]]$")
_CODE = re.compile(r"([a-z]{1,4})[- ](\d+)")


def read_text(text: str) -> Reading:
    words = _ASIDE.sub("", fold(text).removesuffix("."))
    core = _DETAIL.sub("", words)
    return Reading(kind="text", key=f"text {words}", core="" if core == words else f"text {core.removesuffix('.')}")


def detect_text(text: str) -> Reading:
    """As `read_text`, but `B-52` and `B 52` are `B52`."""
    code = _CODE.fullmatch(fold(text))
    return read_text(code[1] + code[2] if code else text)
