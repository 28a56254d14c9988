"""Who copies whom, as trees: a source on each line, under the one that it seems to copy."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from orchestrator.explain.track_records import copying_groups, original_of
from orchestrator.schema.track import TrackRecord
from orchestrator.text import clip

_LINE, _INDENT, _DEEPEST = 26, 26, 6
_ROOM, _LETTER = 262, 7.4  # for the indent and the name


class Branch(NamedTuple):
    record: TrackRecord
    label: str
    x: int
    y: int
    parent: "Branch | None"


class Lineage(NamedTuple):
    branches: list[Branch]  # the first is the one that copies none
    members: set[str]  # also those that there was no room for
    height: int


def lineages(records: Sequence[TrackRecord], most_lines: int) -> list[Lineage]:
    """The largest is first."""
    named = {record.name: record for record in records}
    copiers = defaultdict(list)
    for record in records:
        copiers[original_of(record)].append(record)
    found = []
    for first, followers in copying_groups(records).items():
        branches: list[Branch] = []
        waiting: list[tuple[TrackRecord, int, Branch | None]] = [(named[first], 0, None)]
        while waiting and len(branches) < most_lines:
            record, depth, parent = waiting.pop()
            x = 8 + _INDENT * depth
            label = clip(record.name, int((_ROOM - x) / _LETTER))
            branches.append(Branch(record, label, x, _LINE * len(branches) + _LINE // 2, parent))
            if depth < _DEEPEST:
                waiting += [(copier, depth + 1, branches[-1]) for copier in reversed(copiers[record.name])]
        found.append(Lineage(branches, {first, *followers}, _LINE * len(branches)))
    return found
