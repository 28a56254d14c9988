"""The lines of argument that a case file offers about one position, for it and against it."""

from collections.abc import Iterator
from typing import NamedTuple

from orchestrator.debate.proceedings import Debate
from orchestrator.match.passages.stance import cued
from orchestrator.schema.argument import Action, Motion, Reference, Step
from orchestrator.schema.case import Fact
from orchestrator.schema.rubric import AMBIGUOUS, CONFLICTING, CONTEMPORARY, KNOWN_FACTS, LATER, MULTIPLE_SOURCES
from orchestrator.score.position import WeighedWork

_LONGEST_QUOTATION = 400


class LineOfArgument(NamedTuple):
    """Something verified, and perhaps what follows from it."""

    basis: Fact | Step
    inference: str | None = None
    motion: Motion | None = None

    @property
    def evidence(self) -> Step:
        return self.basis if isinstance(self.basis, Step) else verified(self.basis)


def verified(fact: Fact) -> Step:
    return Step(marker="V", text=fact.text, cites=(Reference(ref=fact.id),))


def _moves(
    fact: Fact, inference: str, action: Action, modifier: str | None = None, *, on_source: bool = True
) -> LineOfArgument:
    source = fact.source if on_source else None
    motion = Motion(action=action, position=fact.position, source=source, modifier=modifier, tier=fact.tier)
    return LineOfArgument(fact, inference, motion)


def leads_for(position: str, debate: Debate) -> Iterator[LineOfArgument]:
    rules = debate.rubric.debate
    doubted = {r.motion.source for r in debate.rulings_on(position) if r.upheld and r.motion.modifier == AMBIGUOUS}
    for fact in debate.case.facts_on(position, "support", "refined", "states", "distance"):
        if fact.kind == "states" and fact.source in doubted:
            yield _moves(
                fact, "The hedge is in one passage; here the same work commits itself.", "remove_modifier", AMBIGUOUS
            )
        elif fact.years is None:
            yield LineOfArgument(fact)
        elif 0 <= fact.years < rules.later_from_years:
            yield _moves(fact, "That is not centuries later.", "remove_modifier", LATER)
            if fact.years <= rules.contemporary_within_years:
                yield _moves(fact, "It was written while witnesses were alive.", "add_modifier", CONTEMPORARY)
    yield from _from_passages(position, debate, favourable=True)


def leads_against(position: str, debate: Debate) -> Iterator[LineOfArgument]:
    score, rules = debate.scores[position], debate.rubric.debate
    mainstay = _mainstay(position, debate) if debate.case.facts_on(position, "both_sides") else None
    for fact in debate.case.facts_on(position):
        match fact.kind:
            case "one_work":
                yield _moves(
                    fact, "Its sources are fewer than they look.", "remove_modifier", MULTIPLE_SOURCES, on_source=False
                )
            case "dependent":
                yield _moves(fact, "It is no second witness.", "discount")
            case "misquoted":
                yield _moves(fact, "Words that are not in the work are no evidence from it.", "discount")
            case "objection":
                yield _moves(
                    fact,
                    f'"{debate.case.by_id[position].label}" cannot be true if what is undisputed is.',
                    "add_modifier",
                    KNOWN_FACTS,
                )
            case "misfiled":
                yield _moves(fact, "It is being given more weight than its kind of work has.", "retier")
            case "silent" | "unread":
                yield LineOfArgument(fact)
            case "reports":
                yield _moves(fact, "It does not vouch for what it tells.", "add_modifier", AMBIGUOUS)
            case "denies":
                inference = "As many of the sources on it go against it as support it."
                yield _moves(fact, inference, "add_modifier", CONFLICTING, on_source=False)
            case "both_sides" if fact.source != mainstay:
                yield _moves(fact, "A source that says both cannot count for either.", "discount")
            case "both_sides":
                yield _moves(fact, "Its best source has not made up its mind.", "add_modifier", AMBIGUOUS)
            case "distance" if fact.years is not None and not 0 <= fact.years <= rules.contemporary_within_years:
                yield _moves(fact, "That is not the time of the event.", "remove_modifier", CONTEMPORARY)
                if fact.years >= rules.later_from_years:
                    yield _moves(fact, "At that distance it interprets; it does not witness.", "add_modifier", LATER)
            case "support" if len(score.counted) < len(score.works):
                gone = "What earned it has since been discounted."
                for name, row in score.modifiers.items():
                    if row.value > 0:
                        yield _moves(fact, gone, "remove_modifier", name)
    yield from _from_passages(position, debate, favourable=False)


def _mainstay(position: str, debate: Debate) -> str | None:
    """The best source, if no sound one is as good. Were it discounted, a weak source's agreement would cost points."""
    faulted = {fact.source for fact in debate.case.facts_on(position, "both_sides", "dependent")}
    best, *rest = debate.scores[position].counted
    return None if any(work.value == best.value and work.id not in faulted for work in rest) else best.id


def _from_passages(position: str, debate: Debate, *, favourable: bool) -> Iterator[LineOfArgument]:
    """Wording that calls for a modifier: a hedge, a find, a scholarly quarrel."""
    if not (quoted := [work for work in debate.scores[position].counted if work.quotable]):
        return
    reporting = {fact.source for fact in debate.case.facts_on(position, "reports")}  # the fact says it already
    for work in quoted:
        for passage in work.quotable:
            for name, rule in debate.rubric.modifiers.items():
                if (rule.value > 0) != favourable or (name == AMBIGUOUS and work.id in reporting):
                    continue
                for sentence, cue in cued(passage, rule.cues):
                    source = work.id if rule.scope == "source" else None
                    motion = Motion(action="add_modifier", position=position, source=source, modifier=name)
                    yield LineOfArgument(_quotes(work, sentence, cue), f"That suggests that {rule.meaning}.", motion)


def _quotes(work: WeighedWork, sentence: str, cue: str) -> Step:
    quote = sentence if len(sentence) <= _LONGEST_QUOTATION else cue
    return Step(marker="V", text=f'{work.name} says "{cue}".', cites=(Reference(ref=work.id, quote=quote),))
