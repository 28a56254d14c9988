"""The notes that a check puts under a step. They are worded and read back here, so that the two cannot drift apart."""

import re
from typing import cast

from orchestrator.schema.analysis import WrittenStep
from orchestrator.schema.notation import Convention
from orchestrator.schema.topic import Marker

UNMARKED = "Its author gave it no marker."

OVERRIDE = re.compile(r"Tier manually set by user \(original: \[([VS~])\]\)")
_DEMOTED = re.compile(r"Demoted from \[([VS])\] to \[([S~])\]: .*")
_AUTHORED = re.compile(r"Its author marked it \[([VS~])\]\.")
_TRANSLATED = re.compile(r"Notation translated: (`.*?`)\. Original wording: ?(.*)")
_STORED = re.compile(r"Stored as (c-[0-9a-f]{20})\.")
_OTHERS = re.compile(rf"{re.escape(UNMARKED)}|Still to be said: wh.*|Notation kept: `.*|Counted as step [\w.]+")
_MARGIN = re.compile(r"[\s>]*(?:- )?")


def demoted(claimed: Marker, marker: Marker, reason: str) -> str:
    return f"Demoted from [{claimed}] to [{marker}]: {reason}."


def authored(claimed: Marker) -> str:
    return f"Its author marked it [{claimed}]."


def translated(step: WrittenStep) -> str:
    return f"Notation translated: {', '.join(map(str, step.conventions))}. Original wording: {step.wording}"


def kept(refusal: str) -> str:
    return f"Notation kept: {refusal}."


def unsaid(needs: list[str]) -> str:
    return f"Still to be said: {', and '.join(needs)}."


def counted(number: str) -> str:
    return f"Counted as step {number}."


def stored(claim: str) -> str:
    return f"Stored as {claim}."


def note_in(line: str) -> str | None:
    text = _MARGIN.sub("", line, count=1).rstrip()
    patterns = (OVERRIDE, _DEMOTED, _AUTHORED, _TRANSLATED, _STORED, _OTHERS)
    return text if any(pattern.fullmatch(text) for pattern in patterns) else None


def with_notes(step: WrittenStep, notes: list[str], *, starred: bool) -> WrittenStep:
    """The step as its author had it. A note on a marker that has since been changed by hand no longer counts."""

    def find(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return next(filter(None, map(pattern.fullmatch, notes)), None)

    shown = step.claimed
    if shown and starred and (found := find(OVERRIDE)):
        claimed = None if UNMARKED in notes else cast(Marker, (find(_AUTHORED) or found)[1])
        step = step._replace(claimed=claimed, override=(shown, cast(Marker, found[1])))
    elif (found := find(_DEMOTED)) and found[2] == shown:
        step = step._replace(claimed=cast(Marker, found[1]))
    elif shown == "~" and UNMARKED in notes:
        step = step._replace(claimed=None)
    if step.translated and (found := find(_TRANSLATED)):
        pairs = re.findall(r"`([^`]+)` written as `([^`]+)`", found[1])
        step = step._replace(conventions=tuple(Convention(theirs=a, ours=b) for a, b in pairs), wording=found[2])
    return step._replace(noted_id=found[1]) if (found := find(_STORED)) else step
