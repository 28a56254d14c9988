"""The undisputed positions of a ledger, as the experts' checks look them up.

A *question* is an entity's id and `>` for what is said of it, or `<` for what names it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from orchestrator.checks.check import Assertion
from orchestrator.deciding.gate import misread_positions
from orchestrator.deciding.working_topic import WorkingTopic, load_and_match
from orchestrator.identify.names import mention_key, own_entity
from orchestrator.ledger import entities, grounds, track_records
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.alignment import object_of, subject_of
from orchestrator.match.matcher import Matcher
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import related_groups
from orchestrator.match.understood import Understood
from orchestrator.schema.rubric import Rubric
from orchestrator.text import digest

ABOUT, NAMING = ">", "<"

_CLAIMS_PER_PAGE = 5000
_MOST_TOPICS = 200  # for one question, since a country may be named by every town in it
_REMEMBERED = 50_000  # topics, and questions

Answers = Mapping[str, Sequence[Assertion]]  # by question, or by topic


class Answer(NamedTuple):
    by_topic: Answers
    digests: Mapping[str, str]  # by topic
    is_whole: bool

    def digest_without(self, topic: str) -> str:
        others = (each for key, each in self.digests.items() if key != topic)
        return grounds.combined(others) if self.is_whole else grounds.UNWATCHED


def digest_of(assertions: Sequence[Assertion]) -> str:
    """Of all in them that an objection repeats."""
    said = sorted((a.position, a.subject, a.label, a.source, a.object_entity or "") for a in assertions)
    return digest(said)[:12].lstrip("0") or "0" if said else "0"


class Undisputed:
    def __init__(
        self, ledger: Ledger, matcher: Matcher, rubric: Rubric, predicates: Collection[str], backwards: Collection[str]
    ) -> None:
        """It holds only the predicates with these keys. Those that are `backwards` are found by their object too."""
        self._ledger, self._matcher, self._rubric = ledger, matcher, rubric
        self._predicates, self._backwards = predicates, backwards
        self._entity_of: dict[str, str] = {}  # by the part of it that is certain
        self._topics: dict[str, Answers] = {}
        self._has_scanned, self._filed = False, set[tuple[str, str]]()
        self.answer = lru_cache(_REMEMBERED)(self._answer)

    def assertions(self, working: WorkingTopic) -> Iterator[Assertion]:
        """Disputed or not. An entity is only what is joined for certain, so that no guess costs a position anything."""
        identities, claims = working.stored.identities, {e.id: e for e in working.claims}
        if not any(entry.meaning.key in self._predicates for entry in working.claims):
            return
        for position in working.admitted.positions:
            entries = (claims[claim] for claim in position.claims if claims[claim].meaning.key in self._predicates)
            entry = min(entries, key=lambda e: (e.subject != position.subject, e.subject, e.value), default=None)
            if entry and (subject := subject_of(entry, identities)) and position.reading.kind != "unreadable":
                named = object_of(entry, identities)
                self._entity_of |= {each.certain: each.entity for each in (subject, named) if each}
                yield Assertion(
                    position=position.id,
                    subject=entry.subject or "",
                    predicate=entry.meaning.key,
                    value=position.object if named and position.object else position.label,
                    entity=subject.certain,
                    object_entity=named.certain if named else None,
                    reading=position.reading,
                    period=position.period,
                    label=position.label,
                    source=working.scores[position.id].breakdown.source,
                    has_company=not position.exclusive and len(working.admitted.positions) > 1,
                )

    def offered_by(self, working: WorkingTopic, assertions: Sequence[Assertion]) -> Answers:
        """By question. One that it has only disputed positions on is there too, with none."""
        sound = self._sound(working)
        answers: dict[str, list[Assertion]] = defaultdict(list)
        for each in assertions:
            is_looked_up = each.object_entity and each.predicate in self._backwards
            for question in (each.entity + ABOUT, *([f"{each.object_entity}{NAMING}"] if is_looked_up else ())):
                answers[question] += [each] * (each.position in sound)
        if len(self._topics) > _REMEMBERED:
            self._topics.clear()
        self._topics[working.topic.id] = answers
        return answers

    def _sound(self, working: WorkingTopic) -> set[str]:
        """No rival, or a person's ruling, and evidence of its own. No debate bears on this, so checks cannot circle."""
        groups = map(PositionIndex, related_groups(working.admitted.positions))
        alone = (p for group in groups for p in group.positions if not (p.namesakes or any(group.conflicting(p))))
        calm = (p for p in alone if all(found.extent != "denies" for found in p.bearings.values()))
        scores, least = working.scores, self._rubric.resolve.debate_from
        backed = {p.id for p in calm if scores[p.id].value >= least and scores[p.id].counted[0].backing}
        return backed.union(working.choices.winners)

    def _answer(self, question: str) -> Answer:
        self._file_claims()
        certain, way = question[:-1], question[-1]
        members = entities.members(self._ledger, self._entity_of.get(certain, certain))
        forms = {certain, *(own_entity(each.key) for each in members if each.referent.certain == certain)}
        homes = grounds.homes_referring(self._ledger, [form + way for form in forms], _MOST_TOPICS)
        topics = sorted(set(self._ledger.topics_at(homes).values())) if homes else []
        offered = {topic: self._topics[topic] for topic in topics if topic in self._topics}
        if unseen := [topic for topic in topics if topic not in offered]:
            agents = track_records.in_force(self._ledger)[1].agent_records
            for working in load_and_match(self._ledger, self._matcher, unseen):
                working.misread = misread_positions(working, agents)
                working.scores = working.score(self._rubric)
                offered[working.topic.id] = self.offered_by(working, list(self.assertions(working)))
        by_topic = {topic: offered[topic].get(question, ()) for topic in sorted(offered)}
        return Answer(
            by_topic, {topic: digest_of(given) for topic, given in by_topic.items()}, len(homes) < _MOST_TOPICS
        )

    def file(self, page: Sequence[WorkingTopic]) -> None:
        """The scan waits for no other writer, so it may pass a claim that is committed late. Its own run files that."""
        new = (entry for working in page for entry in working.claims if entry.id not in working.stored.placements)
        if referrals := {referral for entry in new for referral in self._referrals(entry)}:
            self._file_claims()
            if missed := referrals - self._filed:
                grounds.file_referrals(self._ledger, missed)

    def _file_claims(self) -> None:
        """The index is brought up to date when it is first needed, so a ledger that no check reads has none."""
        if self._has_scanned:
            return
        reach = grounds.referrals_reach(self._ledger)
        while page := self._ledger.claims_committed_after(reach, _CLAIMS_PER_PAGE):
            reach, is_last = page[-1][0], len(page) < _CLAIMS_PER_PAGE
            read = (claim for _, claim in page if self._matcher.meaning(claim).key in self._predicates)
            filed = {referral for claim in read for referral in self._referrals(self._matcher.understand(claim))}
            grounds.file_referrals(self._ledger, filed, max(reach, self._ledger.settings_adopted_at() * is_last))
            self._filed |= filed
        self._has_scanned = True

    def _referrals(self, entry: Understood) -> Iterator[tuple[str, str]]:
        if (predicate := entry.meaning.key) in self._predicates:
            named = entry.object_mention if predicate in self._backwards else None
            for mention, way in ((entry.subject_mention, ABOUT), (named, NAMING)):
                if mention:
                    yield own_entity(mention_key(mention)) + way, entry.home
