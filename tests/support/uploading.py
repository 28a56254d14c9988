"""Sends files as the upload form does, and reads pages as their words."""

import html
import json
import re
import time

import lxml.html

from tests.support.serving import PATIENCE

HEADER = "subject,predicate,object\n"


def lines_of(claims):
    return "".join(json.dumps(claim) + "\n" for claim in claims)


def text_of(response):
    main = response.text.partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</t[dh]>", " ", main))).split())


def send(running, content, name="claims.csv", client=None):
    return running.post_form("/upload", client=client, files={"file": (name, content)})


def begin(running, content, name="claims.csv", client=None, **fields):
    """Gives the page of the first step."""
    sent = running.post_form("/upload", fields, client=client, files={"file": (name, content)})
    assert sent.status_code == 303, sent.text
    return finished(client or running.client, sent.headers["location"])


def upload(running, content, name="claims.csv", client=None, **fields):
    """Takes the columns as they are proposed, and changes no setting. Gives the report, or the page that stops it."""
    page = begin(running, content, name, client, **fields)
    return onwards(running, page, client)


def onwards(running, page, client=None):
    for step in ("columns", "meaning", "confirm"):
        if f'/{step}"' in page.text:
            fields = {"at-once": "1"} if step == "meaning" else form_of(page, step)
            sent = running.post_form(f"/upload/{page.url.path.split('/')[-1]}/{step}", fields, client=client)
            page = finished(client or running.client, sent.headers["location"])
    return page


def form_of(page, step=""):
    """What a browser would send of the last form whose address has this in it."""
    form = [form for form in lxml.html.fromstring(page.text).forms if step in form.action and form.method == "POST"][-1]
    fields = {}
    for field in form.inputs:
        fields.setdefault(field.name, []).append(field.value or "")
    return fields


def answer(running, page, step, **changes):
    """Sends a form with some rows changed, as in `tier={0: "primary"}`. Gives the next page."""
    fields = form_of(page, step)
    for name, rows in changes.items():
        fields[name] = [rows.get(place, value) for place, value in enumerate(fields[name])]
    action = [form.action for form in lxml.html.fromstring(page.text).forms if step in form.action][-1]
    sent = running.post_form(action, fields)
    return finished(running.client, sent.headers["location"]) if sent.status_code == 303 else sent


def finished(client, address):
    deadline = time.monotonic() + PATIENCE
    while 'id="progress"' in (report := client.get(address)).text:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return report
