"""A page as one file, which needs no server and may load nothing."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence

from orchestrator.web.html.assets import assets
from orchestrator.web.html.environment import render

_STYLES = ("site.css", "parts.css")


def document(
    part: str, title: str, views: Sequence[object], styles: Sequence[str] = ("topic.css", "debate.css")
) -> str:
    """The template `part`, once for each view."""
    style, script = "\n".join(assets()[name].text for name in (*_STYLES, *styles)), assets()["replay.js"].text
    policy = (
        f"default-src 'none'; style-src {_allowing(style)}; script-src {_allowing(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return render(
        "document.html", served=False, part=part, title=title, views=views, style=style, script=script, policy=policy
    )


def _allowing(inline: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
