"""The predicates, sources and formats of a file or a ledger, as rows of a form, and the change that the form asks."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from orchestrator.errors import ClaimError, InputError, SettingsError
from orchestrator.identify.citations import Citer
from orchestrator.identify.works import name_key
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.log import claim_outlines
from orchestrator.match.matcher import Matcher
from orchestrator.match.understood import Understood
from orchestrator.read.places import Row
from orchestrator.read.validation import take
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.config import Config, Formats, Predicate, predicate_key
from orchestrator.services.drafting.evidence import by_predicate, format_evidence, formats_shown
from orchestrator.services.drafting.survey import agree, survey
from orchestrator.settings.amendment import Amendment, declared_as, listed_sources
from orchestrator.settings.files import validate
from orchestrator.settings.load import Settings
from orchestrator.text import clip, slug, tidy
from orchestrator.values.formats import OPEN

SHOWN = 50
_SEARCHED_FOR_EXAMPLE = 2000


class Setting(NamedTuple):
    """The empty string is no setting."""

    now: str
    proposed: str


class PredicateRow(NamedTuple):
    name: str
    claims: int
    values: Setting
    kind: Setting
    unless_set: Predicate  # what the vocabulary says
    example: str = ""  # of a subject with several values


class SourceRow(NamedTuple):
    name: str
    claims: int
    tier: Setting
    given: list[str]  # the tiers that its claims give it, known or not
    lacks_tier: bool  # some claim gives it none that is known


class AliasRow(NamedTuple):
    name: str
    others: tuple[str, ...]


@dataclass(frozen=True)
class Choices:
    predicates: list[PredicateRow]
    sources: list[SourceRow]
    formats: dict[str, tuple[Setting, str]]  # each with a value that could be read either way

    def __bool__(self) -> bool:
        return bool(self.predicates or self.sources or self.formats)


def choices_for_file(rows: Sequence[Row], settings: Settings) -> Choices:
    config, evidence = settings.config, format_evidence(rows)
    found, formats = formats_shown(evidence), {}
    for shown in evidence:
        now = getattr(config.formats, shown.setting) or ""
        if not now and (shown.counts[OPEN] or (found.get(shown.setting) and shown.setting == "decimal")):
            example = shown.examples.get(OPEN) or next(iter(shown.examples.values()))
            formats[str(shown.setting)] = Setting(now, found.get(shown.setting) or ""), example
    read_as = Formats.model_validate(found | config.formats.model_dump(exclude_none=True))
    matcher = Matcher(config.model_copy(update={"formats": read_as}), settings.rubric)
    claims = list(_usable(rows, matcher))
    groups = list(by_predicate(claims, matcher).items())[:SHOWN]
    cited = Counter((source.label, source.tier or claim.tier) for claim in claims for source in claim.sources)
    predicates = [_proposal(name, group, matcher, settings) for name, group in groups]
    return Choices(predicates, _source_rows(cited, settings), formats)


def ledger_predicates(ledger: Ledger, settings: Settings) -> list[PredicateRow]:
    """Those that are declared or used, the commonest first."""
    config = settings.config
    used = Counter(dict.fromkeys(config.predicates, 0))
    used.update(sorted(claim.predicate for _, claim in claim_outlines(ledger.db) if claim.predicate))
    spellings, plain = defaultdict(list), _plain(settings)
    for name, _ in used.most_common():
        spellings[predicate_key(config.canonical(name))].append(name)
    rows = (
        _predicate_row(
            tidy(names[0]), sum(used[name] for name in names), plain.vocabulary.meaning(names[0]).settings, config
        )
        for names in spellings.values()
    )
    return sorted(rows, key=lambda row: (-row.claims, row.name))


def ledger_sources(ledger: Ledger, settings: Settings) -> list[SourceRow]:
    cited: Counter[tuple[str, str | None]] = Counter({(name, None): 0 for name in settings.config.sources})
    backing = Counter((bytes(claim.sources), claim.tier) for _, claim in claim_outlines(ledger.db))
    for (sources, tier), claims in backing.items():
        for source in map(Source.model_validate, json.loads(sources)):
            cited[source.label, source.tier or tier] += claims
    return _source_rows(cited, settings)


def amendment_from(form: Mapping[str, Sequence[str]], untiered: Iterable[str] = ()) -> Amendment:
    """Only what differs from what the form was made with. `untiered` are sources for its one choice for the rest."""

    def changed(things: str, setting: str) -> dict[str, str | None]:
        columns = [form.get(name, ()) for name in (things, f"{setting}-was", setting)]
        if len(set(map(len, columns))) > 1:
            raise InputError("That form was incomplete. Reload its page.")
        return {name: new or None for name, old, new in zip(*columns, strict=True) if new != old}

    rest = next(iter(form.get("other-sources", ())), "")
    asked: dict[str, Mapping[str, object]] = {
        "values": changed("predicate", "values"),
        "kinds": changed("predicate", "kind"),
        "tiers": dict.fromkeys(untiered if rest else (), rest) | changed("source", "tier"),
        "formats": changed("format", "reading"),
        "aliases": {
            tidy(name): tuple(dict.fromkeys(filter(None, map(tidy, (others or "").splitlines()))))
            for name, others in changed("name", "aliases").items()
        },
    }
    if "" in asked["aliases"]:
        raise SettingsError("Give the name that those other names stand for.")
    return validate(Amendment, asked, "the form")


def _usable(rows: Iterable[Row], matcher: Matcher) -> Iterator[Claim]:
    """Whatever their confidence, since a tier for their source would leave it unneeded."""
    for _, fields in rows:
        try:
            yield from filter(
                None, [take(fields | {"confidence": None} if isinstance(fields, dict) else fields, matcher)]
            )
        except ClaimError:  # the preview lists it
            continue


def _plain(settings: Settings) -> Matcher:
    """One that knows only the shipped vocabulary."""
    return Matcher(Config(aliases=settings.config.aliases), settings.rubric)


def _predicate_row(name: str, claims: int, unless_set: Predicate, config: Config) -> PredicateRow:
    declared = next((config.predicates[spelling] for spelling in declared_as(name, config)), Predicate())
    values, kind = declared.values or "", declared.kind or ""
    return PredicateRow(name, claims, Setting(values, values), Setting(kind, kind), unless_set)


def _proposal(name: str, claims: Sequence[Claim], matcher: Matcher, settings: Settings) -> PredicateRow:
    meaning = matcher.meaning(claims[0])
    row = _predicate_row(name, len(claims), meaning.settings, settings.config)._replace(
        example=_example(claims, matcher)
    )
    if row.values.now or row.kind.now:  # someone has decided
        return row._replace(unless_set=_plain(settings).meaning(claims[0]).settings)
    found = survey(name, claims, matcher)
    is_figure = found.kind.choice in ("date", "time", "number") and not any(claim.exclusive for claim in claims)
    values = found.values.choice or ("one" if is_figure and not meaning.is_known else "")
    if values == (meaning.settings.values or "many") and meaning.is_known:
        values = ""
    kind = found.kind.choice if found.stakes or values == "one" else None
    return row._replace(values=Setting("", values), kind=Setting("", kind or ""))


def _example(claims: Iterable[Claim], matcher: Matcher) -> str:
    first: dict[str, Understood] = {}
    for entry in map(matcher.understand, islice(claims, _SEARCHED_FOR_EXAMPLE)):
        if not agree((other := first.setdefault(entry.home, entry)).reading, entry.reading):
            return f"{clip(entry.claim.subject or '', 50)} has “{clip(other.value, 50)}” and “{clip(entry.value, 50)}”."
    return ""


def _source_rows(cited: Mapping[tuple[str, str | None], int], settings: Settings) -> list[SourceRow]:
    """One for each work, under its name in the settings or else the shortest of its spellings."""
    known, citer = settings.config.sources, Citer(settings.config, settings.rubric)
    listed, works = listed_sources(known), defaultdict(list)
    for (label, tier), claims in cited.items():
        if label and citer.cite(Claim(text="-", sources=(Source(name=label),)))[0].source.label:
            works[listed.get(key := name_key(label), (key,))].append((label, tier, claims))
    rows = []
    for work, citations in works.items():
        name = work if isinstance(work, str) else min((label for label, _, _ in citations), key=len)
        now = slug(known[name].tier or "") if name in known else ""
        given = sorted({clip(tier, 40) for _, tier, _ in citations if tier})
        lacks = not now and any(slug(tier or "") not in settings.rubric.tiers for _, tier, _ in citations)
        rows.append(SourceRow(name, sum(claims for _, _, claims in citations), Setting(now, now), given, lacks))
    return sorted(rows, key=lambda row: (-row.claims, row.name))
