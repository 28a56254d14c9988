"""Time zones, as they are written after a time of day."""

import re

_HOURS_AHEAD = {
    "z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "sast": 2,
    "hkt": 8, "sgt": 8, "awst": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
    "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
    "akst": -9, "akdt": -8, "hst": -10,
}  # fmt: skip
# These change with the season, or stand for several zones.
_UNFIXED = ("et", "ct", "mt", "pt", "ist", "ast")

# `10:00-11:00` is a range. After seconds, an ISO 8601 `T` or a space, the same ending is an offset.
ZONE = (
    r"(?:(?:utc|gmt) ?[+-]\d\d?(?::?[0-5]\d)?|\+[01]\d(?::?(?:00|30|45))?(?!:)|-[01]\d[03]0"
    r"|(?:(?<=:\d\d:\d\d)|(?<=t\d\d:\d\d)|(?<=\.\d{3})|(?<=\.\d{6})|(?<= )|^)-[01]\d:[03]0(?!:| ?[ap]\.?m)"
    rf"|{'|'.join((*_HOURS_AHEAD, *_UNFIXED))})(?!\w)"
)


def read_zone(folded: str) -> int | str:
    """Seconds ahead of UTC, or the name where that is not fixed. The text matches ZONE."""
    if found := re.search(r"([+-])(\d\d?):?(\d\d)?$", folded):
        return int(f"{found[1]}1") * (int(found[2]) * 3600 + int(found[3] or 0) * 60)
    return _HOURS_AHEAD[folded] * 3600 if folded in _HOURS_AHEAD else folded
