"""Makes a document of what was read, and says what its citation lacks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from pydantic import ValidationError

from orchestrator.library.passages import in_passages
from orchestrator.library.reading import Reading
from orchestrator.read.limits import MAX_ID_LENGTH
from orchestrator.schema.base import explain
from orchestrator.schema.claim import Source
from orchestrator.schema.library import Document
from orchestrator.text import clip, listing

_LONGEST_FIELD = 2000
_NEEDED = ("author", "title", "year")


def cited(reading: Reading, better: Mapping[str, object], name: str | None, held: Mapping[str, Source]) -> Document:
    """With its id. Raises ValueError.

    The `better` fields go first. A text that is `held` already keeps the rest of its citation, which somebody may
    have put right. With no title, it is called by its `name`.
    """
    if not reading.sections:
        raise ValueError("there is no text in it")
    stated = {**reading.stated, **better}
    own_id = _id_of(stated.pop("id", None))
    key = own_id or in_passages(Document(source=Source(), sections=reading.sections)).id or ""
    kept = held[key].model_dump(exclude_defaults=True) if key in held and not own_id else {}
    name = kept.pop("name", None) if "title" not in kept and "name" in kept else name
    try:
        source = Source.model_validate({**reading.citation, **kept, **stated})
    except ValidationError as error:
        raise ValueError(explain(error)) from None
    if long := [field for field, value in source if isinstance(value, str) and len(value) > _LONGEST_FIELD]:
        raise ValueError(f"{long[0]}: is longer than {_LONGEST_FIELD:,} characters")
    if not source.title and not source.name:
        if not (name := name or own_id):
            raise ValueError('a document needs a "title" or an "id"')
        source = source.model_copy(update={"name": name})
    return Document(id=key, source=source, sections=reading.sections)


def _id_of(given: object) -> str | None:
    if given is None:
        return None
    if type(given) not in (str, int) or len(key := str(given).strip()) > MAX_ID_LENGTH or not key.isprintable():
        raise ValueError(f"id: should be one line of text, of at most {MAX_ID_LENGTH} characters")
    return key or None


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
