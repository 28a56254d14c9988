"""The names of columns that are read with no configuration, because they can hardly mean anything else."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from orchestrator.schema.claim import SOURCE_FIELDS
from orchestrator.text import fold, words

TRIPLE = ("subject", "predicate", "object")

# For each field, the likeliest name first.
FAMILIAR = {
    "subject": "entity subj person who item name head subjekt sujet sujeto",
    "predicate": "property attribute relation relationship pred prop field prädikat eigenschaft merkmal attribut "
    "prédicat propriété predicado propiedad",
    "object": "value val obj tail objekt wert objet valeur objeto valor",
    "text": "claim statement sentence assertion claimtext aussage satz affirmation afirmación",
    "source": "sourcename citation reference ref cite cited citedin src quelle fuente fonte bron",
    "sources": "citations references refs quellen fuentes",
    "tier": "sourcetier",
    "valid_from": "validsince",
    "valid_to": "validuntil",
    "modifiers": "modifier",
    "source.passage": "passage quote quotation excerpt snippet zitat",
    "source.author": "author authors autor auteur",
    "source.title": "title titel titre",
    "source.year": "publicationyear yearofpublication pubyear yearpublished year jahr",
    "source.locator": "locator page pages pageno pagenumber pp folio seite",
    "source.url": "url link weblink",
    "source.derived_from": "derivedfrom copiedfrom",
    "source.paraphrase": "paraphrase",
}
# Alone, a year may be the event's and a title the person's. Beside other parts of a citation they are the source's.
_NEEDS_ONE_OF = {
    **dict.fromkeys(("year", "jahr"), ("source.author", "source.title", "source.locator", "source.passage")),
    **dict.fromkeys(("title", "titel", "titre"), ("source.author", "source.year", "source.locator", "source.passage")),
}
_NUMBERED_SOURCE = re.compile(r"(?:source|citation|reference|ref)\d\d?")


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """The form in which `Valid From`, `validFrom` and `valid_from` are equal."""
    return "".join(words(name)) or fold(name)


def _keys(field: str) -> list[str]:
    names = FAMILIAR.get(field, "").split()
    if field.startswith("source."):
        names = [field, *(f"source {name}" for name in names), *names]
    return list(map(column_key, names))


_KEYS = {field: _keys(field) for field in (*FAMILIAR, *(f"source.{part}" for part in sorted(SOURCE_FIELDS)))}
del _KEYS["source.name"], _KEYS["source.meta"], _KEYS["source.tier"]
STATING_KEYS = frozenset(key for field in ("text", *TRIPLE) for key in _KEYS[field])


def familiar_fields(free: Iterable[str], held: Collection[str], *, has_statement: bool) -> dict[str, str]:
    """The field of each free column that has a familiar name. A field that another column holds is left to that."""
    names = {column_key(name): name for name in reversed(list(free))}
    found = {
        field: key
        for field, keys in _KEYS.items()
        if field not in held and (key := next((key for key in keys if key in names), None))
    }
    present = {*held, *found}
    is_triple = present.issuperset(TRIPLE)
    unwanted = {"text"} if is_triple or has_statement else set()
    unwanted |= set() if is_triple else set(TRIPLE)
    # A reference beside a source is more often a place in it than a second witness.
    if "source" in held or "sources" in held:
        unwanted |= {"source", "sources"}
    elif "source" in found:
        unwanted.add("sources")
    unwanted |= {field for field, key in found.items() if present.isdisjoint(_NEEDS_ONE_OF.get(key, present))}
    numbered = {name: "source" for key, name in names.items() if _NUMBERED_SOURCE.fullmatch(key)}
    return {names[key]: field for field, key in found.items() if field not in unwanted} | numbered
