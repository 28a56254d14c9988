"""Works out how a text is cited. No model has a say in it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from orchestrator.errors import InputError
from orchestrator.extract.document import Document
from orchestrator.identify.citations import Citer
from orchestrator.identify.works import name_key
from orchestrator.schema.claim import Claim, Source
from orchestrator.settings.load import Settings
from orchestrator.text import NOT_TEXT, clip, listing, nearest, slug

_FIELDS = ("name", "author", "title", "year", "url", "locator", "tier")
_LONGEST_FIELD = 2000


def cite(document: Document, given: Mapping[str, str | None], settings: Settings) -> Source:
    """What was `given` goes before the entry of `[sources]` that it names, and that before the front matter."""
    fields: dict[str, Any] = {key: value.strip() for key, value in given.items() if value and value.strip()}
    if name := fields.get("name"):
        fields = _filled(_configured(name, settings)) | fields
    fields = _front_matter(document) | fields
    for key, value in fields.items():
        if len(str(value)) > _LONGEST_FIELD or NOT_TEXT.search(str(value)):
            raise InputError(f"{document.name}: its {key} should be text of at most {_LONGEST_FIELD:,} characters")
    if tier := fields.get("tier"):
        fields["tier"] = slug(tier)
        if slug(tier) not in settings.rubric.tiers:
            where = "--tier" if given.get("tier") else f"{document.name}: front matter"
            raise InputError(f'{where}: no tier "{clip(tier, 60)}"; there are {listing(settings.rubric.tiers, 20)}')
    if not fields.keys() & {"name", "author", "title", "url"}:
        fields["name"] = Path(document.name).name
    # The ledger would also find an entry by this title or URL, and its tier has to bind the model.
    [cited] = Citer(settings.config, settings.rubric).cite(Claim(text="-", sources=(Source(**fields),)))
    return Source(**_filled(cited.source) | fields)


def citation_warnings(source: Source) -> list[str]:
    warnings = []
    if missing := [key for key in ("author", "title", "year") if not getattr(source, key)]:
        warnings.append(
            f'the text is cited as "{clip(source.label, 80)}" with no {listing(missing).replace(" and ", " or ")}, '
            f"so its claims will be marked [~]; pass {listing(f'--{key}' for key in missing)}"
        )
    if not source.tier:
        warnings.append(
            "the source has no tier, so the model chooses one for each claim; pass --tier to set the highest"
        )
    return warnings


def _filled(source: Source) -> dict[str, Any]:
    return {key: value for key in _FIELDS if (value := getattr(source, key))}


def _configured(name: str, settings: Settings) -> Source:
    known = settings.config.sources
    for other, source in known.items():
        if name_key(other) == name_key(name):
            return source
    hint = f'the nearest is "{nearest(name, known)}"' if known else "cite it with --author, --title and --year"
    raise InputError(f'--source: the configuration has no [sources."{clip(name, 80)}"]; {hint}')


def _front_matter(document: Document) -> dict[str, Any]:
    given = document.front_matter
    fields = {key: given.get(key) for key in _FIELDS if key != "name"}
    authors = given.get("author") or given.get("authors") or []
    names = [
        a.get("name") if isinstance(a, Mapping) else a for a in (authors if isinstance(authors, list) else [authors])
    ]
    fields["author"] = "; ".join(names) if all(isinstance(name, str) for name in names) else names  # type: ignore[arg-type]
    if not fields["year"] and isinstance(date := given.get("date"), str):
        fields["year"] = next(iter(re.findall(r"(?<!\d)\d{4}(?!\d)(?: BCE?)?", date)), None)
    for key, value in fields.items():
        if value and not isinstance(value, str):
            raise InputError(f"{document.name}: front matter: {key} should be text")
    return {key: " ".join(value.split()) for key, value in fields.items() if isinstance(value, str) and value.strip()}
