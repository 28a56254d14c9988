"""Carries out a person's act from the command line, and says how things then stand."""

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from orchestrator.cli.console import DEFAULT_LEDGER, say, say_json
from orchestrator.cli.lookup import identify
from orchestrator.errors import InputError, UnknownId
from orchestrator.explain.acts import act_lines, reach_lines
from orchestrator.explain.positions import topic_lines
from orchestrator.explain.topics import ShownTopic
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.read.authorship import login_name
from orchestrator.review import acts
from orchestrator.review.queue import one_group, review_queue
from orchestrator.schema.acts import NO_REASON, WithdrawalByName, read_act
from orchestrator.services.upkeep import resolve_again
from orchestrator.text import count, mend

_TOPICS_SHOWN = 3


class Desk(NamedTuple):
    """An open ledger, and the options that every act has."""

    ledger: Ledger
    why: str | None
    who: str | None
    as_json: bool

    def act(self, action: str, **fields: object) -> None:
        if not (why := mend(self.why or "").strip()):
            raise InputError("this needs its reason, which is kept: pass --why TEXT")
        act = read_act({"action": action, "why": why, **fields})
        self._finish(acts.carry_out(self.ledger, act, signer(self.who)))

    def foresee(self, action: str, **fields: str) -> None:
        act = read_act({"action": action, "why": "a dry run", **fields})
        assert isinstance(act, WithdrawalByName)
        reach = acts.reach(self.ledger, act)
        if self.as_json:
            say_json(reach.model_dump())
        else:
            say(reach_lines(reach, fields.get("source", "")))

    def undo(self, number: int) -> None:
        why = mend(self.why or "").strip() or NO_REASON
        self._finish(acts.undo(self.ledger, number, signer(self.who), why))

    def claim(self, name: str) -> str:
        kind, key = _identify(self.ledger, name)
        if kind != "claims":
            raise InputError(f'"{name}" is not a claim; `debate show {name}` leads to the ids of its claims')
        return key

    def position(self, name: str, *, or_topic: bool = False) -> str:
        """A claim stands for its position."""
        kind, key = _identify(self.ledger, name)
        if kind == "claims":
            result = queries.results(self.ledger, [key])[key]
            if not result.position:
                raise InputError(f'the claim "{key}" is in no position. {result.reason}')
            return result.position
        if kind == "positions" or (kind == "topics" and or_topic):
            return key
        raise InputError(f'"{name}" is not a position; `debate show {name}` lists those that it has')

    def _finish(self, done: acts.Done) -> None:
        resolve_again(self.ledger, done.topics)
        with self.ledger.db.transaction():
            now = acts.find(self.ledger, done.act_record.number)
            topics = queries.topic_records(self.ledger, now.topics[:_TOPICS_SHOWN])
            sections = [ShownTopic(topic, queries.topic_positions(self.ledger, key)) for key, topic in topics.items()]
        if self.as_json:
            positions = [p.model_dump(mode="json") for section in sections for p in section.positions]
            is_whole = now.topic_count <= _TOPICS_SHOWN
            say_json(now.model_dump(mode="json") | {"positions": positions if is_whole else None})
            return
        say([*act_lines(now), "", *_standing(sections, now.topic_count)])
        if not now.undone:
            say([how_to_undo(now.number, self.ledger)])


def how_to_undo(number: int, ledger: Ledger) -> str:
    where = f" --ledger {shlex.quote(ledger.db.name)}" * (ledger.db.name != DEFAULT_LEDGER)
    return f"To take it back: debate undo {number}{where}"


def signer(who: str | None) -> str:
    if who := mend(who or "").strip() or login_name():
        return who
    raise InputError("there is no login name to record: pass --who NAME")


def topic_named(ledger: Ledger, name: str) -> str:
    """A claim or a position stands for its topic."""
    kind, key = _identify(ledger, name)
    if kind == "debates":
        key = ledger.transcript(key).case_file.id
    return queries.topic_of(ledger, kind, key) if kind in ("claims", "positions") else key


def group_or_id(ledger: Ledger, name: str) -> str:
    if name.startswith("g-") and not identify(ledger, mend(name)):
        return one_group(review_queue(ledger), name).groups[0].id
    return _identify(ledger, name)[1]


def _identify(ledger: Ledger, name: str) -> tuple[queries.Kind, str]:
    if found := identify(ledger, mend(name)):
        return found
    raise UnknownId(f'{ledger.db.name} has no id "{mend(name)}"; `debate show WORDS` finds ids')


def _standing(sections: Sequence[ShownTopic], total: int) -> Iterator[str]:
    for section in sections:
        yield from (*topic_lines(*section), "")
    if total > len(sections):
        yield f"It bears on {count(total - len(sections), 'more topic')}."
