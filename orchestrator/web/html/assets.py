"""The stylesheets, scripts and icon."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from orchestrator.text import digest

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Asset(NamedTuple):
    text: str
    media_type: str


@cache
def assets() -> dict[str, Asset]:
    """By name of file."""
    return {
        path.name: Asset(path.read_text(encoding="utf-8"), _MEDIA_TYPES[path.suffix])
        for path in Path(__file__).with_name("static").iterdir()
        if path.suffix in _MEDIA_TYPES
    }


@cache
def static_url(name: str) -> str:
    """It changes with the content, so that a browser may keep the file."""
    return f"/static/{name}?v={digest(assets()[name].text)[:8]}"
