"""The citation in the YAML at the top of a text or Markdown file."""

import re
from collections.abc import Mapping

import yaml

from orchestrator.library.reading import byline, filled, year_in

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w-]{1,40}:)((?:.*\n){1,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELDS = ("id", "name", "title", "year", "url", "tier")


def split_front_matter(text: str) -> tuple[dict[str, object], str]:
    """The citation, and the text with blank lines in its place, so that lines keep their numbers."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, text
    try:
        loaded = yaml.load(found[1], yaml.BaseLoader)  # which makes nothing but strings, lists and dicts
    except (yaml.YAMLError, RecursionError) as error:
        line = text.count("\n", 0, found.start(1)) + 1 + getattr(getattr(error, "problem_mark", None), "line", 0)
        raise ValueError(
            f"line {line}: the front matter is not YAML; a value with a colon needs quotation marks"
        ) from None
    given = {key.lower(): value for key, value in loaded.items()} if isinstance(loaded, dict) else {}
    if wrong := [key for key in (*_FIELDS, "date") if not isinstance(given.get(key, ""), str)]:
        raise ValueError(f"front matter: {wrong[0]} should be text")
    fields = filled(
        year=year_in(given.get("date")),
        author=byline(_names(given.get("author") or given.get("authors"))),
        derived_from=_names(given.get("derived_from")),
    )
    fields |= filled(**{key: given.get(key) for key in _FIELDS})
    return fields, "\n" * found[0].count("\n") + text[found.end() :]


def _names(given: object) -> list[str]:
    entries = given if isinstance(given, list) else [given]
    names = (entry.get("name") if isinstance(entry, Mapping) else entry for entry in entries)
    return [name for name in names if isinstance(name, str) and name]
