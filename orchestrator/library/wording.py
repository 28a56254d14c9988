"""What the library holds, what a change to it did, and the passages that a search found."""

import re
from collections.abc import Iterator

from orchestrator.match.passages.terms import terms_of, with_synonyms
from orchestrator.schema.library import DocumentEntry, LibraryChange
from orchestrator.schema.research import cite
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import count, short

_HASH = re.compile(r"doc-[0-9a-f]{20}")
_WORD = re.compile(r"(\w+)")
_EXCERPT = 420  # characters


def shown_id(entry_id: str) -> str:
    return short(entry_id) if _HASH.fullmatch(entry_id) else entry_id


def entry_line(entry: DocumentEntry) -> str:
    facts = [entry.source.tier or "no tier", count(entry.passages, "passage")]
    return f"{shown_id(entry.id)}  {cite(entry.source)}  [{', '.join(facts)}]"


def change_sentences(change: LibraryChange) -> Iterator[str]:
    if change.added:
        passages = count(sum(entry.passages for entry in change.added), "passage")
        replaced = f", in place of {count(len(change.removed), 'earlier version')}" * bool(change.removed)
        yield f"Added {count(len(change.added), 'document')} with {passages}{replaced}."
    elif change.removed:
        yield f"Removed {count(len(change.removed), 'document')}."
    if change.unchanged:
        yield f"The library already had {count(len(change.unchanged), 'document')}, unchanged."
    if change.withdrawn:
        yield f"Withdrew {count(change.withdrawn, 'claim')} that had been found in what was taken out."
    if change.topics and change.pending < change.topics:
        found = f", and entered {count(change.found, 'passage')} as evidence" * bool(change.found)
        yield f"Looked again at {count(change.topics, 'topic')}{found}."
    if change.pending:
        yield f"{count(change.pending, 'topic')} {'is' if change.pending == 1 else 'are'} not finished yet."


def marked(text: str, words: str) -> list[tuple[str, bool]]:
    """The text in parts, each with whether it is one of the words that were searched for."""
    sought = {term for (term,) in with_synonyms(terms_of(words))}
    return [(part, not sought.isdisjoint(terms_of(part))) for part in _WORD.split(text) if part]


def excerpt(passage: str, words: str, heading: str = "") -> str:
    """The sentence that holds the most of the words, with as much after it as fits. The heading holds some already."""
    sought = [{term for (term,) in with_synonyms([own])} for own in dict.fromkeys(terms_of(words))]
    sentences, above = sentences_of(" ".join(passage.split())), set(terms_of(heading))

    def promise(index: int) -> tuple[int, int]:
        terms = set(terms_of(sentences[index]))
        return sum(bool(group & (terms | above)) for group in sought), sum(bool(group & terms) for group in sought)

    start = max(range(len(sentences)), key=promise, default=0)
    end = start + 1
    while end < len(sentences) and sum(map(len, sentences[start : end + 1])) <= _EXCERPT:
        end += 1
    return "… " * bool(start) + " ".join(sentences[start:end]) + " …" * (end < len(sentences))
