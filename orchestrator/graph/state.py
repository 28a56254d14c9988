"""What goes into the graph, travels through it, and comes out. All of it is data."""

from typing import Any

from typing_extensions import TypedDict  # on Python 3.11, pydantic can describe only this one

from orchestrator.debate.proceedings import Debate
from orchestrator.deciding.learning import Polling
from orchestrator.deciding.recording import Resolved
from orchestrator.deciding.tally import RunTally
from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.intake.admission import Receipts
from orchestrator.intake.verdicts import Verdicts
from orchestrator.schema.result import Result
from orchestrator.schema.run import ChangedVerdict


class Input(TypedDict, total=False):
    claims: Any  # a list of claims, one claim, or None


class Output(TypedDict):
    results: list[Result]


class DebateState(TypedDict):
    debates: list[Debate]  # on the way in, those that begin; on the way out, those that have ended


class State(Input, total=False):
    # What the run was given.
    receipts: Receipts
    verdicts_before: Verdicts | None  # if it changes the ledger's settings
    touched: set[str]  # the topics of its claims, as against those that it only has to look at again

    # Where each topic has got to, in the order in which it gets there.
    polling: Polling | None  # until the track records have been learned
    queue: list[str]  # to be resolved
    matched: dict[str, WorkingTopic]  # those of them that were matched for their polls already
    page: list[WorkingTopic]  # just matched
    waiting: list[WorkingTopic]  # for the panel to have room
    debating: dict[str, WorkingTopic]  # by debate
    debates: list[Debate]  # as in `DebateState`
    ready: list[WorkingTopic]  # to be resolved with no new debate
    resolved: list[Resolved]  # to be recorded

    # What it has done.
    total: int  # topics that have been queued
    held: int  # debates
    findings: int  # passages that research entered
    is_enriched: bool  # it has entered some since the entities and track records were brought up to date
    examined_again: set[str]  # topics whose checks have been run again, since their grounds changed
    warnings: list[str]
    changed_verdicts: list[ChangedVerdict]
    tally: RunTally
    results: list[Result]
