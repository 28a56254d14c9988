"""Keeps track of what each file claims, so that a corrected one can take back what its earlier version said."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from orchestrator.intake.file_ids import FileIds
from orchestrator.ledger import files
from orchestrator.ledger.acts import replaced_claims
from orchestrator.ledger.events import FileRead, FileReplaced
from orchestrator.ledger.ledger import Ledger
from orchestrator.read.origin import Origin
from orchestrator.review.acts import carry_out
from orchestrator.schema.acts import ActRecord, Replace
from orchestrator.text import count


@dataclass
class Reconciled:
    warnings: list[str] = field(default_factory=list)
    replacement: ActRecord | None = None
    topics: set[str] = field(default_factory=set)  # to be resolved again


class FileVersion:
    """One reading of one file."""

    def __init__(self, ledger: Ledger, origin: Origin) -> None:
        self._ledger, self.origin = ledger, origin
        self._earlier = files.claims_of(ledger, origin.id)
        self._claims: set[str] = set()
        self.ids = FileIds(ledger, origin, self._earlier)
        self.invalid_rows = 0

    def made_before(self, claim: str) -> bool:
        return claim in self._earlier and claim not in self._claims

    def makes(self, claims: Iterable[str]) -> list[FileRead]:
        """Note that this version makes these claims. Gives the event, if any, that tells the ledger."""
        fresh = [claim for claim in dict.fromkeys(claims) if claim not in self._claims]
        self._claims.update(fresh)
        new = tuple(claim for claim in fresh if self._is_news(claim))
        return [FileRead(file=self.origin.id, name=self.origin.name, claims=new)] if new else []

    def _is_news(self, claim: str) -> bool:
        return claim not in self._earlier or (self.origin.replace and not self._earlier[claim])

    def reconcile(self) -> Reconciled:
        """Once all its rows are stored: replace the earlier version if that was asked for, or else tell of it."""
        origin, done = self.origin, Reconciled()
        with self._ledger.db.transaction(write=True):
            related = [] if origin.is_private else files.related_files(self._ledger, origin.id, origin.name)
            alike = {other: claims for other in related if (claims := self._if_alike(other))}
            formerly = self._former_versions(related, alike)
            earlier = {claim: is_current for claims in formerly.values() for claim, is_current in claims.items()}
            earlier |= self._earlier
            gone = earlier.keys() - self._claims
            still_counted = {claim for claim in gone if earlier[claim]}

            withdrawn: set[str] = set()
            if origin.replace and not self.invalid_rows:
                withdrawn = gone - replaced_claims(self._ledger.db, gone)
                withdrawn -= files.made_elsewhere(self._ledger, withdrawn, {origin.id, *formerly})
                if still_counted or formerly:
                    dropped = tuple(sorted(gone if formerly else still_counted))
                    self._ledger.append([FileReplaced(file=origin.id, dropped=dropped, formerly=tuple(formerly))])
            self._act(withdrawn, done)
        done.warnings += self._warnings(len(still_counted), alike, is_known=bool(earlier))
        return done

    def _if_alike(self, other: files.StoredFile) -> dict[str, bool]:
        """Its claims, if it shares at least half of them, and of this version's."""
        least = max(other.size, len(self._claims)) / 2
        if min(other.size, len(self._claims)) < least:
            return {}
        claims = files.claims_of(self._ledger, other.id)
        return claims if sum(claims.get(claim, False) for claim in self._claims) >= least else {}

    def _former_versions(
        self, related: list[files.StoredFile], alike: dict[files.StoredFile, dict[str, bool]]
    ) -> dict[str, dict[str, bool]]:
        """Files from other places that were versions of this one. A name alone does not tell: many are claims.csv."""
        namesakes = [other for other in related if other.name == self.origin.name]
        if found := {other.id: alike[other] for other in namesakes if other in alike}:
            return found
        if self.origin.is_named and len(namesakes) == 1:
            return {namesakes[0].id: files.claims_of(self._ledger, namesakes[0].id)} if self._may_be_new() else {}
        return {}

    def _may_be_new(self) -> bool:
        """Whether the ledger has no earlier version from the same place, to which the user's word would refer."""
        return self._earlier.keys() <= self._claims

    def _act(self, withdrawn: set[str], done: Reconciled) -> None:
        origin = self.origin
        claimed = self._claims if origin.replace else self._claims - self._earlier.keys()
        restored = replaced_claims(self._ledger.db, claimed)
        if withdrawn or restored:
            act = Replace(
                action="replace",
                name=origin.name,
                claims=tuple(sorted(withdrawn)),
                restored=tuple(sorted(restored)),
                why="the file was corrected" if origin.replace else "the file makes them again",
            )
            done.replacement, done.topics = carry_out(self._ledger, act, origin.who)

    def _warnings(self, gone: int, alike: dict[files.StoredFile, dict[str, bool]], *, is_known: bool) -> list[str]:
        name = self.origin.name
        lacks = f"{name} has changed, and the ledger still counts {count(gone, 'claim')} that it no longer makes"
        if gone and not self.origin.replace:
            return [f"{lacks}. If this version corrects the last, run it again with --replace"]
        if gone and self.invalid_rows:
            return [f"{lacks}. Nothing is withdrawn while it has {count(self.invalid_rows, 'invalid row')}"]
        for other, claims in alike.items():
            if other.name != name and (lacking := sum(now and key not in self._claims for key, now in claims.items())):
                return [
                    f"{name} looks like a changed {other.name}, without {count(lacking, 'claim')} of it. "
                    f'If it corrects that file, run it with --replace --document "{other.name}"'
                ]
        if self.origin.replace and not is_known and not self.origin.is_named:
            return [
                f"no earlier version of {name} is known, so nothing was withdrawn. "
                "If it was run from another place or under another name, add --document NAME"
            ]
        return []
