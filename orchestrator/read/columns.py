"""Which field of a claim each column, or key of a JSON object, holds."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import lru_cache
from typing import Any

from orchestrator.errors import ClaimError, SettingsError
from orchestrator.read.familiar import STATING_KEYS, TRIPLE, column_key, familiar_fields
from orchestrator.schema.claim import CLAIM_FIELDS, SOURCE_FIELDS, as_list, is_a_name
from orchestrator.text import clip, listing, nearest

INIT_HINT = "if the fields go by other names, `debate init FILE` drafts the [columns] of a debate.toml that map them"

OF_PREDICATE = "predicate."  # then its name: the column holds that predicate's values
_LISTS = ("source", "sources", "modifiers", "source.derived_from")
_PART = "source."
_STATING = frozenset({"text", *TRIPLE[1:]})
_TARGETS = sorted(CLAIM_FIELDS | {_PART + name for name in SOURCE_FIELDS - {"meta"}})


_CLAIM_KEYS = {column_key(name): name for name in CLAIM_FIELDS}
_SOURCE_KEYS = {column_key(name): name for name in SOURCE_FIELDS}
_TARGET_KEYS = {column_key(name): name for name in _TARGETS}


def states_a_claim(fields: Iterable[str | None]) -> bool:
    present = set(fields)
    return "text" in present or present.issuperset(TRIPLE) or ("subject" in present and any(map(_predicate, present)))


def _predicate(field: str | None) -> str | None:
    return field.removeprefix(OF_PREDICATE).strip() if field and field.startswith(OF_PREDICATE) else None


class Columns:
    def __init__(self, configured: Mapping[str, str]) -> None:
        chosen: dict[str, str] = {}
        for name, target in configured.items():
            if (field := target if _predicate(target) else _TARGET_KEYS.get(column_key(target))) is None:
                hint = _PART + target if target in SOURCE_FIELDS else nearest(target, _TARGETS)
                raise SettingsError(
                    f'columns."{name}": "{target}" is no field; the nearest is {hint}. Write COLUMN = "FIELD", '
                    f'or COLUMN = "{OF_PREDICATE}NAME" if it holds the values of one predicate'
                )
            if chosen.setdefault(column_key(name), field) != field:
                raise SettingsError(f'columns."{name}": is given twice, in two spellings')
        self._ignored = {key for key, field in chosen.items() if field == "meta"}
        self._fields = {key: field for key, field in (_CLAIM_KEYS | chosen).items() if key not in self._ignored}
        self._has_predicates = any(map(_predicate, chosen.values()))
        self.familiar: dict[str, str] = {}  # the columns that are read only because their names are familiar
        self._names: tuple[str, ...] = ()  # those that it is among
        self._renaming: list[str] | None = None  # the key of each in a claim, if no more has to be done
        self._beside = lru_cache(maxsize=256)(self._with_familiar)

    def among(self, names: Iterable[str]) -> "Columns":
        """With the familiar ones among these names. What such a name means depends on those beside it."""
        return self._beside(tuple(names))

    def of_record(self, record: Mapping[str, Any]) -> "Columns":
        """As `among`. A list or an object in JSON is not the text that a familiar name would stand for."""
        columns = self._beside(tuple(record))
        if not columns.familiar:
            return columns
        nested = [
            name
            for name, field in columns.familiar.items()
            if isinstance(record[name], dict | list) and field not in _LISTS
        ]
        return self.among(name for name in record if name not in nested) if nested else columns

    def _with_familiar(self, names: tuple[str, ...]) -> "Columns":
        held = set(filter(None, map(self.field, names)))
        free = (name for name in names if not self.is_settled(name))
        wider = copy(self)
        wider.familiar = familiar_fields(free, held, has_statement=states_a_claim(held))
        wider._names, wider._renaming = names, wider._keys_for(names)
        return wider

    def _keys_for(self, names: tuple[str, ...]) -> list[str] | None:
        """None unless each holds a whole field of its own, or goes to meta under its name."""
        keys = [self.field(name) or name for name in names]
        are_whole = all(
            key in CLAIM_FIELDS if self.field(name) else column_key(name) not in _CLAIM_KEYS
            for name, key in zip(names, keys, strict=True)
        )
        is_enough = are_whole and len(set(keys)) == len(keys) and "sources" not in keys
        return keys if is_enough and not _STATING.isdisjoint(keys) else None

    def field(self, name: str) -> str | None:
        return self._fields.get(column_key(name)) or self.familiar.get(name)

    def is_settled(self, name: str) -> bool:
        return bool(self.field(name)) or column_key(name) in self._ignored

    def header_rank(self, cells: list[str]) -> int:
        """0 unless the cells name a claim's fields. A lone `text` may be a title, or split by the wrong separator."""
        if not any(key in self._fields or key in STATING_KEYS for key in map(column_key, cells)):
            return 0
        fields = set(filter(None, map(self._with_familiar(tuple(cells)).field, cells)))
        return 1 + (len(fields) > 1) + (len(cells) > 1) if states_a_claim(fields) else 0

    def clash(self, names: Iterable[str]) -> str | None:
        """Why these names cannot stand side by side, if they cannot."""
        holders: dict[str | None, str] = {}
        for name in names:
            field = self.field(name)
            if field in holders and field not in (None, "source") and not _predicate(field):
                if column_key(name) == column_key(holders[field]):
                    return f'the column "{name}" appears twice'
                return f'"{holders[field]}" and "{name}" both hold {field}; under [columns], map one of them to "meta"'
            holders[field] = name
        return None

    def claims(self, record: Mapping[str, Any]) -> list[dict[str, Any]]:
        """The record's own claim, and one for each column of a predicate. Raises ClaimError."""
        if self._renaming and tuple(record) == self._names:
            fields = dict(zip(self._renaming, record.values(), strict=True))
            if is_a_name(source := fields.pop("source", "")):
                fields["sources"] = [source]
            if "sources" in fields or source in (None, ""):
                return [fields]
        cells = [name for name in record if _predicate(self.field(name))] if self._has_predicates else ()
        if not cells:
            return [self._claim(record, {})]
        rest = {name: value for name, value in record.items() if name not in cells}
        shared = {name: value for name, value in rest.items() if self.field(name) not in _STATING}
        claims = [self._claim(rest, {})] if states_a_claim(map(self.field, rest)) else []
        for name in cells:
            claim = self._claim(shared, {"predicate": _predicate(self.field(name)), "object": record[name]})
            claims.append(claim | {"id": f"{claim['id']}/{name}"} if claim.get("id") else claim)
        return claims

    def _claim(self, record: Mapping[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
        """Adds the record to `fields`, with each field under its own name."""
        set_aside: dict[str, Any] = {}
        parts, sources = {}, []
        left_out = self._parts_without_a_place(record) if self.familiar else ()
        for name, value in record.items():
            field = self.field(name)
            if field is None or name in left_out:
                (set_aside if column_key(name) in _CLAIM_KEYS else fields)[name] = value
            elif field == "source":
                sources += [value] * (value not in (None, ""))
            elif field.startswith(_PART):
                parts[field.removeprefix(_PART)] = value
            elif field != name and (field in fields or (field in record and self.field(field) == field)):
                fields[name] = value  # a second key for one field stays what it was, and so goes to meta
            else:
                fields[field] = value
        if _STATING.isdisjoint(fields) and fields.keys() - CLAIM_FIELDS:
            if record.get("format") == "debate-transcript":
                raise ClaimError("this is a transcript: `debate show` reads it, and `debate replay` checks it")
            found = listing((f'"{clip(name, 30)}"' for name in record), 6)
            raise ClaimError(f"a claim needs text, or subject, predicate and object; this has {found}: {INIT_HINT}")
        if set_aside:
            fields["columns"] = set_aside  # for meta, where they are not taken for misspelled fields
        return fields | _sources(sources, fields.get("sources"), parts)

    def _parts_without_a_place(self, record: Mapping[str, Any]) -> list[str]:
        """Nothing says whose page or quotation it is in a row of several sources, so it is only kept under meta."""
        parts = [name for name, field in self.familiar.items() if field.startswith(_PART)]
        single = [value for name, value in record.items() if self.field(name) == "source" and value not in (None, "")]
        several = next((value for name, value in record.items() if self.field(name) == "sources"), None)
        return parts if parts and len(_sources(single, several, {}).get("sources", ())) > 1 else []


def _sources(single: list[Any], several: Any, parts: dict[str, Any]) -> dict[str, Any]:
    """The row's sources, the first of them completed by the columns that hold its parts."""
    try:
        listed = [*(source for cell in single for source in _items(cell, False)), *_items(several, True)]
    except ValueError as error:
        raise ClaimError(f"sources: {error}") from None
    listed = [_respelled(source) if isinstance(source, dict) else source for source in listed]
    if given := {part: value for part, value in parts.items() if value not in (None, "")}:
        if len(listed) > 1:
            raise ClaimError(f"{listing(given)}: the row names {len(listed)} sources; give each a row of its own")
        first = listed[0] if listed else {}
        listed = [given | (first if isinstance(first, dict) else {"name": first})]
    return {"sources": listed} if listed else {}


def _items(cell: Any, split: bool) -> list[Any]:
    items = as_list(cell, split=split)
    return items if isinstance(items, list) else [items] * (items is not None)


def _respelled(source: dict[str, Any]) -> dict[str, Any]:
    fields = {name: _SOURCE_KEYS.get(column_key(name), name) for name in source}
    return {name if fields[name] in source else fields[name]: value for name, value in source.items()}
