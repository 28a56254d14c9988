"""Lists and searches the library. Neither needs the graph, which is slow to import."""

from orchestrator.cli.console import say, say_json
from orchestrator.ledger import library
from orchestrator.ledger.ledger import Ledger
from orchestrator.library.wording import entry_line, excerpt
from orchestrator.research import searching
from orchestrator.schema.research import cite
from orchestrator.text import mend

_EMPTY = "The library is empty. Add documents with `debate library add FILE`."


def list_documents(location: str, *, as_json: bool) -> None:
    with Ledger(location) as ledger:
        entries = list(library.documents(ledger).values())
    if as_json:
        say_json({"documents": [entry.model_dump(mode="json") for entry in entries]})
    else:
        say(list(map(entry_line, entries)) or [_EMPTY])


def search(location: str, words: str, limit: int, *, whole: bool, as_json: bool) -> None:
    with Ledger(location) as ledger, ledger.db.transaction():
        passages = [passage.cited() for passage in searching.search(ledger, mend(words), limit)]
        nothing = "No passage holds these words." if library.has_documents(ledger) else _EMPTY
    if as_json:
        say_json({"passages": [found.model_dump(mode="json") for found in passages]})
        return
    for number, found in enumerate(passages, 1):
        text, about = found.source.passage or "", found.heading or ""
        paragraphs = text.split("\n\n") if whole else [excerpt(text, words, about or found.source.title or "")]
        heading = f" ({about})" * (about not in (found.source.locator or ""))
        say([*[""] * (number > 1), f"{number}. {cite(found.source)}{heading}"])
        say(f"    {paragraph}" for paragraph in paragraphs)
    if not passages:
        say([nothing])
