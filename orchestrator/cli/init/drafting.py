"""Drafts a configuration from files of claims."""

import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from orchestrator.cli.console import complain, say_json
from orchestrator.cli.init.draft import Draft, draft_text
from orchestrator.deciding.dossiers import dossiers_of
from orchestrator.errors import ClaimError, InputError
from orchestrator.explain.entities import alias_offers, suggestions_among
from orchestrator.identify.citations import Citer
from orchestrator.identify.identification import Identification
from orchestrator.identify.works import name_key
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.matcher import Matcher
from orchestrator.read.columns import Columns, states_a_claim
from orchestrator.read.places import Row
from orchestrator.read.rows import ColumnUse, FileReader, as_claims
from orchestrator.read.validation import take
from orchestrator.schema.claim import Claim
from orchestrator.schema.config import Config, Formats
from orchestrator.schema.identity import AliasSuggestion
from orchestrator.services.drafting.evidence import (
    by_predicate,
    column_guesses,
    format_evidence,
    formats_shown,
    tables_in,
)
from orchestrator.services.drafting.guesses import header_rank
from orchestrator.services.drafting.survey import Survey, survey
from orchestrator.settings.load import DEFAULT_CONFIG, Settings, load_settings
from orchestrator.text import clip, count, listing

_warn = partial(complain, "warning")


def draft_config(
    files: list[str], config: Path | None, output: str | None, encoding: str | None, *, as_json: bool
) -> None:
    if output not in (None, "-") and Path(output or "").exists():
        raise InputError(f"{output}: exists already, and is never overwritten")
    draft = _draft(files, load_settings(config), encoding)
    text = draft_text(draft)
    written = None if output == "-" else _write_new(Path(output or DEFAULT_CONFIG), text)
    if as_json:
        offers = [offer.model_dump() for offer in draft.aliases]
        say_json({"written": written, "config": tomllib.loads(text), "alias_suggestions": offers, "toml": text})
    else:
        sys.stdout.write(text)


def _write_new(path: Path, text: str) -> str | None:
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        if path.stat().st_size:  # an empty one is most likely where the output is being sent
            _warn(f"{path} exists and was left as it is; the draft is only printed")
        return None
    complain("note", f"wrote {path}; check it before you run")
    return str(path)


def _draft(files: list[str], settings: Settings, encoding: str | None) -> Draft:
    given = settings.config
    rank = partial(header_rank, Columns(given.columns))
    rows = [row for name in files for row in FileReader(name, given, rank, _warn, encoding=encoding).rows()]
    guesses = {
        guess.column: guess for guess in column_guesses(tables_in(rows).values(), given.columns, settings.rubric.tiers)
    }
    mapped = given.columns | {name: guess.field for name, guess in guesses.items()}
    config = Config(columns=mapped, formats=given.formats, aliases=given.aliases, sources=given.sources)
    columns = Columns(mapped)
    names = list(dict.fromkeys(name for row in rows if isinstance(row.content, dict) for name in row.content))
    if names and not states_a_claim(map(columns.among(names).field, names)):
        raise InputError(f"{listing(files)}: {_unmapped(names)}")
    use = ColumnUse()
    rows = list(as_claims(rows, columns, config, use))
    claims = _claims(rows, files, Matcher(given, settings.rubric))

    evidence = format_evidence(rows)
    formats = Formats.model_validate(
        formats_shown(evidence)
        | given.formats.model_dump(exclude_none=True)
        | ({"encoding": encoding} if encoding else {})
    )
    config = config.model_copy(update={"formats": formats})
    matcher = Matcher(config, settings.rubric)
    claims = [claim.model_copy(update={"subject": config.canonical(claim.subject or "")}) for claim in claims]
    return Draft(
        files=["standard input" if name == "-" else Path(name).name for name in files],
        claims=len(claims),
        config=config,
        column_reasons={name: guess.why for name, guess in guesses.items()},
        other_columns=use.unused,
        formats=evidence,
        predicates=_surveys(claims, matcher),
        aliases=_aliases(claims, config, matcher),
        untiered=_untiered(claims, Citer(config, settings.rubric)),
        rubric=settings.rubric,
    )


def _unmapped(names: Sequence[str]) -> str:
    found = listing((f'"{clip(name, 40)}"' for name in names), 20)
    return (
        f"cannot tell which of the columns {found} hold the subject, predicate and object, or the text. "
        'Say so under [columns] in debate.toml, as in Person = "subject", and run again. A column that holds the '
        'values of one predicate is written Born = "predicate.date of birth"'
    )


def _claims(rows: Sequence[Row], files: Sequence[str], matcher: Matcher) -> list[Claim]:
    claims, problems = [], []
    for place, content in rows:
        try:
            claims.append(take(content, matcher))
        except ClaimError as error:
            problems.append(f"{place}: {error}")
    if not any(claims):
        raise InputError(problems[0] if problems else f"{listing(files)}: no row holds a claim to draft from")
    if problems:
        _warn(f"{count(len(problems), 'row')} could not be used; the first is {problems[0]}")
    return list(filter(None, claims))


def _surveys(claims: Sequence[Claim], matcher: Matcher) -> list[Survey]:
    """Of the predicates that the defaults get wrong, the weightiest first, each in its commonest spelling."""
    surveys = (survey(name, group, matcher) for name, group in by_predicate(claims, matcher).items())
    return sorted((found for found in surveys if found.stakes), key=lambda found: (-found.stakes, found.predicate))


def _untiered(claims: Sequence[Claim], citer: Citer) -> Counter[str]:
    """How often each work is cited with no tier of the rubric, under the shortest of its spellings."""
    spellings = defaultdict(list)
    for claim in claims:
        for cited in citer.cite(claim):
            if cited.source.label and not cited.source.tier:
                spellings[name_key(cited.source.label)].append(cited.source.label)
    return Counter({min(names, key=len): len(names) for names in spellings.values()})


def _aliases(claims: Sequence[Claim], config: Config, matcher: Matcher) -> list[AliasSuggestion]:
    """The names that a run would only suggest. Those that it would join need no setting."""
    dossiers = dossiers_of(StoredTopic("", 0, "open", None, list(claims)), matcher)
    found = Identification({home: dossier for home, dossier in sorted(dossiers.items()) if dossier}, (), matcher.style)
    return alias_offers(suggestions_among(found.entities()), config.aliases)
