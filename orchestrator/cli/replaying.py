"""Finds the transcripts to replay, and reports on them."""

import os
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from orchestrator.cli.console import Exit, complain, say, say_json
from orchestrator.cli.lookup import identify
from orchestrator.errors import InputError
from orchestrator.explain.debates import ending, sides
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.read.transcripts import parse_transcript, read_document
from orchestrator.schema.transcript import Transcript
from orchestrator.services.replay import Replayer, beyond_replay
from orchestrator.settings.load import amend_rubric
from orchestrator.text import count, listing, short

Documents = Iterable[tuple[str, Any]]
_SIDES_SHOWN = 5


def documents(names: list[str], location: str, *, everything: bool) -> Iterator[tuple[str, Any]]:
    """Each transcript as JSON data, with where it came from."""
    for name in names:
        if (path := Path(name)).is_dir():
            if not (files := sorted(path.glob("*.json"))):
                raise InputError(f"{name}: the folder holds no .json file")
            yield from ((str(file), read_document(file)) for file in files)
        elif path.exists() or path.suffix == ".json" or os.sep in name:
            yield name, read_document(path)
        else:
            yield from _stored(location, name)
    if everything:
        yield from _stored(location, None)


def _stored(location: str, name: str | None) -> Iterator[tuple[str, Any]]:
    with Ledger(location) as ledger:
        for debate in _debates_of(ledger, name) if name else queries.debate_ids(ledger):
            yield debate, queries.transcript_document(ledger, debate)


def _debates_of(ledger: Ledger, name: str) -> list[str]:
    found = identify(ledger, name)
    if found is None:
        raise InputError(f'"{name}" is no file, and no id in {ledger.db.name}')
    kind, key = found
    if kind == "debates":
        return [key]
    if debates := queries.debate_ids(ledger, key if kind == "topics" else queries.topic_of(ledger, kind, key)):
        return debates
    raise InputError(f"{name}: its topic has had no debate")


def compare(found: Documents, *, as_json: bool) -> Exit:
    replayer, same, difference = Replayer(), 0, None
    for where, document in found:
        transcript = parse_transcript(document, where)
        if detail := replayer.first_difference(transcript, document):
            difference = f"{where}: {detail}"
            break
        same += 1
    if as_json:
        say_json({"ok": difference is None, "replayed": same, "difference": difference})
    elif same == 1 and difference is None:
        say(_replayed(transcript, where))
    else:
        say([f"Replayed {count(same, 'debate')} to the recorded result."] * (same > 0 or difference is None))
        say([f"Differs: {difference}"] * (difference is not None))
    return Exit.CHECK_FAILED if difference else Exit.DONE


def _replayed(transcript: Transcript, where: str) -> Iterator[str]:
    """Whoever replays one debate may never have seen it."""
    seated = sides(transcript)
    yield "Replayed 1 debate to the recorded result."
    yield f"  {transcript.case_file.question}  ({short(transcript.id)})"
    yield from (f"    [{position.marker}] {ending(transcript, position)}" for position in seated[:_SIDES_SHOWN])
    yield from [f"    and {len(seated) - _SIDES_SHOWN:,} more"] * (len(seated) > _SIDES_SHOWN)
    yield "That shows that the result follows from the record, and not that its sources say what it has them say."
    yield f"To read the arguments: debate show {shlex.quote(where)}"


def what_if(found: Documents, rubric: Path, *, as_json: bool) -> Exit:
    replayer, total, changed = Replayer(), 0, []
    unseen: set[str] = set()
    for where, document in found:
        transcript = parse_transcript(document, where)
        amended = amend_rubric(transcript.rubric, rubric)
        if detail := replayer.first_difference(transcript, document):
            if as_json:
                say_json({"ok": False, "replayed": total, "difference": f"{where}: {detail}"})
            else:
                say([f"Differs even under its own rubric: {where}: {detail}"])
            return Exit.CHECK_FAILED
        changes, note = replayer.under_rubric(transcript, amended)
        total += 1
        unseen |= beyond_replay(transcript.rubric, amended)
        if changes or note:
            changed.append({"debate": transcript.id, "note": note, "changes": list(map(asdict, changes))})
            if not as_json:
                say([f"{transcript.case_file.question}  ({short(transcript.id)}){f': {note}' if note else ''}"])
                say(f"  {change.label}: {change.before} -> {change.after}" for change in changes)
    if unseen:
        complain(
            "warning", f"a real run may change more: {listing(sorted(unseen))} can alter what is matched and argued"
        )
    if as_json:
        say_json({"ok": True, "replayed": total, "changed": changed, "not_fully_replayed": sorted(unseen)})
    else:
        say([f"{rubric} would change {len(changed):,} of {count(total, 'debate')}."])
    return Exit.DONE
