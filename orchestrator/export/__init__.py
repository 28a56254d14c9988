"""The export formats, one to a module. Each yields its output piece by piece."""

from orchestrator.export.rows import json_line

__all__ = ["json_line"]
