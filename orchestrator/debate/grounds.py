"""Whether a motion may go before the judge.

Code asks that the cited evidence is of the kind that the motion needs. Whether it is convincing is for the
judge. So no judge, however pliant, can move a score on evidence that is beside the point.
"""

from collections.abc import Iterable

from orchestrator.debate import first_edition
from orchestrator.match.passages.quotations import is_quoted
from orchestrator.match.passages.stance import cued
from orchestrator.match.relations import conflicting
from orchestrator.schema.argument import Motion, Reference
from orchestrator.schema.case import CaseFile, Fact
from orchestrator.schema.rubric import (
    AMBIGUOUS,
    CONFLICTING,
    CONTEMPORARY,
    KNOWN_FACTS,
    LATER,
    MULTIPLE_SOURCES,
    Rubric,
)
from orchestrator.schema.topic import FIRST_EDITION, Position
from orchestrator.score.position import Score
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import has_phrase


def malformed(motion: Motion, score: Score, rubric: Rubric) -> str | None:
    """Why the motion could not be carried out as things stand, if so."""
    work = score.works.get(motion.source or "")
    if motion.source is not None and (work is None or work.discounted):
        return "its source is not one that counts for this position"
    if motion.action in ("add_modifier", "remove_modifier"):
        rule = rubric.modifiers.get(motion.modifier or "")
        if rule is None:
            return "the rubric has no such modifier"
        if (rule.scope == "source") != (work is not None):
            return f"{motion.modifier} belongs to a {rule.scope}"
        present = motion.modifier in (work.modifiers if work else score.modifiers)
        if present == (motion.action == "add_modifier"):
            return f"{motion.modifier} {'already applies' if present else 'does not apply'}"
        is_derived = len(score.named) >= rubric.score.sources_for_agreement
        if motion.modifier == MULTIPLE_SOURCES and (is_derived or not present):
            return f"{MULTIPLE_SOURCES} follows from the count of sources"
        return None
    if work is None:
        return "it names no source"
    if motion.action == "discount":
        return "a position's last source is never discounted" if len(score.counted) == 1 else None
    if motion.tier not in rubric.tiers:
        return "the rubric has no such tier"
    return "the source already has that tier" if motion.tier == work.tier else None


def groundless(motion: Motion, cites: Iterable[Reference], case: CaseFile, score: Score, rubric: Rubric) -> str | None:
    """What the motion would have had to cite, if it did not. `cites` have been verified."""
    counted = {work.id for work in score.counted}
    facts: list[Fact] = []
    quotes: list[str] = []
    for cite in cites:
        fact = case.fact.get(cite.ref)
        source = fact.source if fact else cite.ref
        is_denial = fact and fact.kind == "denies"  # its source no longer counts, but is still at odds with the rest
        if motion.source not in (None, source) or (source and source not in counted and not is_denial):
            continue
        if fact and fact.position == motion.position:
            facts.append(fact)
        elif cite.ref in counted and cite.quote:
            for passage in score.works[cite.ref].quotable:
                quotes += _sentences_around(cite.quote, passage, case.edition)
    if quotes and not rubric.debate.quotations_need_cues and motion.modifier != KNOWN_FACTS:
        return None
    quotes = [sentence for sentence in quotes if _could_show(sentence, motion, case, rubric)]
    has_it, needed = _requirement(motion, facts, quotes, case, score, rubric)
    return None if has_it else f"it needs {needed}"


def _sentences_around(quote: str, passage: str, edition: int) -> list[str]:
    """The whole sentences that a quotation was taken from."""
    cut = first_edition.SENTENCE_BREAK.split if edition == FIRST_EDITION else sentences_of
    parts = cut(quote)
    return [sentence.strip() for sentence in cut(passage) if any(is_quoted(part, sentence) for part in parts)]


def _could_show(sentence: str, motion: Motion, case: CaseFile, rubric: Rubric) -> bool:
    """A sentence that names a modifier is addressed to the panel. A gain or a hedge has to be on the value."""
    if any(has_phrase(sentence, name) for name in rubric.modifiers if "_" in name):
        return False
    position = case.by_id[motion.position]
    is_gain = motion.modifier is not None and rubric.modifiers[motion.modifier].value > 0
    if case.edition == FIRST_EDITION:
        return not is_gain or first_edition.states(sentence, position, rubric.match.approximate_years)
    if is_gain:
        return tells(sentence, case.supporters(position), "states", "unread")
    return motion.modifier != AMBIGUOUS or tells(sentence, case.supporters(position), "reports")


def tells(sentence: str, positions: Iterable[Position], *extents: str) -> bool:
    """Whether the reader found the value of one of the positions in it, and gave its passage one of these readings."""
    found = (bearing for position in positions for bearing in position.bearings.values() if bearing.extent in extents)
    told = (each for bearing in found for each in (bearing.sentence or "", *bearing.echoes))
    return any(is_quoted(sentence, each) or is_quoted(each, sentence) for each in told)


def is_at_odds_with_itself(position: str, case: CaseFile, score: Score, rubric: Rubric) -> bool:
    """Whether at least as many independent sources deny it as support it.

    One that research found has to be about as good as the position's own, so that no guess outweighs a record.
    """
    least = score.breakdown.base - rubric.resolve.gap
    works = (score.works.get(fact.source or "") for fact in case.facts_on(position, "denies"))
    deniers = {work.id for work in works if work and (work.base >= least or not work.is_only_found)}
    return len(deniers) >= max(1, sum(bool(work.backing) for work in score.counted))


def fails_like_its_rivals(position: str, case: CaseFile) -> bool:
    """If every answer fails, the fault more likely lies in what they were held against."""
    rivals = list(conflicting(case.by_id[position], (case.by_id[key] for key in case.seated if key != position)))
    return bool(rivals) and all(case.facts_on(rival.id, "objection") for rival in rivals)


def _requirement(
    motion: Motion, facts: list[Fact], quotes: list[str], case: CaseFile, score: Score, rubric: Rubric
) -> tuple[bool, str]:
    kinds = {fact.kind for fact in facts}
    if motion.action == "discount":
        faults = {"dependent", "both_sides", "misquoted", "silent", "contradicts"}  # the last two in the first edition
        return bool(kinds & faults), "a fact that the source is dependent, on both sides or misquoted"
    if motion.action == "retier":
        return any(fact.tier == motion.tier for fact in facts), "a fact that the rubric lists the work in that tier"

    name, adding = motion.modifier or "", motion.action == "add_modifier"
    cues = rubric.modifiers[name].cues
    if name in (CONTEMPORARY, LATER):
        near, far = rubric.debate.contemporary_within_years, rubric.debate.later_from_years
        gaps = [fact.years for fact in facts if fact.years is not None]
        applies = [0 <= gap <= near if name == CONTEMPORARY else gap >= far for gap in gaps]
        span = f"within {near}" if name == CONTEMPORARY else f"{far} or more"
        return (
            adding in applies,
            f"a fact that the source is {'' if adding else 'not '}dated {span} years after the event",
        )
    if name == KNOWN_FACTS:
        has_it = adding and "objection" in kinds and not fails_like_its_rivals(motion.position, case)
        return has_it, "a fact that it fails a check, where a rival passes"
    if adding and name == CONFLICTING and case.edition != FIRST_EDITION:
        has_it = "denies" in kinds and is_at_odds_with_itself(motion.position, case, score, rubric)
        return has_it, "a fact that a source denies it, and as many sources that deny it as support it"
    if adding:
        by_fact = not kinds.isdisjoint(
            {AMBIGUOUS: ("both_sides", "reports"), CONFLICTING: ("contradicts",)}.get(name, ())
        )
        is_read = name == AMBIGUOUS and case.edition != FIRST_EDITION
        by_quote = any(is_read or any(cued(quote, cues)) for quote in quotes)
        return by_fact or by_quote, f"a fact or quotation which shows that {rubric.modifiers[name].meaning}"
    if name == AMBIGUOUS:
        plain = [f for f in facts if f.kind == "states" and not any(cued(f.quote or "", cues))]
        return bool(plain), "a fact that the source states the value without hedging"
    if name == MULTIPLE_SOURCES:
        shrunk = "support" in kinds and len(score.counted) < len(score.works)
        return "one_work" in kinds or shrunk, "a fact that its sources are fewer than they seemed"
    showing = [work for work in score.works.values() if any(any(cued(passage, cues)) for passage in work.quotable)]
    all_lost = bool(showing) and all(work.discounted for work in showing)
    return all_lost and "support" in kinds, "the fact on its support, once every source that showed it is discounted"
