"""Matches English sentences by their words alone. In doubt, it lets both stand."""

import re
from functools import lru_cache
from typing import NamedTuple

from orchestrator.match.dates import dates_in
from orchestrator.match.values import relate_values
from orchestrator.schema.reading import Reading, Span
from orchestrator.schema.topic import Relation
from orchestrator.schema.wording import Wording
from orchestrator.text import fold, tidy


def _set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


_SILENT = _set("a an the do does did")
_DENIALS = _set("not never")
_COPULAS = _set("is are was were")
_PRONOUNS = _set("he she it they his her its their")
_CAUSES = _set("because due owing")
_VAGUE = _set(
    "about approximately around few least less many may might more most nearly often over perhaps possibly "
    "probably roughly several some sometimes under"
)
# Things that can happen twice, so that another date is no contradiction.
_REPEATABLE = _set(
    "again appoint attack become campaign celebrate elect erupt flood govern have hold invade live marry meet "
    "rebel reign revolt rule sack serve stay travel visit win"
)
# Things that happen once, so that another date is one. Of any other verb, words alone cannot tell.
_ONCE_ONLY = _set(
    "abdicate assassinate begin born build complete create dedicate destroy die discover end establish execute fall "
    "fight finish found happen invent kill murder occur open place publish sign start write written"
)
_PAST = {
    "became": "become", "began": "begin", "built": "build", "died": "die", "fell": "fall", "fought": "fight",
    "gave": "give", "had": "have", "has": "have", "held": "hold", "led": "lead", "left": "leave",
    "lost": "lose", "made": "make", "met": "meet", "said": "say", "took": "take", "went": "go", "won": "win",
    "wrote": "write",
}  # fmt: skip
# After any other word, a number is part of a name: "CIL VI 1284", "lemma 3".
_BEFORE_QUANTITY = _COPULAS | _VAGUE | _DENIALS | _set("aged at by for have of only than to with") | set(_PAST)

_DATE = "\ue000"  # stands where a date was
_TOKEN = re.compile(
    r"(?<!\w)-?\d+(?:[.,]\d+)*(?!\w)|[^\s\d.,;:!?\"'()<>=+*/^%$-][^\s.,;:!?\"()<>=+*/^%$-]*|\w+|[<>=+*/^%$]"
)


class Sentence(NamedTuple):
    question: str  # equal for sentences that may bear on each other
    reading: Reading


def stem(word: str) -> str:
    """Enough of a word to match `started` with `did not start`."""
    word = "be" if word in _COPULAS else _PAST.get(word, word)
    if len(word) > 3 and word.isalpha():
        word = re.sub(r"(?:ied|ies|y)$", "i", word)
        word = re.sub(r"(?:ed|es|e|(?<![su])s)$", "", word)
        word = re.sub(r"([b-df-hj-np-tv-z])\1$", r"\1", word)
    return word


_REPEATABLE_STEMS = frozenset(map(stem, _REPEATABLE))
_ONCE_ONLY_STEMS = frozenset(map(stem, _ONCE_ONLY))


@lru_cache(maxsize=4096)
def read_sentence(text: str, subject: str | None, approximate_years: int) -> Sentence:
    prose, span = _take_date(_expand_denials(fold(text)), approximate_years)
    spoken = _with_subject(_tokens(prose), subject)
    plain = [token for token in spoken if token not in _DENIALS]
    frame, quantities = _take_quantities(plain)
    copula = next((index for index, token in enumerate(plain) if token in _COPULAS), None)
    is_state = copula is not None and _is_state(plain[copula + 1 :])
    wording = Wording(
        frame=" ".join(frame),
        quantities=tuple(quantities),
        denied=(len(spoken) - len(plain)) % 2 == 1,
        repeatable=bool(quantities) or is_state or not _REPEATABLE_STEMS.isdisjoint(frame),
        once_only=not _ONCE_ONLY_STEMS.isdisjoint(frame) or copula == len(plain) - 1,
        vague=not _VAGUE.isdisjoint(plain) or len(spoken) - len(plain) > 1,
    )
    key = f"{' '.join(spoken) or tidy(text)} @{span and tuple(span)}"
    reading = Reading(kind="sentence", key=key, span=span, wording=wording)
    return Sentence(_question(frame, copula if is_state or not (span or quantities) else None, span), reading)


def _expand_denials(text: str) -> str:
    text = re.sub(r"\b(?:cannot|can't)\b", "can not", text).replace("won't", "will not")
    return re.sub(r"n't\b", " not", text)


def _tokens(prose: str) -> list[str]:
    return [token.rstrip("'") for token in _TOKEN.findall(prose) if token not in _SILENT]


def _take_date(prose: str, approximate_years: int) -> tuple[str, Span | None]:
    """Take out the date of the event. Dates such as "before 44 BCE" stay, as words."""
    found = list(dates_in(prose, approximate_years))
    for place, span in reversed(found):
        before, after = prose[: place.start()], prose[place.end() :]
        if len(found) == 1 and not re.search(r"\b(?:after|before|by|from|since|till|to|until) $", before):
            return re.sub(r"\b(?:in|on|during)(?: the(?: year)?)? $", "", before) + " " + after, span
        prose = f"{before} {_DATE}{span.first}_{span.last} ".replace(f"{_DATE}-", f"{_DATE}b") + after
    return prose, None


def _with_subject(tokens: list[str], subject: str | None) -> list[str]:
    """Make sure that the sentence names its subject, so that "He died" is about someone."""
    named = _tokens(fold(subject or ""))
    if set(named) <= {token.removesuffix("'s") for token in tokens}:
        return tokens
    opening = 0
    while opening < len(tokens) and (tokens[opening] in named or tokens[opening] in _PRONOUNS):
        opening += 1
    return named + tokens[opening:]


def _take_quantities(tokens: list[str]) -> tuple[list[str], list[str]]:
    frame, quantities = [], []
    for previous, token in zip(["", *tokens], tokens, strict=False):
        is_number = re.fullmatch(r"-?\d+(?:[.,]\d+)*", token)
        if is_number and (previous in _BEFORE_QUANTITY or previous.endswith("ed")):
            quantities.append(re.sub(r",(?=\d{3}\b)", "", token))
            frame.append("#")
        else:
            frame.append(stem(token))
    return frame, quantities


def _is_state(complement: list[str]) -> bool:
    """`was consul`, as against `was killed`."""
    return bool(complement) and not (
        complement[0].endswith("ed") or complement[0] in _PAST or complement[0] in ("born", "written")
    )


def _question(frame: list[str], copula: int | None, span: Span | None) -> str:
    cause = next((index for index, word in enumerate(frame) if word in _CAUSE_STEMS), None)
    if cause:
        return "why " + " ".join(frame[:cause])
    # Undated descriptions of one thing are views on one question: what was it?
    if copula and span is None and "#" not in frame:
        return "what " + " ".join(frame[:copula])
    return " ".join(frame)


_CAUSE_STEMS = frozenset(map(stem, _CAUSES))


def relate_sentences(a: Reading, b: Reading, *, exclusive: bool = False) -> Relation:
    """Of two sentences on one question. `exclusive` is a claim's word that the thing happened once."""
    assert a.wording
    assert b.wording
    one, other = a.wording, b.wording
    if a.key == b.key:
        return Relation.DUPLICATE
    if one.frame != other.frame or one.vague or other.vague:
        return Relation.PERSPECTIVE
    same_amounts = one.quantities == other.quantities
    if one.denied != other.denied:
        denial, assertion = (a, b) if one.denied else (b, a)
        covered = denial.span is None or bool(assertion.span and denial.span.contains(assertion.span))
        return Relation.CONFLICT if same_amounts and covered else Relation.UNRELATED
    if a.span == b.span:
        return Relation.PERSPECTIVE if same_amounts or one.denied else Relation.CONFLICT
    if one.denied or not same_amounts:
        return Relation.UNRELATED
    if a.span is None or b.span is None:
        return Relation.REFINES
    by_date = relate_values(a, b)
    if exclusive or not by_date.overlaps:
        return by_date
    return Relation.UNRELATED if one.repeatable else by_date if one.once_only else Relation.PERSPECTIVE
