"""Where the server keeps each thing. An id may be any text."""

import re
from urllib.parse import quote, urlencode, urlsplit

# A browser reads `//host` and `/\host` as another site, and drops tabs and line breaks before it looks.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


def url(path: str, **query: object) -> str:
    """Blank parameters are left out."""
    given = {name: value for name, value in query.items() if value is not None and value != ""}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def claim_url(claim: str) -> str:
    # A browser takes these dots for folders however they are quoted, and no route matches a line break.
    if claim in (".", "..") or not claim.isprintable():
        return url("/claims/", id=claim)
    return f"/claims/{quote(claim, safe='')}"


def topic_url(topic: str) -> str:
    return f"/topics/{quote(topic, safe='')}"


def entity_url(entity: str) -> str:
    return f"/entities/{quote(entity, safe='')}"


def position_url(position: str) -> str:
    return f"/positions/{quote(position, safe='')}"


def debate_url(debate: str) -> str:
    return f"/debates/{quote(debate, safe='')}"


def is_own_address(address: str) -> bool:
    return bool(_OWN_ADDRESS.fullmatch(address))


def is_web_address(text: str | None) -> bool:
    """Whether a user's URL may become a link."""
    if not text or not text.isprintable() or not text.lower().startswith(("http://", "https://")):
        return False
    try:
        return bool(urlsplit(text).hostname)
    except ValueError:
        return False
