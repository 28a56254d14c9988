"""Markers over a graph of premises: a demotion travels to all that rests on it."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from orchestrator.schema.marks import Mark
from orchestrator.schema.topic import Marker


class Footing(NamedTuple):
    """A claim or step on its own terms, before its premises are looked at."""

    marker: Marker
    reason: str
    premises: tuple[str, ...] = ()
    overridden: bool = False  # a person set `marker`, so its premises cannot lower it
    pushed_out: bool = False  # it keeps its marker, but nothing can rest on it


def follow_premises(nodes: Mapping[str, Footing], name: Callable[[str], str] = str) -> dict[str, Mark]:
    """Each node's final marker, whatever their order. `name` words a node's key for a reason."""
    edges = {
        key: [] if node.overridden else sorted(premise for premise in node.premises if premise in nodes)
        for key, node in nodes.items()
    }
    marked: dict[str, Mark] = {}

    def mark(key: str, group: set[str]) -> Mark:
        node = nodes[key]
        if node.overridden:
            return Mark(marker=node.marker, reason=node.reason)
        if unknown := [premise for premise in node.premises if premise not in nodes]:
            return Mark(marker="~", reason=f"it rests on {name(min(unknown))}, which is unknown", faulty=True)
        if back := [premise for premise in edges[key] if premise in group]:
            how = "it rests on itself" if key in back else f"{name(back[0])} leads back to it"
            return Mark(marker="~", reason=f"its premises form a cycle: {how}", faulty=True)
        for premise in edges[key] if node.marker != "~" else ():
            if nodes[premise].pushed_out:
                return Mark(marker="~", reason=f"it rests on {name(premise)}, which was pushed out")
            if marked[premise].marker == "~":
                return Mark(marker="~", reason=f"it rests on {name(premise)}, which is speculative")
        return Mark(marker=node.marker, reason=node.reason)

    for group in cycles(edges):
        marked.update({key: mark(key, group) for key in group})
    return {key: marked[key] for key in nodes}


def cycles(edges: Mapping[str, list[str]]) -> Iterator[set[str]]:
    """The strongly connected components, premises first: Tarjan's algorithm, with no recursion."""
    low: dict[str, int] = {}
    waiting: list[str] = []
    for root in edges:
        if root in low:
            continue
        low[root] = 0
        waiting.append(root)
        path = [(root, 0, iter(edges[root]))]
        while path:
            key, place, premises = path[-1]
            if (premise := next((premise for premise in premises if premise not in low), None)) is not None:
                low[premise] = len(waiting)
                waiting.append(premise)
                path.append((premise, low[premise], iter(edges[premise])))
                continue
            path.pop()
            low[key] = min(low[other] for other in (key, *edges[key]))
            if low[key] == place:
                group, waiting[place:] = set(waiting[place:]), []
                low.update(dict.fromkeys(group, len(edges)))  # past every place, so it joins no later circle
                yield group
