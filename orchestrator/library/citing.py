"""Makes a document of what was read, and says what its citation lacks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from pydantic import ValidationError

from orchestrator.library.reading import Reading
from orchestrator.read.limits import MAX_ID_LENGTH
from orchestrator.schema.base import explain
from orchestrator.schema.claim import Source
from orchestrator.schema.library import Document
from orchestrator.text import clip, listing

_LONGEST_FIELD = 2000
_NEEDED = ("author", "title", "year")


def cited(reading: Reading, better: Mapping[str, object], name: str | None) -> Document:
    """The `better` fields go before the file's own. With no title, it is called by its `name`. Raises ValueError."""
    if not reading.sections:
        raise ValueError("there is no text in it")
    fields = {**reading.citation, **better}
    identifier = fields.pop("id", None)
    if identifier is not None and (type(identifier) not in (str, int) or len(str(identifier)) > MAX_ID_LENGTH):
        raise ValueError(f"id: should be text of at most {MAX_ID_LENGTH} characters")
    identifier = None if identifier is None else str(identifier).strip() or None
    try:
        source = Source.model_validate(fields)
    except ValidationError as error:
        raise ValueError(explain(error)) from None
    if long := [key for key, value in source if isinstance(value, str) and len(value) > _LONGEST_FIELD]:
        raise ValueError(f"{long[0]}: is longer than {_LONGEST_FIELD:,} characters")
    if not source.title and not source.name:
        if not (name := name or identifier):
            raise ValueError('a document needs a "title" or an "id"')
        source = source.model_copy(update={"name": name})
    return Document(id=identifier, source=source, sections=reading.sections)


def citation_warnings(sources: Iterable[Source]) -> list[str]:
    """One for each way of falling short, however many documents do."""
    lacking, untiered = defaultdict(list), []
    for source in sources:
        name = f'"{clip(source.title or source.label, 50)}"'
        if missing := tuple(field for field in _NEEDED if not getattr(source, field)):
            lacking[missing].append(name)
        if not source.tier:
            untiered.append(name)
    warnings = [
        f"{_have(names)} no {listing(missing).replace(' and ', ' or ')}, without which a quotation cannot earn [V]; "
        f"add {'it' if len(names) == 1 else 'each'} again with the {listing(missing)} "
        f"({', '.join(f'--{field}' for field in missing)}), or with a BibTeX or RIS file"
        for missing, names in lacking.items()
    ]
    if untiered:
        warnings.append(
            f"{_have(untiered)} no tier, so what is found there counts as from a source of unknown worth; "
            f"add {'it' if len(untiered) == 1 else 'them'} again with a tier (--tier), such as primary"
        )
    return warnings


def _have(names: list[str]) -> str:
    return f"{listing(names, 3)} {'has' if len(names) == 1 else 'have'}"
