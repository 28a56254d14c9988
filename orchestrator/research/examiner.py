"""Runs the experts' checks on the positions of some topics."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from orchestrator.checks.check import Assertion, Check, Objection
from orchestrator.deciding.working_topic import Examination, WorkingTopic
from orchestrator.errors import OrchestratorError, SettingsError
from orchestrator.ledger import grounds
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.research.undisputed import ABOUT, NAMING, Undisputed, digest_of
from orchestrator.schema.case import Fact
from orchestrator.settings.checks import checks_of
from orchestrator.settings.load import Settings
from orchestrator.text import clip

_MOST_OBJECTIONS = 3  # of one check, to one position


class Examiner:
    """One run's."""

    def __init__(self, ledger: Ledger, matcher: Matcher, settings: Settings) -> None:
        self._ledger, self._matcher, self._rubric = ledger, matcher, settings.rubric
        self._checks = checks_of(settings.experts)
        self._keys = {
            name: {wording: matcher.vocabulary.meaning(wording).key for wording in check.predicates}
            for name, check in self._checks.items()
        }
        self._wordings = {
            name: {key: wording for wording, key in sorted(keys.items())} for name, keys in self._keys.items()
        }
        self._undisputed = self._afresh()

    def examine(self, page: Sequence[WorkingTopic]) -> None:
        self._undisputed.file(page)
        asserted = [(working, list(self._undisputed.assertions(working))) for working in page]
        offered = [self._undisputed.offered_by(working, own) if own else {} for working, own in asserted]
        for (working, own), answers in zip(asserted, offered, strict=True):
            before = working.stored.record.answers if working.stored.record else {}
            # A question that it no longer answers is listed once more, so that those who asked it are found.
            digests = {question: "0" for question, given in before.items() if given != "0"}
            digests |= {question: digest_of(given) for question, given in answers.items()}
            consulted: dict[str, str] = {}
            objections = [fact for name in self._checks for fact in self._run(name, own, working.topic.id, consulted)]
            working.examination = Examination(
                objections, dict(sorted(digests.items())), dict(sorted(consulted.items()))
            )

    def outdated(self, touched: Collection[str] | None) -> set[str]:
        """The topics whose checks have to be run again, since the grounds that they were given have changed."""
        self._undisputed = self._afresh()
        return grounds.outdated(self._ledger, touched)

    def _afresh(self) -> Undisputed:
        predicates = {key for keys in self._keys.values() for key in keys.values()}
        backwards = {self._keys[name][wording] for name, check in self._checks.items() for wording in check.backwards}
        return Undisputed(self._ledger, self._matcher, self._rubric, predicates, backwards)

    def _run(self, name: str, own: Sequence[Assertion], topic: str, consulted: dict[str, str]) -> Iterator[Fact]:
        if not own:
            return
        check, wordings = self._checks[name], self._wordings[name]
        known = _Known(self._undisputed, check, self._keys[name], topic, consulted)
        for tested in (each._replace(predicate=wordings[each.predicate]) for each in own if each.predicate in wordings):
            try:
                found = {objection.why: objection for objection in reversed(list(check.test(tested, known)))}
            except OrchestratorError:
                raise
            except Exception as error:  # it may be the user's own code
                said = clip(f"{tested.subject}, {tested.predicate}: {tested.label}", 200)
                raise SettingsError(f'the check "{name}" failed on "{said}": {error!r}') from error
            yield from (_as_fact(name, tested, objection) for objection in [*found.values()][::-1][:_MOST_OBJECTIONS])


class _Known:
    """What one check may ask on behalf of one topic. It notes in `consulted` what the check was told."""

    def __init__(
        self, undisputed: Undisputed, check: Check, keys: Mapping[str, str], topic: str, consulted: dict[str, str]
    ) -> None:
        self._undisputed, self._check, self._keys, self._topic = undisputed, check, keys, topic
        self._consulted = consulted

    def about(self, entity: str | None, predicate: str) -> Sequence[Assertion]:
        return self._ask(entity, ABOUT, predicate, self._check.predicates)

    def naming(self, entity: str | None, predicate: str) -> Sequence[Assertion]:
        return self._ask(entity, NAMING, predicate, self._check.backwards)

    def _ask(self, entity: str | None, way: str, predicate: str, listed: Collection[str]) -> Sequence[Assertion]:
        if predicate not in listed:
            raise LookupError(f'"{predicate}" is not listed in its @check{"(backwards=...)" * (way == NAMING)}')
        if entity is None:
            return ()
        answer, key = self._undisputed.answer(question := entity + way), self._keys[predicate]
        if question not in self._consulted:
            self._consulted[question] = answer.digest_without(self._topic)
        others = (each for topic, given in answer.by_topic.items() if topic != self._topic for each in given)
        return [each._replace(predicate=predicate) for each in others if each.predicate == key]


def _as_fact(check: str, tested: Assertion, objection: Objection) -> Fact:
    text = f'"{tested.label}" fails the check of {check.replace("_", " ")}: {clip(objection.why, 400)}.'
    if told := [f"{a.subject}, {a.predicate}: {a.label} ({a.source})" for a in objection.grounds]:
        text += f" Undisputed: {'; '.join(told)}."
    positions = tuple(each.position for each in objection.grounds)
    return Fact(kind="objection", position=tested.position, text=text, check=check, grounds=positions)
