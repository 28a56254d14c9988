"""A file's ids are its own. One that the ledger has already is kept apart as `FILE:ID`, and its premises follow."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count

from orchestrator.ledger.ledger import Ledger
from orchestrator.read.origin import Origin
from orchestrator.schema.claim import Claim
from orchestrator.score.premises import cycles
from orchestrator.text import clip, content_id

_LONGEST_PREFIX = 60


class FileIds:
    def __init__(self, ledger: Ledger, origin: Origin, earlier: Collection[str]) -> None:
        """`earlier` holds the claims of the file's earlier version. Only a replacement may reuse their ids."""
        self._ledger, self._earlier, self._replace = ledger, earlier, origin.replace
        # A renamed file may have been run once before the user told us its earlier name.
        own = clip(origin.file_name, _LONGEST_PREFIX)
        has_used_own = own and any(claim.startswith(f"{own}:") for claim in earlier)
        self._prefix = own if has_used_own else clip(origin.name, _LONGEST_PREFIX)
        self._stored_as: dict[str, str] = {}

    def assign(self, claims: Sequence[Claim], own_ids: Sequence[str | None], unusable: Iterable[str]) -> list[Claim]:
        """The claims under the ids that they are stored by. It has to be given every row that a premise may name.

        `own_ids` has the id that each claim was given, if any, and `unusable` those of the rows that are no claims.
        """
        first = {key: claim for key, claim in reversed(list(zip(own_ids, claims, strict=True))) if key}
        first = {key: claim for key, claim in first.items() if key not in self._stored_as}
        unusable = set(unusable) - first.keys() - self._stored_as.keys()
        taken = self._ledger.claims([*first, *unusable])
        for key in unusable & taken.keys():  # what rests on such a row must not come to rest on another file's
            self._stored_as[key] = key if key in self._earlier else self._candidate(key, 1)
        if taken:
            for keys in cycles({key: [p for p in claim.premises if p in first] for key, claim in first.items()}):
                self._choose({key: first[key] for key in keys}, taken)
        else:  # as with most files, every id is free
            self._stored_as |= {key: key for key in first}
        return [self._renamed(claim, key) for claim, key in zip(claims, own_ids, strict=True)]

    def _choose(self, claims: Mapping[str, Claim], taken: Mapping[str, Claim]) -> None:
        """Give them the first ids that are free, or that name these very claims. There are several only in a cycle."""
        changed: dict[str, str] = {}  # ids under which the earlier version said something else
        for attempt in count():
            ids = {key: self._candidate(key, attempt) for key in claims}
            self._stored_as |= ids
            stored = self._ledger.claims(ids.values()) if attempt else taken
            held = {key: stored[new] for key, new in ids.items() if new in stored}
            if all(other.content() == self._renamed(claims[key], key).content() for key, other in held.items()):
                if changed and not held and not self._replace:
                    self._stored_as |= changed  # for which they are refused
                return
            if any(new in self._earlier for new in ids.values()):
                changed = ids

    def _candidate(self, key: str, attempt: int) -> str:
        return key if attempt == 0 else f"{self._prefix}:{key}" + f":{attempt}" * (attempt > 1)

    def _renamed(self, claim: Claim, own_id: str | None) -> Claim:
        premises = tuple(self._stored_as.get(premise, premise) for premise in claim.premises)
        if premises != claim.premises:
            claim = claim.model_copy(update={"premises": premises})
            claim = claim if own_id else claim.model_copy(update={"id": content_id("c", claim.content())})
        if own_id and self._stored_as[own_id] != own_id:
            return claim.model_copy(update={"id": self._stored_as[own_id]})
        return claim
