"""Finds the nodes of a graph that its own edges call by the name of another node.

An extractor names things afresh in each chunk, so one document gives both `Ada Byron` and `Byron`. Names alone cannot
tell that pair from `Byron` and `Byron Street`, but the description of an edge can: it is known to be about its two ends.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from orchestrator.identify.lookalikes import numbered_apart
from orchestrator.identify.names import name_form
from orchestrator.schema.identity import Dossier
from orchestrator.text import tidy
from orchestrator.values.names.nicknames import is_a_given_name

# What comes before one of these is another thing than the whole: the Bank of England, Byron's daughter.
_JOINTS = frozenset({"s", "of", "and", "at", "in", "for", "from", "with", "on", "by", "to", "the"})
_TITLES = frozenset({"dr", "master", "mr", "old", "prof", "professor", "sir", "uncle", "young", "younger", "older"})
_NEVER_LEFT_OUT = ("mrs ", "miss ", "lady ")  # Lady Byron is not called Byron
_CAPITALISED = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|St|[A-Z])\. |\b[A-ZÀ-Þ][\w-]*+ ?)++")


def is_short_for(short: str, full: str) -> bool:
    """Whether it could be: it is the last words of the other, or its given name."""
    return name_form(short) in _short_forms(name_form(full))


@lru_cache(maxsize=16384)
def _short_forms(form: str) -> frozenset[str]:
    words = form.split()
    if len(words) < 2 or form.startswith(_NEVER_LEFT_OUT) or not _JOINTS.isdisjoint(words):
        return frozenset()
    forms = {" ".join(words[start:]) for start in range(1, len(words))}
    forms |= {words[0]} if is_a_given_name(words[0]) else set()
    return frozenset(short for short in forms if not numbered_apart(short, form) and not any(map(str.isdigit, short)))


def called_alike(dossiers: Iterable[Dossier]) -> dict[tuple[str, str], bool]:
    """Pairs of a short name and a full one, as `name_form` gives them, each with whether no other full name fits."""
    edges = [
        (name_form(dossier.subjects[0].meant), name_form(given.entity.meant), given.value)
        for dossier in dossiers
        for given in dossier.values
        if given.entity and not dossier.predicate
    ]
    nodes, fitting = {end for *ends, _ in edges for end in ends}, defaultdict(set)
    for node in nodes:
        for short in _short_forms(node):
            fitting[short].add(_untitled(node))
    return {(short, full): len(fitting[short] - {short}) < 2 for short, full in _callings(edges, nodes)}


def _callings(edges: list[tuple[str, str, str]], nodes: set[str]) -> Iterator[tuple[str, str]]:
    for one, other, description in edges:
        text = tidy(description)
        said = set(name_form(text).split())
        # The capital that opens a sentence shows no name, but the rest of the full name would still follow it.
        names = {name_form(found[0]) for found in _CAPITALISED.finditer(text)} & nodes
        for end, far in ((one, other), (other, one)):
            for name in (name for name in names if not set(name.split()) <= set(far.split())):
                if name in _short_forms(end) and said.isdisjoint(set(end.split()) - set(name.split())):
                    yield name, end
                elif end in _short_forms(name) and end not in names and end not in _short_forms(far):
                    yield end, name


def _untitled(form: str) -> str:
    return " ".join(word for word in form.split() if word not in _TITLES)
