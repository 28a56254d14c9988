"""The claims that a document's steps are stored as."""

from collections.abc import Mapping, Sequence

from orchestrator.schema.analysis import Support, WrittenStep
from orchestrator.schema.claim import Claim
from orchestrator.schema.rubric import SPECULATION
from orchestrator.score.premises import cycles
from orchestrator.text import content_id, digest


def step_claims(numbers: Sequence[str], steps: Sequence[WrittenStep], supports: Sequence[Support]) -> dict[str, Claim]:
    """By step number. An id comes from all that the claim holds, its premises' ids too, and from nothing else."""
    bare = dict(zip(numbers, map(_claim, steps, supports), strict=True))
    premises = {number: support.premises for number, support in zip(numbers, supports, strict=True)}
    names = {number: digest(claim.content()) for number, claim in bare.items()}
    for group in cycles({number: [p for p in premises[number] if p in bare] for number in bare}):
        # The steps of a cycle cannot each wait for the other's id, so they share a seal.
        contents = {number: [names[number], *_named(premises[number], names)] for number in group}
        seal = digest(sorted(contents.values()))
        names |= {number: content_id("c", [content, seal]) for number, content in contents.items()}
    return {
        number: claim.model_copy(update={"id": names[number], "premises": _named(premises[number], names)})
        for number, claim in bare.items()
    }


def _named(premises: Sequence[str], names: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names.get(premise, f"step {premise}") for premise in premises))


def _claim(step: WrittenStep, support: Support) -> Claim:
    sources = support.sources
    if step.claimed != "V":  # or the ledger would give it a higher marker than its author did
        sources = tuple(source.model_copy(update={"passage": None, "paraphrase": None}) for source in sources)
    admissions = {"why_speculative": support.doubt, "to_verify": support.test} if step.claimed == "~" else {}
    text = _original(step, support.statement) or "(an empty step)"
    chain = text if support.chain == support.statement else support.chain
    return Claim(
        text=text,
        sources=sources,
        tier=SPECULATION if step.claimed in ("~", None) else None,
        reasoning=chain if step.claimed in ("V", "S") else None,
        meta={key: said for key, said in admissions.items() if said},
    )


def _original(step: WrittenStep, statement: str) -> str:
    """The wording before translation, unless the step has been edited since."""

    def rest(text: str) -> str:
        for symbol in sorted({s for c in step.conventions for s in (c.theirs, c.ours)}, key=lambda s: (-len(s), s)):
            text = text.replace(symbol, "")
        return text.replace(". ", " ").rstrip(".")

    return step.wording if step.wording and rest(step.wording) == rest(statement) else statement
