"""The track records of agents, as lines of text."""

from collections.abc import Iterator, Mapping

from orchestrator.explain.track_records import span
from orchestrator.schema.agents import AgentRecord, Record
from orchestrator.schema.track import LEAST_FOR_FIGURE
from orchestrator.text import clip, count, fold
from orchestrator.trust.intervals import wilson_interval

_WEAKEST_SHOWN = 3


def how_often_borne_out(record: Record) -> str:
    counted = f"{record.borne_out:,} of {count(record.read, 'passage')}"
    if record.read < LEAST_FOR_FIGURE:
        return counted
    share = record.borne_out / record.read
    return f"{share:.0%} ({counted}; likely {span(wilson_interval(share, record.read))})"


def busiest_first(records: Mapping[str, Record]) -> list[str]:
    return sorted(records, key=lambda name: (-records[name].read, name))


def find_agent(agents: Mapping[str, AgentRecord], name: str) -> str | None:
    return next((agent for agent in agents if fold(name) in (fold(agent), fold(f"agent {agent}"))), None)


def agents_lines(agents: Mapping[str, AgentRecord], limit: int | None) -> Iterator[str]:
    yield "Agents, and how often their passages bear their claims out:"
    for name in busiest_first(agents)[:limit]:
        yield f"  {clip(name, 60)}: {how_often_borne_out(agents[name])}"
        often = ((key, r) for key, r in agents[name].predicates.items() if r.read >= LEAST_FOR_FIGURE)
        weakest = sorted(often, key=lambda entry: (entry[1].borne_out / entry[1].read, entry[0]))[:_WEAKEST_SHOWN]
        if len(agents[name].predicates) > 1:
            yield from (f"      weak on {_line(*entry)}" for entry in weakest if 2 * entry[1].borne_out < entry[1].read)
    yield "`debate sources AGENT` gives each predicate."


def agent_lines(name: str, record: AgentRecord) -> Iterator[str]:
    yield f"The passages of the agent {name} bear its claims out in {how_often_borne_out(record)}."
    yield from (f"  {_line(key, record.predicates[key])}" for key in busiest_first(record.predicates))


def _line(predicate: str, record: Record) -> str:
    return f"{clip(predicate, 60) or 'sentences'}: {how_often_borne_out(record)}"
