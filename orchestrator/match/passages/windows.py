"""Cuts a passage into stretches that a model can read on their own."""

import re
from collections.abc import Iterator
from textwrap import wrap
from typing import NamedTuple

from orchestrator.match.reader import SentenceReader
from orchestrator.match.sentences.lexicon import COPULAS, GRAMMAR, PAST, RELATIVE, stem
from orchestrator.match.sentences.names import Name, opens
from orchestrator.match.sentences.parts import Parts, take_apart
from orchestrator.match.sentences.statements import name_subject
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import has_phrase, tidy, words
from orchestrator.values.style import Style

_LENGTH = 500  # characters
_EMBEDDED = 24
_READ = 4
_VERB = "|".join([*COPULAS, *PAST, "did", "does", "have", "[a-z]{3,}ed"])
_BEFORE_A_VERB = re.compile(rf"(?!There |It )((?:[^ ,]+ ){{0,7}}?[^ ,]+)(?<![Tt]he) (?:{_VERB}) ")


class Window(NamedTuple):
    quote: str
    earlier: tuple[str, ...]  # the last few sentences before it, which tell whom "he" means


def likeliest_windows(claim: Parts, passage: str, reader: SentenceReader) -> list[Window]:
    """The few that are worth reading, however long the passage: chosen by shared words, and then by meaning."""
    wanted = {stem(word) for word in words(claim.text) if word not in GRAMMAR}
    shared = {w: len(wanted.intersection(map(stem, words(w.quote)))) / max(1, len(wanted)) for w in _windows(passage)}
    windows = sorted(shared, key=lambda window: -shared[window])[:_EMBEDDED]
    if len(windows) > 1:
        windows.sort(key=lambda window: -shared[window] - reader.similarity(claim.text, window.quote))
    return windows[:_READ]


def _windows(passage: str) -> Iterator[Window]:
    """Each sentence, and each with the one before."""
    earlier: tuple[str, ...] = ()
    for sentence in sentences_of(passage):
        for piece in wrap(sentence, _LENGTH) if len(sentence) > _LENGTH else [sentence]:
            yield Window(piece, earlier)
            if earlier and len(earlier[-1]) + len(piece) <= _LENGTH:
                yield Window(f"{earlier[-1]} {piece}", earlier[:-1])
            earlier = (*earlier[-4:], piece)


def with_names_of(claim: Parts, window: Window, style: Style, reader: SentenceReader) -> Parts:
    """The window, naming things as the claim does.

    A passage is cited for its claim. So "he" or "the film" means what the claim is about, unless the passage has
    turned to someone else.
    """
    evidence = take_apart(tidy(window.quote), style, reader)
    twins = {name: next((own for own in claim.names if _may_be_one(own, name)), None) for name in evidence.names}
    text = evidence.rewritten((name, claim.at(own)) for name, own in twins.items() if own)
    subject = _subject(claim)
    if subject and not has_phrase(text, re.sub("(?i)^the ", "", subject)):
        backwards = [evidence, *(take_apart(tidy(sentence), style, reader) for sentence in reversed(window.earlier))]
        opener = next((part for part in backwards if part.names and opens(part.names[0], part.text)), None)
        if opener and not _is_in(opener.names[0], claim):
            subject = opener.at(opener.names[0])
        if opener is not evidence:
            text = name_subject(text, subject)
        elif _is_in(evidence.names[0], claim):
            text = f"{subject}: {text}"
    return take_apart(text, style, reader)


def _subject(claim: Parts) -> str | None:
    """What stands before the first word that looks like a verb; or else the first name."""
    found = _BEFORE_A_VERB.match(claim.gist)
    return found[1] if found else claim.at(claim.names[0]) if claim.names else None


def is_about_another(evidence: Parts, claim: Parts) -> bool:
    if RELATIVE.match(evidence.text, evidence.names[0].end if evidence.names else 0) and not RELATIVE.search(
        claim.text
    ):
        return True
    if not (claim.names and evidence.names) or _is_in(claim.names[0], evidence):
        return False
    return opens(evidence.names[0], evidence.text) and opens(claim.names[0], claim.text)


def _is_in(name: Name, sentence: Parts) -> bool:
    return set(name.words) <= set(sentence.words) or any(_may_be_one(name, own) for own in sentence.names)


def _may_be_one(a: Name, b: Name) -> bool:
    """Also `Tim Roth` and `Timothy Simon Roth`."""
    return a.is_one_with(b) or (a.head == b.head and a.words[0][:3] == b.words[0][:3])
