"""Which acts a later one has taken the place of. They are not undone, and hold again if the later one is."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations

from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.identify.names import name_form
from orchestrator.ledger import act_history
from orchestrator.ledger.acts import NAMING, acts_in_force
from orchestrator.ledger.kept_settings import ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.corrections import Anchored
from orchestrator.match.relations import conflicting
from orchestrator.schema.acts import ActRecord, BothStand, Join, NoConflict, Overruling, Part, Rule, Same, SetMarker


def with_overrulings(ledger: Ledger, acts: Iterable[ActRecord]) -> list[ActRecord]:
    later = _LaterActs(ledger)
    return [done if done.undone else done.model_copy(update={"overruled": later.overruling(done)}) for done in acts]


class _LaterActs:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._topics: dict[str, list[WorkingTopic]] = {}

    def overruling(self, done: ActRecord) -> Overruling | None:
        match done.act:
            case Rule() | BothStand():
                return next((_of_choice(*found) for found in self._anchored(done)), None)
            case NoConflict():
                return next((_of_no_conflict(*found) for found in self._anchored(done)), None)
            case Join() | Part():
                return self._of_naming(done.act)
            case SetMarker():
                return _of_parts(act_history.later_overrides(self._ledger, done.number))
        return None

    def _anchored(self, done: ActRecord) -> Iterator[tuple[Anchored, WorkingTopic]]:
        for key in done.topics:
            if key not in self._topics:
                matcher = ledger_matcher(self._ledger)
                self._topics[key] = [WorkingTopic.of(stored, matcher) for stored in self._ledger.load_topics([key])]
            for working in self._topics[key]:
                yield from ((act, working) for act in working.acts if act.signed.number == done.number)

    @cached_property
    def _last_words(self) -> dict[frozenset[str], tuple[int, str]]:
        """For each pair of names, the last act that joined or parted them."""
        return {
            pair: (signed.number, signed.act.action)
            for signed in acts_in_force(self._ledger.db, *NAMING)
            if isinstance(signed.act, Join | Part)
            for pair in _pairs(signed.act)
        }

    def _of_naming(self, act: Join | Part) -> Overruling | None:
        last = (self._last_words[pair] for pair in _pairs(act))
        return _of_parts([later if action != act.action else None for later, action in last])


def _pairs(act: Join | Part) -> Iterator[frozenset[str]]:
    return map(frozenset, combinations(map(name_form, act.names), 2))


def _of_parts(overruled_by: list[int | None]) -> Overruling | None:
    """From the later act, if any, that has taken the place of each part of an act."""
    by = tuple(sorted(set(filter(None, overruled_by))))
    return Overruling(by=by, wholly=all(overruled_by)) if by else None


def _of_choice(anchored: Anchored, working: WorkingTopic) -> Overruling | None:
    signed, choices = anchored.signed, working.choices
    chosen = [position for position in anchored.among(working.topic.positions) if position]
    if not chosen:
        return Overruling(by=(), wholly=True)
    against = [choices.overruled[position.id].signed for position in chosen if position.id in choices.overruled]
    if isinstance(signed.act, Rule) and not against:
        rivals = conflicting(chosen[0], working.topic.positions)
        against = [choices.upheld[rival.id] for rival in rivals if rival.id in choices.upheld]
    by = tuple(sorted({other.number for other in against if other.number > signed.number}))
    deciding = (*choices.upheld.values(), *(out.signed for out in choices.overruled.values()))
    return Overruling(by=by, wholly=all(other.number != signed.number for other in deciding)) if by else None


def _of_no_conflict(anchored: Anchored, working: WorkingTopic) -> Overruling | None:
    a, b = anchored.among(working.topic.positions)
    if a and b and a is not b:
        return None
    joinings = (other for other in working.acts if isinstance(other.signed.act, Same))
    by = (other.signed.number for other in joinings if a and b and a in other.among(working.topic.positions))
    return Overruling(by=tuple(by), wholly=True)
