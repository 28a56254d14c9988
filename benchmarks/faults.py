"""The fault run: kills commands, agents and workers, restarts PostgreSQL and fills the disk, at random moments.

python benchmarks/faults.py [--rounds 200] [--seed 0]

Round n has the seed SEED + n, which decides its claims, its faults and their moments. After each fault, and before
anything is sent again, the ledger must verify and hold every acknowledged claim. After the rerun it must verify and
have the outcome of an undisturbed run, with no journalled reply paid for twice.

It starts PostgreSQL, Temporal and a mock model on loopback. The disk that it fills is a tmpfs of its own; where it may
not mount one, it limits the size of the process's files instead.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from benchmarks.faulting.plan import Fault, Setup, plan_for
from benchmarks.faulting.rig import Rig
from benchmarks.faulting.round import Report, play
from benchmarks.timing import machine

# By the last event that was stored when the fault struck.
STAGES = {
    "start": (None, "settings_adopted"),
    "claims": ("claim_submitted", "file_read", "document_added", "library_changed"),
    "learn": ("statements_compared", "track_records_learned", "homes_identified", "topics_regrouped"),
    "model": ("model_called",),
    "resolve": ("debate_held", "topic_resolved", "topics_confirmed", "run_finished"),
    "premise": ("claims_marked",),
}
COLUMNS = ("rounds", "struck", "failed", *STAGES)


def table(reports: Sequence[Report]) -> Iterator[str]:
    """A round with faults of several kinds is in the row of each."""
    stage_after = {event: stage for stage, events in STAGES.items() for event in events}
    rows: dict[tuple[Setup, Fault], Counter[str]] = defaultdict(Counter)
    for report in reports:
        for fault in {strike.fault for strike in report.strikes} or {report.plan.blows[0].fault}:
            stages = [stage_after[own.after] for own in report.strikes if own.fault is fault and own.found_work]
            row = rows[report.plan.setup, fault]
            row.update(stages, rounds=1, struck=int(bool(stages)), failed=int(bool(report.problems)))
    yield " " * 40 + "".join(f"{column:>8}" for column in COLUMNS)
    for (setup, fault), row in sorted(rows.items()):
        yield f"{setup:21}{fault:19}" + "".join(f"{row[column]:8}" for column in COLUMNS)
    yield "struck: rounds in which the fault found work under way. Then those faults, by the last thing stored."


def totals(reports: Sequence[Report]) -> Iterator[str]:
    struck = [sum(strike.found_work for strike in report.strikes) for report in reports]
    yield f"{len(reports)} rounds, of which {sum(bool(report.problems) for report in reports)} failed"
    yield f"{sum(struck)} faults found work under way, in {sum(map(bool, struck))} rounds"
    yield f"{sum(len(report.acknowledged) for report in reports):,} acknowledged claims were looked for"
    yield (
        f"{sum(report.plan.has_model for report in reports)} rounds had the mock model, "
        f"with {sum(report.journalled for report in reports):,} replies in the journal at their last fault"
    )


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    options = parser.parse_args(arguments)
    started, reports = time.monotonic(), []
    with Rig() as rig:
        for seed in range(options.seed, options.seed + options.rounds):
            began = time.monotonic()
            reports.append(report := play(plan_for(seed), rig))
            faults = ", ".join(strike.fault for strike in report.strikes)
            print(f"seed {seed} ({report.plan.setup}): {faults}; {time.monotonic() - began:.1f} s", file=sys.stderr)
            for problem in report.problems:
                print(f"FAILED, --rounds 1 --seed {seed}: {problem.strip()}", flush=True)
    print(*table(reports), *totals(reports), f"{time.monotonic() - started:.0f} s on {machine()}", sep="\n")
    return int(any(report.problems for report in reports))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
