"""Chooses the positions that go to a debate, and who speaks for and against each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from orchestrator.checks.sources import SOURCE_CHECKS
from orchestrator.debate.proceedings import Debate
from orchestrator.match.passages.stance import cue_pattern
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import can_relate
from orchestrator.resolve.standing import seat, settle
from orchestrator.resolve.table import is_weak
from orchestrator.schema.case import Fact
from orchestrator.schema.expert import Expert, by_facet
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position, Topic
from orchestrator.schema.transcript import Seat, Seating
from orchestrator.score.position import Scores, score_topic
from orchestrator.text import fold

SOURCE_CRITIC, CHALLENGER, JUDGE = "source_critic", "challenger", "judge"
_CHECK_OF = {kind: name for name, kinds in SOURCE_CHECKS.items() for kind in kinds}


def to_be_seated(topic: Topic, scores: Scores, rubric: Rubric) -> tuple[str, ...]:
    """Research is the first step of a debate. So one is held, and leaves its record, even where research settles it."""
    versions = _with_and_without_research(topic, scores, rubric)
    return tuple(sorted({key for each in versions for key in seat(*each, rubric.resolve)}))


def in_dispute(topic: Topic, scores: Scores, rubric: Rubric) -> set[str]:
    """The positions that are seated or contested."""
    found: set[str] = set()
    for each in _with_and_without_research(topic, scores, rubric):
        found.update(seat(*each, rubric.resolve))
        outcome = settle(*each, rubric.resolve) if can_relate(topic.positions) else {}
        found.update(key for key, standing in outcome.items() if standing.status == "contested")
    return found


def _with_and_without_research(topic: Topic, scores: Scores, rubric: Rubric) -> Iterator[tuple[Topic, Scores]]:
    yield topic, scores
    if any(citation.is_finding for position in topic.positions if position.bearings for citation in position.citations):
        cited = {p.id: tuple(citation for citation in p.citations if not citation.is_finding) for p in topic.positions}
        positions = tuple(p.model_copy(update={"citations": cited[p.id]}) for p in topic.positions)
        whole = Topic(id=topic.id, question=topic.question, positions=positions, edition=topic.edition)
        as_claimed = whole.without({key for key, citations in cited.items() if not citations})
        yield as_claimed, score_topic(as_claimed, rubric)


def seat_panel(name: str, debate: Debate, experts: Mapping[str, Expert], most: int | None = None) -> Seating:
    """An advocate for each of the `most` strongest positions. Each position has one opponent."""
    ranked = debate.ranked()[:most]
    rivals = PositionIndex(ranked if can_relate(ranked) else ())
    opposes = defaultdict(list)
    for position in ranked:
        weak = is_weak(debate.scores[position.id], debate.rubric.resolve)
        rival = None if weak else next(rivals.overlapping(position), None)
        opposes[rival.id if rival else None].append(position.id)
    advocates, stand_ins = _advocates(ranked, opposes, debate, experts)

    def seat_of(expert: str, position: str | None = None, targets: tuple[str, ...] = ()) -> Seat:
        who = experts[expert]
        # One who was seated only to give a rival another voice has no advice on this question.
        advice = experts[SOURCE_CRITIC] if position in stand_ins else who
        return Seat(
            role=who.role,
            expert=expert,
            title=who.title,
            looks_for=advice.looks_for,
            position=position,
            opposes=targets,
        )

    speakers = [seat_of(advocates[key], key, tuple(opposes[key])) for key in sorted(advocates)]
    if opposes[None]:
        speakers.append(seat_of(CHALLENGER, None, tuple(opposes[None])))
    return Seating(name=name, speakers=tuple(speakers), judge=seat_of(JUDGE))


def _advocates(
    ranked: Sequence[Position],
    opposes: Mapping[str | None, Sequence[str]],
    debate: Debate,
    experts: Mapping[str, Expert],
) -> tuple[dict[str, str], set[str]]:
    """By position, and the positions whose advocate is from another field.

    No expert speaks twice while another is free, and none ever speaks against itself.
    """
    facets = by_facet(experts)
    everyone = [SOURCE_CRITIC, *(name for name, expert in experts.items() if expert.role == "advocate")]
    fields = tuple(
        (name, experts[name].keywords) for name in sorted(set(everyone), key=lambda n: (bool(experts[n].facets), n))
    )

    def asked_for(position: Position) -> list[str]:
        """The one that its claims name, and those whose checks have found something against its rivals."""
        against = (fact for target in opposes.get(position.id, ()) for fact in debate.case.facts_on(target))
        found = {check for fact in against if (check := _check_behind(fact))}
        named = facets.get(position.facet or "", position.facet)
        finders = [name for name in everyone if not found.isdisjoint(experts[name].checks)] if found else []
        return [name for name in (named, *finders) if name in everyone]

    chosen: dict[str, str] = {}
    stand_ins: set[str] = set()
    turns = dict.fromkeys(everyone, 0)
    asked = {position.id: asked_for(position) for position in ranked}
    opponent = {target: key for key, targets in opposes.items() for target in targets}
    for position in sorted(ranked, key=lambda position: (not position.facet, not asked[position.id])):
        # A predicate says more about the field than the names around it do.
        fitting = (
            _best_fit(fold(text.replace("_", " ")), fields) for text in (position.predicate or "", position.text)
        )
        taken = {chosen.get(key or "") for key in (opponent.get(position.id), *opposes.get(position.id, ()))}
        wanted = [*asked[position.id], *filter(None, fitting)]
        chosen[position.id] = min([*wanted, *everyone], key=lambda name: (name in taken, turns[name]))
        turns[chosen[position.id]] += 1
        stand_ins.update([position.id] * (chosen[position.id] not in wanted))
    return chosen, stand_ins


def _check_behind(fact: Fact) -> str | None:
    """Every dated source has a distance, which is no finding against it."""
    return fact.check or (_CHECK_OF.get(fact.kind) if fact.years is None else None)


@lru_cache(maxsize=1024)
def _best_fit(text: str, fields: tuple[tuple[str, tuple[str, ...]], ...]) -> str | None:
    hits = {name: sum(map(len, cue_pattern(keywords).findall(text))) for name, keywords in fields}
    return max(hits, key=hits.__getitem__) if any(hits.values()) else None
