"""The rubric's names, for a reader who has never seen it."""

import re

from orchestrator.schema.rubric import Rubric


def spoken(text: str, rubric: Rubric) -> str:
    """With spaces in the names of tiers and modifiers. A modifier is quoted, since it seldom fits the grammar."""

    def plainly(found: re.Match[str]) -> str:
        name, words = found[0], found[0].replace("_", " ")
        return f"“{words}”" if name in rubric.modifiers else words if name in rubric.tiers else name

    return re.sub(r"\b[^\W_]+_\w+", plainly, text)
