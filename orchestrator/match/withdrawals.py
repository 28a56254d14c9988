"""Takes out the claims and sources that people have withdrawn, and the findings whose document has gone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from orchestrator.identify.citations import Cited
from orchestrator.identify.works import Identity, goes_by
from orchestrator.match.understood import Understood
from orchestrator.schema.acts import Replacement, SignedAct, WithdrawAgent, WithdrawClaim, WithdrawSource
from orchestrator.schema.research import found_in, is_denial
from orchestrator.text import fold


@dataclass
class Withdrawn:
    """By claim: the act that took it out, or those that took some of its sources."""

    claims: dict[str, SignedAct] = field(default_factory=dict)
    sources: dict[str, list[SignedAct]] = field(default_factory=dict)
    findings: dict[str, str] = field(default_factory=dict)  # why research's own claims have lapsed

    @property
    def reasons(self) -> dict[str, str]:
        return self.findings | {claim: why_withdrawn(signed) for claim, signed in self.claims.items()}

    @property
    def numbers(self) -> set[int]:
        return {signed.number for acts in (self.claims.values(), *self.sources.values()) for signed in acts}


def is_from(cited: Cited, source: str) -> bool:
    """Where a claim names no source, its agent is one, under the name that track records give it."""
    if cited.source.label:
        return goes_by(Identity.of(cited.source), source)
    return bool(cited.agent) and fold(source) == fold(f"agent {cited.agent}")


def source_names(acts: Iterable[SignedAct]) -> tuple[str, ...]:
    return tuple(signed.act.source for signed in acts if isinstance(signed.act, WithdrawSource))


def without_sources(entry: Understood, names: Collection[str]) -> Understood | None:
    """None if it has no other."""
    if not names:
        return entry
    left = [cited for cited in entry.sources if not any(is_from(cited, name) for name in names)]
    return entry._replace(sources=left) if left else None


def sift(
    entries: Sequence[Understood],
    acts: Sequence[SignedAct],
    seen: Mapping[int, Collection[str]],
    editions: Collection[str],
    is_a_name: Callable[[str, Understood], bool] = lambda *_: True,
) -> tuple[list[Understood], Withdrawn]:
    """What still counts of a topic's claims. `seen` has those that each act is anchored in.

    `editions` are the documents that the library still holds. `is_a_name` tells whether a claim's subject has a name.
    """
    counted, withdrawn = _less_acts(entries, acts, seen) if acts else (list(entries), Withdrawn())
    if not (found := [entry for entry in counted if found_in(entry.claim)]):
        return counted, withdrawn
    for entry in (entry for entry in found if found_in(entry.claim) not in editions):
        withdrawn.findings[entry.id] = f"Withdrawn, since {entry.sources[0].source.label} has left the library."
    for entry in found:
        if isinstance(name := entry.claim.sources[0].meta.get("found_under"), str) and not is_a_name(name, entry):
            withdrawn.findings.setdefault(entry.id, f'Withdrawn, since "{name}" is no longer a name of its subject.')
    asserted = {_said(e) for e in counted if e.id not in withdrawn.findings and not is_denial(e.claim)}
    for entry in (entry for entry in found if _said(entry) not in asserted):
        withdrawn.findings.setdefault(entry.id, "Withdrawn, with the claim that its passage goes against.")
    return [entry for entry in counted if entry.id not in withdrawn.findings], withdrawn


def _said(entry: Understood) -> object:
    return entry.home, entry.reading.key, entry.period


def _less_acts(
    entries: Sequence[Understood], acts: Sequence[SignedAct], seen: Mapping[int, Collection[str]]
) -> tuple[list[Understood], Withdrawn]:
    withdrawn, by_id = Withdrawn(), {entry.id: entry for entry in entries}
    replaced: dict[str, SignedAct] = {}
    for signed in acts:
        match signed.act:
            case Replacement():
                replaced |= dict.fromkeys(seen[signed.number], signed)
            case WithdrawClaim(claim=claim) if claim in by_id:
                # Sending it again under another id does not bring it back.
                later = (entry for entry in entries if entry.id not in seen[signed.number])
                out = [claim, *(e.id for e in later if e.claim.content() == by_id[claim].claim.content())]
                withdrawn.claims = dict.fromkeys(out, signed) | withdrawn.claims
            case WithdrawAgent(agent=agent):
                out = [entry.id for entry in entries if entry.claim.agent and fold(entry.claim.agent) == fold(agent)]
                withdrawn.claims = dict.fromkeys(out, signed) | withdrawn.claims
            case WithdrawSource(source=source):
                for entry in entries:
                    if any(is_from(cited, source) for cited in entry.sources):
                        withdrawn.sources.setdefault(entry.id, []).append(signed)
    out_of_date = {claim: signed for claim, signed in sorted(replaced.items()) if claim not in signed.restores}
    withdrawn.claims = out_of_date | withdrawn.claims
    counted = []
    for entry in (entry for entry in entries if entry.id not in withdrawn.claims):
        losses = withdrawn.sources.get(entry.id, [])
        if left := without_sources(entry, source_names(losses)):
            counted.append(left)
        else:
            withdrawn.claims[entry.id] = losses[-1]
    return counted, withdrawn


def why_withdrawn(signed: SignedAct) -> str:
    match signed.act:
        case Replacement(name=name):
            return f"Withdrawn by {signed.name}, since the new version of {name} no longer makes it: {signed.reason}"
        case WithdrawAgent(agent=agent):
            return f'Withdrawn by {signed.name}, with all from the agent "{agent}": {signed.reason}'
        case WithdrawSource(source=source):
            return f'Withdrawn by {signed.name}, with all from the source "{source}": {signed.reason}'
    return f"Withdrawn by {signed.name}: {signed.reason}"
