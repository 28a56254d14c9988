"""Why a topic needs a person, less what one has already answered."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from orchestrator.debate.concerns import find_concerns
from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.match.crowds import CROWDED
from orchestrator.match.relations import related_groups
from orchestrator.resolve.records import misquoted_works, passages_that
from orchestrator.schema.acts import Keep
from orchestrator.schema.outcome import STANDING, Concern, Standing
from orchestrator.schema.topic import Position, Topic

_LISTED_OF_A_CROWD = 20


def premise_faults(working: WorkingTopic, overridden: Collection[str]) -> dict[str, str]:
    """By claim: the premise that is unknown or circular."""
    marks = sorted(working.stored.marks.items())
    return {
        c: mark.reason for c, mark in marks if mark.faulty and not (c in overridden or c in working.withdrawn.claims)
    }


def topic_concerns(
    working: WorkingTopic, outcome: Mapping[str, Standing], faults: Mapping[str, str]
) -> tuple[Concern, ...]:
    topic, transcript, changes, look = working.admitted, working.transcript, working.changes, working.last_look
    if not topic.positions:
        return ()
    if look and changes and (working.choices.upheld or not changes.any):
        is_answered = not changes.any and (isinstance(look.act, Keep) or _was_kept(working))
        topic, transcript = topic.model_copy(update={"positions": () if is_answered else _unruled(working)}), None
        faults = {claim: fault for claim, fault in faults.items() if claim not in working.stored.seen[look.number]}
    return (
        *(changes.against_choices if changes else ()),
        *(() if working.pending else find_concerns(topic, outcome, transcript)),
        *_of_passages(topic.positions, outcome),
        *(Concern(kind="premise", text=f'The claim "{claim}" is speculative: {why}.') for claim, why in faults.items()),
    )


def within_bounds(concerns: Iterable[Concern], topic: Topic) -> Iterator[Concern]:
    """A crowded topic lists only the first few of a kind. Those that name a position are acted on, so they all stay."""
    listed: Counter[str] = Counter()
    for concern in concerns:
        listed[concern.kind] += 1
        if concern.position or listed[concern.kind] <= _LISTED_OF_A_CROWD or len(topic.positions) <= CROWDED:
            yield concern


def _was_kept(working: WorkingTopic) -> bool:
    """Whether a person has left the whole topic as it is, with all the claims that it has now."""
    claims, stored = {entry.id for entry in working.claims}, working.stored
    return any(isinstance(signed.act, Keep) and claims <= stored.seen[signed.number] for signed in stored.acts)


def _unruled(working: WorkingTopic) -> tuple[Position, ...]:
    """The part of a topic that no choice bears on, such as another period."""
    apart = (
        c for c in related_groups(working.admitted.positions) if not any(p.id in working.choices.upheld for p in c)
    )
    return tuple(position for group in apart for position in group)


def _of_passages(positions: Iterable[Position], outcome: Mapping[str, Standing]) -> Iterator[Concern]:
    for position in (position for position in positions if position.bearings or position.misquoted):
        # What research found against a position that is out only bears the verdict out.
        stands = outcome[position.id].status in STANDING
        sources = [citation.source for citation in position.citations if stands or not citation.is_finding]
        for name, difference in passages_that("denies", sources, position):
            yield Concern(kind="passage", text=f'The passage from {name} contradicts "{position.label}"{difference}.')
        for name in misquoted_works(sources, position):
            text = f'The words quoted for "{position.label}" are not in the library\'s copy of {name}.'
            yield Concern(kind="passage", text=text)
