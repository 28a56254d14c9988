"""Makes claims of a model's proposals, or says why not."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from orchestrator.errors import ClaimError
from orchestrator.extract.document import Document
from orchestrator.extract.pieces import whole_sentences
from orchestrator.extract.reader import PieceReading
from orchestrator.extract.report import Dropped, line_range, statement
from orchestrator.match.matcher import Matcher
from orchestrator.match.passages.quotations import Quotations, is_too_short
from orchestrator.read.validation import take
from orchestrator.schema.claim import Claim, Source
from orchestrator.settings.load import Settings
from orchestrator.text import Stretch, clip, mend, slug
from orchestrator.values.blanks import is_no_value

# All that a model may say of a claim, beside its passage, tier and facet.
_STATEMENT = ("text", "subject", "predicate", "object", "valid_from", "valid_to")
_LONGEST_FIELD = 1000


class ClaimInText(NamedTuple):
    claim: Claim
    passage: Stretch


class Vetted(NamedTuple):
    kept: list[ClaimInText]  # in the order of the text
    dropped: list[Dropped]
    repeats: int


class Vetter:
    def __init__(self, document: Document, source: Source, settings: Settings, agent: str, model: str) -> None:
        self._document, self._source = document, source
        self._by = {"agent": agent, "meta": {"extracted_by": model}}
        self._rubric, self._facets = settings.rubric, settings.facets
        self._matcher = Matcher(settings.config, settings.rubric)
        self._quotations = Quotations(document.text, document.body)

    def vet(self, readings: Sequence[PieceReading]) -> Vetted:
        found: dict[str | None, ClaimInText] = {}
        dropped, proposed = [], [(proposal, reading.piece) for reading in readings for proposal in reading.proposals]
        for proposal, piece in proposed:
            try:
                entry = self._claim(proposal, piece)
                found.setdefault(entry.claim.id, entry)
            except ClaimError as error:
                dropped.append(self._dropped(proposal, piece, str(error)))
        topics = defaultdict(list)
        for entry in found.values():
            understood = self._matcher.understand(entry.claim)
            topics[understood.home].append(understood)
        positions = (p for home, claims in topics.items() for p in self._matcher.build_topic(home, claims).positions)
        kept = [entry for p in positions for entry in self._distinct(found[claim] for claim in p.claims)]
        kept.sort(key=lambda entry: entry.passage)
        dropped.sort(key=lambda entry: entry.lines)
        return Vetted(kept, dropped, len(proposed) - len(kept) - len(dropped))

    def _claim(self, proposal: object, piece: Stretch) -> ClaimInText:
        if not isinstance(proposal, Mapping):
            raise ClaimError("it is not an object with fields")
        passage = self._passage(proposal.get("passage"), piece)
        place = (self._source.locator, self._document.heading(passage), line_range(*self._document.lines(passage)))
        source = self._source.model_dump(exclude_defaults=True) | {
            "locator": ", ".join(filter(None, place)),
            "passage": self._document[passage],
            "tier": self._tier(proposal.get("tier")),
        }
        facet = slug(str(proposal.get("facet")))
        fields = _statement(proposal) | {"sources": [source], "facet": facet if facet in self._facets else None}
        if not (claim := take(fields | self._by)):
            raise ClaimError("it has no value")
        return ClaimInText(claim, passage)

    def _passage(self, quote: object, piece: Stretch) -> Stretch:
        if not isinstance(quote, str) or not quote.strip():
            raise ClaimError("it has no passage")
        if is_too_short(quote):
            raise ClaimError("its passage is too short to show anything")
        if not (quoted := self._quotations.find(quote, piece.start)):
            raise ClaimError("its passage is not in the text")
        return whole_sentences(self._document.text, quoted, self._document.body)

    def _tier(self, proposed: object) -> str | None:
        """The model may lower the source's tier, and never raise it."""
        tier, given = clip(slug(proposed), 60) if isinstance(proposed, str) else None, self._source.tier
        return tier if tier and not (given and self._base(tier) >= self._base(given)) else given

    def _base(self, tier: str | None) -> Decimal:
        known = self._rubric.tiers.get(tier or "")
        return known.base if known else self._rubric.score.untiered_base

    def _distinct(self, alike: Iterable[ClaimInText]) -> list[ClaimInText]:
        """One for each place in the text that says so: that of the lowest tier, since the model was in two minds."""
        places: list[list[ClaimInText]] = []
        for entry in sorted(alike, key=lambda entry: entry.passage):
            if not places or entry.passage.start >= places[-1][0].passage.end:
                places.append([])
            places[-1].append(entry)
        return [min(place, key=lambda entry: self._base(entry.claim.sources[0].tier)) for place in places]

    def _dropped(self, proposal: object, place: Stretch, reason: str) -> Dropped:
        said = proposal if isinstance(proposal, Mapping) else {"text": proposal}
        passage = mend(clip(str(said["passage"]), _LONGEST_FIELD)) if said.get("passage") else None
        return Dropped(lines=self._document.lines(place), statement=statement(said), passage=passage, reason=reason)


def _statement(proposal: Mapping[str, Any]) -> dict[str, Any]:
    fields = {key: proposal[key] for key in _STATEMENT if proposal.get(key) not in (None, "")}
    for key, value in list(fields.items()):
        if len(str(value)) > _LONGEST_FIELD:
            raise ClaimError(f"{key}: longer than {_LONGEST_FIELD:,} characters")
        if key.startswith("valid_") and is_no_value(str(value)):
            del fields[key]
    if "text" in fields and not fields.keys() >= {"subject", "predicate", "object"}:  # half a triple adds nothing
        return {key: value for key, value in fields.items() if key not in ("predicate", "object")}
    return fields
