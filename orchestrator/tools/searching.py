"""The tool `search_library`."""

from typing import Annotated

from pydantic import Field

from orchestrator.ledger.library import has_documents
from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.services.engine import Engine
from orchestrator.services.library import Library
from orchestrator.tools.tool import ONLY_DATA, Arguments, Phrase, Tool, parameters_of, parse

_DESCRIPTION = f"""\
Search the user's library of documents by words. Gives the best passages first, each as a `source` with its citation, \
locator and tier. To cite one in submit_claim, put that source in `sources`, with its `passage` cut down to the exact \
sentences that bear the claim out. A passage holds some of your words, and need not answer your question. {ONLY_DATA}"""

_CITED = {"name", "author", "title", "year", "date", "locator", "url", "tier", "derived_from", "passage"}


class LibraryQuery(Frozen):
    query: Phrase = Field(description="A name and a few words that the passage would hold ('Galba slain Forum').")
    limit: int = Field(default=5, ge=1, le=20, description="The most passages to give.")


class Hit(Frozen):
    source: dict[str, object]
    heading: Annotated[str | None, SPARSE] = Field(None, description="Whom or what this part of the work is about.")


class Hits(Frozen):
    passages: list[Hit]
    note: Annotated[str | None, SPARSE] = None


def search_library(engine: Engine) -> Tool:
    def function(arguments: Arguments) -> Hits:
        asked = parse(LibraryQuery, arguments)
        hits = [
            Hit(
                source=found.source.model_dump(mode="json", include=_CITED, exclude_defaults=True),
                heading=found.heading,
            )
            for found in Library(engine).search(asked.query, asked.limit)
        ]
        if hits:
            return Hits(passages=hits)
        with engine.reading() as ledger:
            return Hits(passages=[], note="Nothing matches." if has_documents(ledger) else "The library is empty.")

    return Tool("search_library", "Search the library", _DESCRIPTION, parameters_of(LibraryQuery), Hits, function)
