"""Messages that were worded for someone at a terminal, for someone who has none."""

import re

from orchestrator.read.columns import INIT_HINT
from orchestrator.text import clip

_ADVICE = {
    r"no header with a column named text, or columns named subject, predicate and object": "no row names the columns",
    re.escape(INIT_HINT): "each column needs a name",
    r'in a table, map it under \[columns\] as "source\.\w+", or run debate init': "say so in the step Columns",
    r"\(in debate\.toml, under \[formats\], set dates [^)]*\)": "(say under Settings whether the day comes first)",
    r"\(in debate\.toml, under \[formats\], set decimal [^)]*\)": "(choose the decimal mark under Settings)",
    r'under \[columns\], map one of them to "meta"': "rename or remove one of them",
    r"say so under \[aliases\]": "add it as an alias under Settings",
    r"(no tier given: .*); the nearest known tier is \w+": r"\1; a source can be given its tier under Settings",
    r"name its folder instead": "upload its whole folder as a zip file instead",
    r'run it with --replace --document (".*")': r"give it the name \1, and upload it with “Replace” ticked",
    "run it again with --replace": "upload it again with “Replace” ticked",
    "run it with --replace": "upload it with “Replace” ticked; if it is another file, give it another name",
}


def for_the_browser(message: str) -> str:
    for advice, instead in _ADVICE.items():
        message = re.sub(advice, instead, message)
    return clip(message, 600)
