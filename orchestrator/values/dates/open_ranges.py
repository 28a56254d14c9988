"""Dates of which one end is known: `before 1527`, `AFT 1540`, `1800 or later`."""

import re
from collections.abc import Callable

from orchestrator.schema.reading import Span
from orchestrator.values.dates.spans import ALL_TIME, next_day

_OPENINGS = {
    "by": r"by|(?:not|no) (?:after|later than)|(?:on|in) or before|to|till|until|up to|<=|≤|terminus ante quem:?",
    "from": r"from|since|(?:not|no) (?:before|earlier than)|(?:on|in) or after|>=|≥|terminus post quem:?",
    "before": r"before|bef\.?|prior to|earlier than|ante|pre-?|vor|avant|antes de|<",
    "after": r"after|aft\.?|later than|post-?|nach|après|después de|>",
}
_CLOSINGS = {
    "by": r" or (?:earlier|before)| at (?:the )?latest",
    "from": r" or (?:later|after)| at (?:the )?earliest| onwards?|(?<=\d{4}) ?-",
    "before": " before",
    "after": " after",
}
BOUND = "|".join(_OPENINGS.values())
_OPENING = re.compile(
    r"(?:(?:some ?time|shortly|just|soon) )?(?:{})(?![a-z]) ?(?P<date>.+)".format(
        "|".join(f"(?P<{side}>{words})" for side, words in _OPENINGS.items())
    )
)
_CLOSING = re.compile("(?P<date>.+?),?(?:{})".format("|".join(f"(?P<{s}>{words})" for s, words in _CLOSINGS.items())))
_SECOND_BOUND = re.compile(rf"(?:,? (?:and|but)|[,;])? (?=(?:{BOUND})(?![a-z]))")
_RUNS_TO = re.compile(r" (?:to|till|until) |\d ?- ?\d{3}| - ")

# Reads a date with both ends, given by how many years an approximate one is widened.
Reader = Callable[[str, int], Span | None]


def read_open_range(folded: str, read: Reader, approximate_years: int) -> Span | None:
    """With a bound on each side, it is the range between them."""
    if span := _one_bound(folded, read, approximate_years):
        return span
    for joint in _SECOND_BOUND.finditer(folded):
        one, other = (
            _one_bound(part, read, approximate_years) for part in (folded[: joint.start()], folded[joint.end() :])
        )
        if one and other and one.meets(other):
            return Span(max(one.first, other.first), min(one.last, other.last))
    return None


def _one_bound(text: str, read: Reader, approximate_years: int) -> Span | None:
    found = _OPENING.fullmatch(text) or _CLOSING.fullmatch(text)
    if not found or (found["from"] and _RUNS_TO.search(found["date"])):
        return None
    exact, wide = read(found["date"], 0), read(found["date"], approximate_years)
    if not exact or not wide or exact.is_open:
        return None
    slack = wide.last - exact.last
    if found["by"] or found["before"]:
        return Span(ALL_TIME.first, wide.last if found["by"] else exact.first - 1 + slack)
    return Span(wide.first if found["from"] else next_day(exact.last) - slack, ALL_TIME.last)
