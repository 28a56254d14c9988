"""Finds the nodes of a graph that go by a short name and a full one.

An extractor names things afresh in each chunk, so one document gives both `Ada Byron` and `Byron`. Names alone cannot
tell that pair from `Church Street` and `Street`, but the descriptions of edges can, since each is about its two ends.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from orchestrator.identify.lookalikes import numbered_apart
from orchestrator.identify.names import name_form
from orchestrator.schema.identity import Dossier
from orchestrator.text import tidy
from orchestrator.values.names.nicknames import is_a_given_name

# The last words of a name that has one of these are another thing, as England is beside the Bank of England.
_JOINTS = frozenset({"of", "and", "at", "in", "for", "from", "with", "on", "by", "to", "the", "about"})
_TITLES = frozenset({"dr", "master", "mr", "prof", "professor", "sir", "uncle", "aunt"})
_AGES = frozenset({"old", "older", "young", "younger"})
_NEVER_LEFT_OUT = ("mrs ", "miss ", "lady ")  # Lady Byron is not called Byron
_CAPITALISED = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|St|[A-Z])\. |\b[A-ZÀ-Þ][\w-]*+ ?)++")


class ShortName(NamedTuple):
    """Two names, as `name_form` gives them."""

    short: str
    full: str
    is_plain: bool  # enough for a guess, and not only for a suggestion
    reason: str


class _Described(NamedTuple):
    ends: tuple[str, str]
    text: str


def is_short_for(short: str, full: str) -> bool:
    """Whether it could be: it is the last words of the other, or its given name."""
    return name_form(short) in _short_forms(name_form(full))


def short_names(dossiers: Iterable[Dossier]) -> Iterator[ShortName]:
    edges = [
        _Described((name_form(dossier.subjects[0].meant), name_form(given.entity.meant)), tidy(given.value))
        for dossier in dossiers
        for given in dossier.values
        if given.entity and not dossier.predicate
    ]
    nodes, fuller = {end for edge in edges for end in edge.ends}, defaultdict(list)
    for node in sorted(nodes):
        for short in _short_forms(node) & nodes:
            fuller[short].append(node)
    called, proper = {pair for edge in edges for pair in _callings(edge, nodes)}, _proper_names(edges)
    for short, fulls in sorted(fuller.items()):
        is_sole = len({_less(full, _TITLES | _AGES) for full in fulls} - {short}) < 2
        doubt = "" if is_sole else ", but the short name fits others too"
        for full in fulls:
            if (short, full) in called:
                yield ShortName(short, full, is_sole, f"an edge of one calls it by the name of the other{doubt}")
            elif short in proper and _less(full, _TITLES) == short:
                yield ShortName(short, full, is_sole, f"they differ only by a title{doubt}")
            elif short in proper and is_sole:
                yield ShortName(short, full, False, "one may be short for the other")


@lru_cache(maxsize=16384)
def _short_forms(form: str) -> frozenset[str]:
    words = form.split()
    if form.startswith(_NEVER_LEFT_OUT) or not _JOINTS.isdisjoint(words):
        return frozenset()
    forms = {" ".join(words[start:]) for start in range(1, len(words))}
    if len(words) == 2 and is_a_given_name(words[0]):
        forms.add(words[0])
    return frozenset(short for short in forms if not numbered_apart(short, form) and not re.search(r"\d", short))


def _callings(edge: _Described, nodes: set[str]) -> Iterator[tuple[str, str]]:
    """Where the description has another node's name in the place of an end's: the short name, and the full one."""
    said = set(name_form(edge.text).split())
    names = {name_form(found[0]) for found in _CAPITALISED.finditer(edge.text)} & nodes
    for end, far in (edge.ends, edge.ends[::-1]):
        for name in (name for name in names if not set(name.split()) <= set(far.split())):
            if name in _short_forms(end) and said.isdisjoint(set(end.split()) - set(name.split())):
                yield name, end
            elif end in _short_forms(name) and end not in names and end not in _short_forms(far):
                yield end, name


def _proper_names(edges: Sequence[_Described]) -> set[str]:
    """The nodes whose last word their descriptions write with a capital, and never without one or after "the"."""
    proper, common = set[str](), set[str]()
    for ends, text in edges:
        for end in ends:
            for found in re.finditer(rf"(?i)(\bthe )?\b({re.escape(end.rpartition(' ')[2])})\b", text):
                if found[1] or found[2].islower():
                    common.add(end)
                elif found.start():  # the capital that opens it shows nothing
                    proper.add(end)
    return proper - common


def _less(form: str, words: frozenset[str]) -> str:
    return " ".join(word for word in form.split() if word not in words)
