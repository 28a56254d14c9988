"""Which rules gave a topic's positions their statuses, told with their own words and scores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from orchestrator.explain.positions import label
from orchestrator.match.relations import conflicting
from orchestrator.resolve.table import is_weak, wins
from orchestrator.schema.outcome import PUSHED_OUT, STANDING, PositionRecord, TopicRecord
from orchestrator.schema.rubric import Resolution, Rubric
from orchestrator.schema.topic import Topic
from orchestrator.score.position import score_topic
from orchestrator.text import clip, count, figure, listing

Pair = tuple[PositionRecord, PositionRecord]  # the stronger first


def rules_that_decided(
    topic: TopicRecord, positions: Sequence[PositionRecord], matched: Topic, rubric: Rubric
) -> list[str]:
    """`positions` come leaders first. Each rule is told once, of the first positions to which it applied."""
    rules, unruled = rubric.resolve, [position for position in positions if not position.ruled_by]
    told = [*_choices(positions), *_conflicts(_pairs(positions, matched, rules), rules)]
    if held := [position for position in unruled if position.status == "held"]:
        told.append(
            f"{_names(held)} {'is' if len(held) == 1 else 'are'} held aside: a guess, or a position as weak, "
            f"stands only once it has ended a debate above {figure(rules.held_up_to)}."
        )
    if not told and positions:
        told.append(_unopposed(positions, rules))
    return [*told, *_debate(topic, positions, matched, rubric)]


def _score(position: PositionRecord) -> Decimal:
    return Decimal(str(position.score))


def _name(position: PositionRecord) -> str:
    return f"“{clip(label(position), 80)}” ({figure(position.score)})"


def _names(positions: Iterable[PositionRecord]) -> str:
    return listing(map(_name, positions), 3)


def _choices(positions: Sequence[PositionRecord]) -> Iterator[str]:
    for who in dict.fromkeys(filter(None, (position.ruled_by for position in positions))):
        ruled = [position for position in positions if position.ruled_by == who]
        upheld, out = ([p for p in ruled if p.status in statuses] for statuses in (STANDING, PUSHED_OUT))
        sides = [f"{word} {_names(side)}" for word, side in (("for", upheld), ("against", out)) if side]
        yield f"{who} ruled {', and '.join(sides)}. A person’s choice goes before the scores, and no debate undoes it."


def _pairs(positions: Sequence[PositionRecord], matched: Topic, rules: Resolution) -> Iterator[Pair]:
    """Each position that the scores left contested or out, with the strongest standing rival that did so."""
    known = {position.id: position for position in positions if position.id in matched.by_id}
    standing = [matched.by_id[p.id] for p in sorted(known.values(), key=lambda p: -p.score) if p.status in STANDING]
    for position in known.values():
        if position.ruled_by or position.status not in ("contested", *PUSHED_OUT):
            continue
        rivals = (known[rival.id] for rival in conflicting(matched.by_id[position.id], standing))
        if position.status in PUSHED_OUT:
            rivals = (rival for rival in rivals if wins(_score(rival), _score(position), rules))
        if rival := next(rivals, None):
            stronger, weaker = sorted((position, rival), key=lambda p: (-p.score, not p.leading, p.id))
            yield stronger, weaker


def _conflicts(pairs: Iterable[Pair], rules: Resolution) -> Iterator[str]:
    by_rule: dict[str, dict[tuple[str, str], Pair]] = defaultdict(dict)
    for stronger, weaker in pairs:
        by_rule[_rule(stronger, weaker, rules)][stronger.id, weaker.id] = stronger, weaker
    for rule, alike in by_rule.items():
        (stronger, weaker), *others = alike.values()
        if weaker.status in PUSHED_OUT:
            result = f"{_name(stronger)} pushed out {_name(weaker)}"
        else:
            result = f"{_name(stronger)} and {_name(weaker)} conflict, and both stand"
        yield f"{result}: {rule}." + f" The same rule decided {count(len(others), 'more pair')}." * bool(others)


def _rule(stronger: PositionRecord, weaker: PositionRecord, rules: Resolution) -> str:
    high, low = _score(stronger), _score(weaker)
    gap, decisive, credible, winner = map(
        figure, (rules.gap, rules.decisive_from, rules.credible_from, rules.winner_from)
    )
    if weaker.status in PUSHED_OUT:
        enough = f"{decisive} or more" if high >= rules.decisive_from else f"{winner} or more, against under {credible}"
        return f"it is more than {gap} ahead, and scores {enough}"
    if high - low <= rules.gap:
        return f"it takes a gap of more than {gap} to push a position out"
    if weaker.ruled_by:
        return "a person has ruled that the weaker stands"
    if wins(high, low, rules):
        return weaker.reason.rpartition(", but ")[2].rstrip(".")  # an exception, such as a pending debate
    if low >= rules.credible_from:
        return f"it takes {decisive} to push out a position that scores {credible} or more"
    return f"it takes at least {winner} to push a position out"


def _unopposed(positions: Sequence[PositionRecord], rules: Resolution) -> str:
    first = positions[0]
    bar = f"reaches the {figure(rules.accepted_from)} that acceptance takes"
    if first.status != "accepted":
        bar = f"is below the {figure(rules.accepted_from)} that acceptance takes"
    if len(positions) == 1:
        return f"Nothing stands against it, so its own score decides: {figure(first.score)} {bar}."
    return f"No two of these conflict, so each stands on its own score. {_name(first)} {bar}."


def _debate(topic: TopicRecord, positions: Sequence[PositionRecord], matched: Topic, rubric: Rubric) -> Iterator[str]:
    seated = [position for position in positions if position.id in topic.seated and position.id in matched.by_id]
    if not seated:
        return
    rules, before = rubric.resolve, score_topic(matched, rubric)
    weak = sum(is_weak(before[position.id], rules) for position in seated)
    causes = [f"rivals were less than {figure(rules.gap)} apart"] * (len(seated) - weak > 1)
    causes += ["a guess, or a position as weak, has to face a challenger"] * bool(weak)
    cause = listing(causes) or "the scores alone could not settle it"
    moves = [
        f"“{clip(label(p), 80)}” from {figure(before[p.id].value)} to {figure(p.score)}"
        for p in seated
        if before[p.id].value != _score(p)
    ]
    effect = "is not over yet" if topic.pending else f"moved {listing(moves, 3)}" if moves else "changed no score"
    yield f"A debate was called because {cause}. It {effect}."
