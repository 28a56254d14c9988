"""Keeps out the pages of other sites, which a browser on this machine would otherwise carry in."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from orchestrator.text import clip
from orchestrator.web.access.policy import Policy, as_address, host_name, is_loopback


def check_host(request: Request, policy: Policy) -> None:
    """Against DNS rebinding, where another site points its own name at this server. That cannot be done to an IP."""
    name = host_name(request.headers.get("host", ""))
    if name is None:
        raise HTTPException(400, "The Host header is missing or malformed.")
    known = (policy.host.lower(), *map(host_name, policy.allowed_hosts))
    if not (is_loopback(name) or name in known or (as_address(name) and not is_loopback(policy.host))):
        name = clip(name, 100)
        raise HTTPException(403, f"This server does not answer to {name}. If it should, use --allow-host {name}.")


def check_origin(request: Request, policy: Policy) -> None:
    """Another port is another site. All that one may do is link to a page here."""
    headers = request.headers
    own = {authority.lower() for authority in (headers["host"], *policy.allowed_hosts)}
    is_foreign = "origin" in headers and headers["origin"].lower().partition("://")[2] not in own
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    if is_foreign or (headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not is_link):
        raise HTTPException(403, "Requests from the pages of another site are refused.")
