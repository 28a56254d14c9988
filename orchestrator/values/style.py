"""The settings that bear on how a value is read."""

from typing import NamedTuple

from orchestrator.schema.config import Formats


class Style(NamedTuple):
    approximate_years: int
    formats: Formats = Formats()
