"""Resolves a topic with its debate's rulings, if any, and makes an event of what differs from the ledger."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from orchestrator.debate.proceedings import upheld
from orchestrator.deciding.concerns import premise_faults, topic_concerns, within_bounds
from orchestrator.deciding.gate import as_held, concerns_of_misreading
from orchestrator.deciding.naming import concerns_of_identity, naming_of
from orchestrator.deciding.working_topic import WAITS_FOR_MODELS, WorkingTopic
from orchestrator.ledger.events import TopicResolved
from orchestrator.match.matcher import Matcher
from orchestrator.match.understood import Understood
from orchestrator.match.warnings import claim_warnings
from orchestrator.match.withdrawals import why_withdrawn
from orchestrator.resolve.decisions import read_decisions
from orchestrator.resolve.marking import Shown, best, claim_marker
from orchestrator.resolve.records import (
    bearings_of,
    correction_notes,
    disputed,
    for_and_against,
    passage_support,
    passage_warnings,
    relation_records,
    sources_differ,
    tier_warnings,
)
from orchestrator.resolve.standing import settle
from orchestrator.schema.links import Bearing
from orchestrator.schema.marks import standing_overrides, tag
from orchestrator.schema.outcome import (
    PUSHED_OUT,
    STANDING,
    Concern,
    Decision,
    Placement,
    PositionRecord,
    Standing,
    TopicRecord,
)
from orchestrator.schema.rubric import Resolution, Rubric
from orchestrator.schema.topic import Position
from orchestrator.schema.track import SURE_FROM, Weights, probability
from orchestrator.score.approach import chain_reasons
from orchestrator.score.notation import translate
from orchestrator.score.position import Scores, WeighedWork, with_rulings
from orchestrator.settings.load import Settings
from orchestrator.trust.support import discounted_in, support_of


class Conclusion:
    def __init__(self, working: WorkingTopic, matcher: Matcher, settings: Settings) -> None:
        self.working, self._matcher, self._rubric = working, matcher, settings.rubric
        rules, pending = settings.rubric.resolve, working.seated if working.pending else ()
        self._seated = set(working.seated)
        self._scores = working.held.scores if working.held else _rescored(working, settings.rubric)
        self._discounts = self._scores is not working.scores and bool(discounted_in(self._scores))
        self._support, self._outcome = _settled(working, self._scores, rules, discounts=self._discounts)
        self._claims = {entry.id: entry for entry in working.claims}
        self._decisions, self._superseded = read_decisions(
            working.topic, self._scores, self._outcome, list(self._claims), pending, rules, working.choices
        )
        self._overrides = standing_overrides(working.stored.overrides)
        self._faults = premise_faults(working, self._overrides)
        profile = settings.notation
        self._translations = (
            {p.id: translate(p.text, profile) for p in working.topic.positions} if profile.conventions else {}
        )

    def event(self) -> TopicResolved:
        topic, stored = self.working.topic, self.working.stored
        changed = tuple(record for record in self._records() if record != stored.positions.get(record.id))
        # A decision is history, unless new settings have just rewritten the topic.
        placements = chain(self._placements(decide_again=stored.state == "stale" and bool(changed)), self._withdrawn())
        return TopicResolved(
            topic=self._topic_record(),
            positions=changed,
            dropped=tuple(sorted(stored.positions.keys() - topic.by_id.keys())),
            placements={claim: placed for claim, placed in placements if placed != stored.placements.get(claim)},
        )

    def notation_log(self) -> Iterator[str]:
        for position, translation in self._translations.items():
            best_source = self._scores[position].counted[0]
            yield from translation.log_entries(best_source.name if best_source.named else None)

    def _topic_record(self) -> TopicRecord:
        working, topic = self.working, self.working.topic
        predicate = topic.positions[0].predicate if topic.positions else None
        is_undeclared = bool(working.claims) and not working.claims[0].meaning.is_known
        earlier = working.stored.record.requests if working.stored.record else ()
        requests = earlier or (working.transcript.requests if working.transcript and working.searches else ())
        concerns = chain(topic_concerns(working, self._outcome, self._faults), self._further_concerns())
        return TopicRecord(
            id=topic.id,
            question=topic.question,
            debate=working.debate,
            panel=working.panel,
            seated=working.seated,
            pending=working.pending or (WAITS_FOR_MODELS if working.has_unread or working.is_unresearched else None),
            concerns=tuple(within_bounds(concerns, topic)),
            undeclared=predicate if is_undeclared and sources_differ(working.admitted) else None,
            discounts=self._discounts,
            interventions=tuple(sorted({*working.stored.seen, *working.withdrawn.numbers})),
            searches=working.searches,
            requests=requests,
            has_new_requests=requests != earlier,
            answers=working.examination.answers,
            consulted=working.examination.consulted,
        )

    def _further_concerns(self) -> Iterator[Concern]:
        """Those that any look by a person answers, until the evidence changes."""
        working = self.working
        if working.pending or (working.last_look and not (working.changes and working.changes.any)):
            return
        yield from concerns_of_misreading(working)
        for fact in working.examination.objections:
            if self._outcome[fact.position].status in STANDING:
                yield Concern(kind="check", text=fact.text, position=fact.position)
        yield from concerns_of_identity(working.topic, self._outcome, working.stored.identities)
        for position in working.topic.positions:
            standing, weight = self._outcome[position.id], self._support.get(position.id)
            if standing.leading and standing.status == "contested" and weight is not None and weight < SURE_FROM:
                yield Concern(kind="unsure", text=f'"{position.label}" leads, but may be wrong.')

    def _records(self) -> Iterator[PositionRecord]:
        topic, transcript = self.working.topic, self.working.transcript
        opposed, relations = disputed(self.working.admitted) | self._seated, relation_records(topic)
        corrections = correction_notes(topic, self.working.acts)
        for position in topic.positions:
            key, score, standing = position.id, self._scores[position.id], self._outcome[position.id]
            before, status = self._before(position), standing.status
            if status == "rejected" and before and before.status in PUSHED_OUT:
                status = before.status
            elif key in self._superseded:
                status = "superseded"
            debates = before.debates if before else ()
            if transcript and key in self._seated and transcript.id not in debates:
                debates += (transcript.id,)
            sources, against = for_and_against(score, position)
            reasons = chain_reasons(
                score.value, len(score.counted), key in opposed, position.explicit_reasoning, self._rubric.approach
            )
            marker, translation = self._marker(position), self._translations.get(key)
            is_translated = bool(translation and translation.applied)
            on_notation = (f"Notation: {translation.note}",) if translation and is_translated else ()
            naming = naming_of(position, self._claims, self.working.stored.identities)
            yield PositionRecord(
                id=key,
                topic=topic.id,
                subject=position.subject,
                predicate=position.predicate,
                object=position.object,
                text=translation.text if translation else position.text,
                label=position.label,
                valid_from=position.valid_from,
                valid_to=position.valid_to,
                sources=sources,
                against=against,
                score=float(score.value),
                breakdown=score.breakdown,
                status=status,
                reason=standing.reason,
                leading=standing.leading,
                lead_reason=standing.lead_reason,
                marker=tag(marker.marker, overridden=bool(marker.override), translated=is_translated),
                marker_reason=marker.reason,
                notes=(*marker.notes, *on_notation, *corrections.get(key, ()), *filter(None, [naming.guess])),
                approach="crminf" if reasons else "chrystallum",
                approach_reasons=reasons,
                claims=tuple(position.claims),
                debates=debates,
                relations=relations.get(key, ()),
                ruled_by=self.working.choices.ruled_by(key),
                until=position.until,
                names=naming.names,
                identifiers=naming.identifiers,
                entity=naming.entity,
                object_entity=naming.object_entity,
                probability=probability(self._support.get(key)),
            )

    def _before(self, position: Position) -> PositionRecord | None:
        """Its last record. That has another id if a new wording has come to stand for it."""
        stored = self.working.stored
        if not stored.positions:
            return None
        former = (stored.placements[claim].position for claim in position.claims if claim in stored.placements)
        return stored.positions.get(position.id) or next(filter(None, map(stored.positions.get, former)), None)

    def _marker(self, position: Position) -> Shown:
        entries = [self._claims[claim] for claim in position.claims]
        if not self._overrides and not any(entry.claim.premises for entry in entries):
            return Shown(position.marker, position.marker_reason)
        marks = self.working.stored.marks
        return best(
            claim_marker(
                e,
                _placement(position.id, "pending", None, bearings_of(e, position)),
                marks.get(e.id),
                self._overrides.get(e.id),
            )
            for e in entries
        )

    def _placements(self, *, decide_again: bool) -> Iterator[tuple[str, Placement]]:
        stored = self.working.stored
        may_all_differ = stored.state == "stale" or stored.acts or (stored.record and stored.record.interventions)
        for position in self.working.topic.positions:
            debate = self.working.debate if position.id in self._seated else None
            has_passages = any(citation.source.passage for citation in position.citations)
            of_several_tiers = self._scores[position.id].works_of_several_tiers
            misread = self.working.misread.get(position.id, {})
            for claim in position.claims:
                entry, before = self._claims[claim], stored.placements.get(claim)
                decided = before if before and before.decision != "pending" and not decide_again else None
                may_differ = may_all_differ or entry.claim.premises or (before and before.passages)
                if decided and decided.position == position.id and not may_differ:
                    continue
                fate = (decided.decision, decided.debate) if decided else (self._decisions[claim], debate)
                found = bearings_of(entry, position) if has_passages else ()
                placed = _placement(
                    position.id, *fate, found, tuple(self._warnings(entry, position, found, of_several_tiers))
                )
                how = misread.get(claim)
                yield claim, placed.model_copy(update={"misread": how.reason}) if how else placed

    def _withdrawn(self) -> Iterator[tuple[str, Placement]]:
        """Each keeps its decision for an undo. One that was withdrawn as it came has yet to get one."""
        for claim, reason in self.working.withdrawn.reasons.items():
            before = self.working.stored.placements.get(claim) or Placement(position="", decision="pending")
            yield claim, before.model_copy(update={"withdrawn": reason})

    def _warnings(
        self, entry: Understood, position: Position, found: tuple[Bearing, ...], of_several_tiers: Sequence[WeighedWork]
    ) -> Iterator[str]:
        score = self._scores[position.id]
        yield from claim_warnings(entry, self._matcher, score.breakdown, score.value, self._rubric)
        yield from tier_warnings(entry, of_several_tiers)
        if found:
            yield from passage_warnings(entry, position)
        for signed in self.working.withdrawn.sources.get(entry.id, ()):
            yield f"one of its sources no longer counts. {why_withdrawn(signed).removesuffix('.')}"
        if fault := self._faults.get(entry.id):
            yield f"it is marked [~] because {fault}"
        if translation := self._translations.get(position.id):
            yield from translation.refusals


def _rescored(working: WorkingTopic, rubric: Rubric) -> Scores:
    """With the rulings of its earlier debate, if that still holds."""
    carried = upheld(working.transcript.rounds) if working.transcript else []
    return with_rulings(working.admitted, working.scores, rubric, carried) if carried else working.scores


def _settled(
    working: WorkingTopic, scores: Scores, rules: Resolution, *, discounts: bool
) -> tuple[Weights, Mapping[str, Standing]]:
    """The weights of support, and where each position stands."""
    transcript, choices = working.transcript, working.choices
    if transcript and working.held and working.held.outcome and working.is_as_debated:
        return transcript.support, working.held.outcome
    support = support_of(working.topic, scores, working.records, choices.winners) if discounts else working.support
    debated, pending = ((), working.seated) if working.pending else (working.seated, ())
    grades = transcript.rounds[-1].grades if transcript else None
    outcome = settle(
        working.admitted,
        scores,
        rules,
        debated=debated,
        pending=pending,
        grades=grades,
        support=support,
        choices=choices,
    )
    return support, outcome | {key: as_held(found) for key, found in working.misread.items()}


@lru_cache(maxsize=256)  # the claims of a position mostly share theirs
def _placement(
    position: str, decision: Decision, debate: str | None, found: tuple[Bearing, ...], warnings: tuple[str, ...] = ()
) -> Placement:
    return Placement(
        position=position,
        decision=decision,
        debate=debate,
        passages=passage_support(found),
        silent=tuple(place for place, bearing in enumerate(found) if bearing.extent == "silent"),
        misquoted=tuple(place for place, bearing in enumerate(found) if bearing.is_misquoted),
        warnings=warnings,
    )
