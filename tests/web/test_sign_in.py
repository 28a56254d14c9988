"""Signing in to the pages, and what the cookie is good for."""

import pytest
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Route

from orchestrator.web.access.policy import Policy
from tests.support.browsing import assert_accessible, assert_fits_a_phone
from tests.support.helpers import death
from tests.support.serving import csrf, hosting

CLAIM = death("44 BCE", "Suetonius")


def signed_in(running, role="reviewer", name=None):
    client = running.connect()
    assert running.post_form("/sign-in", {"token": running.token(role, name)}, client=client).status_code == 303
    return client


def test_a_person_signs_in_comes_back_to_the_page_and_signs_out(serve, page):
    running = serve()
    token, wanted = running.token("reviewer", "<i>Ann</i>"), f"{running.url}/search?q=a%26b"
    page.goto(wanted)
    page.get_by_label("Token").fill("dbt_wrong")
    page.keyboard.press("Enter")
    assert "unknown" in page.get_by_role("alert").text_content()
    assert_accessible(page)
    assert_fits_a_phone(page)
    page.get_by_label("Token").fill(f" {token} ")
    page.keyboard.press("Enter")
    page.wait_for_url(wanted)
    assert "<i>Ann</i>" in page.locator("header.masthead").text_content()
    [cookie] = page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"], token in cookie["value"]) == (True, "Lax", False)
    page.get_by_role("button", name="Sign out").click()
    page.get_by_text("You are signed out.").wait_for()
    assert running.connect(cookies={cookie["name"]: cookie["value"]}).get("/v1/positions").status_code == 401


def test_a_page_on_another_port_can_link_here_but_not_post_even_with_the_csrf_token(serve, page):
    running = serve()
    html = f"""<link rel="icon" href="data:,"><a href="{running.url}/sign-in">Visit</a>
        <form method="post" action="{running.url}/sign-out">
        <input name="csrf" value="{csrf(running.client)}"><button>Post</button></form>"""
    with hosting(Starlette(routes=[Route("/", HTMLResponse(html))]), running.engine.ledger, Policy()) as elsewhere:
        page.goto(elsewhere)
        page.get_by_text("Visit").click()
        page.get_by_label("Token").wait_for()
        page.goto(elsewhere)
        with page.expect_response(f"{running.url}/sign-out") as posted:
            page.get_by_text("Post").click()
        assert posted.value.status == 403


def test_the_cookie_reads_the_api_but_writes_only_with_its_own_csrf_token(serve):
    running = serve()
    ann, bob = signed_in(running), signed_in(running)
    assert ann.get("/v1/positions").status_code == 200
    for token, status in (("", 403), (csrf(bob), 403), (csrf(running.client), 403), (csrf(ann), 200)):
        assert ann.post("/v1/claims", json=CLAIM, headers={"X-CSRF-Token": token}).status_code == status


def test_revoking_a_token_signs_its_browsers_out(serve, debate):
    client = signed_in(serve(), "reader", "ann")
    debate("token", "revoke", "ann")
    browser = {"Accept": "text/html"}
    assert client.get("/review", headers=browser).headers["location"] == "/sign-in?next=%2Freview"
    assert client.get("/v1/positions", headers=browser).status_code == 401
    assert client.get("/sign-in").status_code == 200


def test_sign_in_leads_to_no_other_site(serve):
    running = serve()
    token = running.token("reader")
    for address in ("//a.example", "/\\a.example", "https://a.example", "/\t/a.example", "javascript:1", "/\r\nA: b"):
        assert running.post_form("/sign-in", {"token": token, "next": address}).headers["location"] == "/"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_secure_where_the_page_was(serve, scheme):
    running = serve()
    origin = {"Origin": running.url.replace("http", scheme)}
    answer = running.post_form("/sign-in", {"token": running.token("reader")}, headers=origin)
    assert ("; Secure" in answer.headers["set-cookie"]) == (scheme == "https")


BROWSER = {"Accept": "text/html"}


def test_whoever_is_signed_in_can_sign_out_from_any_page(serve):
    running = serve()
    assert "Sign out" not in running.client.get("/").text
    reader, owner = signed_in(running, "reader"), running.connect()
    owner.get("/sign-in", params={"key": running.app.state.site.sessions.invite()})
    for client in (reader, owner):
        for path in ("/", "/sign-in", "/sign-out", "/nowhere", "/act/same?position=p", "/search?status=x"):
            assert client.get(path, headers=BROWSER, follow_redirects=True).text.count("Sign out") == 1, path


def test_a_refusal_names_the_role_and_leads_back(serve):
    running = serve()
    reader = signed_in(running, "reader")
    for referrer, back in ((f"{running.url}/review?page=2", "/review?page=2"), (f"{running.url}//a.example", "/")):
        refused = running.post_form("/act/undo", {"number": 1}, client=reader, headers=BROWSER | {"Referer": referrer})
        assert (refused.status_code, "<h1>This needs the role reviewer" in refused.text) == (403, True)
        assert f'class="button primary" href="{back}"' in refused.text
    assert 'href="/sign-in?next=%2Fupload"' in reader.get("/upload", headers=BROWSER).text


@pytest.mark.parametrize(
    ("path", "came_from", "leads_to"),
    [
        ("/act/decide", "/review", "/sign-in?next=%2Freview"),
        ("/sign-in", "/sign-in?next=%2Fhistory", "/sign-in?next=%2Fhistory"),
        ("/sign-out", "/review", "/sign-in"),
    ],
)
def test_a_form_from_before_a_restart_is_no_dead_end(serve, path, came_from, leads_to):
    running = serve()
    running.token("reviewer")
    answer = running.client.post(path, data={"csrf": "old"}, headers=BROWSER | {"Referer": running.url + came_from})
    assert answer.headers["location"] == leads_to
