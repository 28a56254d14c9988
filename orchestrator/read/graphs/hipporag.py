"""HippoRAG's OpenIE file: passages, each with the triples that a model found in it."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from orchestrator.errors import ClaimError
from orchestrator.read.graphs.edges import Chunk, Edge, Node, claims_of
from orchestrator.read.places import NO_SHEET, Place, Row
from orchestrator.text import clip

_TRIPLES = "extracted_triples"
# Version 1 put a data set before the model, and the number of passages after it.
_MODEL_IN_NAME = re.compile(r"openie_results_ner_(.+)|openie_.+_results_ner_(.+)_[^_]+")
_LONGEST_TITLE = 200


def openie_passages(text: str) -> list[Any] | None:
    """None if it is some other text."""
    if f'"{_TRIPLES}"' not in text:
        return None
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return None  # the reader of JSON says what is wrong
    passages = document.get("docs") if isinstance(document, dict) else None
    return passages if isinstance(passages, list) else None


def hipporag_rows(passages: list[Any], label: str) -> Iterator[Row]:
    """A row is a passage. A triple has no id, so it gets that of its passage and its own number there."""
    named = _MODEL_IN_NAME.fullmatch(PurePath(label).stem)
    agent = (named[1] or named[2]) if named else "HippoRAG"
    for number, passage in enumerate(passages):
        place = Place(label, number + 1, NO_SHEET)
        if not isinstance(passage, dict) or not isinstance(passage.get(_TRIPLES), list):
            yield Row(place, ClaimError(f'a passage needs a list named "{_TRIPLES}"'))
            continue
        key = str(passage.get("idx", number))
        chunk, edges = _chunk(key, str(passage.get("passage") or "")), []
        for index, triple in enumerate(passage[_TRIPLES]):
            if isinstance(triple, list) and len(triple) == 3 and all(isinstance(p, str | int | float) for p in triple):
                subject, predicate, value = map(str, triple)
                ends = Node(subject, subject), Node(value, value)
                edges.append(Edge(*ends, predicate, id=f"{key}/{index}", chunks=[chunk], agent=agent))
            else:
                yield Row(place, ClaimError(f"{clip(repr(triple), 100)} is not a subject, a predicate and an object"))
        yield from (Row(place, claim) for claim in claims_of(edges))


def _chunk(key: str, text: str) -> Chunk:
    """HippoRAG's corpora put a document's title on the first line."""
    title, _, rest = text.strip().partition("\n")
    has_title = rest and len(title) <= _LONGEST_TITLE and not title.endswith((".", ","))
    return Chunk(title, text, key) if has_title else Chunk(f"passage {key}", text)
