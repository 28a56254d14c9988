"""Searches the library for and against the positions in dispute, and enters what it finds as claims."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, partial

from orchestrator.debate.seating import in_dispute
from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.ledger import entities, library
from orchestrator.ledger.events import ClaimSubmitted, StatementsCompared
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.library import Passage
from orchestrator.match.matcher import Matcher, statement_id
from orchestrator.match.passages.mentions import plain, unqualified
from orchestrator.match.passages.verdicts import Method
from orchestrator.match.relations import conflicting
from orchestrator.match.spelling import best_spelled
from orchestrator.match.understood import Understood
from orchestrator.research.findings import Found, Sought, read_for
from orchestrator.research.inquiries import Inquiry, inquiries, names_sought
from orchestrator.research.searching import promise
from orchestrator.resolve.standing import strongest_first
from orchestrator.schema.identity import NO_IDENTITY
from orchestrator.schema.links import passage_key
from orchestrator.schema.research import Finding, Located, Search, found_in, is_denial
from orchestrator.schema.topic import Position
from orchestrator.settings.load import Settings
from orchestrator.text import digest, slug

_MOST_POSITIONS = 12  # of one topic, the strongest first
_CANDIDATES = 50  # passages that the database is asked for
_MOST_READ = 5  # passages, of those that one search gives
_MOST_BETTER = 2  # besides, so that many textbooks do not hide a better source


@dataclass
class _Errand:
    """One search for one position."""

    working: WorkingTopic
    position: Position
    entry: Understood
    sought: Sought
    inquiry: Inquiry
    passages: list[Passage]
    key: str
    found: list[Found] = field(default_factory=list)

    def record(self) -> Search:
        found = ({"passage": Located.of(claim.sources[0]), "extent": bearing.extent} for claim, bearing in self.found)
        return Search(
            position=self.position.id,
            aim=self.inquiry.aim,
            words=self.inquiry.words,
            asked_by=self.inquiry.asked_by,
            read=tuple(Located.of(passage.cited().source) for passage in self.passages),
            found=tuple(map(Finding.model_validate, found)),
            key=self.key,
        )


class Researcher:
    """One run's."""

    def __init__(self, ledger: Ledger, matcher: Matcher, settings: Settings, guard: Callable[[], None]) -> None:
        """`guard` raises if the ledger's settings are no longer those of `matcher`."""
        self._ledger, self._matcher, self._settings, self._guard = ledger, matcher, settings, guard
        self._made: dict[str, Search] = {}  # by key, for the topics that are matched again with their findings
        self._chosen: dict[str, set[str]] = {}  # the positions of those topics that were looked up
        self._headings = cache(partial(library.headings_of, ledger))

    def look_up(self, page: Sequence[WorkingTopic], asked: Collection[str]) -> dict[str, int]:
        """Gives each topic its searches. Returns how many claims it has entered on those that got any."""
        errands = [errand for working in page for errand in self._errands(working, asked)]
        made = self._made | {s.key: s for w in page if w.stored.record for s in w.stored.record.searches}
        new = [errand for errand in errands if errand.key not in made]
        self._read(new)
        entered = self._enter(new)
        for errand in errands:
            search, topic = made.get(errand.key) or errand.record(), errand.working.topic.id
            errand.working.searches += (search,)
            if topic in entered:
                self._made[search.key] = search
                self._chosen.setdefault(topic, set()).add(search.position)
        return entered

    def put_off(self, page: Sequence[WorkingTopic], asked: Collection[str]) -> None:
        """Without the text models, a topic that has passages to be read keeps its earlier searches, and waits."""
        for working in page:
            working.searches = working.stored.record.searches if working.stored.record else ()
            made = {search.key for search in working.searches}
            working.is_unresearched = any(e.passages and e.key not in made for e in self._errands(working, asked))

    def _errands(self, working: WorkingTopic, asked: Collection[str]) -> Iterator[_Errand]:
        topic, record = working.topic, working.stored.record
        wanted = in_dispute(working.admitted, working.scores, self._settings.rubric) | self._chosen.get(topic.id, set())
        wanted.update(search.position for search in (record.searches if record else ()))
        ranked = strongest_first(topic.positions, working.scores)
        chosen = [p for p in ranked if p.id in wanted][:_MOST_POSITIONS]
        for position in sorted({p.id: p for p in (*chosen, *(p for p in ranked if p.id in asked))}.values(), key=_id):
            made = [entry for entry in working.claims if entry.id in position.claims and not is_denial(entry.claim)]
            entry = best_spelled(made)
            if entry.is_relative:  # its words would mean another day under another source
                continue
            query = self._matcher.query(entry)
            names = names_sought(query, working.stored.identities.get(entry.home, NO_IDENTITY).names)
            if names and not (names := tuple(name for name in names if not self._has_namesakes(name))):
                continue
            subject = plain(entry.claim.subject or "")
            rivals = sorted(conflicting(position, chosen), key=_id)
            sought = Sought(
                entry.claim,
                names,
                subject.removeprefix(unqualified(subject)).strip(' ()"'),
                [rival.object for rival in rivals if rival.object],
            )
            for inquiry in inquiries(position, query, entry.meaning, names, rivals, record.requests if record else ()):
                passages = self._likeliest(inquiry)
                shown = [(passage.edition, passage.section.text) for passage in passages]
                key = digest([position.id, query, names, inquiry.words, shown, self._settings.text_models])[:16]
                yield _Errand(working, position, entry, sought, inquiry, passages, key)

    def _has_namesakes(self, name: str) -> bool:
        """Where the ledger knows two entities by one name, a passage that has only the name could mean either."""
        return len({known.referent.entity for known in entities.known_by_name(self._ledger, name)}) > 1

    def _likeliest(self, inquiry: Inquiry) -> list[Passage]:
        """Among the candidates, their order depends on neither the database nor the rest of the library."""
        found = library.matching(self._ledger, inquiry.needed, _CANDIDATES)
        found.sort(key=lambda passage: (passage.document.id, passage.section.text))
        found.sort(key=lambda passage: promise(passage, inquiry.telling), reverse=True)
        likeliest, rest = found[:_MOST_READ], sorted(found[_MOST_READ:], key=self._worth, reverse=True)
        best = max(map(self._worth, likeliest), default=0)
        return [*likeliest, *(passage for passage in rest[:_MOST_BETTER] if self._worth(passage) > best)]

    def _worth(self, passage: Passage) -> Decimal:
        rubric = self._settings.rubric
        tier = rubric.tiers.get(slug(passage.document.source.tier or ""))
        return tier.base if tier else rubric.score.untiered_base

    def _read(self, errands: Sequence[_Errand]) -> None:
        """Each passage once for a position, under the first search that gave it."""
        first: dict[object, tuple[_Errand, Passage]] = {}
        for errand in errands:
            for passage in errand.passages:
                first.setdefault((errand.position.id, passage.edition, passage.section), (errand, passage))
        if not first:
            return
        from orchestrator.models.text.batching import on_every_core
        from orchestrator.models.text.models import text_models  # NumPy is slow to import

        headings = {edition: self._headings(edition) for edition in {passage.edition for _, passage in first.values()}}
        models = self._settings.text_models
        method: Method = self._matcher.method._replace(models=models and text_models(*models))

        def read(asked: tuple[_Errand, Passage]) -> Found | None:
            errand, passage = asked
            return read_for(errand.sought, passage, headings[passage.edition], self._matcher, method)

        for (errand, _), found in zip(first.values(), on_every_core(read, first.values()), strict=True):
            errand.found += filter(None, [found])

    def _enter(self, errands: Sequence[_Errand]) -> dict[str, int]:
        new = {
            found.claim.id or "": (errand, found)
            for errand in errands
            for found in errand.found
            if not self._is_entered(found, errand)
        }
        if not new:
            return {}
        ledger, entered = self._ledger, dict[str, int]()
        with ledger.db.transaction(write=True, shared=True):
            self._guard()
            topics = ledger.topics_at({errand.entry.home for errand, _ in new.values()})
            ledger.db.lock([*topics.values(), *new])
            known = ledger.topics_of(new)
            fresh = {key: pair for key, pair in new.items() if key not in known}
            claims = [ClaimSubmitted(topic=topics[errand.entry.home], claim=f.claim) for errand, f in fresh.values()]
            bearings = {
                key: {passage_key(f.claim.sources[0].passage or ""): f.bearing} for key, (_, f) in fresh.items()
            }
            is_by_model = bool(claims and self._settings.text_models)
            ledger.append([*claims, *[StatementsCompared(bearings=bearings)] * is_by_model])
        for key, (errand, _) in new.items():
            entered[errand.working.topic.id] = entered.get(errand.working.topic.id, 0) + (key in fresh)
        return entered

    def _is_entered(self, found: Found, errand: _Errand) -> bool:
        """Also under another spelling of the position. One that a person has withdrawn stays out in any edition."""
        edition, passage, working = found_in(found.claim), found.claim.sources[0].passage, errand.working
        findings = (claim for claim in working.stored.claims if found_in(claim) and claim.sources[0].passage == passage)
        counted = {entry.id for entry in working.claims}
        same = (c for c in findings if (found_in(c) == edition and c.id in counted) or c.id in working.withdrawn.claims)
        said = statement_id(errand.entry)
        return any(c.id in errand.position.claims or statement_id(self._matcher.understand(c)) == said for c in same)


def _id(position: Position) -> str:
    return position.id
