"""The built-in judge: asks whether checked evidence really bears on the point, and grades each side."""

from orchestrator.debate.facts import year_written
from orchestrator.debate.grounds import groundless, tells
from orchestrator.debate.proceedings import Docket, Point, by_position
from orchestrator.match.passages.stance import cued
from orchestrator.schema.anchored import Grade
from orchestrator.schema.argument import Reference, Ruling, Verdict
from orchestrator.schema.case import Fact
from orchestrator.score.grades import Witness, count_sources, grade_by_conditions
from orchestrator.score.position import Score, score_position
from orchestrator.text import clip, words
from orchestrator.values.dates.spans import year_name


def give_verdict(docket: Docket) -> Verdict:
    rulings = tuple(_rule(point, docket) for point in docket.points)
    passed = [ruling for ruling in rulings if ruling.upheld]
    changed = {ruling.motion.position for ruling in passed}
    grades, own = {}, by_position((*docket.earlier, *passed))
    for position in docket.order:
        score = docket.scores[position]
        if position in changed:  # grade the evidence as this round leaves it
            supporters = docket.case.supporters(docket.case.by_id[position])
            score = score_position(supporters, docket.rubric, docket.case.edition, own[position])
        grades[position] = _grade(position, score, docket)
    return Verdict(rulings=rulings, grades=grades)


def _rule(point: Point, docket: Docket) -> Ruling:
    """A motion passes if any piece of its evidence carries it."""
    findings = [
        _weigh_fact(docket.case.fact[cite.ref], point, docket)
        if cite.ref in docket.case.fact
        else _weigh_words(cite, point, docket)
        for cite in point.cites
        if not groundless(point.motion, [cite], docket.case, docket.scores[point.motion.position], docket.rubric)
    ]
    upheld, reason = max(findings, key=lambda finding: finding[0])
    return Ruling(motion=point.motion, upheld=upheld, reason=reason)


def _weigh_fact(fact: Fact, point: Point, docket: Docket) -> tuple[bool, str]:
    position = docket.case.by_id[fact.position]
    if fact.kind == "distance" and fact.source and fact.years:
        work = docket.scores[position.id].works[fact.source]
        written = year_written(work) or 0
        rules = docket.rubric.debate
        if (
            work.tier == "primary"
            and fact.years >= rules.later_from_years
            and written - fact.years < rules.editions_from_year <= written
        ):
            return (
                False,
                f"{year_name(written)} is the year of an edition of {work.name}, and does not date the text.",
            )
    if fact.kind == "support":
        return True, f"The sources that still count do not earn {point.motion.modifier}."
    if fact.kind == "states":
        return True, f'{docket.case.name(fact.source or "")} also says so with no hedge: "{fact.quote}"'
    return True, fact.text


def _weigh_words(cite: Reference, point: Point, docket: Docket) -> tuple[bool, str]:
    motion, quote = point.motion, cite.quote or ""
    position, name = docket.case.by_id[motion.position], docket.case.name(cite.ref)
    rule = docket.rubric.modifiers.get(motion.modifier or "")
    if rule is None or motion.action != "add_modifier" or not any(cued(quote, rule.cues)):
        return False, "The built-in judge cannot tell from these words alone."
    is_on_it = tells(quote, docket.case.supporters(position), "states", "reports", "unread")
    states_it = any(fact.source == cite.ref for fact in docket.case.facts_on(position.id, "states"))
    # A quarrel among scholars may be told in a sentence of its own. A hedge has to be on the value.
    if is_on_it or (states_it and rule.scope == "position"):
        return True, f'{name} shows that {rule.meaning}: "{clip(quote, 200)}"'
    return (
        False,
        f'The sentence quoted from {name} does not give "{position.label}", so it may be about something else.',
    )


def _grade(position: str, score: Score, docket: Docket) -> dict[str, Grade]:
    works = score.named
    stating = {fact.source for fact in docket.case.facts_on(position, "states")}
    witnesses = [
        Witness(work.base if work.tier else None, any(c.source.fully_cited for c in work.citations), work.id in stating)
        for work in works
    ]
    measures = count_sources(witnesses, docket.rubric.debate)
    measures["doubts"] = sum(row.value < 0 for row in score.breakdown.modifiers)
    measures["unsourced"] = int(not works)
    measures["words"] = len(words(docket.case.by_id[position].text))
    evidence = [work.id for work in sorted(works, key=lambda work: work.id not in stating)]
    return {name: grade_by_conditions(rubric, measures, evidence) for name, rubric in docket.anchored.items()}
