"""Tries out the joining of two positions, to see what it would do to people's choices."""

from dataclasses import replace

from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.errors import CannotBeDone
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.anchors import side_of
from orchestrator.match.matcher import Matcher
from orchestrator.schema.acts import Same, SignedAct
from orchestrator.text import clip


def try_joining(
    here: WorkingTopic, there: WorkingTopic, act: Same, sides: tuple[str, str], matcher: Matcher
) -> WorkingTopic:
    """The one topic that they would make. Raises `CannotBeDone` if a choice would no longer hold as it was made."""
    stored = here.stored if here.topic.id == there.topic.id else _together(here.stored, there.stored)
    number = max((signed.number for signed in stored.acts), default=0) + 1
    trial = SignedAct(number=number, act=act, who="", when="", summary="", sides=sides)
    joined = WorkingTopic.of(replace(stored, acts=[*stored.acts, trial]), matcher)
    homes = {claim: position for position in joined.topic.positions for claim in position.claims}
    for working in (here, there):
        for key, signed in working.choices.upheld.items():
            before = working.topic.by_id[key]
            after = homes[side_of(before, working.claims)]
            if key in working.choices.winners:
                is_same_value = after.id == key or after.reading.key == before.reading.key
                holds = is_same_value and after.id in joined.choices.winners
            else:
                holds = after.id in joined.choices.upheld
            if not holds:
                raise CannotBeDone(
                    f'that would overturn the choice of {signed.name} on "{clip(before.text, 200)}"; if that is '
                    f'meant, undo act {signed.number} first. Its reason was: "{signed.reason}"'
                )
    return joined


def _together(one: StoredTopic, other: StoredTopic) -> StoredTopic:
    acts = {signed.number: signed for signed in (*one.acts, *other.acts)}
    return replace(
        min(one, other, key=lambda stored: stored.id),
        claims=one.claims + other.claims,
        links=one.links + other.links,
        bearings=one.bearings | other.bearings,
        identities=one.identities | other.identities,
        acts=[acts[number] for number in sorted(acts)],
        seen={number: one.seen.get(number, set()) | other.seen.get(number, set()) for number in acts},
    )
