"""Works out from a predicate's claims how many values it holds, and of what kind."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Generic, Literal, NamedTuple, TypeVar, cast

from orchestrator.match.matcher import Matcher
from orchestrator.schema.claim import Claim
from orchestrator.schema.config import Formats, Kind
from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Reading
from orchestrator.text import clip, count, fold, words
from orchestrator.values.kinds import read_value, relate_values
from orchestrator.values.periods import period_key, read_period
from orchestrator.values.style import Style

T = TypeVar("T")
Values = Literal["one", "many"]
# What each source gives for one subject and period.
_Question = dict[str, set[Reading]]

_SAMPLE = 1000
_VALUES_COMPARED = 30
_FEW = 5
_MOST = 0.8  # of the values, to settle their kind

# The words of a predicate's name decide where its values alone cannot: 1066 is a year or a number.
_OF_TIME = re.compile(
    r"^(?!.*\b(?:age|count|duration|length|number|rate|toll|weight)\b)"
    r".*\b(?:date|year|born|birth|died|death|start|end|beg[aiu]n|founded|published|built|since|until)(?:e?d)?\b"
)
_OF_CODES = re.compile(
    r"\b(?:id|identifier|isbn|issn|doi|orcid|viaf|qid|code|postcode|zip|sku|phone|serial|gate|seat)\b"
)
_OF_PEOPLE = re.compile(
    r"\b(?:(?:co)?author|editor|writer|director|translator|composer|artist|painter|architect|creator|founder|inventor"
    r"|cast|father|mother|parent|spouse|wife|husband|successor|predecessor|ceo|president|governor|mayor|person)s?\b"
    r"|\b(?:written|edited|directed|translated|composed|painted) by\b"
)
_INITIAL = re.compile(r"\b[A-Z]\.")
_LIST = re.compile(r";| and |&|/|\w+ \w+, \w+ \w+")


class Finding(NamedTuple, Generic[T]):
    choice: T | None  # None where the claims do not tell
    why: str


class Survey(NamedTuple):
    predicate: str
    claims: int
    values: Finding[Values]
    kind: Finding[Kind]
    stakes: int  # how many questions or values a setting would bear on; 0 where the defaults are right


def survey(predicate: str, claims: Sequence[Claim], matcher: Matcher) -> Survey:
    """`claims` are those whose predicates have one meaning."""
    given, default = [claim.object or "" for claim in claims], matcher.meaning(claims[0])
    kind = Finding(None, "") if default.settings.kind else _kind(predicate, given, matcher.style)
    questions = _questions(claims, kind.choice or default.settings.kind, matcher.style)
    values = _values(questions, kind.choice or default.settings.kind)
    differing = sum(_differ({reading for said in question.values() for reading in said}) for question in questions)
    if default.settings.values == "one":
        # It takes more than a few slips to overrule what is known of a predicate.
        is_wrong = values.choice == "many" and differing >= max(_FEW, len(questions) / 2)
        values = values if is_wrong else Finding(None, "")
    else:
        # Left undeclared, a predicate holds many values anyway.
        is_wrong = values.choice == "one" or (values.choice is None and not default.is_known and differing > 0)
    if any(claim.exclusive for claim in claims):
        is_wrong, values = False, Finding(None, "")
    if kind.choice == "text":  # which is what is left when nothing else is detected
        kind = Finding(None, "")
    stakes = differing + len(claims) if is_wrong else 0
    if kind.choice and values.choice != "many" and (differing or not default.is_known):
        stakes = stakes or sum(_is_misread(value, kind.choice, matcher.style) for value in given[:_SAMPLE])
    return Survey(predicate, len(claims), values, kind, stakes)


def _is_misread(value: str, kind: Kind, style: Style) -> bool:
    declared, detected = read_value(value, kind, style), read_value(value, None, style)
    return (declared.kind, declared.key) != (detected.kind, detected.key)


def _kind(predicate: str, values: Sequence[str], style: Style) -> Finding[Kind]:
    sample = values[:: len(values) // _SAMPLE + 1]
    # A date is a date, whichever way round it is.
    style = style._replace(formats=Formats(dates=style.formats.dates or "day-first", decimal=style.formats.decimal))
    name = " ".join(words(re.sub("(?<=[a-z])(?=[A-Z])", " ", predicate)))
    kinds = [_kind_of(value, name, style) for value in sample]
    if kinds.count("date") > 0.1 * len(kinds) or _OF_TIME.search(name):
        kinds = [kind.replace("year", "date") for kind in kinds]
    kinds = [kind.replace("year", "number") for kind in kinds]
    [(kind, number)] = Counter(kinds).most_common(1)
    if number < _MOST * len(sample):
        return Finding(None, "Its values are of several kinds, so each one's is detected.")
    example = clip(sample[kinds.index(kind)], 50)
    if kind == "name" and sum(bool(_LIST.search(value)) for value in sample) > 0.05 * len(sample):
        kind, example = "names", clip(next(filter(_LIST.search, sample)), 50)
    share = f"{number * 100 // len(sample)}%"
    return Finding(cast(Kind, kind), f'{share} of its values are of this kind, such as "{example}".')


def _kind_of(value: str, predicate: str, style: Style) -> str:
    """A kind, or `year` for a number that could be one."""
    if _OF_CODES.search(predicate) and re.search(r"\d", value):
        return "id"
    reading = read_value(value, None, style)
    if reading.kind == "number":
        return "year" if reading.span and read_value(value, "date", style).span else "number"
    if reading.kind != "text":
        return reading.kind.replace("unreadable", "text")
    if re.fullmatch(r"0\d+|[A-Z]{1,5}[-_/]?\d{3}[\w/-]*", value):
        return "id"
    is_personal = _OF_PEOPLE.search(predicate) or (_INITIAL.search(value) and len(value.split()) < 8)
    return "name" if is_personal and not re.search(r"\d", value) else "text"


def _questions(claims: Sequence[Claim], kind: Kind | None, style: Style) -> list[_Question]:
    questions: dict[object, _Question] = defaultdict(lambda: defaultdict(set))
    for claim in claims:
        key = fold(claim.subject or ""), period_key(read_period(claim.valid_from, claim.valid_to, style))
        for source in filter(None, [source.label for source in claim.sources] or [claim.agent or ""]):
            questions[key][fold(source)].add(read_value(claim.object or "", kind, style))
    return list(questions.values())


def _values(questions: Sequence[_Question], kind: Kind | None) -> Finding[Values]:
    """A source that gives two values believes both. Sources that each give one may be answering one question."""
    if not questions:
        return Finding(None, "Too little to tell: its claims name no source or agent.")
    total = count(len(questions), "topic")
    several = [[_differ(given) for given in question.values()] for question in questions]
    plural = sum(2 * sum(sources) > len(sources) for sources in several)
    # A few sources list a thing twice by mistake, but not most of those on one subject.
    if plural > 0.02 * len(questions) or sum(map(sum, several)) > 0.1 * sum(map(len, several)):
        return Finding("many", f"One source gives several values at once in {sum(map(any, several)):,} of {total}.")
    compared = [question for question in questions if len(question) > 1]
    if not compared or len(compared) < 0.2 * len(questions):
        return Finding(None, f"Too little to tell: two or more named sources speak in {len(compared):,} of {total}.")
    agreed = sum(_two_agree(question) for question in compared)
    evidence = f"On {count(len(compared), 'topic')} with several sources, each gives one value as a rule"
    if kind in ("date", "time", "number") or 2 * agreed >= len(compared):
        return Finding("one", f"{evidence}; at least two of them agree in {agreed:,}.")
    return Finding(None, f"{evidence}, but they agree in only {agreed:,}: they may be adding to one another.")


def agree(a: Reading, b: Reading) -> bool:
    return relate_values(a, b) in (Relation.DUPLICATE, Relation.REFINES)


def _differ(readings: Collection[Reading]) -> bool:
    return len(readings) > _VALUES_COMPARED or not all(agree(a, b) for a, b in combinations(readings, 2))


def _two_agree(question: _Question) -> bool:
    answers = [min(given, key=lambda reading: reading.key) for given in question.values()]
    return any(agree(a, b) for a, b in combinations(answers[:_VALUES_COMPARED], 2))
