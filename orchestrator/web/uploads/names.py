"""The name of an uploaded file."""

import re

from orchestrator.text import clip, mend


def plain_name(sent: str) -> str:
    """Never a path. Some browsers send the folders too, and all send a quotation mark as %22."""
    name = mend(re.split(r"[/\\]", sent)[-1]).replace("%22", '"').strip() or "the file"
    return name if len(name) <= 120 else clip(name, 110) + name[-10:]
