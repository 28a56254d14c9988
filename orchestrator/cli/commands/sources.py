"""`debate sources`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption, complain, say, say_json
from orchestrator.errors import InputError
from orchestrator.text import nearest

_SHOWN = 40


def sources(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="One source or agent, in detail.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help=f"Every source, and not only the {_SHOWN} busiest.")
    ] = False,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Show the track record of each source and agent, and who seems to copy whom."""
    from orchestrator.cli.upkeep import bring_up_to_date
    from orchestrator.explain.agents import agent_lines, agents_lines, find_agent
    from orchestrator.explain.track_records import find_source, source_lines, sources_lines
    from orchestrator.ledger.ledger import Ledger
    from orchestrator.ledger.track_records import full_report

    with Ledger(ledger) as opened:
        if not bring_up_to_date(opened):
            complain("warning", "this ledger is from an earlier release: `debate run` learns its track records")
        records = full_report(opened)
    if name is None:
        limit = None if everything else _SHOWN
        of_agents = [*agents_lines(records.agents, limit), ""] if records.agents else []
        data, lines = records.model_dump(mode="json"), [*of_agents, *sources_lines(records, limit)]
    else:
        record, agent = find_source(records, name), find_agent(records.agents, name)
        if not (record or agent):
            similar = nearest(name, [*(source.name for source in records.sources), *records.agents], cutoff=0.6)
            hint = f'; did you mean "{similar}"?' if similar else ""
            raise InputError(f'no source "{name}" answers a question that has one answer, nor is it an agent{hint}')
        data, lines = (record.model_dump(mode="json"), list(source_lines(record, records))) if record else ({}, [])
        if agent:
            data = {"name": agent} | data | records.agents[agent].model_dump()
            lines += agent_lines(agent, records.agents[agent])
    if as_json:
        say_json(data)
    else:
        say(lines)
