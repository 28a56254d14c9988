"""Sorts claims into topics and positions, from their content, the settings and the links that were found."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from orchestrator.match.citations import Cited, Citer, merge_citations
from orchestrator.match.dates import describe
from orchestrator.match.mentions import weigh_bearings
from orchestrator.match.passages import bearing, passage_key
from orchestrator.match.people import clutter
from orchestrator.match.periods import period_key, read_period
from orchestrator.match.prose.grouping import Web, group
from orchestrator.match.prose.statements import Statement, sentence_text, triple_text
from orchestrator.match.prose.wording import Sentence, read_sentence
from orchestrator.match.relations import refinements
from orchestrator.match.style import Style
from orchestrator.match.values import read_value
from orchestrator.match.works import Identity, Work, group_works
from orchestrator.schema.claim import Claim
from orchestrator.schema.config import Config, Predicate, predicate_key
from orchestrator.schema.links import Bearing, Link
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
    home: str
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

    def home(self, claim: Claim) -> str:
        """The id of its topic, until a link joins that to another."""
        if claim.is_triple:
            return _triple_home(self._subject(claim) or "", claim.predicate or "")
        return content_id("t", self._sentence(claim).question)

    def value(self, claim: Claim) -> str:
        return self._config.canonical(claim.object or "")

    def understand(self, claim: Claim) -> Understood:
        assert claim.id
        if claim.is_triple:
            reading = read_value(self.value(claim), self.predicate(claim.predicate).kind, self.style)
        else:
            reading = self._sentence(claim).reading
        period = read_period(claim.valid_from, claim.valid_to, self.style)
        return Understood(claim.id, claim, self.home(claim), reading, period, self._citer.cite(claim))

    def statement(self, entry: Understood) -> Statement:
        claim, subject = entry.claim, self._subject(entry.claim)
        exclusive: bool | None = claim.exclusive or None
        object_at = None
        if claim.is_triple:
            text, object_at = triple_text(subject or "", claim.predicate or "", self.value(claim), entry.reading)
            exclusive = {"one": True, "many": False, None: exclusive}[self.predicate(claim.predicate).values]
        else:
            text = sentence_text(self._config.with_canonical_names(claim.text or ""), subject)
        key = _position_id(entry.home, entry.reading.key, period_key(entry.period))
        return Statement(key, entry.home, text, entry.reading, subject, entry.period, exclusive, object_at)

    def build_topic(
        self,
        topic_id: str,
        claims: Sequence[Understood],
        links: Sequence[Link] = (),
        bearings: Mapping[str, Mapping[str, Bearing]] | None = None,
    ) -> Topic:
        """`links` and `bearings` are what the text models found, the latter by claim."""
        named = (cited.source for entry in claims for cited in entry.sources if cited.source.label)
        works = group_works({Identity.of(source): source.label for source in named})
        alike = defaultdict(list)
        for entry in claims:
            alike[entry.home, entry.reading.key, period_key(entry.period)].append(entry)
        groups = {_position_id(*key): same for key, same in alike.items()}
        spokesmen = {key: min(same, key=_spelling) for key, same in groups.items()}
        web: Web = {}
        if links:
            first_of, web = group([self.statement(entry) for entry in spokesmen.values()], links)
            for member, first in first_of.items():
                if member != first:
                    groups[first] += groups.pop(member)
        positions = []
        for key in sorted(groups):
            position = self._position(key, spokesmen[key], groups[key], works)
            if links:
                position = position.model_copy(update={"home": spokesmen[key].home, "links": web.get(key, {})})
            positions.append(self._with_passages(position, groups[key], bearings or {}))
        finer = refinements(positions)
        positions = [p.model_copy(update={"finer": finer[p.id]}) if finer[p.id] else p for p in positions]
        return Topic(id=topic_id, question=_question(positions), positions=tuple(positions))

    def _sentence(self, claim: Claim) -> Sentence:
        return read_sentence(self._config.with_canonical_names(claim.text or ""), self._subject(claim), self._slack)

    def _with_passages(
        self, position: Position, group: Sequence[Understood], read: Mapping[str, Mapping[str, Bearing]]
    ) -> Position:
        passages = sorted({citation.source.passage for citation in position.citations if citation.source.passage})
        if not passages:
            return position
        found, contradicting = {}, set()
        for passage in passages:
            key = passage_key(passage)
            by_model = (read[entry.id][key] for entry in group if key in read.get(entry.id, ()))
            best = weigh_bearings(passage, position, by_model, self.style)
            if best != bearing(passage, position, self._slack):
                found[key] = best
            if best.extent == "contradicts":
                contradicting.add(passage)
        marker, reason = best_marker((citation.source for citation in position.citations), contradicting)
        return position.model_copy(update={"bearings": found, "marker": marker, "marker_reason": reason})

    def _subject(self, claim: Claim) -> str | None:
        return claim.subject and self._config.canonical(claim.subject)

    def _position(
        self, position_id: str, spokesman: Understood, group: list[Understood], works: dict[Identity, Work]
    ) -> Position:
        claims = [entry.claim for entry in group]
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


@lru_cache(maxsize=16384)
def _triple_home(subject: str, predicate: str) -> str:
    return content_id("t", [fold(subject), predicate_key(predicate)])


def _position_id(home: str, reading: str, period: tuple[object, ...]) -> str:
    return content_id("p", [home, reading, period])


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
    if (
        claim.is_triple
        and span
        and not entry.reading.clock
        and re.fullmatch(r"-\d{4}|[+-]?\d{4}-\d\d(-\d\d.*)?", label)
    ):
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
