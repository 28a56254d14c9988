"""What is asked of a passage."""

import re
from typing import NamedTuple

from orchestrator.match.sentences.lexicon import AUXILIARIES, GRAMMAR, PARTICIPLES, PAST, PREPOSITIONS
from orchestrator.text import tidy

_AFTER_A_VERB = PREPOSITIONS | {"about", "after", "against", "over", "through", "under", "until"}
_IRREGULAR = frozenset(
    {"beat", "bore", "bought", "brought", "caught", "drew", "flew", "overthrew", "ran", "sang", "sank", "saw", "sent"}
    | {"shot", "slew", "spent", "spoke", "stole", "struck", "taught", "told", "wore"}
)
_VERB = re.compile(r"[a-z]{2,}ed|[a-z]+[^aeiosu]s|[a-z]+[^cg]es")


class Query(NamedTuple):
    """A sentence, a triple, or both. A subject or a value comes under all its names."""

    text: str | None = None
    subjects: tuple[str, ...] = ()
    predicate: str | None = None
    values: tuple[str, ...] = ()
    exclusive: bool | None = None  # whether another value would rule it out; None if nobody has said
    ends: tuple[tuple[str, ...], ...] = ()  # of an edge, of which `text` is the description


def predicate_words(predicate: str) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", tidy(predicate)).lower().split() or [predicate]


def wordings(subject: str, predicate: str, value: str) -> list[str]:
    """A triple as a sentence, in one or two ways. Its predicate may be a verb or a noun."""
    parts = predicate_words(predicate)
    first, last, said = parts[0], parts[-1], " ".join(parts)
    active, passive = f"{subject} {said} {value}.", f"{subject} was {said} {value}."
    owned = f"{subject}'s {said} is {value}."
    is_past = first in PAST or first in _IRREGULAR or (first.endswith("ed") and len(first) > 3)
    if first in AUXILIARIES:
        return [active]
    if last not in _AFTER_A_VERB and (is_past or first in PARTICIPLES) and value[:1].isdigit() and len(parts) == 1:
        return [f"{subject} was {said} in {value}.", active]
    if (first in PARTICIPLES and len(parts) > 1) or (is_past and last == "by"):
        return [passive]
    if last in _AFTER_A_VERB:
        return [active, passive] if is_past or _VERB.fullmatch(first) else [f"{subject} is {said} {value}.", active]
    if (is_past or first in PARTICIPLES) and len(parts) == 1:
        return [active]
    if is_past or _VERB.fullmatch(first) or last in GRAMMAR:
        return [active, owned]
    return [owned, f"{subject} has {value} as its {said}."]
