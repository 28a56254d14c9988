"""How a topic has moved on since one of its debates."""

from collections.abc import Sequence

from orchestrator.explain.positions import label
from orchestrator.schema.outcome import PositionRecord
from orchestrator.schema.transcript import Transcript
from orchestrator.text import clip


def change_of_leader(transcript: Transcript, positions: Sequence[PositionRecord], *, has_lapsed: bool) -> str | None:
    """None if those that led at the end of the debate still do. `positions` are the topic's, as they stand now."""
    led = {key for key, standing in transcript.outcome.items() if standing.leading}
    leaders = [position for position in positions if position.leading]
    newcomer = next((position for position in leaders if position.id not in led), None)
    if newcomer is None or led <= {position.id for position in leaders}:
        return None
    cause = "the evidence has changed" if has_lapsed else "the sources' track records have changed"
    why = "a person has ruled on the topic" if newcomer.ruled_by else cause
    return f'"{clip(label(newcomer), 80)}" leads now, because {why} since this debate.'
