"""Texts to extract from, and models that read them."""

import re
from pathlib import Path

CITED = ["--author", "A. Writer", "--title", "Lives", "--year", "1990", "--tier", "secondary_academic"]
_DEATH = re.compile(r"(\w[\w ]*?) died in (\d+ BCE)\.")


def write_text(text, name="text.md"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def obituaries(number, between="\n\n"):
    return between.join(f"Person {index} died in {100 + index} BCE." for index in range(number))


def died(subject, year, passage=None, **fields):
    passage = f"{subject} died in {year}." if passage is None else passage
    return {"passage": passage, "subject": subject, "predicate": "date of death", "object": year, **fields}


def finds_deaths(prompt):
    """A faithful reader of `obituaries`."""
    if prompt.role != "extractor":
        return prompt.plain_reply()
    return {"claims": [died(*found) for found in _DEATH.findall(prompt.piece)]}


def proposes(*claims):
    return lambda prompt: {"claims": list(claims)} if prompt.role == "extractor" else prompt.plain_reply()
