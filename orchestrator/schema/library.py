"""The user's own documents, which experts may search."""

from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Source


class Section(Frozen):
    """A stretch of a document that has one locator, such as a page or a chapter. Line breaks part its paragraphs."""

    text: str
    locator: str | None = None
    """What a reader would follow to find it, such as `p. 12` or `1.41`."""
    heading: str | None = None
    """What the text is about, where a document treats several subjects in turn, such as `Galba`."""


class Document(Frozen):
    id: str | None = None
    """The user's name for it; by default, a hash of its text."""
    source: Source
    """How to cite it, and its tier. It has a title or a name, and no locator or passage."""
    sections: tuple[Section, ...]


class DocumentEntry(Frozen):
    """A document as the library lists it."""

    id: str
    source: Source
    passages: int


class FoundPassage(Frozen):
    """A passage that a search found."""

    document: str
    source: Source
    """The document's citation, with the `locator` and the `passage`."""
    heading: str | None = None


class LibraryChange(Frozen):
    """What adding or removing documents did."""

    added: tuple[DocumentEntry, ...] = ()
    unchanged: tuple[DocumentEntry, ...] = ()
    """Those that the library already held."""
    removed: tuple[DocumentEntry, ...] = ()
    found: int = 0
    """The passages that research entered as claims because of it."""
    withdrawn: int = 0
    """The claims that had been found in the documents removed."""
    topics: int = 0
    """The topics that were resolved again."""
    pending: int = 0
    """Those of them that are not finished, such as a debate that waits for a model."""
    problems: tuple[str, ...] = ()
    """Each file or line that could not be read, with the cause. All the rest was added."""
    warnings: tuple[str, ...] = ()
