"""The events of the log. Everything else in a ledger can be rebuilt from them."""

import hashlib
from typing import ClassVar

from pydantic import Field, JsonValue

from orchestrator.schema.acts import Signature, SignedAct
from orchestrator.schema.anchored import Grade
from orchestrator.schema.base import Frozen
from orchestrator.schema.calls import Call
from orchestrator.schema.claim import Claim
from orchestrator.schema.identity import Identity
from orchestrator.schema.library import Document
from orchestrator.schema.links import Bearing, Link
from orchestrator.schema.marks import Mark, Override
from orchestrator.schema.outcome import Placement, PositionRecord, TopicRecord
from orchestrator.schema.run import RunRecord
from orchestrator.schema.track import TrackRecords
from orchestrator.schema.transcript import Transcript

FIRST_LINK = "0" * 64


class Event(Frozen):
    type: ClassVar[str]
    version: ClassVar[int] = 1


class SettingsAdopted(Event):
    """From here on these settings hold, and every topic has to be resolved under them if their digest is new."""

    type = "settings_adopted"
    digest: str
    settings: dict[str, JsonValue]
    moved: dict[str, str] = Field(default_factory=dict)  # claim id: its new topic
    compare_again: bool = False  # claims are read differently now, so links and bearings lapse


class ClaimSubmitted(Event):
    type = "claim_submitted"
    topic: str
    claim: Claim


class FileRead(Event):
    """A file makes these claims, besides any that it made before."""

    type = "file_read"
    file: str
    name: str
    claims: tuple[str, ...]


class FileReplaced(Event):
    """A file's latest version lacks the `dropped` claims. `formerly` holds other files that were versions of it."""

    type = "file_replaced"
    file: str
    dropped: tuple[str, ...] = ()
    formerly: tuple[str, ...] = ()


class StatementsCompared(Event):
    """What the text models found. Topics that a link joins become one."""

    type = "statements_compared"
    links: dict[str, list[Link]] = Field(default_factory=dict)  # by topic
    merged: dict[str, str] = Field(default_factory=dict)  # topic: the one that it is now part of
    bearings: dict[str, dict[str, Bearing]] = Field(default_factory=dict)  # by claim, then by digest of passage
    unlinked: dict[str, list[str]] = Field(default_factory=dict)  # by topic, pairs that nearer ones have pushed out


class HomesIdentified(Event):
    """What has changed in what the rest of the ledger says of these homes. Null is nothing."""

    type = "homes_identified"
    identities: dict[str, Identity | None]


class TrackRecordsLearned(Event):
    type = "track_records_learned"
    records: TrackRecords
    reopened: tuple[str, ...] = ()  # the topics whose leaders may change
    probabilities: dict[str, float | None] = Field(default_factory=dict)  # the new ones of positions elsewhere


class ModelCalled(Event):
    type = "model_called"
    call: Call


class DebateHeld(Event):
    type = "debate_held"
    case: str
    transcript: Transcript


class TopicResolved(Event):
    """Holds only the positions and placements that changed."""

    type = "topic_resolved"
    topic: TopicRecord
    positions: tuple[PositionRecord, ...] = ()
    dropped: tuple[str, ...] = ()
    placements: dict[str, Placement] = Field(default_factory=dict)


class TopicsConfirmed(Event):
    """These were resolved again, and nothing changed."""

    type = "topics_confirmed"
    topics: tuple[str, ...]


class ClaimsMarked(Event):
    type = "claims_marked"
    marks: dict[str, Mark]


class MarkerOverridden(Event):
    type = "marker_overridden"
    override: Override
    numbered: bool = False  # it is part of the act before it; in format 2, each was one of its own


class ActMade(Event):
    """`claims` are those that the person had before them, or that a withdrawal of an agent or source reached."""

    type = "intervened"
    signed: SignedAct
    claims: tuple[str, ...]


class ActUndone(Event):
    type = "intervention_undone"
    number: int
    signature: Signature
    claims: tuple[str, ...] = ()  # all that a withdrawal had come to reach


class TopicsRegrouped(Event):
    """Topics have been joined, or parted again. Each mapping gives the topic that a thing is now in."""

    type = "topics_regrouped"
    homes: dict[str, str]
    claims: dict[str, str]
    positions: dict[str, str] = Field(default_factory=dict)
    links: dict[str, list[Link]] = Field(default_factory=dict)  # by topic
    emptied: tuple[str, ...] = ()


class DocumentAdded(Event):
    """Its sections are the passages that are searched."""

    type = "document_added"
    edition: str
    document: Document


class LibraryChanged(Event):
    """It follows the documents that were added at the same time. What was found in a removed edition is withdrawn."""

    type = "library_changed"
    removed: tuple[str, ...] = ()
    reopened: tuple[str, ...] = ()  # the topics that the change bears on


class GradeGiven(Event):
    """`key` is the digest of the evidence and the rubric."""

    type = "grade_given"
    key: str
    grader: str
    grade: Grade


class RunFinished(Event):
    type = "run_finished"
    run: RunRecord


EVENT_TYPES = {kind.type: kind for kind in Event.__subclasses__()}


def link(previous: str, seq: int, kind: str, version: int, at: str, text: bytes) -> str:
    """The hash of an event, which takes in the hash of the one before. It is of the text, however that is packed."""
    return hashlib.sha256(f"{previous}\n{seq}\n{kind}\n{version}\n{at}\n".encode() + text).hexdigest()
