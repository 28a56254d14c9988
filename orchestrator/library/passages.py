"""Cuts a document into the passages that are searched and quoted."""

from collections.abc import Iterator
from textwrap import wrap

from orchestrator.schema.library import Document, Section
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import content_id

_LENGTH = 1500  # characters: enough to tell whom "he" means, and few enough to show


def in_passages(document: Document) -> Document:
    """With an id, and with each section cut at the ends of paragraphs, or else of sentences."""
    sections = tuple(
        Section(text=text, locator=section.locator, heading=section.heading)
        for section in document.sections
        for text in _passages(section.text)
    )
    key = document.id or content_id("doc", [section.text for section in sections])
    return Document(id=key, source=document.source, sections=sections)


def _passages(text: str) -> Iterator[str]:
    passage = ""
    for separator, piece in _pieces(text):
        if passage and len(passage) + len(piece) >= _LENGTH:
            yield passage
            passage = ""
        passage += separator * bool(passage) + piece
    if passage:
        yield passage


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each with what parts it from the one before."""
    for paragraph in filter(None, (" ".join(line.split()) for line in text.splitlines())):
        sentences = sentences_of(paragraph) if len(paragraph) > _LENGTH else [paragraph]
        pieces = (piece for each in sentences for piece in (wrap(each, _LENGTH) if len(each) > _LENGTH else [each]))
        yield from ((" " if number else "\n\n", piece) for number, piece in enumerate(pieces))
