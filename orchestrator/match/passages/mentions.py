"""Where a name or a value stands in a sentence, however it is written there."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel
from text_to_num import alpha2digit

from orchestrator.match.sentences.lexicon import GRAMMAR, OPENERS, TITLES, stem
from orchestrator.match.sentences.names import Name, name_of, names_in, opens
from orchestrator.match.sentences.parts import Value, values_in
from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Reading
from orchestrator.text import tidy
from orchestrator.values.dates.spans import describe
from orchestrator.values.kinds import is_finer, read_value, relate_values
from orchestrator.values.style import Style

_TOKEN = re.compile(
    r"(?P<figure>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)(?:st|nd|rd|th)?|(?:[^\W\d_]\.){2,}|[^\W\d_]+"
)
_MONTHS = "january february march april may june july august september october november december"
_MONTH = {form: month for month in _MONTHS.split() for form in (month[:3], month[:4])}
_QUALIFIER = re.compile(r"(?<=\S) \([^()\d]*\)?$")  # as in `Mercury (planet)`
_DATE_IN_FIGURES = re.compile(r"\b(\d\d?)[/.-](\d\d?)[/.-](\d{4})\b")
_SPREAD = 20  # characters beyond twice its length, over which the words of a name may lie
_ONE_SPELLING = 0.85
_TYPED = ("date", "time", "number")


class Mention(NamedTuple):
    start: int
    end: int
    is_whole: bool = True  # or else it has only some of the words


class _Token(NamedTuple):
    form: str
    start: int
    end: int


def plain(text: str) -> str:
    """A name or a value as prose would have it."""
    text = tidy(text.replace("_", " ")).strip("\"', ")
    return text + ")" * (text.count("(") > text.count(")")) if text else '""'


def unqualified(name: str) -> str:
    return _QUALIFIER.sub("", name)


def as_spelled(name: str, mention: str) -> str:
    """A model does not take `Taylor` for `John Taylor`, so it is asked about the one that the passage has."""
    return name if name.islower() or set(forms(name)) <= set(forms(mention)) else mention


def forms(text: str) -> list[str]:
    """Its figures, and the stems of its words that carry meaning."""
    found = [token.form for token in _tokens(text)]
    return [form for form in found if form not in GRAMMAR and form not in TITLES] or found


def figures(text: str) -> set[str]:
    return {form for form in forms(text) if form[0].isdigit()}


def is_month(name: str) -> bool:
    return name.lower() in _MONTHS.split()


def in_figures(sentence: str) -> str:
    return str(alpha2digit(sentence, "en", 0))


@lru_cache(maxsize=4096)
def names_of(sentence: str) -> tuple[Name, ...]:
    return () if sentence.islower() else tuple(names_in(sentence, lambda word: word.lower() in OPENERS))


def opener(text: str) -> str | None:
    """The name that is its subject, as far as word order tells. "Roads in Gaul" opens with none."""
    first = next(iter(names_of(text)), None)
    if (
        not first
        or not opens(first, text)
        or (len(first.words) == 1 and re.match(" (?:in|of|from) ", text[first.end :]))
    ):
        return None
    return text[first.start : first.end]


def find_name(name: str, sentence: str) -> Mention | None:
    """All its words, a shorter form of it, or its initials; or failing those, half of its words."""
    wanted, tokens = list(dict.fromkeys(forms(name := unqualified(name)))), _tokens(sentence)
    places = [alike for form in wanted if (alike := [t for t in tokens if _is_one_word(form, t.form)])]
    if places and len(places) == len(wanted):
        found = _closest(places)
        if found.end - found.start <= 2 * len(name) + _SPREAD:
            return found
    claimed = name_of(name)
    for other in names_of(sentence):
        is_shorter = len(other.words) < len(claimed.words) and "," not in name and " and " not in name
        if (is_shorter and other.is_one_with(claimed)) or _abbreviates(name, sentence[other.start : other.end]):
            return Mention(other.start, other.end)
    if places and 2 * len(places) >= len(wanted) and figures(name) <= figures(sentence):
        return _closest(places)._replace(is_whole=False)
    return None


def typed(value: str, style: Style) -> Reading | None:
    """None unless it is a date, a time or a number."""
    readings = (read_value(text, None, style) for text in (value, value.replace("(", "").replace(")", "")))
    return next((reading for reading in readings if reading.kind in _TYPED), None)


def find_value(value: str, claimed: Reading, sentence: str, style: Style) -> Mention | None:
    """The value or a finer one. Where prose has a form that cannot be read, its figures are enough."""
    if found := re.search(rf"(?<![\w.,-]){re.escape(value)}(?![.,]?\w)", sentence) if not value.isdecimal() else None:
        return Mention(*found.span())
    given = values_in(sentence, style)
    if same := next((other for other in given if gives(other.reading, claimed)), None):
        return Mention(same.start, same.end)
    is_date = claimed.kind == "date" and claimed.span is not None
    for found in _DATE_IN_FIGURES.finditer(sentence) if is_date else ():
        day, month, year = found.groups()
        either = (read_value(f"{year}-{a:0>2}-{b:0>2}", "date", style) for a, b in ((month, day), (day, month)))
        if any(gives(reading, claimed) for reading in either):
            return Mention(*found.span())
    spelled = describe(claimed.span) if is_date and claimed.span else in_figures(value)
    wanted = [form for form in forms(spelled) if form[0].isdigit() or (is_date and form in _MONTH_FORMS)]
    # `AD 44` is not 44 BCE, and `12 kg` is not 12 m.
    others = [v for v in given if _is_explicit(v, sentence) and _is_another(v.reading, claimed)]
    tokens = [t for t in _tokens(sentence) if not any(other.start <= t.start < other.end for other in others)]
    places = [[token for token in tokens if token.form == form] for form in wanted]
    return _closest(places) if places and all(places) else None


def gives(given: Reading, claimed: Reading) -> bool:
    return given.key == claimed.key or is_finer(given, claimed)


def rival_values(claimed: Reading, sentence: str, style: Style) -> Iterator[Value]:
    """Those of the sentence that could not hold together with it."""
    is_year = claimed.kind == "number" and claimed.span is not None
    for value in values_in(sentence, style):
        is_alike = value.reading.kind == claimed.kind or (is_year and value.reading.kind == "date")
        if is_alike and not value.is_bound and relate_values(value.reading, claimed) is Relation.CONFLICT:
            yield value


def _is_explicit(value: Value, sentence: str) -> bool:
    return not re.fullmatch(r"[\d.,]+", sentence[value.start : value.end])


def _is_another(given: Reading, claimed: Reading) -> bool:
    if given.kind == claimed.kind == "number":  # a bare figure leaves its unit unsaid
        return bool(claimed.amount and claimed.amount.dimension and given.amount and given.amount.dimension)
    return given.kind == claimed.kind and relate_values(given, claimed) is Relation.CONFLICT


@lru_cache(maxsize=16384)
def _tokens(text: str) -> tuple[_Token, ...]:
    return tuple(_Token(_form(found), *found.span()) for found in _TOKEN.finditer(text))


def _form(token: re.Match[str]) -> str:
    if figure := token["figure"]:
        whole, _, part = figure.replace(",", "").partition(".")
        return f"{whole.lstrip('0') or '0'}.{part.rstrip('0')}".rstrip(".")
    letters = unicodedata.normalize("NFKD", token[0].casefold().replace(".", ""))
    word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return word if word in GRAMMAR or word in TITLES else stem(_MONTH.get(word, word))


_MONTH_FORMS = frozenset(map(stem, _MONTHS.split()))


def _is_one_word(a: str, b: str) -> bool:
    """Also with a slip of spelling, or another ending: `Italy` and `Italian`."""
    if a == b or a[0] != b[0] or a[0].isdigit() or min(len(a), len(b)) < 5:
        return a == b
    return a.startswith(b) or b.startswith(a) or Indel.normalized_similarity(a, b) >= _ONE_SPELLING


def _abbreviates(a: str, b: str) -> bool:
    brief, full = sorted((a.replace(".", ""), b.replace(".", "")), key=len)
    initials = "".join(word[0] for word in full.split() if word[0].isupper() and word.lower() not in GRAMMAR)
    return len(initials) > 1 and brief.isupper() and initials in (brief, brief[:-1])


def _closest(places: list[list[_Token]]) -> Mention:
    """The shortest stretch that holds one token from each list."""

    def around(anchor: _Token) -> Mention:
        chosen = [min(tokens, key=lambda token: abs(token.start - anchor.start)) for tokens in places]
        return Mention(min(token.start for token in chosen), max(token.end for token in chosen))

    rarest = min(places, key=len)
    return min(map(around, rarest), key=lambda found: found.end - found.start)
