"""A topic, with a card for each of its positions."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import ceil

from orchestrator.deciding.recall import recall_topics
from orchestrator.explain.odds import Odds, odds_of
from orchestrator.explain.positions import label, statement
from orchestrator.explain.topics import ShownTopic, position_steps, question
from orchestrator.ledger import queries
from orchestrator.ledger.kept_settings import ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic
from orchestrator.ledger.track_records import full_report
from orchestrator.resolve.advice import find_rivals, sides_of, what_would_strengthen
from orchestrator.schema.acts import NoConflict, Same
from orchestrator.schema.outcome import PositionRecord, TopicRecord, WorkRecord
from orchestrator.schema.research import is_denial
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Topic
from orchestrator.trust.polls import poll_of
from orchestrator.web.html.quotations import excerpt
from orchestrator.web.html.rules import rules_that_decided
from orchestrator.web.html.views import Card, CitedPassage, TopicView, preamble_of
from orchestrator.web.html.waterfall import waterfall
from orchestrator.web.html.wording import spoken
from orchestrator.web.viewing.answers import answers_on
from orchestrator.web.viewing.timeline import topic_timeline

POSITIONS_PER_PAGE = 12
_LISTED = 200  # sources or claims of one position
_CITATIONS = 10  # of one source


def view_topic(ledger: Ledger, key: str, *, page: int | None = None, only: Collection[str] | None = None) -> TopicView:
    """With cards for one page of its positions, for `only` these, or else for all."""
    [(stored, matched)] = recall_topics(ledger, [key])
    view, timeline = view_positions(ledger, stored, matched, page=page, only=only), topic_timeline(ledger, stored)
    corrections = [
        f"{done.who}: {done.summary}"
        for done in (moment.act_record for moment in timeline.moments)
        if done and done.is_in_force and isinstance(done.act, Same | NoConflict)
    ]
    rubric = ledger_settings(ledger).rubric
    return replace(
        view,
        answers=answers_on(ledger, view.topic, view.positions, rubric),
        rules=corrections + rules_that_decided(view.topic, view.positions, matched, rubric),
        odds=_odds(ledger, matched, view.positions),
        timeline=timeline,
    )


def view_positions(
    ledger: Ledger, stored: StoredTopic, matched: Topic, *, page: int | None = None, only: Collection[str] | None = None
) -> TopicView:
    """The same, less the answers, the rules, the odds and the history."""
    rubric, positions = ledger_settings(ledger).rubric, queries.topic_positions(ledger, stored.id)
    topic = stored.record or TopicRecord(id=stored.id, question=matched.question or statement(stored.claims[0]))
    numbered, pages = list(enumerate(positions, 1)), 1
    if only is not None:
        numbered = [(number, position) for number, position in numbered if position.id in only]
    elif page is not None:
        pages = ceil(len(positions) / POSITIONS_PER_PAGE) or 1
        page = max(1, min(page, pages))
        numbered = numbered[(page - 1) * POSITIONS_PER_PAGE :][:POSITIONS_PER_PAGE]
    shown = [position for _, position in numbered]
    return TopicView(
        topic=topic,
        title=question(topic, positions).removeprefix("Question: "),
        is_resolved=stored.state in ("settled", "pending"),
        positions=positions,
        cards=list(_cards(numbered, stored, matched, rubric)),
        preamble=preamble_of(
            position_steps([ShownTopic(topic, shown)]), [p.id for p in shown], numbered[0][0] if numbered else 1
        ),
        page=page or 1,
        pages=pages,
    )


def _cards(
    numbered: Sequence[tuple[int, PositionRecord]], stored: StoredTopic, matched: Topic, rubric: Rubric
) -> Iterator[Card]:
    rivals = find_rivals(matched, stored.positions, {position.id for _, position in numbered})
    claims, sides = {claim.id: claim for claim in stored.claims}, sides_of(matched, stored.positions, rubric)
    for number, position in numbered:
        own = rivals.get(position.id, [])
        # Evidence changes no status that a person has set.
        advice = [] if position.ruled_by else what_would_strengthen(position, own, rubric, sides)
        related = (r for r in position.relations if r.position in stored.positions)
        made = [claims[key] for key in position.claims if key in claims and not is_denial(claims[key])]
        yield Card(
            position=position,
            number=number,
            label=label(position),
            waterfall=waterfall(position.breakdown, rubric),
            works=[(work, list(_cited(work, position, matched, rubric))) for work in position.sources[:_LISTED]],
            against=[cited for work in position.against for cited in _cited(work, position, matched, rubric)],
            claims=made[:_LISTED],
            claim_count=len(made),
            relations=[(relation, label(stored.positions[relation.position])) for relation in related],
            advice=[spoken(entry.text, rubric) for entry in advice],
        )


def _cited(work: WorkRecord, position: PositionRecord, matched: Topic, rubric: Rubric) -> Iterator[CitedPassage]:
    """A passage is held against the position that it was cited for, which may be a finer one."""
    claimed = matched.by_id.get(work.via[0] if work.via else position.id)
    distinct = {source.model_dump_json(exclude={"tier", "meta"}): source for source in work.citations}
    for source in sorted(distinct.values(), key=lambda source: not source.passage)[:_CITATIONS]:
        if not source.passage:
            yield CitedPassage(source, None, None)
            continue
        said = claimed.bearing(source) if claimed else None
        telling = said.sentence if said and said.sentence != source.passage else None
        yield CitedPassage(source, excerpt(source.passage, telling), said)


def _odds(ledger: Ledger, matched: Topic, positions: Sequence[PositionRecord]) -> list[Odds]:
    poll = poll_of(matched) if any(position.probability is not None for position in positions) else None
    return odds_of(poll.questions, positions, full_report(ledger)) if poll else []
