"""One topic on its way through the graph."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

from orchestrator.debate.proceedings import Debate
from orchestrator.identify.names import name_form
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.anchors import anchor
from orchestrator.match.corrections import Anchored
from orchestrator.match.matcher import Matcher
from orchestrator.match.passages.mentions import plain, unqualified
from orchestrator.match.positions import with_misquotations
from orchestrator.match.understood import Understood
from orchestrator.match.withdrawals import Withdrawn, sift, source_names, without_sources
from orchestrator.resolve.changes import Changes, TopicSnapshot, compare
from orchestrator.resolve.choices import NO_CHOICES, Choices
from orchestrator.schema.acts import BothStand, Keep, Rule, SignedAct
from orchestrator.schema.agents import Misreading
from orchestrator.schema.case import Fact
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.identity import NO_IDENTITY
from orchestrator.schema.research import Search
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Topic
from orchestrator.schema.track import Poll, TrackRecords, Weights
from orchestrator.schema.transcript import Transcript
from orchestrator.score.position import Scores, score_topic
from orchestrator.trust.polls import poll_of

TOPICS_PER_PAGE = 100
WAITS_FOR_MODELS = "it waits for the text models"
CLAIMS_KEPT = 50_000  # in memory, from one step of a run to the next


@dataclass(frozen=True)
class Examination:
    """What the experts' checks found, and the digests by which it is known when they have to run again."""

    objections: Sequence[Fact] = ()
    answers: dict[str, str] = field(default_factory=dict)
    consulted: dict[str, str] = field(default_factory=dict)


@dataclass
class WorkingTopic:
    stored: StoredTopic
    claims: list[Understood]  # less what is withdrawn
    topic: Topic
    withdrawn: Withdrawn = field(default_factory=Withdrawn)
    acts: Sequence[Anchored] = ()  # those that name positions
    choices: Choices = NO_CHOICES
    changes: Changes | None = None  # since a person last looked, if one has
    misread: dict[str, dict[str, Misreading]] = field(default_factory=dict)  # by held position, then by claim
    scores: Scores = field(default_factory=dict)  # undebated
    records: TrackRecords = field(default_factory=TrackRecords)
    learned_at: int = 0  # the event that holds `records`
    seated: tuple[str, ...] = ()
    case: str | None = None
    debate: str | None = None
    panel: str | None = None
    to_hold: Debate | None = None
    transcript: Transcript | None = None
    held: Debate | None = None  # if its debate has just ended, so that what that worked out is not worked out again
    pending: str | None = None  # why its debate is unfinished
    has_unread: bool = False  # claims that are left out until the text models have read them
    support: Weights = field(default_factory=dict)  # undebated
    library_at: int = 0  # the event of the library's last change
    searches: tuple[Search, ...] = ()
    is_unresearched: bool = False  # the library may bear on it, but the text models could not be loaded
    examination: Examination = field(default_factory=Examination)

    @classmethod
    def of(cls, stored: StoredTopic, matcher: Matcher) -> Self:
        claims = [matcher.understand(claim) for claim in stored.claims]
        counted, withdrawn = sift(
            claims, stored.acts, stored.seen, stored.editions, partial(_is_a_name, stored, matcher)
        )
        topic, acts = _build(stored, claims, counted, matcher)
        if not counted:  # it still needs a name
            topic = topic.model_copy(update={"question": _build(stored, claims, claims, matcher)[0].question})
        return cls(stored, counted, topic, withdrawn, acts, Choices.of(topic, acts) if acts else NO_CHOICES)

    def less_unread(self, unread: set[str], matcher: Matcher) -> Self:
        read = [claim for claim in self.stored.claims if claim.id not in unread]
        if len(read) == len(self.stored.claims):
            return self
        working = self.of(replace(self.stored, claims=read), matcher) if read else replace(self, claims=[])
        if not working.claims:  # it still needs its name
            working.topic = self.topic.model_copy(update={"positions": ()})
        working.has_unread = True
        return working

    def note_misquotations(self, is_misquoted: Callable[[Source], bool]) -> None:
        positions = tuple(with_misquotations(position, is_misquoted) for position in self.topic.positions)
        self.topic = Topic(
            id=self.topic.id, question=self.topic.question, positions=positions, edition=self.topic.edition
        )

    @cached_property
    def admitted(self) -> Topic:
        """Less the misread positions, which are no rivals to the rest and lend them nothing."""
        return self.topic.without(self.misread)

    def score(self, rubric: Rubric) -> Scores:
        """Of all its positions."""
        admitted = score_topic(self.admitted, rubric)
        return {**score_topic(self.topic, rubric), **admitted} if self.misread else admitted

    @property
    def is_as_debated(self) -> bool:
        """A debate knows nothing of misread positions, or of what a person has chosen."""
        return not (self.misread or self.choices.upheld)

    @cached_property
    def poll(self) -> Poll | None:
        return poll_of(self.topic, self.choices.winners)

    @property
    def last_look(self) -> SignedAct | None:
        """The latest act in which a person weighed the whole topic."""
        return next((s for s in reversed(self.stored.acts) if isinstance(s.act, Rule | BothStand | Keep)), None)

    def find_changes(self, matcher: Matcher, rubric: Rubric) -> Changes | None:
        """The topic as it was then is matched under today's settings, so that only evidence makes a difference."""
        if (look := self.last_look) is None:
            return None
        stored, seen = self.stored, self.stored.seen[look.number]
        if seen == {entry.id for entry in self.claims} and look.sources_out == source_names(stored.acts):
            return Changes()
        claims = [matcher.understand(claim) for claim in stored.claims]
        counted = [left for e in claims if e.id in seen and (left := without_sources(e, look.sources_out))]
        then = TopicSnapshot(*_build(stored, claims, counted, matcher), rubric)
        return compare(then, TopicSnapshot(self.topic, self.acts, rubric))

    @property
    def needs_no_debate(self) -> bool:
        """A person has decided all that it seats, and there is nothing new for them to weigh."""
        return self.choices.decide(self.seated) and not (self.changes and self.changes.against_choices)

    def take_outcome_of(self, debate: Debate) -> None:
        self.transcript, self.pending, self.to_hold = debate.transcript, debate.adjourned, None
        self.held = debate if debate.transcript and not debate.case.is_excerpt else None

    def defer(self, reason: str) -> None:
        """Leave its debate pending. One that was adjourned keeps the reason for that."""
        before = self.stored.record
        self.to_hold, self.pending = None, (before and before.debate == self.debate and before.pending) or reason


def load_and_match(
    ledger: Ledger, matcher: Matcher, topics: Sequence[str], at_hand: Mapping[str, Claim] | None = None
) -> list[WorkingTopic]:
    """`at_hand` holds claims that need not be read back."""
    return [WorkingTopic.of(stored, matcher) for stored in ledger.load_topics(topics, at_hand)]


def _is_a_name(stored: StoredTopic, matcher: Matcher, name: str, entry: Understood) -> bool:
    names = (*matcher.names_of(entry.claim.subject or ""), *stored.identities.get(entry.home, NO_IDENTITY).names)
    return name_form(name) in {name_form(unqualified(plain(each))) for each in names}


def _build(
    stored: StoredTopic, claims: Sequence[Understood], counted: Sequence[Understood], matcher: Matcher
) -> tuple[Topic, list[Anchored]]:
    def build(entries: Sequence[Understood], acts: Sequence[Anchored]) -> Topic:
        return matcher.build_topic(stored.id, entries, stored.links, stored.bearings, acts, stored.identities)

    acts = anchor(stored.acts, claims, counted, build) if stored.acts else []
    return build(counted, acts), acts
