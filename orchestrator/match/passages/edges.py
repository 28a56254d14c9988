"""Reads a passage for the description of an edge.

A description sums up a whole chunk in its extractor's words, so most true ones follow from no one sentence. A model
that finds no such sentence has therefore shown nothing. What code can show is that an end or a figure is not there.
"""

from collections.abc import Sequence

from orchestrator.match.passages.mentions import figures, find_name, forms, in_figures
from orchestrator.match.passages.sentences import read_for_sentence
from orchestrator.match.passages.verdicts import SURE, TOO_HARD, Method, lacking
from orchestrator.match.sentences.lexicon import GRAMMAR, TITLES
from orchestrator.match.sentences.statements import LONGEST_STATEMENT
from orchestrator.schema.links import Bearing
from orchestrator.text import words


def read_for_edge(text: str, ends: Sequence[Sequence[str]], passage: str, method: Method) -> Bearing:
    """Each of the two `ends` comes under all its names."""
    if absent := [names[0] for names in ends if not _mentions(passage, names)]:
        return lacking("name", absent[0])
    if len(text) > LONGEST_STATEMENT:
        return TOO_HARD
    found = read_for_sentence(text, None, passage, method)
    if found.bears_out and (found.strength or 100) >= 100 * SURE:
        return found.model_copy(update={"strength": None})  # or the gate might hold it, and let an unread one in
    is_named = found.difference and found.lacks != "name"  # a third name that the passage lacks is no difference
    if found.extent == "denies" and is_named and all(_mentions(found.sentence or "", end) for end in ends):
        return found
    if found.lacks == "figure" and (missing := figures(text) - figures(passage) - figures(in_figures(passage))):
        return lacking("figure", min(missing))
    return TOO_HARD


def _mentions(text: str, names: Sequence[str]) -> bool:
    """By any word of any of them: a chunk may have only "the Spirit" for the Spirit of the Age."""
    parts = (word for name in names for word in words(name) if word not in GRAMMAR and word not in TITLES)
    return any(find_name(name, text) or not forms(name) for name in names) or any(find_name(w, text) for w in parts)
