"""Finds the anchored rubric that a user asks for."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from orchestrator.errors import SettingsError
from orchestrator.schema.anchored import AnchoredRubric
from orchestrator.settings.files import collect, read_toml, validate
from orchestrator.settings.load import Settings
from orchestrator.text import listing

RubricSource = str | os.PathLike[str] | Mapping[str, Any]


def load_anchored(source: RubricSource, settings: Settings) -> tuple[str, AnchoredRubric]:
    """The rubric, with what to call it. A name is looked for in `rubrics/` before it is tried as a path."""
    if isinstance(source, Mapping):
        return "rubric", validate(AnchoredRubric, source, "rubric")
    known = collect("rubrics", ".toml", settings.folder)
    del known["scoring"]
    path = known.get(source) if isinstance(source, str) else None
    path = path or Path(source)
    if not path.suffix and not path.is_file():
        raise SettingsError(f'there is no rubric "{source}"; name a TOML file, or one of {listing(known, 12)}')
    return path.stem, validate(AnchoredRubric, read_toml(path), path)
