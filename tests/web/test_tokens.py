"""Tokens: the command, and what each opens on a real server."""

import os
import re
import shutil
import subprocess
from importlib import import_module
from pkgutil import iter_modules

import pytest

from tests.support.backends import all_that_is_written, on_both
from tests.support.docs import blocks
from tests.support.helpers import COMMAND, ROOT, death
from tests.support.serving import bearer, csrf


def routes():
    """Every method and path that the server has, with its parameters filled in."""
    folders = [import_module(f"orchestrator.web.{name}") for name in ("api", "pages")]
    modules = [import_module(f"{f.__name__}.{found.name}") for f in folders for found in iter_modules(f.__path__)]
    return {
        (method, re.sub(r"{.*?}", "x", route.path))
        for module in modules
        for route in getattr(getattr(module, "router", None), "routes", ())
        for method in route.methods
    }


def test_a_token_is_shown_once_and_kept_nowhere(debate):
    made = debate("token", "create", "Ann Ö", "--role", "reviewer")
    secret = made.out.strip()
    assert re.fullmatch(r"dbt_[\w-]{43}", secret)
    assert "asks every caller for a token" in made.err
    [listed] = debate("token", "list", "--json").json
    assert (listed["name"], listed["role"], listed["revoked"]) == ("Ann Ö", "reviewer", None)
    assert secret not in made.err + str(listed) + debate("token", "list").out
    assert secret[4:] not in all_that_is_written()
    assert debate("verify").status == 0


def test_tokens_are_revoked_by_id_by_secret_or_by_name(debate):
    made = [debate("token", "create", name, "--role", "agent", "--json").json for name in "aaaab"]

    def live_after(which):
        assert debate("token", "revoke", which).status == 0
        return [not token["revoked"] for token in debate("token", "list", "--json").json]

    assert live_after(made[0]["id"]) == [False, True, True, True, True]
    assert live_after(made[1]["token"]) == [False, False, True, True, True]
    assert live_after("a") == live_after("a") == [False, False, False, False, True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["create", "ann"], "--role reader|agent|reviewer"),
        (["create", " ", "--role", "agent"], "printable characters"),
        (["create", "a\nb\udcff", "--role", "agent"], "printable characters"),
        (["create", "ann", "--role", "king"], "reviewer"),
        (["revoke", "bob\udcff"], "no token has the name or id"),
        (["revoke", "dbt_mistyped"], "no token has that secret"),
        (["list", "--ledger", "other.db"], "no such ledger"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(debate, arguments, cause):
    debate("token", "create", "first", "--role", "reader")
    done = debate("token", *arguments)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


@on_both
def test_the_first_token_closes_a_running_server_and_no_revocation_opens_it(serve, debate):
    running = serve()
    assert running.client.get("/v1/positions").status_code == 200
    assert running.client.get("/v1/positions", headers=bearer("dbt_wrong")).status_code == 401
    agent = running.as_("agent", "scribe")
    refused = running.client.get("/v1/positions")
    assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
    assert agent.get("/v1/positions").status_code == 200
    debate("token", "revoke", "scribe")
    assert "revoked" in agent.get("/v1/positions").json()["detail"]
    assert {client.get("/v1/positions").status_code for client in (agent, running.client)} == {401}


def test_without_a_token_only_the_public_routes_answer(serve):
    running = serve()
    running.token("reviewer")
    headers = {"X-CSRF-Token": csrf(running.client)}
    answering = {route[1] for route in routes() if running.client.request(*route, headers=headers).status_code != 401}
    assert answering == {"/healthz", "/sign-in", "/sign-out", "/static/x"}


UPLOADING = (
    "/upload",
    *(f"/upload/x/{step}" for step in ("encoding", "kind", "columns", "confirm", "cancel", "finish", "give-up")),
)


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        ("reader", ()),
        ("agent", ("/v1/claims", "/v1/preview", "/v1/research", "/topics/x/research", *UPLOADING)),
    ],
)
def test_a_role_can_write_through_its_own_routes_alone(serve, role, allowed):
    client = serve().as_(role)
    headers = {"X-CSRF-Token": csrf(client)}
    writes = {route for route in routes() if route[0] not in ("GET", "HEAD") and not route[1].startswith("/sign-")}
    answers = {path: client.request(method, path, headers=headers) for method, path in writes}
    assert {path for path, answer in answers.items() if answer.status_code != 403} == answers.keys() & allowed
    assert all("needs the role" in answer.text for answer in answers.values() if answer.status_code == 403)


def test_an_agent_cannot_speak_as_another(serve):
    agent = serve().as_("agent", "scribe")
    claim = agent.post("/v1/claims", json=death("44 BCE", "Suetonius", agent="the editor")).json()["claim"]
    assert agent.get(f"/v1/claims/{claim}").json()["submitted"]["agent"] == "scribe"


def test_the_openapi_document_shows_the_bearer_scheme(serve):
    document = serve().client.get("/openapi.json").json()
    assert document["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    for path, operations in document["paths"].items():
        assert all(("security" in operation) == path.startswith("/v1/") for operation in operations.values())


def test_the_example_in_the_docs(serve, debate):
    if not shutil.which("curl"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no curl on PATH")
    [script] = blocks("sh", [ROOT / "docs/access.md"])
    script = f'debate() {{ "{COMMAND[0]}" -m orchestrator "$@"; }}\n' + script.replace(
        "http://127.0.0.1:8000", serve().url
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, timeout=60, env=environment)
    assert done.returncode == 0, done.stderr
    assert '"decision":"accept"' in done.stdout
    assert debate("token", "list", "--json").json[0]["revoked"]
