"""Which predicate a wording means, by its form, the shipped vocabulary and the user's own settings."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from orchestrator.schema.config import Config, Kind, Predicate, predicate_key
from orchestrator.schema.rubric import Matching
from orchestrator.values.kinds import read_value
from orchestrator.values.style import Style

_OF = re.compile(r"(.+) of (?:the )?(.+)")
_PREPOSITIONS = frozenset({"in", "on", "at", "to", "of", "by", "as"})
_UNDECLARED = Predicate()


class Meaning(NamedTuple):
    key: str  # the same for all its wordings
    settings: Predicate
    is_known: bool = False  # how many values it holds


NO_MEANING = Meaning("", _UNDECLARED)  # that of a sentence


@cache
def shipped() -> dict[str, Predicate]:
    entries = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
    return {name: Predicate.model_validate(entry) for name, entry in entries.items()}


@cache
def _shipped_entries() -> dict[str, Predicate]:
    return {predicate_key(name): _lenient(entry) for name, entry in shipped().items()}


class Vocabulary:
    def __init__(self, config: Config, rules: Matching, style: Style) -> None:
        self._style = style
        self._settings: dict[str, Predicate] = {}
        self._plain: dict[str, str] = {}  # wording: key
        self._by_value: dict[str, list[str]] = {}
        for key, entry in _shipped_entries().items():
            self._add(key, entry)
        for name, entry in _declarations(config, rules):
            self._declare(predicate_key(name), entry)
        for name, others in config.aliases.items():
            self._plain |= dict.fromkeys(map(predicate_key, others), self._key(predicate_key(name)))
        self._meanings = lru_cache(maxsize=16384)(self._possible_meanings)
        self.nearest = lru_cache(maxsize=4096)(self._nearest)

    def _nearest(self, key: str) -> str | None:
        """For a wording that means nothing known: a one-valued predicate that it may be a slip for."""
        if key in self._settings or key in self._by_value:
            return None
        known = [
            listed for listed, meant in self._plain.items() if self._settings.get(meant, _UNDECLARED).values == "one"
        ]
        close = process.extractOne(key, known, scorer=OSA.distance, score_cutoff=len(key) // 9)
        if close and key.rpartition(" ")[0] == close[0].rpartition(" ")[0] and key.split()[-1] in _PREPOSITIONS:
            return None  # "took place in" is no slip for "took place on"
        reordered = (listed for listed in known if " " in listed and set(listed.split()) == set(key.split()))
        found = close[0] if close else next(reordered, None)
        return found and self._plain[found]

    def meaning(self, wording: str, value: str | None = None) -> Meaning:
        plain, by_value = self._meanings(wording)
        if by_value and value is not None:
            for meaning in by_value:
                if self._is_of(meaning.settings.kind, value):
                    return meaning
        return plain

    def _possible_meanings(self, wording: str) -> tuple[Meaning, list[Meaning]]:
        """What it means by itself, and what it means with a value of the right kind."""
        key = self._key(predicate_key(wording))
        by_value = () if key in self._plain else self._by_value.get(key, ())
        return self._meaning_of(key), list(map(self._meaning_of, by_value))

    def _meaning_of(self, key: str) -> Meaning:
        settings = self._settings.get(key, _UNDECLARED)
        return Meaning(key, settings, bool(settings.values) or key in _shipped_entries())

    def _key(self, key: str) -> str:
        """`date of launch` is `launch date`."""
        turned = (found := _OF.fullmatch(key)) and f"{found[2]} {found[1]}"
        return self._plain.get(key) or self._plain.get(turned or "", key)

    def _is_of(self, kind: Kind | None, value: str) -> bool:
        if read_value(value, "date", self._style).kind == "date":
            return kind == "date"
        # "Died in battle" names no place.
        is_name = not value.removeprefix("the ")[:1].islower() and read_value(value, None, self._style).kind in (
            "text",
            "names",
        )
        return kind == "place" and is_name

    def _add(self, key: str, entry: Predicate) -> None:
        self._settings[key] = entry
        by_value = list(map(predicate_key, entry.by_value))
        self._plain |= {
            wording: key
            for wording in map(predicate_key, (key, entry.wikidata or key, *entry.wordings))
            if wording not in by_value
        }
        for wording in by_value:
            self._by_value.setdefault(wording, []).append(key)

    def _declare(self, wording: str, entry: Predicate) -> None:
        """A known wording stays with its predicate if the user says nothing else of it, and otherwise stands alone."""
        said = entry.model_dump(exclude_defaults=True)
        meant = [self._key(wording)] if self._key(wording) in self._settings else self._by_value.get(wording, [])
        agreeing = [key for key in meant if _agrees(entry, self._settings[key])]
        if wording in meant or not agreeing:
            self._add(wording, self._settings.get(wording, entry).model_copy(update=said))
        elif wording in self._by_value and entry.kind:
            self._plain[wording] = agreeing[0]
        elif wording in self._by_value:  # a value of another kind than any that is expected still counts as declared
            self._settings[wording] = entry
            self._by_value[wording] = agreeing
        else:
            self._add(agreeing[0], self._settings[agreeing[0]].model_copy(update=said))


def _lenient(entry: Predicate) -> Predicate:
    """A claim may still say that it is exclusive, and a height in unusual words is not thereby unreadable."""
    kind = entry.kind if entry.kind in ("date", "place") else None
    return entry.model_copy(update={"kind": kind, "values": "one" if entry.values == "one" else None})


def _agrees(declared: Predicate, known: Predicate) -> bool:
    return declared.values in (None, known.values or "many") and (declared.kind in (None, known.kind) or not known.kind)


def _declarations(config: Config, rules: Matching) -> Iterator[tuple[str, Predicate]]:
    yield from ((name, Predicate(values="one", kind="date")) for name in rules.one_valued_dates)
    yield from ((name, Predicate(values="one")) for name in rules.one_valued)
    yield from ((config.canonical(name), entry) for name, entry in config.predicates.items())
