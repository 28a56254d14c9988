"""What the tests of the exports share."""

import os

import pytest

from orchestrator import Orchestrator
from tests.support.helpers import cited, death

HOSTILE = [
    'He said "yes", \'no\' and """maybe"""',
    "C:\\users\\new\\table ends in \\",
    "\\u0027}) DETACH DELETE c //\\U00000027 \\\\u0022",
    "braces {x} }{ and \\input{absent} \\end{document} ^^5c",
    "first line;\n:exit\r\n\n# second\tline\n> Confidence: 9 verified",
    "100% of $5 & $x_1^2$ ~~gone~~ #1 a|b -- c",
    "=SUM(A1)",
    "Ἰούλιος Καῖσαρ, Цезарь, 凯撒",
    "<script>alert(1)</script> ![x](http://127.0.0.1/x) [V](y) &amp; `code` **bold** _it_",
    "1. not a list",
    "[V]: not a link",
    "> . <urn:a> <urn:b> <urn:c> . @prefix",
]


def hostile_claims():
    """Each text in every place: as a simple property, in a debated chain, and as a sentence that is held."""
    for number, text in enumerate(HOSTILE):
        source = {"author": text, "title": text, "year": 100, "locator": text, "passage": text, "tier": "primary"}
        triple = {"subject": text, "predicate": text, "object": text}
        yield triple | {"id": text, "sources": [source]}
        rivalry = {"subject": f"Rivals {number}", "predicate": "motto", "exclusive": True}
        yield rivalry | {"object": text, "agent": text, "sources": [source], "premises": [text], "reasoning": text}
        yield rivalry | {"object": "none at all", "sources": [cited("Primer")]}
        yield {"text": text, "tier": "speculation"}


def submit(*claims, **options):
    with Orchestrator(**options) as opened:
        return opened.submit_many(claims)


def quarrel():
    """Two dates that both stand, and one that is pushed out."""
    return [
        death("44 BCE", cited("Suetonius", passage="He died in 44 BCE."), id="a", agent="Ann"),
        death("43 BCE", cited("Mommsen", "secondary_academic"), id="b", agent="Bob"),
        death("50 BCE", cited("Primer", "inference"), id="c", agent="Cy"),
    ]


def needs(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def reasoned():
    """A claim that is verified, one that only repeats it, and one that follows from it."""
    source = {"author": "Dio", "title": "Roman History", "year": 229, "tier": "primary", "paraphrase": True}
    inference = {"text": "Octavian inherited", "tier": "primary", "premises": ["seen"], "reasoning": "He was the heir"}
    return [death("44 BCE", source, id="seen"), death("44 BC", "Gossip", id="heard"), inference | {"id": "so"}]
