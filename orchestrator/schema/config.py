"""The contents of `debate.toml`."""

import re
from functools import cached_property, lru_cache
from typing import Literal, Self

from pydantic import Field, model_validator

from orchestrator.schema.base import Frozen
from orchestrator.schema.calls import CallRules, Models, Price
from orchestrator.schema.claim import SOURCE_FIELDS, Source
from orchestrator.text import fold, nearest, tidy

Kind = Literal["date", "time", "number", "name", "names", "id", "text", "place"]


_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[^\W\d])-(?=[^\W\d])")
_OPENING = re.compile(r"^(?:(?:is|was|are|were|has|had|have)(?: been)? )?(?:(?:an?|the) )?(?!(?:an?|the|been)$)(?=\w)")


@lru_cache(maxsize=4096)
def predicate_key(name: str) -> str:
    """Its form: `birthDate`, `BIRTH_DATE` and `has birth date` have one."""
    return _OPENING.sub("", fold(_BETWEEN_WORDS.sub(" ", name)))


class Predicate(Frozen):
    values: Literal["one", "many"] | None = None
    kind: Kind | None = None
    wordings: tuple[str, ...] = ()
    by_value: tuple[str, ...] = ()  # wordings that mean it only when the value is of its kind
    inverse: str | None = None
    wikidata: str | None = None
    places: Literal["in", "around"] | None = None  # whether its value is a place that the subject lies in, or around


class Formats(Frozen):
    """How to read what could be read in two ways."""

    dates: Literal["day-first", "month-first"] | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None  # of text files; UTF-8 by default


class TextModelChoice(Frozen):
    """Each is a model's name on the Hugging Face hub, which may end in @REVISION, or a folder that holds it."""

    embedder: str = "Xenova/all-MiniLM-L6-v2"
    nli: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    words_only: bool = False


class Config(Frozen):
    predicates: dict[str, Predicate] = Field(default_factory=dict)
    aliases: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    sources: dict[str, Source] = Field(default_factory=dict)
    formats: Formats = Formats()
    columns: dict[str, str] = Field(default_factory=dict)  # a column's name in the file: the field that it holds
    sentences: TextModelChoice = TextModelChoice()
    notation: str | None = None
    rubric: str | None = None
    folder: str | None = None
    models: Models = Models()
    calls: CallRules = CallRules()
    prices: dict[str, Price] = Field(default_factory=dict)
    tracing: bool = False  # whether runs go to LangSmith when its variables say so, outside a caller's own trace

    @model_validator(mode="after")
    def _is_unambiguous(self) -> Self:
        seen: dict[str, str] = {}
        for name in self.predicates:
            first = seen.setdefault(predicate_key(name), name)
            if self.predicates[first] != self.predicates[name]:
                raise ValueError(f'predicates."{name}": is declared twice, also as "{first}"')
        owners: dict[str, str] = {}
        for name, others in self.aliases.items():
            for alias in (name, *others):
                if (owner := owners.setdefault(fold(alias), name)) != name:
                    raise ValueError(f'aliases."{name}": "{alias}" already stands for "{owner}"')
        for name, source in self.sources.items():
            for key in source.meta:
                hint = nearest(key, SOURCE_FIELDS)
                raise ValueError(f'sources."{name}".{key}: no such key; the nearest is {hint}')
        return self

    @cached_property
    def _canonical_names(self) -> dict[str, str]:
        return {fold(alias): name for name, others in self.aliases.items() for alias in others}

    def canonical(self, name: str) -> str:
        """The name that an alias stands for; any other name as it is."""
        return self._canonical_names.get(fold(name), name) if self.aliases else name

    def names_of(self, name: str) -> tuple[str, ...]:
        """The name as it is, and then its aliases."""
        canonical = self.canonical(name)
        return tuple(dict.fromkeys((name, canonical, *self.aliases.get(canonical, ()))))

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        names = sorted({tidy(n) for name, others in self.aliases.items() for n in (name, *others)}, key=len)
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, reversed(names)))})(?!\w| [A-Z\d])")

    def with_canonical_names(self, sentence: str) -> str:
        """Case counts here, and an alias that starts a longer name is left: `Gordian` in `Gordian III`."""
        return self._any_name.sub(lambda found: self.canonical(found[0]), tidy(sentence)) if self.aliases else sentence
