"""Sorts a file's rows and claims into what each guess is made from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from orchestrator.match.matcher import Matcher
from orchestrator.read.columns import Columns
from orchestrator.read.places import Fields, Row
from orchestrator.schema.claim import Claim
from orchestrator.services.drafting.guesses import Guess, guess_columns
from orchestrator.text import NOT_TEXT, tidy
from orchestrator.values.formats import OPEN, FormatEvidence

Records = list[dict[str, Any]]


def tables_in(rows: Iterable[Row]) -> dict[tuple[str, str | None], Records]:
    """By file and sheet. A graph's edges are in none, since they have no columns to name."""
    tables = defaultdict(list)
    for place, content in rows:
        if isinstance(content, dict) and not isinstance(content, Fields):
            tables[place.file, place.sheet].append(content)
    return tables


def column_guesses(tables: Iterable[Records], known: Mapping[str, str], tiers: Collection[str]) -> Iterator[Guess]:
    """Table by table, since each may have its own names. One name gets one meaning."""
    mapped = dict(known)
    for records in tables:
        for guess in guess_columns(records, Columns(mapped), tiers):
            if not NOT_TEXT.search(guess.column):
                mapped[guess.column] = guess.field
                yield guess


def format_evidence(rows: Iterable[Row]) -> list[FormatEvidence]:
    dates, decimal = FormatEvidence("dates"), FormatEvidence("decimal")
    for _, fields in rows:
        if isinstance(fields, dict):
            for name in ("object", "valid_from", "valid_to"):
                dates.add(fields.get(name))
            decimal.add(fields.get("object"))
            decimal.add(fields.get("confidence"))
    return [dates, decimal]


def formats_shown(evidence: Sequence[FormatEvidence]) -> dict[str, str | None]:
    """The decimal point goes without saying, unless some value could be read either way."""
    return {shown.setting: shown.choice for shown in evidence if shown.choice != "." or shown.counts[OPEN]}


def by_predicate(claims: Iterable[Claim], matcher: Matcher) -> dict[str, list[Claim]]:
    """The claims whose predicates have one meaning, under its commonest spelling."""
    groups = defaultdict(list)
    for claim in claims:
        if claim.is_triple:
            groups[matcher.meaning(claim).key].append(claim)
    found: dict[str, list[Claim]] = {}
    for group in sorted(groups.values(), key=len, reverse=True):  # "born" is a date here and a place there
        found.setdefault(Counter(tidy(claim.predicate or "") for claim in group).most_common(1)[0][0], group)
    return found
