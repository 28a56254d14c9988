"""The terms under which a passage is filed in the library, and by which it is sought."""

import re
from collections.abc import Iterable

from orchestrator.match.passages.mentions import figures, forms, in_figures
from orchestrator.match.sentences.lexicon import DEATH, SYNONYMS, stem
from orchestrator.sentence_breaks import sentences_of

# A passage has to hold, for each group, all the terms of one of its choices.
Choices = tuple[tuple[str, ...], ...]
Groups = tuple[Choices, ...]

_LONGEST = 60  # characters
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")  # each of these characters is a term
_KILLING = frozenset(forms("assassin assassinate behead execute kill killer murder murderer slain slay slew stabbed"))
# The first that holds a term gives the others for it. So to be killed is to die, but not the other way round.
_ALIKE = [_KILLING, DEATH | _KILLING, *SYNONYMS, frozenset(map(stem, ("age", "aged", "old")))]


def terms_of(text: str) -> list[str]:
    """Stems and figures, with no accents or punctuation, so that every database indexes them alike."""
    found = forms(_UNSPACED.sub(r" \g<0> ", text))
    found += sorted(figures(in_figures(text)).difference(found))  # of numbers that are spelled out
    return [form.replace(".", "p")[:_LONGEST] for form in found if form]


def filed_under(title: str, heading: str, text: str) -> str:
    """A line of terms for the title, one for the heading, and one for each sentence."""
    return "\n".join(" ".join(terms_of(part)) for part in (title * (title != heading), heading, *sentences_of(text)))


def any_of(texts: Iterable[str]) -> Choices:
    return tuple(filter(None, dict.fromkeys(tuple(dict.fromkeys(terms_of(text))) for text in texts)))


def with_synonyms(terms: Iterable[str]) -> Choices:
    """Any one of the terms, or another word for it."""
    given = set(terms)
    others = (next((alike for alike in _ALIKE if term in alike), ()) for term in given)
    return tuple((term,) for term in sorted(given.union(*others)))


def holds(terms: set[str], choices: Choices) -> bool:
    return any(map(terms.issuperset, choices))
