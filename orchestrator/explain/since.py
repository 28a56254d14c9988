"""How a topic has moved on since one of its debates."""

from collections.abc import Iterator, Sequence

from orchestrator.explain.positions import label
from orchestrator.schema.outcome import STANDING, PositionRecord
from orchestrator.schema.transcript import Transcript
from orchestrator.text import clip, count, listing

_NAMED = 3


def change_of_leader(transcript: Transcript, positions: Sequence[PositionRecord], *, has_lapsed: bool) -> str | None:
    """None if those that led at the end of the debate still do. `positions` are the topic's, as they stand now."""
    led = {key for key, standing in transcript.outcome.items() if standing.leading}
    leaders = [position for position in positions if position.leading]
    newcomer = next((position for position in leaders if position.id not in led), None)
    if newcomer is None or led <= {position.id for position in leaders}:
        return None
    if transcript.case_file.is_excerpt:
        return f'"{clip(label(newcomer), 80)}" leads in the whole topic, of which this debate heard only a part.'
    cause = "the evidence has changed" if has_lapsed else "the sources' track records have changed"
    why = "a person has ruled on the topic" if newcomer.ruled_by else cause
    return f'"{clip(label(newcomer), 80)}" leads now, because {why} since this debate.'


def changes_since(transcript: Transcript, positions: Sequence[PositionRecord], *, has_lapsed: bool) -> Iterator[str]:
    """Every way in which the topic differs from how the debate left it."""
    then, now = transcript.outcome, {position.id: position for position in positions}
    if new_leader := change_of_leader(transcript, positions, has_lapsed=has_lapsed):
        yield new_leader
    elif any(standing.leading for standing in then.values()) and not any(p.leading for p in positions):
        yield "No position stands now."
    seated = [transcript.case_file.by_id[key] for key in transcript.case_file.seated]
    if gone := [f'"{clip(position.label, 80)}"' for position in seated if position.id not in now]:
        yield f"Withdrawn, or joined to another position: {listing(gone)}."
    moved = [
        f'"{clip(label(p), 80)}" was {then[p.id].status} and is now {p.status}'
        for p in positions
        if p.id in then and p.status.replace("superseded", "rejected") != then[p.id].status
    ]
    yield from (f"{change}." for change in moved[:_NAMED])
    if moved[_NAMED:]:
        yield f"The status of {count(len(moved[_NAMED:]), 'more position')} has changed too."
    if new := [
        f'"{clip(label(p), 80)}"' for p in positions if has_lapsed and p.id not in then and p.status in STANDING
    ]:
        yield f"Standing now, and not before this panel: {listing(new)}."
