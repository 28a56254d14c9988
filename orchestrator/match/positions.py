"""Makes one position of the claims that say the same."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal

from orchestrator.identify.citations import merge_citations
from orchestrator.identify.works import Identity, Work
from orchestrator.match.spelling import label_of
from orchestrator.match.understood import Understood
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.links import Bearing
from orchestrator.schema.research import is_denial
from orchestrator.schema.rubric import KNOWN_FACTS, Rubric
from orchestrator.schema.topic import Position, quotation_key
from orchestrator.score.markers import best_marker
from orchestrator.text import slug


def make_position(
    position_id: str,
    spokesman: Understood,
    group: Sequence[Understood],
    works: Mapping[Identity, Work],
    rubric: Rubric,
) -> Position:
    """`spokesman` is the one of the `group` whose wording it takes."""
    shown, label = spokesman.claim, label_of(spokesman)
    citations = merge_citations([(cited, e.claim.agent or e.id) for e in group for cited in e.sources], works)
    marker, marker_reason = best_marker([citation.source for citation in citations])
    fields: dict[str, object] = {
        "id": position_id,
        "label": label,
        "subject": spokesman.subject,
        "predicate": shown.predicate,
        "object": shown.object,
        "text": shown.text or f"{spokesman.subject}, {shown.predicate}: {label}",
        "valid_from": shown.valid_from,
        "valid_to": shown.valid_to,
        "reading": spokesman.reading,
        "period": spokesman.period,
        "exclusive": spokesman.is_exclusive
        or (spokesman.predicate.values is None and any(entry.claim.exclusive for entry in group)),
        "citations": citations,
        "marker": marker,
        "marker_reason": marker_reason,
        "claims": dict(sorted([(entry.id, entry.claim.agent) for entry in group])),
    }
    if any(map(_declares_more, group)):
        claims = [entry.claim for entry in group]
        fields |= {
            "modifiers": _modifiers(group, rubric),
            "confidence": _confidence([claim for claim in claims if not is_denial(claim)], rubric),
            "facet": min((slug(claim.facet) for claim in claims if claim.facet), default=None),
            "reasoning": tuple(sorted({claim.reasoning for claim in claims if claim.reasoning})),
            "explicit_reasoning": any(claim.explicit_reasoning for claim in claims),
        }
    return Position.unchecked(fields)


def _declares_more(entry: Understood) -> bool:
    claim = entry.claim
    has_reasoning = claim.reasoning or claim.explicit_reasoning
    return bool(claim.modifiers or claim.confidence is not None or claim.facet or has_reasoning)


def _confidence(claims: Sequence[Claim], rubric: Rubric) -> Decimal | None:
    """The highest that is declared, unless that would take from a claim that declares none."""
    declared = [Decimal(repr(claim.confidence)) for claim in claims if claim.confidence is not None]
    if not declared or (len(declared) < len(claims) and max(declared) < rubric.score.untiered_base):
        return None
    return max(declared)


def _modifiers(group: Iterable[Understood], rubric: Rubric) -> dict[str, tuple[str, ...]]:
    """Those that the claims declare, and that did not go to their own sources."""
    declared = defaultdict(set)
    for entry in group:
        for name in map(slug, entry.claim.modifiers):
            if name in rubric.modifiers and name not in (*entry.sources[0].modifiers, KNOWN_FACTS):
                declared[name].add(entry.claim.agent or entry.id)
    return {name: tuple(sorted(declared[name])) for name in sorted(declared)}


def with_bearings(position: Position, found: Mapping[str, Bearing]) -> Position:
    """With what its passages do for it, and the marker that this leaves it."""
    if not found:
        return position
    return _marked_again(position.model_copy(update={"bearings": dict(sorted(found.items()))}))


def with_misquotations(position: Position, is_misquoted: Callable[[Source], bool]) -> Position:
    keys = sorted({quotation_key(cited.source) for cited in position.citations if is_misquoted(cited.source)})
    return _marked_again(position.model_copy(update={"misquoted": tuple(keys)})) if keys else position


def _marked_again(position: Position) -> Position:
    sources = (citation.source for citation in position.backing_citations or position.citations)
    marker, reason = best_marker(sources, position.bearing)
    return position.model_copy(update={"marker": marker, "marker_reason": reason})
