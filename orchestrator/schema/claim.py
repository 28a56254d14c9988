"""A claim and its sources, as an agent hands them in."""

import datetime
import json
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.text import tidy

_SHARE = re.compile(r"(\d{0,30}[.,]?\d{1,30}(?:[eE][+-]?\d\d?)?) ?(%?)")
# A spreadsheet writes TRUE and FALSE in its own language, and people tick a box with an x.
_TRUE = ("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "ja", "oui", "sí", "x", "✓", "1.0")
_FALSE = ("falsch", "faux", "falso", "onwaar", "nein", "non", "0.0")
_NAME, _META = {"name"}, attrgetter("meta")
_LONGEST_SHARED = 500  # characters of a source's name
_JSON_LIST, _JSON_OF_SOURCES = re.compile(r'\s*(\[\s*[]"{]|\{)'), re.compile(r'\s*(\["|\[?\{)')
_FLAGS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)


def _text(value: object) -> object:
    if isinstance(value, str):
        return value.strip() or None
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Decimal | datetime.date):
        return str(value)
    if isinstance(value, list):
        raise ValueError("should be one text: make a claim of each value, or join a list of names with semicolons")
    return value


def as_list(value: object, *, split: bool = True) -> object:
    """A list, or the ways in which a table's cell holds one. A single name may hold a semicolon, and is not split."""
    if not isinstance(value, str):
        return [value] if not isinstance(value, list) and isinstance(value, (Mapping, Frozen, int)) else value
    if (_JSON_LIST if split else _JSON_OF_SOURCES).match(value):
        try:
            return as_list(json.loads(value))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"starts like JSON but is not: {error}") from None
    return [part for part in value.split(";") if part.strip()] if split else [value]


def is_a_name(source: object) -> bool:
    """Whether a source is given as a bare name, with nothing in it that could be JSON."""
    return type(source) is str and source.lstrip()[:1] not in "[{"


def _year(value: object) -> object:
    text = _text(value)
    if isinstance(text, str) and re.fullmatch(r"-?[1-9]\d{0,3}(\.0)?", text):
        return int(float(text))
    return text


def _flag_or_text(value: object) -> object:
    text = _text(value)
    return {"true": True, "false": None}.get(text.lower(), text) if isinstance(text, str) else text


def _flag(value: object) -> object:
    return _FLAGS.get(value.strip().lower(), value.strip()) if isinstance(value, str) else value


def _share(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number from 0 to 1")
    if isinstance(value, str) and (found := _SHARE.fullmatch(tidy(value))):
        return float(Decimal(found[1].replace(",", ".")) / (100 if found[2] else 1))
    if isinstance(value, str):
        raise ValueError("should be a number from 0 to 1, or a percentage such as 80%")
    return value


def _sort_fields(given: Mapping[str, Any], known: frozenset[str]) -> dict[str, Any]:
    """Drop blank fields, and move unknown ones to `meta`."""
    filled = {key: value for key, value in given.items() if value is not None and value != ""}
    if "meta" not in filled and filled.keys() <= known:
        return filled
    fields = {key: value for key, value in filled.items() if key in known}
    meta = fields.pop("meta", {})
    if isinstance(meta, str) and meta.lstrip().startswith("{"):
        meta = as_list(meta)[0]  # type: ignore[index]
    if not isinstance(meta, Mapping):
        meta = {"meta": meta}
    meta = {**{str(key): value for key, value in filled.items() if key not in known}, **meta}
    return fields | {"meta": meta} if meta else fields


Text = Annotated[str | None, BeforeValidator(_text)]
Flag = Annotated[bool, BeforeValidator(_flag)]
Names = Annotated[tuple[Annotated[str, BeforeValidator(_text)], ...], BeforeValidator(as_list)]


class Source(Frozen):
    """Where a claim comes from: a bare name, or the parts of a citation."""

    name: Text = None
    """What to call it. The configuration may complete a source of this name."""
    author: Text = None
    """Who wrote it."""
    title: Text = None
    """The title of the work."""
    year: Annotated[int | str | None, BeforeValidator(_year)] = None
    """When it was written: a number, negative for BCE, or a date such as `50 BCE`."""
    date: Annotated[str | int | None, SPARSE] = None
    """The day on which it was written, from which a date such as `yesterday` is counted."""
    locator: Text = None
    """The page, chapter or theorem."""
    url: Text = None
    """It is stored, and never fetched."""
    tier: Text = None
    """The kind of source, as the rubric names it. By default, the claim's `tier`."""
    passage: Text = None
    """The words that bear the claim out."""
    paraphrase: Annotated[bool | str | None, BeforeValidator(_flag_or_text)] = None
    """True if the passage is not exact; or the paraphrase itself."""
    derived_from: Names = ()
    """The sources that it repeats, with which it counts as one."""
    meta: dict[str, JsonValue] = Field(default_factory=dict)
    """Anything else. Unknown fields go here."""

    @model_validator(mode="before")
    @classmethod
    def _from_name_or_fields(cls, given: object) -> object:
        if isinstance(given, (str, int)):
            return {"name": given}
        if not isinstance(given, Mapping):
            return given
        date = given.get("date")
        if isinstance(date, datetime.date):
            given = {**given, "date": date.isoformat()}
        elif date is not None and type(date) not in (str, int):  # such as the parts of a date in CSL-JSON
            return _sort_fields(given, SOURCE_FIELDS - {"date"})
        return _sort_fields(given, SOURCE_FIELDS)

    @property
    def written_on(self) -> str | None:
        """Its date. Ledgers from before that was a field have it in `meta`."""
        date = self.date or self.meta.get("date")
        return str(date) if isinstance(date, str | int) else None

    @property
    def label(self) -> str:
        """What to call it; empty if it names nothing."""
        return self.name or ", ".join(filter(None, [self.author, self.title])) or self.url or ""

    @property
    def is_bare(self) -> bool:
        """Whether it was given by a name at most."""
        return self.__pydantic_fields_set__ <= _NAME

    @property
    def fully_cited(self) -> bool:
        return bool(self.author and self.title and self.year)


@lru_cache(maxsize=16384)
def _named_source(name: str) -> Source:
    """One object for all the restored claims that cite this bare name. Those that a user makes share none."""
    return Source.unchecked({"name": name})


def _restored_source(fields: Mapping[str, Any]) -> Source:
    if len(fields) == 1 and "name" in fields and len(fields["name"]) <= _LONGEST_SHARED:
        return _named_source(fields["name"])
    if "derived_from" in fields:
        fields = {**fields, "derived_from": tuple(fields["derived_from"])}
    return Source.unchecked(fields)


class Claim(Frozen):
    """One statement by one agent: `text`, or all of `subject`, `predicate` and `object`."""

    id: Text = None
    """The caller's name for it; by default, a hash of its content. It cannot be reused for other content."""
    agent: Text = None
    """Who made it."""
    text: Text = None
    """The statement as a sentence."""
    subject: Text = None
    """Who or what it is about."""
    predicate: Text = None
    """The property, such as `date of death`."""
    object: Text = None
    """The one value. A triple with none, or with only a mark such as `?`, is skipped."""
    subject_id: Annotated[Text, SPARSE] = None
    """An outside identifier of the subject, such as `Q1048`, `viaf:286265178` or a URI."""
    object_id: Annotated[Text, SPARSE] = None
    """One of the object."""
    valid_from: Text = None
    """The date from which it holds."""
    valid_to: Text = None
    """The date until which it holds."""
    sources: Annotated[tuple[Source, ...], BeforeValidator(as_list)] = ()
    """Citations or bare names. In one string, semicolons part the names."""
    tier: Text = None
    """For the sources that give none: a tier of the rubric, such as `primary`. An unknown one gets a warning."""
    modifiers: Names = ()
    """Modifiers of the rubric, such as `weak_consensus`. In one string, semicolons part them."""
    confidence: Annotated[Annotated[float, Field(ge=0, le=1)] | None, BeforeValidator(_share)] = None
    """From 0 to 1, or a string such as `80%`. It counts only where no source has a tier."""
    facet: Text = None
    """The field of expertise, such as `military`, which picks its advocate."""
    exclusive: Flag = False
    """True if no other value can hold at the same time."""
    premises: Names = ()
    """The ids of the claims that it follows from."""
    reasoning: Text = None
    """How it follows, or why it is believed."""
    explicit_reasoning: Flag = False
    """True asks for a CRMinf reasoning chain on export."""
    meta: dict[str, JsonValue] = Field(default_factory=dict)
    """Anything else. Unknown fields go here."""

    @model_validator(mode="before")
    @classmethod
    def _from_fields(cls, given: Any) -> Any:
        if not isinstance(given, (dict, Mapping)):  # the first is much quicker to tell
            return given
        fields = _sort_fields(given, CLAIM_FIELDS)
        if (source := fields.pop("source", None)) is not None:
            others = as_list(fields.get("sources", []))
            if isinstance(others, list | tuple):
                first = as_list(source, split=False)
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

    @classmethod
    def restored(cls, fields: Mapping[str, Any]) -> Self:
        """From the JSON of a valid claim, less its defaults, as a ledger holds it. It is not validated again."""
        values = {**fields}
        if "sources" in values:
            values["sources"] = tuple(map(_restored_source, values["sources"]))
        for name in ("modifiers", "premises"):
            if name in values:
                values[name] = tuple(values[name])
        return cls.unchecked(values)

    @property
    def has_prose(self) -> bool:
        """Whether there is anything in it for the text models to read."""
        return bool(self.text) or any(source.passage for source in self.sources)

    @property
    def is_triple(self) -> bool:
        return bool(self.subject and self.predicate and self.object)

    @property
    def is_edge(self) -> bool:
        """Whether it is a sentence about two things, as an edge with a description and no predicate is."""
        return bool(self.text and self.subject and self.object and not self.predicate)

    def content(self) -> dict[str, Any]:
        """What it says, without its id. Defaults are left out so that a new field changes no hash."""
        content = self.model_dump(mode="json", exclude_defaults=True, exclude={"id"})
        for source in content.get("sources", ()):
            # Stored claims have a source's date in `meta`, and must keep their ids when they are sent again.
            if "date" in source and "date" not in source.get("meta", ()):
                source.setdefault("meta", {})["date"] = source.pop("date")
        for field in ("subject_id", "object_id"):  # likewise
            if field in content and field not in content.get("meta", ()):
                content.setdefault("meta", {})[field] = content.pop(field)
        return content

    @property
    def identifiers(self) -> tuple[str | None, str | None]:
        """Of its subject and its object."""
        if self.meta:
            return self.identifier("subject_id"), self.identifier("object_id")
        return self.subject_id, self.object_id

    def identifier(self, field: Literal["subject_id", "object_id"]) -> str | None:
        """Ledgers from before these were fields have them in `meta`."""
        given = getattr(self, field) or (self.meta.get(field) if self.meta else None)
        return str(given) if isinstance(given, str | int) else None


def has_meta(claim: Claim) -> bool:
    return bool(claim.meta) or any(map(_META, claim.sources))


SOURCE_FIELDS = frozenset(Source.model_fields)
CLAIM_FIELDS = frozenset(Claim.model_fields) | {"source"}
TEXT_FIELDS = frozenset(name for name, field in Claim.model_fields.items() if BeforeValidator(_text) in field.metadata)
