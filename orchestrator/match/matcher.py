"""Sorts claims into topics and positions, from their content and the settings alone."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from orchestrator.match.citations import Cited, Citer, merge_citations
from orchestrator.match.dates import describe
from orchestrator.match.people import clutter
from orchestrator.match.periods import period_key, read_period
from orchestrator.match.relations import refinements
from orchestrator.match.sentences import read_sentence
from orchestrator.match.style import Style
from orchestrator.match.values import read_value
from orchestrator.match.works import Identity, Work, group_works
from orchestrator.schema.claim import Claim
from orchestrator.schema.config import Config, Predicate, predicate_key
from orchestrator.schema.reading import Reading
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Period, Position, Topic
from orchestrator.score.markers import best_marker
from orchestrator.text import clip, content_id, fold, slug, tidy

# Raise this when the same claims would be matched differently: ledgers then match theirs again.
MATCHING_VERSION = 2


class Understood(NamedTuple):
    """A claim, with what was made of it."""

    id: str
    claim: Claim
    reading: Reading
    period: Period | None
    sources: list[Cited]


class Matcher:
    def __init__(self, config: Config, rubric: Rubric) -> None:
        self._config = config
        self._rubric = rubric
        self._citer = Citer(config, rubric)
        self._slack = rubric.match.approximate_years
        self.style = Style(self._slack, config.formats)
        self._predicates = {
            predicate_key(name): Predicate(values="one", kind="date") for name in rubric.match.one_valued_dates
        } | {predicate_key(name): Predicate(values="one") for name in rubric.match.one_valued}
        for name, declared in config.predicates.items():
            built_in = self._predicates.get(predicate_key(name), declared)
            self._predicates[predicate_key(name)] = Predicate(
                values=declared.values or built_in.values, kind=declared.kind or built_in.kind
            )

    def predicate(self, name: str | None) -> Predicate:
        return self._predicates.get(predicate_key(name or "")) or _UNDECLARED

    def topic_id(self, claim: Claim) -> str:
        if claim.is_triple:
            return content_id("t", [fold(self._subject(claim) or ""), predicate_key(claim.predicate or "")])
        return content_id("t", read_sentence(claim.text or "", self._subject(claim), self._slack).question)

    def understand(self, claim: Claim) -> Understood:
        assert claim.id
        if claim.is_triple:
            value = self._config.canonical(claim.object or "")
            reading = read_value(value, self.predicate(claim.predicate).kind, self.style)
        else:
            reading = read_sentence(claim.text or "", self._subject(claim), self._slack).reading
        period = read_period(claim.valid_from, claim.valid_to, self.style)
        return Understood(claim.id, claim, reading, period, self._citer.cite(claim))

    def build_topic(self, topic_id: str, claims: Sequence[Understood]) -> Topic:
        named = (cited.source for entry in claims for cited in entry.sources if cited.source.label)
        works = group_works({Identity.of(source): source.label for source in named})
        groups = defaultdict(list)
        for entry in claims:
            groups[entry.reading.key, period_key(entry.period)].append(entry)
        positions = [self._position(content_id("p", [topic_id, *key]), group, works) for key, group in groups.items()]
        positions.sort(key=lambda position: position.id)
        finer = refinements(positions)
        positions = [p.model_copy(update={"finer": finer[p.id]}) if finer[p.id] else p for p in positions]
        return Topic(id=topic_id, question=_question(positions), positions=tuple(positions))

    def _subject(self, claim: Claim) -> str | None:
        return claim.subject and self._config.canonical(claim.subject)

    def _position(self, position_id: str, group: list[Understood], works: dict[Identity, Work]) -> Position:
        claims = [entry.claim for entry in group]
        spokesman = min(group, key=_spelling)
        shown, subject = spokesman.claim, self._subject(spokesman.claim)
        label = _label(spokesman)
        marker, marker_reason = best_marker(cited.source for entry in group for cited in entry.sources)
        declared = [claim.confidence for claim in claims if claim.confidence is not None]
        values = self.predicate(shown.predicate).values if shown.is_triple else None
        return Position(
            id=position_id,
            label=label,
            subject=subject,
            predicate=shown.predicate,
            object=shown.object,
            text=shown.text or f"{subject}, {shown.predicate}: {label}",
            valid_from=shown.valid_from,
            valid_to=shown.valid_to,
            reading=spokesman.reading,
            period=spokesman.period,
            exclusive=values == "one" or (values is None and any(claim.exclusive for claim in claims)),
            citations=merge_citations((cited for entry in group for cited in entry.sources), works),
            modifiers=self._position_modifiers(group),
            confidence=Decimal(repr(max(declared))) if declared else None,
            facet=min((slug(claim.facet) for claim in claims if claim.facet), default=None),
            reasoning=tuple(sorted({claim.reasoning for claim in claims if claim.reasoning})),
            explicit_reasoning=any(claim.explicit_reasoning for claim in claims),
            marker=marker,
            marker_reason=marker_reason,
            claims=dict(sorted((entry.id, entry.claim.agent) for entry in group)),
        )

    def _position_modifiers(self, group: Iterable[Understood]) -> dict[str, tuple[str, ...]]:
        declared = defaultdict(set)
        for entry in group:
            for name in map(slug, entry.claim.modifiers):
                if name in self._rubric.modifiers and self._rubric.modifiers[name].scope == "position":
                    declared[name].add(entry.claim.agent or entry.id)
        return {name: tuple(sorted(declared[name])) for name in sorted(declared)}


_UNDECLARED = Predicate()


def _spelling(entry: Understood) -> tuple[object, ...]:
    """Sorts the spellings of one position, so that the one shown does not depend on arrival."""
    claim = entry.claim
    parts = [claim.object, claim.subject, claim.predicate, claim.text, claim.valid_from, claim.valid_to]
    texts = [part or "" for part in parts]
    # Prefer a date that names its era, and text that is neither all capitals nor oddly spaced.
    untidy = sum(text != tidy(text) or text.isupper() or text.islower() for text in texts)
    cluttered = clutter(texts[0], entry.reading)
    return (cluttered, entry.reading.kind != "date", texts[0].isdecimal(), untidy, not claim.text, *texts)


def _label(entry: Understood) -> str:
    claim, span = entry.claim, entry.reading.span
    label = tidy((claim.object if claim.is_triple else claim.text) or "")
    if claim.is_triple and span and re.fullmatch(r"-\d{4}|[+-]?\d{4}-\d\d(-\d\d.*)?", label):
        label = describe(span)  # few readers see 27 BCE in -0026
    label = clip(label, 200)
    return f"{label} ({_period_as_written(claim.valid_from, claim.valid_to)})" if entry.period else label


def _period_as_written(start: str | None, end: str | None) -> str:
    if start and end:
        return start if start == end else f"{start} to {end}"
    return f"from {start}" if start else f"until {end}"


def _question(positions: Sequence[Position]) -> str:
    triples = [f"{p.subject}: {p.predicate}" for p in positions if not p.reading.wording]
    return clip(min(triples or [position.label for position in positions], default=""), 200)
