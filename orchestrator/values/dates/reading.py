"""Reads a date out of a cell. What `spans` does not know is first respelled as something that it does."""

import re
from functools import lru_cache

from orchestrator.schema.config import Formats
from orchestrator.schema.reading import Calendar, Reading, Span
from orchestrator.text import fold
from orchestrator.values.clutter import ABOUT, LONGEST_VALUE, WEEKDAY, without_remarks
from orchestrator.values.dates.calendar_marks import take_calendar
from orchestrator.values.dates.calendars import from_julian, is_one_day_twice
from orchestrator.values.dates.codes import SEASONS, months_of, read_code, read_timestamp
from orchestrator.values.dates.months import in_english
from orchestrator.values.dates.open_ranges import BOUND, read_open_range
from orchestrator.values.dates.spans import ERA, MONTH, MONTHS, parse_date, year_of, years
from orchestrator.values.numbers.words import in_figures, with_year_in_figures
from orchestrator.values.style import Style
from orchestrator.values.times.clocks import find_clocks

# A bare number above this is a count, or a spreadsheet's number for a day.
_LAST_YEAR = 2200

_CLUTTER = re.compile(
    rf"{WEEKDAY},?|,? (?:at (?:the )?)?aged? (?:of )?(?:{ABOUT} ?)?\d{{1,3}}(?:[-/]\d{{1,3}})?(?: years)?$"
    r"|^(?:born|died|[bd]\.(?! ?c)|(?:in )?the year|year|anno(?: domini)?|int):? |^(?:©|℗|copyright) ?"
)
_IN_FIGURES = re.compile(rf"(?<![\d./])(\d\d?)([/-]|\. ?)(\d\d?)\2(\d{{4}}|\d{{1,3}}(?= ?{ERA}))(?!\d)")
_NAMES_A_DATE = re.compile(rf"(?<![a-z])(?:{ERA}|{MONTH})(?![a-z])|\d{{4}}([-/.])\d\d?\1\d")
_WITH_PLACE = re.compile(r"(.+?)(?:,| in| at) (\D+)")
_CHANGES_A_DATE = re.compile(
    rf"\b(?:{ERA}|{MONTH}|{ABOUT}|or|not|before|after|earlier|later|earliest|latest|onwards?)(?![a-z])"
)
_SHORT_YEAR = re.compile(rf"\d\d?([/.-])(?:\d\d?|{MONTH})\1\d\d")
_RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"^(1[5-9]\d\d|2[01]\d\d)(\d\d)(\d\d)$", r"\1-\2-\3"),
        (r"^(?!0000)(\d{4}(?:-(?!00)\d\d)?)(?:-00){1,2}$", r"\1"),
        (r"^(\d{4})(-|\. )(\d\d?)\2(\d\d?)\.?$", r"\1/\3/\4"),
        (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]$", r"\1/\2/\3"),
        (r"^(\d{4}) ?[年년] ?(\d) ?[月월]$", r"\1-0\2"),
        (r"^(\d{4}) ?[年년] ?(\d\d) ?[月월]$", r"\1-\2"),
        (r"^(\d{4}) ?[年년]$", r"\1"),
        (r"^(0[1-9]|1[0-2])[/.-](\d{4})$", r"\2-\1"),
        (rf"^(\d{{4}}|\d{{1,4}} ?{ERA}),?[ /-]({MONTH})[ /-](\d\d?)$", r"\3 \2 \1"),
        (rf"^(\d{{4}}),?[ /-]({MONTH})$", r"\2 \1"),
        (rf"^(\d\d?)[/.]?({MONTH})/?(\d{{4}})$", r"\1 \2 \3"),
        (rf"^({MONTH})[ /-]?(\d\d?)[,/-](\d{{4}})$", r"\2 \1 \3"),
        (rf"({MONTH}) of ", r"\1 "),
        (rf"({MONTH}) the ", r"\1 "),
        (rf"^(.+?),? ({ABOUT})$", r"\2 \1"),
        (r"^(?:(?:roughly|probably|perhaps|possibly|um|vers) |(?:abt|est|cal)\.? |≈ ?)", "about "),
        (r"^(?:bet|btw)\.? ", "between "),
        (r"(?<=\d)\.$", ""),
    )
]
# As cataloguers supply, correct and end a date: [1]643, 1634 [i.e. 1643], [1643].
_MENDINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"(?<=\])\.$", ""),
        (r"^(\d{0,3})\[(\d{1,3})(\??)\](\d{0,3})$", r"\1\2\4\3"),
        (r"\b(?:\d{3,4}|[mdclxvi.]{2,}),? ?\[(?:i\. ?e\.,?|that is,?|recte) ?(\d{3,4}\??)\]", r"\1"),
        (r"^[mdclxvi. ]{2,} \[(\d{4})\]$", r"\1"),
    )
]
# In twelfths. Early, mid and late are each half of the whole: people draw these lines in different places.
_PARTS = {"early": (0, 6), "mid": (3, 9), "late": (6, 12), "beginning of": (0, 6), "middle of": (3, 9)}
_PARTS |= {"end of": (6, 12), "1st half of": (0, 6), "2nd half of": (6, 12), "last quarter of": (9, 12)}
_PARTS |= {f"{nth} quarter of": (3 * n, 3 * n + 3) for n, nth in enumerate(("1st", "2nd", "3rd", "4th"))}
_PARTS |= {f"q{n + 1}": (3 * n, 3 * n + 3) for n in range(4)}
_PART = re.compile(rf"(?:in )?(?:the )?({'|'.join(_PARTS)})[ -](.+)")
_SEASON = re.compile(rf"(?:in )?(?:the )?({'|'.join(SEASONS)}),? (?:of )?(.+)")
_RANGE = re.compile(r"(?:between|bet\.?) (.+) (?:and|&) (.+)|(?:from )?(.+) (?:to|till|until|-) (.+)")
_BELONGS = re.compile(rf"{ERA}|{BOUND}")
_ROMAN = re.compile(r"(m{1,2})(cm|cd|d?c{0,4})(xc|xl|l?x{0,4})(ix|iv|v?i{0,4})")
_ROMAN_DIGITS = {"m": 1000, "d": 500, "c": 100, "l": 50, "x": 10, "v": 5, "i": 1}
# The year before the first of each era of Japan, and of the Republic of China.
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911}
_ERA_YEAR = re.compile(rf"^({'|'.join(_ERAS)}) ?(\d{{1,3}}|元)(?= ?年)")
# Unless a date is declared, these are codes, sizes or bounds on a count: 100X, Y2000, <1500, after 8, est. 1900.
_MAY_BE_OTHER = re.compile(
    rf"(?!1[1-9]|20)\d+[xu]+|y-?\d.*|\d+s\d|(?:[<>≤≥]|up to |est\. )\D*[\d.,]+|(?!from)(?:{BOUND}) \d{{1,3}}"
)


def read_date(text: str, style: Style) -> Reading | None:
    return _reading(*_read(_in_arabic_numerals(text), style))


def detect_date(text: str, style: Style) -> Reading | None:
    """As `read_date`, less the forms that are dates only where one is expected."""
    return None if _MAY_BE_OTHER.fullmatch(fold(text)) else _reading(*_read(text, style))


def read_span(text: str, style: Style) -> Span | None:
    """The days that a date may mean, less any remark, weekday, age, place or time of day beside it."""
    return _read(text, style)[0]


def _reading(span: Span | None, calendar: Calendar | None) -> Reading | None:
    if span is None:
        return None
    year = year_of(span.first)
    # A year shares its key with the bare number, so that `14` and `AD 14` meet with no kind declared.
    key = str(year) if year > 0 and span == years(year, year) else f"days {span.first} {span.last}"
    return Reading(kind="date", key=key, span=span, calendar=calendar)


def _in_arabic_numerals(text: str) -> str:
    """A year in words or in Roman numerals."""
    if len(text) > LONGEST_VALUE:
        return text
    letters = re.sub("[. ]", "", fold(text))
    if len(letters) < 4 or not _ROMAN.fullmatch(letters):  # MD and MIX are other things
        return with_year_in_figures(fold(text))
    digits = [_ROMAN_DIGITS[letter] for letter in letters]
    return str(sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True)))


@lru_cache(maxsize=16384)
def _read(text: str, style: Style) -> tuple[Span | None, Calendar | None]:
    if not text or len(text) > LONGEST_VALUE:
        return None, None
    text = fold(text)
    if stamped := read_timestamp(text):
        span: Span | None
        span, calendar = stamped
    else:
        text, calendar = take_calendar(_mended(text))
        span = _unmarked(text, style)
    if span and "/" in text and re.search(MONTH, text) and is_one_day_twice(span):
        return Span(span.last, span.last), "gregorian"
    return from_julian(span) if span and calendar == "julian" else span, calendar


def _mended(text: str) -> str:
    for pattern, spelling in _MENDINGS if "[" in text else ():
        text = pattern.sub(spelling, text)
    return text


def _unmarked(text: str, style: Style) -> Span | None:
    def read(part: str, approximate_years: int = style.approximate_years) -> Span | None:
        return _closed(part, style._replace(approximate_years=approximate_years))

    if text.startswith(("[", "{")) and (span := read_code(text, style.approximate_years)):
        return span
    bare = _bare(text)
    if span := read_open_range(bare, read, style.approximate_years) or read(bare):
        return span
    if found := _RANGE.fullmatch(bare):
        start, end = read(found[1] or found[3]), read(found[2] or found[4])
        return Span(start.first, end.last) if start and end and start.first <= end.last else None
    return None


def _closed(text: str, style: Style) -> Span | None:
    text = in_english(text)
    if _is_serial(text):
        return None
    text = _IN_FIGURES.sub(lambda found: _with_month_name(found, style.formats), text)
    if (found := _PART.fullmatch(text)) and (whole := parse_date(found[2], style.approximate_years)):
        start, end = (whole.first + (whole.last + 1 - whole.first) * part // 12 for part in _PARTS[found[1]])
        return Span(start, end - 1) if start < end and whole.first < whole.last else None
    if (found := _SEASON.fullmatch(text)) and (whole := parse_date(found[2], style.approximate_years)):
        first, last = (months_of(year_of(day), *SEASONS[found[1]]) for day in whole)
        return Span(first.first, last.last)
    if span := parse_date(text, style.approximate_years) or read_code(text, style.approximate_years):
        return span
    text = _ERA_YEAR.sub(lambda found: str(_ERAS[found[1]] + int(found[2].replace("元", "1"))), text)
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    return None if _is_serial(text) else parse_date(text, style.approximate_years)


def could_be_count(text: str) -> bool:
    """Whether a date, such as `about 300` or `5000-6000`, is more likely a number."""
    if _mended(text) != text:
        return False
    text = in_english(_bare(text))
    if _NAMES_A_DATE.search(text):
        return False
    if re.fullmatch(r"[+-]?[1-9]\d*(?:\.\d+)?|(?:about|around|approx\S*|roughly|~|≈|from) ?\d{1,3}", text):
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
    text = in_figures(fold(without_remarks(text, lambda remark: _BELONGS.fullmatch(remark.lower()))))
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
