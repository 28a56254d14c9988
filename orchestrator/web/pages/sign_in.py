"""Signing in with a token, or with the link that `debate serve` printed, and signing out."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from orchestrator.ledger.tokens import hash_of, live_token
from orchestrator.web.access.sessions import OWNER
from orchestrator.web.html.addresses import is_own_address
from orchestrator.web.pages.rendering import page, redirect
from orchestrator.web.site import Site, ThisSite

router = APIRouter()


@router.get("/sign-in")
async def sign_in_page(
    request: Request, site: ThisSite, key: str = "", then: Annotated[str, Query(alias="next")] = "/"
) -> Response:
    if key and site.sessions.redeem(key):
        return _let_in(OWNER, request, site, then)
    if key and request.state.visitor:  # a used link is no obstacle to someone who is let in anyway
        return redirect(_own(then))
    problem = "That link has been used, or is from an earlier run. The server prints a new one each time it starts."
    return _form(request, then, problem if key else None)


@router.post("/sign-in")
async def sign_in(
    request: Request,
    site: ThisSite,
    token: Annotated[str, Form()] = "",
    then: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    hashed = hash_of(token.strip())
    if await run_in_threadpool(_is_live, site, hashed):
        return _let_in(hashed, request, site, then)
    return _form(request, then, "That token is unknown, or has been revoked. Check that you copied all of it.")


@router.get("/sign-out")
async def sign_out_page() -> Response:
    """A link must not sign anyone out, so it leads to the page that has the button."""
    return redirect("/sign-in")


@router.post("/sign-out")
async def sign_out(request: Request, site: ThisSite) -> Response:
    response = redirect("/sign-in", "You are signed out.")
    site.sessions.end(request, response)
    return response


def _is_live(site: Site, hashed: str) -> bool:
    with site.engine.reading() as ledger:
        return live_token(ledger, hashed) is not None


def _let_in(holder: str, request: Request, site: Site, then: str) -> Response:
    response = redirect(_own(then))
    site.sessions.begin(holder, request, response)
    return response


def _form(request: Request, then: str, problem: str | None) -> Response:
    status = 401 if problem else 200
    return page(request, "sign_in.html", status, then=_own(then), problem=problem)


def _own(address: str) -> str:
    return address if is_own_address(address) and not address.startswith("/sign-") else "/"
