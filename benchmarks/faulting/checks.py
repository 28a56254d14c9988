"""What has to hold in every round. Each check yields what it finds wrong."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from benchmarks.faulting.children import Ending
from benchmarks.faulting.plan import Fault
from orchestrator.cli.console import Exit
from orchestrator.testing import Prompt
from orchestrator.text import clip
from tests.support.helpers import outcome

_CAUSES = {
    Fault.RESTART: re.compile("connect|server|shut", re.IGNORECASE),
    Fault.FULL_DISK: re.compile("disk is full|no space left", re.IGNORECASE),
    Fault.SIZE_LIMIT: re.compile("limit on the size"),
}


def ended_well(what: str, ending: Ending) -> Iterator[str]:
    if ending.status != Exit.DONE:
        yield f"{what} ended with status {ending.status}: {ending.err or ending.out}"
    else:
        yield from no_traceback(what, ending)


def no_traceback(what: str, ending: Ending) -> Iterator[str]:
    if "Traceback" in ending.err:
        yield f"{what} printed a traceback: {ending.err}"


def failed_well(fault: Fault, ending: Ending, *, has_stored: bool) -> Iterator[str]:
    """Status 2 says that nothing was done, so it is right only if nothing was."""
    yield from no_traceback(f"after {fault}, the run", ending)
    if ending.status not in (Exit.PARTLY_DONE, *[Exit.NOTHING_DONE] * (not has_stored)):
        yield f"after {fault}, the run ended with status {ending.status}: {ending.err}"
    elif not _CAUSES[fault].search(ending.err):
        yield f"after {fault}, the message does not name the cause: {ending.err}"


def none_lost(acknowledged: Collection[str], stored: Collection[str]) -> Iterator[str]:
    if lost := sorted(set(acknowledged) - set(stored)):
        yield f"acknowledged claims are not in the ledger: {clip(', '.join(lost), 200)}"


def none_paid_again(journalled: Collection[tuple[str, str]], sent_since: Sequence[Prompt]) -> Iterator[str]:
    if again := sum((prompt.instructions, prompt.text) in journalled for prompt in sent_since):
        yield f"replies that were in the journal were paid for again: {again}"


def few_wasted(sent: Sequence[Prompt], in_flight: int) -> Iterator[str]:
    if (wasted := len(sent) - len(set(sent))) > in_flight:
        yield f"{wasted} calls were made again, though at most {in_flight} were in flight"


def same_outcome(export: Ending, undisturbed: Ending) -> Iterator[str]:
    if export.status or export.err:
        yield f"export ended with status {export.status}: {export.err}"
    found, wanted = _outcome(export), _outcome(undisturbed)
    if found == wanted:
        return
    if len(found) != len(wanted):
        yield f"the outcome has {len(found)} positions, and undisturbed it has {len(wanted)}"
        return
    ours, theirs = next(pair for pair in zip(found, wanted, strict=True) if pair[0] != pair[1])
    key = next(key for key in ours | theirs if ours.get(key) != theirs.get(key))
    yield f"the outcome differs, first in `{key}` of {ours['id']}: {ours.get(key)}, and undisturbed {theirs.get(key)}"


def _outcome(export: Ending) -> list[dict[str, Any]]:
    return outcome(map(json.loads, export.out.splitlines()))
