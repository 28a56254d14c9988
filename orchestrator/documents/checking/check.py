"""The check, from a document's text to its rendering."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from orchestrator.documents.analysis import notes
from orchestrator.documents.analysis.outline import Outline, read_outline
from orchestrator.documents.analysis.support import SupportReader
from orchestrator.documents.checking.claims import step_claims
from orchestrator.documents.checking.notation import translate_steps
from orchestrator.documents.checking.rendering import render_analysis
from orchestrator.errors import InputError, SettingsError
from orchestrator.identify.citations import Citer
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.overrides import history
from orchestrator.schema.analysis import Analysis, CheckedStep, Format, Kind, Support, WrittenStep
from orchestrator.schema.claim import Claim
from orchestrator.schema.marks import Mark, override_note, standing_overrides, tag
from orchestrator.schema.notation import Profile, Translation
from orchestrator.schema.outcome import PUSHED_OUT
from orchestrator.schema.result import Result
from orchestrator.score.markers import preamble
from orchestrator.score.premises import Footing, follow_premises
from orchestrator.score.steps import footing, unsaid
from orchestrator.settings.load import Settings
from orchestrator.settings.notation import load_profile, log_conflicts

Submit = Callable[[list[Claim]], Sequence[Result]]


class _Entry(NamedTuple):
    """All that is known of one step before its premises are followed."""

    step: WrittenStep
    support: Support
    translation: Translation
    claim: Claim
    stored: Result | None = None


def check_analysis(
    text: str,
    settings: Settings,
    *,
    kind: Kind | None = None,
    format: Format = "text",
    notation: Path | None = None,
    ledger: Ledger | None = None,
    submit: Submit | None = None,
) -> Analysis:
    """Holds each step to the needs of its marker.

    `notation` is the profile to translate by, and to log in. The `ledger` knows which steps are overridden or pushed
    out. With `submit`, the steps are first stored through it.
    """
    for name, value, known in (("kind", kind or "analysis", get_args(Kind)), ("format", format, get_args(Format))):
        if value not in known:
            raise InputError(f"{name} should be {' or '.join(known)} (got {value!r})")
    outline = read_outline(text)
    kind = kind or outline.kind or "analysis"
    profile = load_profile(notation) if notation else Profile()
    entries = _read_steps(outline, profile)
    warnings = [*outline.warnings, *_log(entries, notation)]
    if notation and not profile.conventions:
        warnings.append(f'{notation}: no conventions found; write each like "- BC -> BCE"')
    if submit:
        results = zip(entries, submit([entry.claim for entry in entries.values()]), strict=True)
        warnings += [f"step {n} is not stored: {r.reason}" for n, r in results if r.decision in ("invalid", "skipped")]
    if ledger:
        entries = _with_ledger(entries, ledger)

    citer = Citer(settings.config, settings.rubric)
    marks = follow_premises({number: _footing(entry, citer) for number, entry in entries.items()}, "step {}".format)
    steps = [
        _checked(number, entry, marks[number], as_written=outline.numbering.is_as_written(index))
        for index, (number, entry) in enumerate(entries.items())
    ]
    opening = preamble([(mark.marker, mark.reason) for mark in marks.values()], kind, list(marks))
    tally = Counter(mark.marker for mark in marks.values())
    return Analysis(
        kind=kind,
        complete=not tally["~"],
        verified=tally["V"],
        suggested=tally["S"],
        speculative=tally["~"],
        steps=tuple(steps),
        warnings=tuple(warnings),
        rendered=render_analysis(opening, [p if isinstance(p, str) else steps[p] for p in outline.parts], format),
    )


def _read_steps(outline: Outline, profile: Profile) -> dict[str, _Entry]:
    reader, translations = SupportReader(outline), translate_steps(outline, profile)
    steps: list[WrittenStep] = []
    supports: list[Support] = []
    for index, (step, translation) in enumerate(zip(outline.steps, translations, strict=True)):
        earlier = next((support.sources for support in reversed(supports[-20:]) if support.sources), ())
        if translation.applied:
            step = step._replace(
                body=translation.text,
                translated=True,
                conventions=tuple({str(c): c for c in (*step.conventions, *translation.applied)}.values()),
                wording=step.wording or reader.read(step, index, earlier).statement,
            )
        steps.append(step)
        supports.append(reader.read(step, index, earlier))
    claims = step_claims(outline.numbering.numbers, steps, supports)
    return dict(zip(claims, map(_Entry, steps, supports, translations, claims.values()), strict=True))


def _log(entries: Mapping[str, _Entry], notation: Path | None) -> list[str]:
    """A profile that cannot be written to costs a warning, not the check."""
    lines = [
        line
        for entry in entries.values()
        for line in entry.translation.log_entries(next((source.label for source in entry.support.sources), None))
    ]
    try:
        if notation:
            log_conflicts(notation, lines)
    except SettingsError as error:
        return [str(error)]
    return []


def _with_ledger(entries: Mapping[str, _Entry], ledger: Ledger) -> dict[str, _Entry]:
    ids = {number: entry.claim.id or "" for number, entry in entries.items()}
    results, past = queries.results(ledger, set(ids.values())), history(ledger, set(ids.values()))
    overrides, ever = standing_overrides(past), {(override.target, override.marker) for override in past}
    known = {}
    for number, entry in entries.items():
        step = entry.step
        if (override := overrides.get(ids[number])) and override.marker:
            step = step._replace(override=(override.marker, override.original))
        elif step.override and (ids[number], step.override[0]) in ever:  # an earlier check wrote it, and it was undone
            step = step._replace(override=None)
        known[number] = entry._replace(step=step, stored=results.get(ids[number]))
    return known


def _footing(entry: _Entry, citer: Citer) -> Footing:
    step, support = entry.step, entry.support
    if step.override:
        own = Footing(step.override[0], override_note(step.override[1]), overridden=True)
    else:
        # The configuration may complete a source that the step only names.
        cited = citer.cite(Claim(text="-", sources=support.sources)) if support.sources else []
        own = footing(step.claimed, support._replace(sources=tuple(each.source for each in cited)))
    return own._replace(pushed_out=bool(entry.stored and entry.stored.status in PUSHED_OUT))


def _checked(number: str, entry: _Entry, mark: Mark, *, as_written: bool) -> CheckedStep:
    step, claim = entry.step, entry.claim.id or ""
    said = [*_on_marker(step, entry.support, mark), *map(notes.kept, entry.translation.refusals)]
    said += [notes.translated(step)] * bool(step.conventions)
    said += [notes.counted(number)] * (mark.marker == "~" and not as_written)
    said += [notes.stored(claim)] * (bool(entry.stored) or step.noted_id == claim)
    return CheckedStep(
        id=claim,
        number=number,
        line=step.line,
        marker=tag(mark.marker, overridden=bool(step.override), translated=step.translated),
        claimed=step.claimed,
        reason=mark.reason,
        text=entry.support.statement,
        premises=entry.support.premises,
        notes=tuple(said),
        lead=step.lead,
        body=step.body,
    )


def _on_marker(step: WrittenStep, support: Support, mark: Mark) -> Iterator[str]:
    if step.override:
        yield override_note(step.override[1])
    if step.claimed is None:
        yield notes.UNMARKED
    elif step.override:
        if step.claimed != step.override[1]:
            yield notes.authored(step.claimed)
    elif mark.marker != step.claimed:
        yield notes.demoted(step.claimed, mark.marker, mark.reason)
    elif step.claimed == "~" and (needs := unsaid(support)):
        yield notes.unsaid(needs)
