"""An English question, or a few words, as the terms to look for and the kind of answer that it wants."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from orchestrator.match.sentences.lexicon import AUXILIARIES, OPENERS, SYNONYMS, stem
from orchestrator.schema.identity import Entity
from orchestrator.text import bare, tidy, words

Wanted = Literal["date", "place", "number", "other"]

_MOST_WORDS, _LONGEST_NAME = 40, 12
_SHORTEST_ROOT = 4
_ASKING = frozenset({"how", "what", "when", "where", "which", "who", "whom", "whose", "why"})
_POLITE = frozenset(
    {"about", "any", "anything", "ask", "exactly", "know", "known", "me", "much", "please", "tell", "you"}
)
_IDLE = (OPENERS | AUXILIARIES | _ASKING | _POLITE | {"get", "got", "happened", "or", "really"}) - {"born"}
_WANTS: dict[Wanted, re.Pattern[str]] = {
    "number": re.compile(r"\bhow (?:many|much|old|tall|high|long|large|big|heavy)\b"),
    "date": re.compile(r"\bwhen\b|\b(?:what|which) (year|date|day|month|century|time)\b"),
    "place": re.compile(r"\bwhere\b|\b(?:what|which) (city|town|place|country|region)\b"),
    "other": re.compile(r"\b(?:who|whom|whose|why|how)\b"),
}
_ALIKE = [*SYNONYMS, frozenset(map(stem, ("old", "age", "aged"))), frozenset(map(stem, ("killed", "slew", "dying")))]
_AROUND = re.compile(r"""^["'(¿]+|(?:'s)?["')?!,;:.]*$""")


class Term(NamedTuple):
    """A word, or the words of a name that the ledger knows."""

    text: str
    is_capitalised: bool
    entities: Sequence[Entity] = ()
    is_optional: bool = False  # as "year" in "what year", which only names the kind of answer

    def likeness(self, stems: frozenset[str]) -> float:
        """1 if these hold its words, less if they hold words like them, and otherwise 0."""
        own = stems_of(self.text)
        if own <= stems or any(stems_of(name) <= stems for entity in self.entities for name in entity.names):
            return 1
        if len(own) != 1 or self.is_capitalised:
            return 0
        [word] = own
        if any(_has_the_root_of(word, other) for other in stems):
            return 0.8
        return 0.6 if any(word in group and group & stems for group in _ALIKE) else 0


class Question(NamedTuple):
    terms: list[Term]
    wants: Wanted | None
    is_asked: bool  # and not a few words


def stems_of(text: str) -> frozenset[str]:
    return frozenset(stem(bare(word)) for word in words(text) or [text])


def read_question(text: str, entities_named: Callable[[str], Sequence[Entity]]) -> Question:
    tokens = [bared for token in tidy(text).split()[:_MOST_WORDS] if words(bared := _AROUND.sub("", token))]
    plain = " ".join(tokens).lower()
    asked = sorted(
        (found.start(), kind, found.groups()) for kind, ask in _WANTS.items() if (found := ask.search(plain))
    )
    wants, nouns = asked[0][1:] if asked else (None, ())
    terms = [term._replace(is_optional=term.text.lower() in nouns) for term in _terms(tokens, entities_named)]
    if wants == "other" and all(term.is_capitalised or term.entities for term in terms):
        wants = None  # "Who was Galba?" asks for all that is known
    is_asked = bool(asked) or text.rstrip().endswith("?") or plain.partition(" ")[0] in _ASKING | AUXILIARIES
    return Question(terms, wants, is_asked)


def _terms(tokens: list[str], entities_named: Callable[[str], Sequence[Entity]]) -> Iterator[Term]:
    """The longest name goes first. Capitals say nothing at the start, or where every word has one."""
    has_case = any(token.islower() for token in tokens)
    capitalised = [has_case and at > 0 and token[:1].isupper() for at, token in enumerate(tokens)]
    # "I" is a numeral after a name, and otherwise the one who asks.
    is_name = [capitalised[at - (token == "I")] for at, token in enumerate(tokens)]
    is_idle = [token.lower() in _IDLE and not kept for token, kept in zip(tokens, is_name, strict=True)]
    start = 0
    while start < len(tokens):
        for end in range(min(start + _LONGEST_NAME, len(tokens)), start, -1):
            name = " ".join(tokens[start:end])
            if not all(is_idle[start:end]) and ((known := entities_named(name)) or end == start + 1):
                yield Term(name, any(capitalised[start:end]), known)
                break
        start = end


def _has_the_root_of(one: str, other: str) -> bool:
    """As `govern` has that of `governor`."""
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) >= _SHORTEST_ROOT and shorter.isalpha() and longer.startswith(shorter)
