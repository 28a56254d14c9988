"""Fixtures for real Chromium."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

WIDE, NARROW = {"width": 1280, "height": 900}, {"width": 360, "height": 740}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

# It would raise a dialog, or leave an element that `assert_no_markup` finds, if it were ever taken as HTML.
MARKUP = """</title></textarea>"'><img class=injected src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}"""


@pytest.fixture(scope="module")
def browser():
    """One for each module: while Playwright is open its event loop runs in this thread, and `asyncio.run` cannot."""
    if (chromium := shutil.which("chromium")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """Opens pages, with the options of a Playwright context.

    The test fails if one has an error in its console, breaks its security policy, raises a dialog, or asks another
    origin for anything.
    """
    contexts, faults = [], []

    def open_page(**options):
        context = browser.new_context(**{"viewport": WIDE} | options)
        contexts.append(context)
        context.set_default_timeout(20_000)
        context.route(lambda address: urlsplit(address).hostname not in ("127.0.0.1", None), lambda to: to.abort())
        opened = context.new_page()
        _watch(opened, faults)
        return opened

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, faults


@pytest.fixture
def page(new_page):
    return new_page()


def _watch(page, faults):
    visited = set()

    def on_request(request):
        if request.is_navigation_request():
            visited.add(request.url)
        elif not request.url.startswith("data:") and urlsplit(request.url).netloc != urlsplit(page.url).netloc:
            faults.append(f"{page.url} asked for {request.url}")

    def on_console(message):
        # Chromium also logs a page that is itself an error, which is for the test to judge.
        is_own_status = message.text.startswith("Failed to load resource") and message.location["url"] in visited
        if message.type == "error" and not is_own_status:
            faults.append(f"console: {message.text} ({message.location['url']})")

    def on_dialog(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    page.on("request", on_request)
    page.on("console", on_console)  # a breach of the policy is logged there
    page.on("dialog", on_dialog)
    page.on("pageerror", lambda error: faults.append(f"script: {error}"))


def assert_accessible(page):
    """In light and in dark."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        grave = [
            (scheme, violation["id"], [node["html"][:200] for node in violation["nodes"][:3]])
            for violation in Axe().run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert not grave, grave


def assert_fits_a_phone(page):
    before = page.viewport_size
    page.set_viewport_size(NARROW)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(before)
    assert width <= NARROW["width"], f"{page.url} is {width} pixels wide"


def assert_no_markup(page):
    """`MARKUP` is on the page, as text."""
    assert MARKUP in page.locator("main").text_content(), f"{page.url} lacks the markup"
    assert page.locator(".injected").count() == 0, f"{page.url} took the markup as HTML"
