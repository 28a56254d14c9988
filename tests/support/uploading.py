"""Sends files as the upload form does, and reads pages as their words."""

import html
import json
import re
import time

from tests.support.serving import PATIENCE

HEADER = "subject,predicate,object\n"


def lines_of(claims):
    return "".join(json.dumps(claim) + "\n" for claim in claims)


def text_of(response):
    main = response.text.partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</t[dh]>", " ", main))).split())


def send(running, content, name="claims.csv", client=None):
    return running.post_form("/upload", client=client, files={"file": (name, content)})


def upload(running, content, name="claims.csv", client=None):
    """Gives the report."""
    sent = send(running, content, name, client)
    assert sent.status_code == 303, sent.text
    return finished(client or running.client, sent.headers["location"])


def finished(client, address):
    deadline = time.monotonic() + PATIENCE
    while 'id="progress"' in (report := client.get(address)).text:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return report
