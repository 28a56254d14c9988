"""Makes evidence for a grade, and counts in it what a rubric's conditions can ask for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import ceil
from statistics import median_low
from typing import NamedTuple

from orchestrator.identify.citations import Citer
from orchestrator.identify.works import Identity, group_works
from orchestrator.schema.anchored import Measure
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.config import Config
from orchestrator.schema.evidence import DocumentPart, Evidence, GradedDocument, Item
from orchestrator.schema.outcome import PositionRecord
from orchestrator.schema.rubric import Rubric
from orchestrator.score.grades import Witness, count_sources
from orchestrator.text import clip, has_phrase, listing, tidy, words

_LONGEST_REF = 80
_STATEMENTS = 5  # a longer work has its doubts counted for every so many statements, so that length is no fault
_SHARES = 3  # each such share of a work that has no source is a doubt


class _Work(NamedTuple):
    """One independent source, with every way in which it is cited."""

    ref: str
    citations: Sequence[Source]
    tier: str | None
    stating: bool

    def witness(self, rubric: Rubric, *, guess: bool = False) -> Witness:
        cited = any(source.fully_cited for source in self.citations)
        base = rubric.tiers[self.tier].base if self.tier else rubric.debate.secondary_from if guess and cited else None
        return Witness(base, cited, self.stating)

    @property
    def text(self) -> str:
        fullest = max(self.citations, key=lambda source: source.fully_cited)
        details = dict.fromkeys(str(part) for part in (fullest.label, fullest.year, fullest.url, self.tier) if part)
        passages = dict.fromkeys(f' "{source.passage}"' for source in self.citations if source.passage)
        return f"Source: {', '.join(details)}.{''.join(passages)}"


def evidence_of_document(document: GradedDocument, config: Config, rubric: Rubric) -> Evidence:
    """The work is taken as a whole: all its sources count together."""
    inline = [source for part in document.parts for source in part.sources]
    given = [*document.listed, *((None, source) for source in inline)]
    completed = Citer(config, rubric).cite(Claim(text="the work", sources=tuple(source for _, source in given)))
    named = [(ref, cited.source) for (ref, _), cited in zip(given, completed, strict=False) if cited.source.label]
    found = group_works({Identity.of(source): source.label for _, source in named})
    groups, refs = defaultdict(list), {}
    for ref, source in named:
        groups[work := found[Identity.of(source)]].append(source)
        if ref:
            refs[work] = ref
    works = [
        _Work(refs.get(work, work.name), group, _tier(group, rubric), any(s.passage or s.paraphrase for s in group))
        for work, group in groups.items()
    ]
    # An article has no place to give a tier.
    counts = count_sources([work.witness(rubric, guess=document.is_prose) for work in works], rubric.debate)
    has_general = not {source.label for _, source in document.listed} <= {source.label for source in inline}
    evidence = _assemble(document.parts, works, counts, rubric, has_general_sources=has_general)
    return evidence.model_copy(update={"is_prose": document.is_prose})


def evidence_of_positions(
    positions: Sequence[PositionRecord], stated: Collection[tuple[str | None, str]], rubric: Rubric
) -> Evidence:
    """The sources of different positions do not back each other, so the counts are those of the median leader.

    `stated` pairs each position with the passages that support it.
    """
    parts, counts, by_name = [], [], defaultdict(list)
    for position in positions:
        own = [
            _Work(work.name, work.citations, work.tier, any((position.id, s.passage) in stated for s in work.citations))
            for work in position.sources
            if not work.discounted and work.citations[0].label
        ]
        for work in own:
            by_name[work.ref].append(work)
        if position.leading and own:
            counts.append(count_sources([work.witness(rubric) for work in own], rubric.debate))
        faults = [row.name for row in position.breakdown.modifiers if row.value < 0]
        if position.status not in ("accepted", "provisional"):
            faults.append(position.status.replace("superseded", "rejected"))  # which of the two depends on arrival
        sources = tuple(work.citations[0] for work in own)
        parts.append(DocumentPart(min(position.claims), position.text, sources, doubts=tuple(faults)))
    works = []
    for name, uses in sorted(by_name.items()):
        citations = [source for use in uses for source in use.citations]
        works.append(_Work(name, citations, _tier(citations, rubric), any(use.stating for use in uses)))
    typical = {name: median_low([each[name] for each in counts] or [0]) for name in count_sources([], rubric.debate)}
    return _assemble(parts, works, typical, rubric).model_copy(update={"positions": max(1, len(counts))})


def _tier(citations: Sequence[Source], rubric: Rubric) -> str | None:
    """The lowest that the work is given, or is listed under in the rubric."""
    names = " ".join({f"{source.label} {source.url or ''}" for source in citations})
    known = (name for name, tier in rubric.tiers.items() if any(has_phrase(names, work) for work in tier.known_works))
    tiers = {*known, *(source.tier for source in citations if source.tier)}
    return min(sorted(tiers), key=lambda tier: rubric.tiers[tier].base, default=None)


def _assemble(
    parts: Sequence[DocumentPart],
    works: Sequence[_Work],
    counts: dict[Measure, int],
    rubric: Rubric,
    *,
    has_general_sources: bool = False,
) -> Evidence:
    refs = list(_distinct([*(part.ref for part in parts), *(work.ref for work in works)]))
    parts = [part._replace(ref=ref) for part, ref in zip(parts, refs, strict=False)]
    works = [work._replace(ref=ref) for work, ref in zip(works, refs[len(parts) :], strict=True)]
    statements = [part for part in parts if part.needs_source or part.sources or part.doubts]
    doubted = [part for part in statements if part.doubts]
    unsourced = [part for part in statements if not part.sources and not part.doubts]

    flags = ceil(sum(len(part.doubts) for part in doubted) * _STATEMENTS / max(len(statements), _STATEMENTS))
    gaps = _SHARES * _length(unsourced) // max(1, _length(statements))
    notes = [f"In doubt: {listing(f'{p.ref} ({listing(p.doubts)})' for p in doubted)}."] * bool(doubted)
    notes += [f"No source was found for {listing(part.ref for part in unsourced)}."] * bool(unsourced)
    totals: dict[Measure, int] = {
        "doubts": flags + (min(gaps, 1) if has_general_sources else gaps),  # any statement may rest on those
        "unsourced": sum(not part.sources for part in statements),
        "words": _length(parts),
    }
    strongest = sorted(works, key=lambda work: (not work.stating, -(work.witness(rubric).base or 0)))
    ranked: list[DocumentPart | _Work] = [*doubted, *(unsourced if gaps else ()), *strongest, *statements]
    return Evidence(
        items=(
            *(Item(ref=part.ref, text=_with_backing(part)) for part in parts),
            *(Item(ref=work.ref, text=tidy(work.text)) for work in works),
        ),
        bearing=tuple(dict.fromkeys(entry.ref for entry in ranked or parts)),
        measures=counts | totals,
        doubts=tuple(notes),
        untiered=tuple(work.ref for work in works if not work.tier),
    )


def _with_backing(part: DocumentPart) -> str:
    backers = listing(dict.fromkeys(clip(source.label, _LONGEST_REF) for source in part.sources), 8)
    found = [f"cites {backers}"] * bool(backers) + [doubt for doubt in part.doubts if doubt not in part.text]
    return " ".join(part.text.split()) + f" ({'; '.join(found)})" * bool(found)


def _length(parts: Iterable[DocumentPart]) -> int:
    return sum(len(words(part.text)) for part in parts)


def _distinct(refs: Iterable[str]) -> Iterator[str]:
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for given in refs:
        ref = name = clip(" ".join(given.split()), _LONGEST_REF)
        while ref in taken:
            repeats[name] += 1
            ref = f"{name} ({repeats[name] + 1})"
        taken.add(ref)
        yield ref
