"""What the report tells of a ledger."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.findings import Conflict, Findings, Pointer, Reliability, Side, Unsupported
from orchestrator.schema.outcome import PUSHED_OUT, PositionRecord
from orchestrator.schema.patch import NodeMerge
from orchestrator.services.cleaning.patch import patch_of, why_unsupported
from orchestrator.services.cleaning.stored_edges import StoredEdge, stored_edges
from orchestrator.text import fold, short
from orchestrator.trust.intervals import wilson_interval

_FIRST = 10
_IN_CONFLICT = ("contested", *PUSHED_OUT)


def findings_of(ledger: Ledger) -> Findings:
    """Each list has first what touches the most edges, since a mistake there spreads furthest."""
    stored = stored_edges(ledger)
    patch = patch_of(ledger, stored)
    edges = list({edge.claim.id: edge for edge in stored if edge.position}.values())
    degree = Counter(end.id for edge in edges for end in (edge.source, edge.target) if end)
    edges.sort(key=lambda edge: (-sum(degree[end.id] for end in (edge.source, edge.target) if end), edge.id))
    merges = sorted(patch.nodes, key=lambda merge: (-degree[merge.id], -degree[merge.into], merge.name))
    conflicts, doubted = list(_conflicts(edges)), {change.claim for change in patch.edges if change.action != "keep"}
    unsupported = sorted(
        (_unsupported(edge) for edge in edges if edge.is_unsupported), key=lambda each: not each.denied
    )
    pointers = (
        (_to_conflict(conflict) for conflict in conflicts if conflict.is_open),
        (_to_merge(merge) for merge in merges if merge.action == "merge" and merge.guess),
        (_to_claim(each) for each in unsupported if each.claim in doubted),
        (_to_merge(merge) for merge in merges if merge.action == "review"),
    )
    return Findings(
        files=sorted({edge.file.name for edge in stored if edge.file}),
        nodes=len(degree),
        actions={action: sum(c.action == action for c in patch.edges) for action in ("keep", "drop", "review")},
        first=list(islice(filter(None, chain(*zip_longest(*(islice(each, _FIRST) for each in pointers)))), _FIRST)),
        merges=merges,
        duplicates=[change for change in patch.edges if change.duplicate_of],
        unsupported=unsupported,
        conflicts=conflicts,
        extractors=_reliability(edges, lambda edge: [edge.claim.agent]),
        documents=_reliability(edges, lambda edge: (source.label for source in edge.claim.sources)),
    )


def _unsupported(edge: StoredEdge) -> Unsupported:
    denials = (bearing.sentence for bearing in edge.faults if bearing.extent == "denies")
    source = next(source for source in edge.claim.sources if source.passage)
    return Unsupported(
        claim=edge.claim.id or "",
        statement=edge.statement,
        reason=why_unsupported(edge),
        denied=bool(edge.placement and "contradicts" in edge.placement.passages),
        sentence=next(denials, None),
        source=", ".join(filter(None, [source.label, source.locator])),
    )


def _conflicts(edges: Iterable[StoredEdge]) -> Iterator[Conflict]:
    topics: dict[str, dict[str, PositionRecord]] = defaultdict(dict)
    for position in filter(None, (edge.position for edge in edges)):
        topics[position.topic][position.id] = position
    for topic, positions in topics.items():
        if any(position.status in _IN_CONFLICT for position in positions.values()):
            opposed = {r.position for p in positions.values() for r in p.relations if r.relation == "conflict"}
            # A topic of sentences also holds some that are only on the same question.
            sides = [
                p
                for p in positions.values()
                if p.id in opposed or p.status in _IN_CONFLICT or (p.predicate and p.status != "held")
            ]
            sides.sort(key=lambda side: (not side.leading, -side.score, side.text))
            yield Conflict(
                topic=topic,
                is_open=any(side.status == "contested" and not side.ruled_by for side in sides),
                sides=[
                    Side(text=p.text, status=p.status, score=p.score, sources=[work.name for work in p.sources])
                    for p in sides
                ],
            )


def _reliability(
    edges: Sequence[StoredEdge], names_of: Callable[[StoredEdge], Iterable[str | None]]
) -> list[Reliability]:
    """The least reliable first. One bad edge of two says less than thirty of a hundred."""
    own = defaultdict(list)
    for edge in edges:
        for name in set(filter(None, names_of(edge))):
            own[name].append(edge)
    found = [_record(name, made) for name, made in own.items()]
    return sorted(found, key=lambda each: (-wilson_interval(each.faulty_share, each.edges)[0], -each.edges, each.name))


def _record(name: str, edges: Sequence[StoredEdge]) -> Reliability:
    sound = [edge for edge in edges if not edge.is_unsupported]
    return Reliability(
        name=name,
        edges=len(edges),
        borne_out=sum(edge.is_borne_out for edge in sound),
        unsupported=len(edges) - len(sound),
        pushed_out=sum(bool(edge.position and edge.position.status in PUSHED_OUT) for edge in sound),
    )


def _to_conflict(conflict: Conflict) -> Pointer:
    what = " against ".join(f'"{side.text}"' for side in conflict.sides[:2])
    command = f"debate show {short(conflict.topic)}"
    return Pointer(
        kind="conflict", what=what, why="They conflict, and the evidence does not settle it.", command=command
    )


def _to_merge(merge: NodeMerge) -> Pointer:
    is_made = merge.action == "merge"
    act = _command("part" if is_made or not merge.guess else "join", merge.name, merge.into_name, why=True)
    return Pointer(
        kind="guess" if is_made else "lookalike",
        what=f'"{merge.name}" and "{merge.into_name}"',
        why=merge.reason,
        command=_command("show", merge.name) if fold(merge.name) == fold(merge.into_name) else act,
    )


def _to_claim(edge: Unsupported) -> Pointer:
    return Pointer(kind="unsupported", what=edge.statement, why=edge.reason, command=_command("show", edge.claim))


def _command(name: str, *arguments: str, why: bool = False) -> str:
    escape = ["--"] * any(argument.startswith("-") for argument in arguments)
    return shlex.join(["debate", name, *["--why", "TEXT"] * why, *escape, *arguments])
