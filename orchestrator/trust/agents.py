"""The track records of agents, and the gate that holds what an agent has misread."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log

from orchestrator.schema.agents import AgentRecord, AgentRecords, Cause, Misreading, Record, Tally
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.config import predicate_key
from orchestrator.schema.links import Bearing
from orchestrator.schema.research import found_in
from orchestrator.schema.topic import Position, Topic
from orchestrator.text import clip

_NEWCOMER = 0.9  # the share that an agent with no record is taken to get right
_PRIOR_WEIGHT = 10  # in passages: a record starts from the wider one, as if that had been seen so often
# The model is too sure, and too willing. Only above this chance does a reading count for the claim.
_EVEN_CHANCE = 0.94
_BEYOND_DOUBT = 99  # a strength that no record outweighs
_DAMPING = 0.75
_STEP = 0.5  # of log odds, to which a record is rounded so that one more claim seldom changes an answer


def readings_of(topic: Topic) -> tuple[Tally, ...]:
    """What one topic adds to the records. A position that was reasoned to is no reading of a passage."""
    seen = Counter(
        (agent, predicate_key(position.predicate or ""), found.extent)
        for position in topic.positions
        if position.bearings and not position.reasoning
        for citation in position.citations
        if not citation.is_finding and (found := position.bearing(citation.source))
        for agent in set(citation.by).intersection(position.claims.values())
    )
    return tuple(
        Tally(agent=agent, predicate=predicate, extent=extent, passages=number)
        for (agent, predicate, extent), number in sorted(seen.items())
    )


def learn_agents(tallies: Iterable[Tally]) -> AgentRecords:
    read: dict[str, Counter[str]] = defaultdict(Counter)
    borne_out: dict[str, Counter[str]] = defaultdict(Counter)
    for tally in (tally for tally in tallies if tally.extent != "unread"):
        read[tally.agent][tally.predicate] += tally.passages
        borne_out[tally.agent][tally.predicate] += tally.passages * (tally.extent in ("states", "reports"))
    return AgentRecords(
        agents={
            agent: AgentRecord(
                read=counts.total(),
                borne_out=borne_out[agent].total(),
                predicates={p: Record(read=counts[p], borne_out=borne_out[agent][p]) for p in sorted(counts)},
            )
            for agent, counts in sorted(read.items())
        }
    )


def trust_in(agent: str, predicate: str, records: AgentRecords) -> float:
    """The rounded log odds that the agent reads such a claim rightly. The gate asks the records nothing else."""
    own, share = records.agents.get(agent, AgentRecord()), _NEWCOMER
    for record in (own, own.predicates.get(predicate_key(predicate), Record())):
        share = (record.borne_out + _PRIOR_WEIGHT * share) / (record.read + _PRIOR_WEIGHT)
    return round(_log_odds(share) / _STEP) * _STEP


def misreading(claim: Claim, position: Position, records: AgentRecords) -> Misreading | None:
    """None unless each of the claim's sources has a passage, and it has more likely than not misread them all."""
    if not claim.agent or claim.premises or claim.reasoning or not claim.sources or not position.bearings:
        return None
    if found_in(claim) and position.is_backed_by(claim.sources[0]):  # the reader itself made it
        return None
    trust, found = trust_in(claim.agent, position.predicate or "", records), []
    for source in claim.sources:
        bearing = position.bearing(source)
        if bearing is None or (cause := _cause(bearing, trust)) is None:
            return None
        reason = _reason(cause, bearing, source)
        found.append(Misreading(agent=claim.agent, cause=cause, reason=reason, passage=source.passage or ""))
    return found[0]


def _cause(bearing: Bearing, trust: float) -> Cause | None:
    if bearing.lacks:
        return "denied" if bearing.extent == "denies" else bearing.lacks
    if not bearing.gives_no_support and (bearing.strength or _BEYOND_DOUBT) >= _BEYOND_DOUBT:
        return None
    chance = (bearing.strength or 1) / 100
    if trust + _DAMPING * (_log_odds(chance) - _log_odds(_EVEN_CHANCE)) >= 0:
        return None
    return "denied" if bearing.extent == "denies" else "silent" if bearing.extent == "silent" else "loose"


def _log_odds(chance: float) -> float:
    return log(chance / (1 - chance))


def _reason(cause: Cause, bearing: Bearing, source: Source) -> str:
    passage = f"the passage from {clip(source.label, 80)}" if source.label else "its passage"
    why = f": {bearing.difference}" if bearing.difference else ""
    return {
        "template": f"It echoes a template{why}. Send what the passage gives, or no claim.",
        "figure": f"Its figure is not in {passage}{why}. Send the figure that is, or the words that give this one.",
        "name": f"It has a name that is not in {passage}{why}. Send the name that is, or the words that give this one.",
        "denied": f"It goes against {passage}{why}. Send what the passage says.",
        "silent": f"It is not what {passage} says. Check who does what to whom, or quote the words that say it.",
        "loose": (
            f"It is not plainly what {passage} says, and this agent's claims of the kind are often misread. "
            "Keep to the passage's own words, or quote those that say it outright."
        ),
    }[cause]
