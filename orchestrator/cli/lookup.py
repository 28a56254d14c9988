"""Finds what a user means by a name, and gathers what there is to say of it."""

import os
from pathlib import Path
from typing import NamedTuple

from orchestrator.cli.console import complain
from orchestrator.errors import InputError
from orchestrator.explain.acts import act_blocks, act_lines
from orchestrator.explain.debates import transcript_analysis
from orchestrator.explain.entities import entity_lines
from orchestrator.explain.odds import odds_lines
from orchestrator.explain.outline import AnalysisOutline, plain_lines
from orchestrator.explain.positions import claim_lines, marker_lines, position_lines, topic_lines
from orchestrator.explain.since import change_of_leader
from orchestrator.explain.topics import ShownTopic, claim_blocks, position_steps, topic_blocks
from orchestrator.ledger import act_history, entities, overrides, queries
from orchestrator.ledger.database import ledger_exists
from orchestrator.ledger.debate_status import debated
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.track_records import full_report
from orchestrator.read.transcripts import parse_transcript, read_document
from orchestrator.text import count, listing

_TOPICS_SHOWN = 200


class Found(NamedTuple):
    data: object
    lines: list[str]  # as text, less the warning and the summary
    analysis: AnalysisOutline


def look_up(name: str, location: str) -> Found:
    is_json = name.lower().endswith(".json")
    is_file = os.path.isfile(name)  # noqa: PTH113 - a long name is no error here
    # Mail programs rename files. But a file may also share its name with a subject.
    if (is_json and is_file) or ((is_json or is_file) and not ledger_exists(location)):
        return _file(name)
    with Ledger(location) as ledger, ledger.db.transaction():
        warn_if_unfinished(ledger)
        match identify(ledger, name):
            case ("claims", key):
                return _with_acts(_claim(ledger, key), ledger, [queries.topic_of(ledger, "claims", key)])
            case ("positions", key):
                return _with_acts(_position(ledger, key), ledger, [queries.topic_of(ledger, "positions", key)])
            case ("topics", key):
                section = _section(ledger, key)
                lines = [*topic_lines(*section), *_why_it_leads(ledger, section)]
                return _with_acts(Found(_data(section), lines, _analysis([section])), ledger, [key])
            case ("debates", key):
                return _stored_debate(ledger, key)
        return _subject(ledger, name)


def identify(ledger: Ledger, name: str) -> tuple[queries.Kind, str] | None:
    matches = queries.find_ids(ledger, name)
    if len(matches) > 1 and matches[0][1] != name:
        raise InputError(f'"{name}" starts more than one id: {listing(key for _, key in matches)}')
    return matches[0] if matches else None


def warn_if_unfinished(ledger: Ledger) -> None:
    if unfinished := ledger.unfinished_topics():
        complain("warning", f"{count(len(unfinished), 'topic')} unresolved or pending; `debate run` finishes the work")


def _file(name: str) -> Found:
    from orchestrator.debate.merge import document_digest  # which brings all the rules with it

    document = read_document(Path(name))
    found = _debate(document, name)
    if document_digest(document) != document.get("digest"):
        complain("warning", f"{name} was edited after it was written; `debate replay` finds what differs")
    return found


def _debate(document: object, where: str) -> Found:
    transcript = parse_transcript(document, where)
    try:
        analysis = transcript_analysis(transcript)
    except (LookupError, ValueError) as error:
        raise InputError(f"{where}: the transcript does not hold together: {error!r}") from None
    return Found(document, list(plain_lines(analysis.blocks)), analysis)


def _stored_debate(ledger: Ledger, key: str) -> Found:
    found, home = _debate(queries.transcript_document(ledger, key), key), debated(ledger, key) or ""
    topic = ledger.topics_at([home])[home]
    record, positions = queries.topic_records(ledger, [topic]).get(topic), queries.topic_positions(ledger, topic)
    change = change_of_leader(ledger.transcript(key), positions, has_lapsed=not record or record.debate != key)
    return found._replace(lines=[*found.lines, "", change]) if change else found


def _section(ledger: Ledger, key: str) -> ShownTopic:
    topic = queries.topic_records(ledger, [key]).get(key)
    if topic is None:
        raise InputError(f"{key}: not resolved yet; `debate run` finishes the work")
    return ShownTopic(topic, queries.topic_positions(ledger, key))


def _why_it_leads(ledger: Ledger, section: ShownTopic) -> list[str]:
    if not any(position.lead_reason for position in section.positions):
        return []
    from orchestrator.deciding.recall import recall_questions

    return list(odds_lines(recall_questions(ledger, section.topic.id), section.positions, full_report(ledger)))


def _data(section: ShownTopic) -> object:
    return section.topic.model_dump(mode="json") | {"positions": [p.model_dump(mode="json") for p in section.positions]}


def _analysis(sections: list[ShownTopic]) -> AnalysisOutline:
    return AnalysisOutline(position_steps(sections), topic_blocks(sections))


def _position(ledger: Ledger, key: str) -> Found:
    topic, positions = _section(ledger, queries.topic_of(ledger, "positions", key))
    position = next(p for p in positions if p.id == key)
    lines = list(position_lines(position, topic))
    if support := _why_it_leads(ledger, ShownTopic(topic, positions)):
        lines += ["", "Leader", *support]
    return Found(position.model_dump(mode="json"), lines, _analysis([ShownTopic(topic, [position])]))


def _claim(ledger: Ledger, key: str) -> Found:
    from orchestrator.deciding.recall import claim_markers
    from orchestrator.deciding.results import recall_results

    claim, result = ledger.claims([key])[key], recall_results(ledger, [key])[key]
    own, past = claim_markers(ledger, [key])[key], overrides.history(ledger, [key])
    data = result.model_dump(mode="json") | {
        "submitted": claim.model_dump(mode="json", exclude_defaults=True),
        "own_marker": own.tag,
        "notes": own.notes,
        "overrides": [override.model_dump() for override in past],
    }
    lines = [*claim_lines(claim, result, own.tag), *marker_lines(own.tag, own.reason, own.notes, past)]
    blocks = list(claim_blocks(claim, result, own.tag))
    if not result.position:
        return Found(data, lines, AnalysisOutline([], blocks))
    _, more, position = _position(ledger, result.position)
    return Found(data, [*lines, "", *more], AnalysisOutline(position.steps, [*blocks, *position.blocks]))


def _topics(ledger: Ledger, name: str) -> list[str]:
    """A question gets the nearest topics if none has all of it. Mere words do not: they may be a misspelt name."""
    from orchestrator.services.asking.topics import nearest_subject, topics_asked_for  # which brings the rules with it

    keys, is_whole, is_question = topics_asked_for(ledger, name)
    if is_whole:
        return keys
    similar = nearest_subject(ledger, name)
    hint = f'; did you mean "{similar}"?' if similar else ""
    if not is_question:
        raise InputError(f'{ledger.db.name} has no id, subject or statement "{name}"{hint}')
    if not keys:
        raise InputError(f'{ledger.db.name} has no topic on "{name}"{hint}')
    complain("warning", f"no topic answers all of the question, and these are the nearest{hint}")
    return keys


def _subject(ledger: Ledger, name: str) -> Found:
    keys = (name.strip() and queries.find_topics(ledger, name)) or _topics(ledger, name)
    if len(keys) > _TOPICS_SHOWN:
        complain("warning", f"{len(keys):,} topics match; these are the first {_TOPICS_SHOWN}")
    sections = [_section(ledger, key) for key in keys[:_TOPICS_SHOWN]]
    named = entities.entities(ledger, entities.ids_named(ledger, name))
    notable = (entity for entity in named if entity.is_more_than_a_name)
    lines = [line for entity in notable for line in (*entity_lines(entity), "")]
    first = 1
    for section in sections:
        lines += [*topic_lines(*section, first), *_why_it_leads(ledger, section), ""]
        first += len(section.positions)
    data = {"topics": [_data(section) for section in sections], "entities": [e.model_dump() for e in named]}
    found = Found(data, lines[:-1], _analysis(sections))
    return _with_acts(found, ledger, keys[:_TOPICS_SHOWN])


def _with_acts(found: Found, ledger: Ledger, topics: list[str]) -> Found:
    """With the acts in force on these topics."""
    from orchestrator.review.overruling import with_overrulings

    numbers = {number for topic in topics for number in act_history.numbers_on(ledger, topic)}
    acts = [act for act in with_overrulings(ledger, act_history.read(ledger, numbers)) if act.is_in_force]
    if not acts or not isinstance(found.data, dict):
        return found
    data = found.data | {"in_force": [act.model_dump(mode="json") for act in acts]}
    lines = [*found.lines, "", "In force", *(f"  {line}" for act in acts for line in act_lines(act))]
    return Found(data, lines, AnalysisOutline(found.analysis.steps, [*found.analysis.blocks, *act_blocks(acts)]))
