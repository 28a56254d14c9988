"""Holds the positions whose claims are all more likely misread than not."""

from collections.abc import Iterator, Mapping

from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.schema.acts import Release
from orchestrator.schema.agents import AgentRecords, Misreading
from orchestrator.schema.outcome import Concern, Standing
from orchestrator.schema.research import is_denial
from orchestrator.text import clip
from orchestrator.trust.agents import misreading

_LONGEST_PASSAGE = 300


def misread_positions(working: WorkingTopic, records: AgentRecords) -> dict[str, dict[str, Misreading]]:
    """By position, and then by claim. A person's release or choice lets a position in."""
    if not any(position.bearings for position in working.topic.positions):
        return {}
    stored, claims, held = working.stored, {entry.id: entry.claim for entry in working.claims}, {}
    released = {claim for act in stored.acts if isinstance(act.act, Release) for claim in stored.seen[act.number]}
    for position in working.topic.positions:
        if position.id not in working.choices.upheld and released.isdisjoint(position.claims):
            # What research found against a position does not let it in.
            made = [claim for claim in position.claims if not is_denial(claims[claim])]
            found = {claim: how for claim in made if (how := misreading(claims[claim], position, records))}
            if found and len(found) == len(made):
                held[position.id] = found
    return held


def as_held(found: Mapping[str, Misreading]) -> Standing:
    first = _first(found)
    passage = clip(first.passage, _LONGEST_PASSAGE)
    return Standing(status="held", reason=f'Held as probably misread. {first.reason} The passage is: "{passage}"')


def concerns_of_misreading(working: WorkingTopic) -> Iterator[Concern]:
    for key, found in working.misread.items():
        first, label = _first(found), working.topic.by_id[key].label
        text = f'"{label}", from {clip(first.agent, 80)}, is held. {first.reason}'
        yield Concern(kind="misread", text=text, agent=first.agent, cause=first.cause, position=key)


def _first(found: Mapping[str, Misreading]) -> Misreading:
    """By content, so that ids and order of arrival play no part."""
    return min(found.values(), key=lambda how: (how.agent, how.cause, how.reason, how.passage))
