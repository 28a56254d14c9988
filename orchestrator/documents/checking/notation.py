"""Translates the steps of a document, in which a symbol has to mean one thing throughout."""

import re
from collections.abc import Iterator, Mapping, Sequence

from orchestrator.documents.analysis.outline import Outline
from orchestrator.documents.analysis.support import source_spans
from orchestrator.schema.analysis import WrittenStep
from orchestrator.schema.notation import Convention, Profile, Translation
from orchestrator.score.notation import agree, occurrences, translate

_INTRODUCES = re.compile(r"(?i)\b(?:let|write|where|here|define)\s[$`]?$")
_CALLED = re.compile(r"(?i)\bthe ([a-z-]{3,} [a-z-]{3,})(?<! that)(?<! for) [$`]?$")  # the resolvent set rho(T)
_MEANING = r"\s([^.,;(\n]{3,80})"
_NAMES = re.compile(rf"[$`]?\s(?:denotes?|stands for|means|is defined as){_MEANING}")
_IS = re.compile(rf"[$`]?\s(?:be|is|for|as)(?=\s(?:the|an?|its)\s){_MEANING}")


def translate_steps(outline: Outline, profile: Profile) -> list[Translation]:
    barred = dict(_defined_otherwise(outline, profile))
    while True:
        translations = [_translate(step, profile, barred) for step in outline.steps]
        clashes = {
            convention: f"`{convention.ours}` would have two meanings in step {number}"
            for number, translation in zip(outline.numbering.numbers, translations, strict=True)
            for convention in translation.refused
            if convention not in barred
        }
        if not clashes:
            return translations
        barred |= clashes


def _translate(step: WrittenStep, profile: Profile, barred: Mapping[Convention, str]) -> Translation:
    if not any(convention.theirs in step.body for convention in profile.conventions):
        return Translation(text=step.body)
    # What an earlier check wrote is not translated a second time.
    written = [span for convention in step.conventions for span in occurrences(convention.ours, step.body)]
    return translate(step.body, profile, [*source_spans(step), *written], barred)


def _defined_otherwise(outline: Outline, profile: Profile) -> Iterator[tuple[Convention, str]]:
    """The conventions whose symbol the document defines, unless plainly as the same thing."""
    prose = [part for part in outline.parts if isinstance(part, str)]
    given_up = {convention.theirs for convention in profile.conventions}
    for convention in (convention for convention in profile.conventions if convention.ours not in given_up):
        own, theirs = list(prose), []
        for step in outline.steps:
            is_translated = any(earlier.ours == convention.ours for earlier in step.conventions)
            own += [step.body] * (not is_translated)
            theirs += [step.body] * (is_translated or convention.theirs in step.body)
        meant = convention.meaning or " ".join(_names(convention.theirs, theirs))
        for meaning in (*_definitions(convention.ours, own), *(_names(convention.ours, own) if meant else ())):
            if not agree(meaning, meant or " ".join(theirs)):
                yield convention, f"this document already uses `{convention.ours}` for {meaning}"


def _names(symbol: str, texts: Sequence[str]) -> Iterator[str]:
    """What a symbol is called in passing. Words before an equation, as in `the last identity x = 1`, are no name."""
    for text in texts:
        for start, end in occurrences(symbol, text):
            if (found := _CALLED.search(text[max(0, start - 60) : start])) and not text.startswith((" =", "="), end):
                yield f"the {found[1]}"


def _definitions(symbol: str, texts: Sequence[str]) -> Iterator[str]:
    for text in texts:
        for start, end in occurrences(symbol, text):
            is_introduced = _INTRODUCES.search(text[max(0, start - 12) : start])
            if found := _NAMES.match(text, end) or (is_introduced and _IS.match(text, end)):
                yield found[1].strip()
