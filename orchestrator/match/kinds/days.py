"""Reads a date out of a cell. What `dates` does not know is first respelled as something that it does."""

import re

from orchestrator.match.dates import ERA, MONTH, MONTHS, parse_date, year_of, years
from orchestrator.match.kinds.clocks import find_clocks
from orchestrator.match.kinds.clutter import ABOUT, LONGEST_VALUE, WEEKDAY, without_remarks
from orchestrator.match.kinds.months import in_english
from orchestrator.match.style import Style
from orchestrator.schema.config import Formats
from orchestrator.schema.reading import Reading, Span
from orchestrator.text import fold

# A bare number above this is a count, or a spreadsheet's number for a day.
_LAST_YEAR = 2200

_CLUTTER = re.compile(
    rf"{WEEKDAY},?|,? (?:at (?:the )?)?aged? (?:of )?(?:{ABOUT} ?)?\d{{1,3}}(?:[-/]\d{{1,3}})?(?: years)?$"
    r"|^(?:born|died|[bd]\.(?! ?c)|(?:in )?the year|year):? | (?:o\.s\.|n\.s\.)$"
)
_IN_FIGURES = re.compile(rf"(?<![\d./])(\d\d?)([/-]|\. ?)(\d\d?)\2(\d{{4}}|\d{{1,3}}(?= ?{ERA}))(?!\d)")
_NAMES_A_DATE = re.compile(rf"(?<![a-z])(?:{ERA}|{MONTH})(?![a-z])|\d{{4}}([-/.])\d\d?\1\d")
_WITH_PLACE = re.compile(r"(.+?)(?:,| in| at) (\D+)")
_CHANGES_A_DATE = re.compile(rf"\b(?:{ERA}|{MONTH}|{ABOUT}|or|not|before|after|earlier|later|earliest|latest)(?![a-z])")
_SHORT_YEAR = re.compile(rf"\d\d?([/.-])(?:\d\d?|{MONTH})\1\d\d")
_RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"^(1[5-9]\d\d|2[01]\d\d)(\d\d)(\d\d)$", r"\1-\2-\3"),
        (r"^(\d{4}(?:-(?!00)\d\d)?)(?:-00){1,2}$", r"\1"),
        (r"^(\d{4})(-|\. )(\d\d?)\2(\d\d?)\.?$", r"\1/\3/\4"),
        (r"^(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日$", r"\1/\2/\3"),
        (r"^(0[1-9]|1[0-2])[/.-](\d{4})$", r"\2-\1"),
        (rf"^(\d{{4}}|\d{{1,4}} ?{ERA}),?[ /-]({MONTH})[ /-](\d\d?)$", r"\3 \2 \1"),
        (rf"^(\d{{4}}),?[ /-]({MONTH})$", r"\2 \1"),
        (rf"^(\d\d?)[/.]?({MONTH})/?(\d{{4}})$", r"\1 \2 \3"),
        (rf"^({MONTH})[ /-]?(\d\d?)[,/-](\d{{4}})$", r"\2 \1 \3"),
        (rf"({MONTH}) of ", r"\1 "),
        (rf"({MONTH}) the ", r"\1 "),
        (rf"^(.+?),? ({ABOUT})$", r"\2 \1"),
        (r"^(?:roughly |≈ ?)", "about "),
        (r"(?<=\d)\.$", ""),
    )
]
# Each is half of the whole, in quarters: people draw these lines in different places.
_PARTS = {"early": (0, 2), "mid": (1, 3), "late": (2, 4)}
_PART = re.compile(rf"(?:in )?(?:the )?({'|'.join(_PARTS)})[ -](.+)")


def read_date(text: str, style: Style) -> Reading | None:
    span = read_span(text, style)
    if span is None:
        return None
    year = year_of(span.first)
    # A year shares its key with the bare number, so that `14` and `AD 14` meet with no kind declared.
    key = str(year) if year > 0 and span == years(year, year) else f"days {span.first} {span.last}"
    return Reading(kind="date", key=key, span=span)


def read_span(text: str, style: Style) -> Span | None:
    """The days that a date may mean, less any remark, weekday, age, place or time of day beside it."""
    text = in_english(_bare(text))
    if _is_serial(text):
        return None
    text = _IN_FIGURES.sub(lambda found: _with_month_name(found, style.formats), text)
    if (found := _PART.fullmatch(text)) and (whole := parse_date(found[2], style.approximate_years)):
        start, end = (whole.first + (whole.last + 1 - whole.first) * part // 4 for part in _PARTS[found[1]])
        return Span(start, end - 1) if start < end and whole.first < whole.last else None
    if span := parse_date(text, style.approximate_years):
        return span
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    return None if _is_serial(text) else parse_date(text, style.approximate_years)


def could_be_count(text: str) -> bool:
    """Whether a date, such as `about 300` or `5000-6000`, is more likely a number."""
    text = in_english(_bare(text))
    if _NAMES_A_DATE.search(text):
        return False
    if re.fullmatch(r"[+-]?[1-9]\d*(?:\.\d+)?|(?:about|around|approx\S*|roughly|~|≈) ?\d{1,3}", text):
        return True
    return any(int(figure) > _LAST_YEAR for figure in re.findall(r"\d+", text))


def has_open_order(text: str, style: Style) -> bool:
    """Whether it is a date but for not saying which of day and month comes first."""
    ordered = style._replace(formats=Formats(dates="day-first"))
    return bool(_IN_FIGURES.search(fold(text)) and read_span(text, ordered) and not read_span(text, style))


def is_ambiguous(text: str, style: Style) -> bool:
    """Whether it is plainly a date, though not which."""
    return has_open_order(text, style) or ("/" in text and _SHORT_YEAR.fullmatch(_bare(text)) is not None)


def date_trouble(text: str, style: Style) -> str | None:
    """Why a date cannot be read, where that can be mended. The words are the same for every such value."""
    if has_open_order(text, style):
        return (
            "a value such as 03/04/1920 cannot be read as a date, because the day or the month may come first "
            '(in debate.toml, under [formats], set dates = "day-first" or "month-first")'
        )
    if _is_serial(_bare(text)):
        return (
            f"a bare number above {_LAST_YEAR} cannot be read as a date, because it may be a spreadsheet's number "
            "for a day (format the column as dates, or give a year its era)"
        )
    if _SHORT_YEAR.fullmatch(_bare(text)):
        return "a value such as 23/04/20 cannot be read as a date, because it has no century (write the year in full)"
    return None


def _bare(text: str) -> str:
    if len(text) > LONGEST_VALUE:
        return ""
    text = fold(without_remarks(text, lambda remark: re.fullmatch(ERA, remark.lower())))
    for found, clock in reversed(list(find_clocks(text))):
        if clock:
            text = re.sub(r"(?:,? at |(?<=\d)t| - |, )$", " ", text[: found.start()]) + text[found.end() :]
    text = " ".join(_CLUTTER.sub(" ", text).split()).strip(",; ").removesuffix(" -")
    placed = _WITH_PLACE.fullmatch(text)
    return placed[1] if placed and _NAMES_A_DATE.search(placed[1]) and not _CHANGES_A_DATE.search(placed[2]) else text


def _is_serial(text: str) -> bool:
    return bool(re.fullmatch(r"\d{4,5}(?:[.,]\d+)?", text)) and int(re.split("[.,]", text)[0]) > _LAST_YEAR


def _with_month_name(found: re.Match[str], formats: Formats) -> str:
    day, month = int(found[1]), int(found[3])
    if month > 12 or (day <= 12 and formats.dates == "month-first"):
        day, month = month, day
    is_settled = formats.dates or day > 12 or day == month
    return f"{day} {MONTHS[month - 1].lower()} {found[4]}" if is_settled and 1 <= month <= 12 else found[0]
