"""The tool `submit_claim`."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator

from pydantic import TypeAdapter, ValidationError

from orchestrator.errors import ClaimError
from orchestrator.read.authorship import signed
from orchestrator.read.validation import take
from orchestrator.schema.claim import CLAIM_FIELDS, SOURCE_FIELDS, Claim
from orchestrator.schema.result import Result
from orchestrator.schema.rubric import Rubric
from orchestrator.services.engine import Engine
from orchestrator.services.grouping.submissions import Submitted
from orchestrator.text import clip, nearest, slug
from orchestrator.tools.claim_schema import claim_schema
from orchestrator.tools.tool import ONLY_DATA, Arguments, Tool

Submit = Callable[[object], Submitted]

_DESCRIPTION = f"""\
Record one claim with its sources, and learn whether it stands. Give subject, predicate and object, or else text. \
Give each source its tier, and its author, title, year and passage where you have them. \
The result has the `decision` (accept; duplicate: joins a claim that says the same; replace: pushes a rival out; \
reject: loses to a rival; additive: stands beside one; hold: too weak; pending: its debate is unfinished, so ask \
explain later), the `score`, its `rivals`, and the evidence that `would_strengthen` it. \
`invalid` means that nothing was stored: correct what `reason` names and call again. \
Sending a claim twice is harmless, but you cannot change or delete one. {ONLY_DATA}"""

_MISTAKES_NAMED = 5
_log = logging.getLogger(__name__)


def submit_claim(engine: Engine, submit: Submit, agent: str | None) -> Tool:
    def function(arguments: Arguments) -> Result:
        is_preview = wants_preview(arguments)
        fields = {name: value for name, value in arguments.items() if name != "preview"}
        claim = signed(fields, agent)
        _refuse_misspellings(claim, fields, engine.settings.rubric)
        done = Submitted.of(engine.preview([claim])) if is_preview else submit(claim)
        for warning in done.warnings:
            _log.warning(warning)
        return done.result

    parameters = claim_schema(engine.settings, with_agent=not agent)
    return Tool("submit_claim", "Submit a claim", _DESCRIPTION, parameters, Result, function, read_only=False)


def wants_preview(arguments: Arguments) -> bool:
    given = arguments.get("preview")
    try:
        return given not in (None, "") and TypeAdapter(bool).validate_python(given)
    except ValidationError:
        raise ClaimError("preview: should be true or false") from None


def _refuse_misspellings(given: object, fields: Arguments, rubric: Rubric) -> None:
    """A file's claim is stored with a warning. A model can try again, so it is spared a mistake that would last."""
    mistakes = list(_misspelt(fields, CLAIM_FIELDS | {"preview"}, "argument"))
    try:
        claim = take(given)
    except ClaimError as error:
        raise ClaimError("; ".join([*mistakes[:_MISTAKES_NAMED], str(error)])) from None
    if claim:
        for source in claim.sources:
            mistakes += _misspelt(source.meta, SOURCE_FIELDS, "field of a source")
        mistakes += _unknown_names(claim, rubric)
    if mistakes:
        raise ClaimError("; ".join(list(dict.fromkeys(mistakes))[:_MISTAKES_NAMED]))


def _misspelt(names: Iterable[str], known: Collection[str], kind: str) -> Iterator[str]:
    """A name that is like no field goes to `meta`, as it does everywhere."""
    for name in (clip(str(name), 60) for name in names if name not in known):
        if slug(name) in SOURCE_FIELDS - {"name", *known}:
            yield f'"{name}" belongs to a source: put it in an item of sources'
        elif name == "modifiers":
            yield '"modifiers" belongs to the claim, and applies to each of its sources'
        elif meant := nearest(slug(name), sorted(known), cutoff=0.75):
            yield f'"{name}" is no {kind}: did you mean {meant}?'


def _unknown_names(claim: Claim, rubric: Rubric) -> Iterator[str]:
    tiers = [claim.tier, *(source.tier for source in claim.sources)]
    for kind, names, known in (("tier", tiers, rubric.tiers), ("modifier", claim.modifiers, rubric.modifiers)):
        for name in dict.fromkeys(clip(name, 60) for name in names if name and slug(name) not in known):
            meant = nearest(slug(name), known, cutoff=0.6)
            hint = f" (did you mean {meant}?)" if meant else ""
            yield f'unknown {kind} "{name}"{hint}: choose from {", ".join(known)}'
