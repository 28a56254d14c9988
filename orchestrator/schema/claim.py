"""A claim and its sources, as an agent hands them in."""

import datetime
import json
import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from orchestrator.schema.base import Frozen


def _text(value: object) -> object:
    if isinstance(value, str):
        return value.strip() or None
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Decimal | datetime.date):
        return str(value)
    return value


def _list(value: object) -> object:
    """A list, or the ways in which a table's cell holds one."""
    if not isinstance(value, str):
        return [value] if isinstance(value, Mapping | Frozen | int) else value
    if re.match(r'\s*(\[\s*[]"{]|\{)', value):
        try:
            return _list(json.loads(value))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"starts like JSON but is not: {error}") from None
    return [part for part in value.split(";") if part.strip()]


def _year(value: object) -> object:
    text = _text(value)
    if isinstance(text, str) and re.fullmatch(r"-?[1-9]\d{0,3}(\.0)?", text):
        return int(float(text))
    return text


def _flag_or_text(value: object) -> object:
    text = _text(value)
    return {"true": True, "false": None}.get(text.lower(), text) if isinstance(text, str) else text


def _share(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number from 0 to 1")
    if isinstance(value, str) and (found := re.fullmatch(r"\s*(\d*[.,]?\d+)\s*(%?)\s*", value)):
        return float(Decimal(found[1].replace(",", ".")) / (100 if found[2] else 1))
    return value


def _sort_fields(given: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """Drop blank fields, and move unknown ones to `meta`."""
    filled = {key: value for key, value in given.items() if value is not None and value != ""}
    fields = {key: value for key, value in filled.items() if key in known}
    meta = fields.pop("meta", {})
    if isinstance(meta, str) and meta.lstrip().startswith("{"):
        meta = _list(meta)[0]  # type: ignore[index]
    if not isinstance(meta, Mapping):
        meta = {"meta": meta}
    meta = {**{str(key): value for key, value in filled.items() if key not in known}, **meta}
    return fields | {"meta": meta} if meta else fields


Text = Annotated[str | None, BeforeValidator(_text)]
Names = Annotated[tuple[Annotated[str, BeforeValidator(_text)], ...], BeforeValidator(_list)]


class Source(Frozen):
    """Where a claim comes from: a bare name, or the parts of a citation."""

    name: Text = None
    author: Text = None
    title: Text = None
    year: Annotated[int | str | None, BeforeValidator(_year)] = None
    locator: Text = None
    url: Text = None
    tier: Text = None
    passage: Text = None
    paraphrase: Annotated[bool | str | None, BeforeValidator(_flag_or_text)] = None
    derived_from: Names = ()
    meta: dict[str, JsonValue] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_name_or_fields(cls, given: object) -> object:
        if isinstance(given, str | int):
            return {"name": given}
        return _sort_fields(given, SOURCE_FIELDS) if isinstance(given, Mapping) else given

    @property
    def label(self) -> str:
        """What to call it; empty if it names nothing."""
        return self.name or ", ".join(filter(None, [self.author, self.title])) or self.url or ""

    @property
    def fully_cited(self) -> bool:
        return bool(self.author and self.title and self.year)


class Claim(Frozen):
    """One statement by one agent: `text`, or all of `subject`, `predicate` and `object`."""

    id: Text = None
    agent: Text = None
    text: Text = None
    subject: Text = None
    predicate: Text = None
    object: Text = None
    valid_from: Text = None
    valid_to: Text = None
    sources: Annotated[tuple[Source, ...], BeforeValidator(_list)] = ()
    tier: Text = None
    modifiers: Names = ()
    confidence: Annotated[Annotated[float, Field(ge=0, le=1)] | None, BeforeValidator(_share)] = None
    facet: Text = None
    exclusive: bool = False
    premises: Names = ()
    reasoning: Text = None
    explicit_reasoning: bool = False
    meta: dict[str, JsonValue] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_fields(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        fields = _sort_fields(given, CLAIM_FIELDS)
        if (source := fields.pop("source", None)) is not None:
            others = _list(fields.get("sources", []))
            if isinstance(others, list | tuple):
                # A single name may hold a semicolon, so only JSON is unpacked here.
                is_json = isinstance(source, str) and source.lstrip().startswith(("{", '["', "[{"))
                first: Any = _list(source) if is_json or not isinstance(source, str) else [source]
                fields["sources"] = [*first, *others] if isinstance(first, list | tuple) else first
        return fields

    @model_validator(mode="after")
    def _states_something(self) -> Self:
        if not self.text and not self.is_triple:
            missing = [name for name in ("subject", "predicate", "object") if not getattr(self, name)]
            raise ValueError(
                f"a claim needs text, or subject, predicate and object; this has no {' or '.join(missing)}"
            )
        return self

    @property
    def is_triple(self) -> bool:
        return bool(self.subject and self.predicate and self.object)

    def content(self) -> dict[str, Any]:
        """What it says, without its id. Defaults are left out so that a new field changes no hash."""
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"id"})


SOURCE_FIELDS = frozenset(Source.model_fields)
CLAIM_FIELDS = frozenset(Claim.model_fields) | {"source"}
