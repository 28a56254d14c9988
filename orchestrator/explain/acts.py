"""What people have done, as lines of text and as an outline."""

from collections.abc import Iterable, Iterator

from orchestrator.explain.outline import OutlineBlock
from orchestrator.schema.acts import NO_REASON, ActRecord, Reach
from orchestrator.text import clip, count, fold, listing


def state_of(done: ActRecord) -> str:
    if done.undone or not done.overruled:
        return "undone" if done.undone else "in force"
    if not (later := done.overruled.by):
        return "without effect, since its claims are withdrawn"
    return (
        f"{'partly ' * (not done.overruled.wholly)}overruled by act{'s' * (len(later) > 1)} {listing(map(str, later))}"
    )


def act_lines(done: ActRecord) -> Iterator[str]:
    yield f"{done.number}. {done.summary}" + f" ({state_of(done)})" * bool(done.undone or done.overruled)
    yield f"    {done.when}  {done.who}: {done.why}"
    if done.undone:
        why = f": {done.undone.why}" * (done.undone.why != NO_REASON)
        yield f"    {done.undone.when}  {done.undone.who} undid it{why}"


def act_blocks(acts: Iterable[ActRecord]) -> Iterator[OutlineBlock]:
    yield OutlineBlock("heading", "Acts in force")
    for done in acts:
        yield OutlineBlock("text", f"Number {done.number}: {done.summary} By {done.who}, {done.when}: {done.why}")


def reach_lines(reach: Reach, name: str) -> Iterator[str]:
    yield f"This would withdraw {count(reach.claims, 'claim')}, on {count(reach.topics, 'topic')}."
    if reach.weakened:
        yield f"{count(reach.weakened, 'other claim')} would lose this source, and keep the rest."
    yield f"{count(reach.positions, 'position')} would be left with no claim."
    yield from sources_reached(reach, name, limit=20)


def sources_reached(reach: Reach, name: str, limit: int = 4) -> Iterator[str]:
    """A name may mean more than a person had in mind, or less."""
    named, similar = ([f'"{clip(source, 80)}"' for source in some] for some in (reach.sources, reach.not_included))
    if any(fold(source) != fold(name) for source in reach.sources):
        yield f"That covers {listing(named, limit)}."
    if similar:
        yield f"It does not cover {listing(similar, limit)}, which may be the same."
