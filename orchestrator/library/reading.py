"""What a format's reader makes of a file, and the parts of a citation that the formats share."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from orchestrator.schema.library import Section
from orchestrator.text import mend

_YEAR = re.compile(r"(?i)(?<!\d)(\d{1,4}) ?(B\.? ?C\b\.?(?:E\.?)?)|^(-?\d{1,4})(?:-\d\d(?!\d)|$)|(?<!\d)(\d{4})(?!\d)")
_STAND_IN = re.compile(
    r"(?i)(untitled|unknown|no title|title|author|document|dokument|slide|presentation|default|none|user|owner|"
    r"admin(istrator)?|(microsoft office|windows) user|python-docx|word document|home|index|anonymous)[\W\d]*"
    r"|microsoft \w+ - .*|.*\.(docx?|pdf|tex|dvi|indd|qx[dp]|rtf|txt|odt|html?|xml|tiff?|jpe?g|e?ps)"
    r"|[\W\d]*|\S*[_@\\/]\S*|[a-z]{0,8}[-.]?\d[-.\d]{3,}"
)


class Reading(NamedTuple):
    sections: tuple[Section, ...]
    citation: Mapping[str, object] = {}
    """The fields of a source, as the file's publisher or program gave them."""
    warnings: tuple[str, ...] = ()
    doubt_of_year: str | None = None
    """A warning that holds unless the year is given in another way."""
    stated: Mapping[str, object] = {}
    """The fields, and the `id`, that were written for the library: in front matter or JSON."""


def filled(**fields: object) -> dict[str, object]:
    """Without those that are blank, and each text on one line."""
    tidied = {key: " ".join(mend(value).split()) if isinstance(value, str) else value for key, value in fields.items()}
    return {key: value for key, value in tidied.items() if value}


def year_in(date: str | None) -> int | None:
    """Of a date such as `2004-11-24`, `May 1892`, `121` or `50 BC`."""
    found = _YEAR.search((date or "").strip())
    if not found:
        return None
    return -int(found[1]) if found[2] else int(found[3] or found[4])


def byline(names: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(name.strip() for name in names if name.strip()))


def meant(value: str | None) -> str | None:
    """None for what a program puts in a title or an author's name when nobody has filled it in."""
    return None if not value or len(value) > 500 or _STAND_IN.fullmatch(value.strip()) else value


def from_properties(title: str | None, author: str | None) -> dict[str, object]:
    """The author is whoever saved the file, unless somebody took the trouble to give it a title too.

    A file's dates tell when it was typed or scanned, so they are never the year.
    """
    return filled(title=title, author=meant(author)) if meant(title) else {}
