"""Reads an English sentence by its words alone."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from orchestrator.match.sentences import lexicon
from orchestrator.match.sentences.lexicon import CAUSES, COPULAS, PAST, PRONOUNS, SILENT, VAGUE, stem
from orchestrator.schema.reading import Reading, Span
from orchestrator.schema.wording import Wording
from orchestrator.text import fold, tidy
from orchestrator.values.dates.spans import dates_in

_DENIALS = frozenset({"not", "never"})
_VERB = r"\b(?:[a-z]+ed|built|fought|took|wrote)"
_NO_ONE_THING = re.compile(
    rf"^(?:In [^,]*, a|A)n? |{_VERB} (?:an?|many|several|some)\b"
    rf"|{_VERB} (?!(?:the|its|his|her|in|on|at|of|by) )(?:[a-z]+ )?[a-z]+[^\Wsuai]s\b"  # a bare plural
)
_ONE_THING = re.compile(rf"{_VERB} (?:(?:at|of) )?(?:the |[A-Z])|\b(?:was|were) [a-z]+ed\b")
_DATE = "\ue000"  # stands where a date was
_TOKEN = re.compile(
    r"(?<!\w)-?\d+(?:[.,]\d+)*(?!\w)|[^\s\d.,;:!?\"'()<>=+*/^%$-][^\s.,;:!?\"()<>=+*/^%$-]*|\w+|[<>=+*/^%$]"
)


class Sentence(NamedTuple):
    question: str  # equal for sentences that may bear on each other
    reading: Reading


@lru_cache(maxsize=4096)
def read_sentence(text: str, subject: str | None, approximate_years: int) -> Sentence:
    prose, span = _take_date(_expand_denials(fold(re.sub(r"(?<=\w )A\b", "A_", text))), approximate_years)
    spoken = _with_subject(_tokens(prose), subject)
    plain = [token for token in spoken if token not in _DENIALS]
    frame, quantities = _take_quantities(plain)
    copula = next((index for index, token in enumerate(plain) if token in COPULAS), None)
    is_state = copula is not None and _is_state(plain[copula + 1 :])
    is_question = bool(re.search(r"\D\?\s*$", text))
    recurrence = _recurrence(tidy(text), frame) if not (quantities or is_state) else "often"
    wording = Wording(
        frame=" ".join(frame),
        quantities=tuple(quantities),
        denied=(len(spoken) - len(plain)) % 2 == 1,
        repeatable=recurrence == "often",
        once_only=recurrence == "once" or copula == len(plain) - 1,
        definite=recurrence == "perhaps once" and span is not None,
        vague=not VAGUE.isdisjoint(plain) or len(spoken) - len(plain) > 1 or is_question,
        rounded=any("." in quantity for quantity in quantities),
    )
    key = f"{' '.join(spoken) or tidy(text)}{'?' * is_question} @{span and tuple(span)}"
    reading = Reading(kind="sentence", key=key, span=span, wording=wording)
    return Sentence(_question(frame, copula if is_state or not (span or quantities) else None, span), reading)


def _expand_denials(text: str) -> str:
    text = re.sub(r"\b(?:cannot|can't)\b", "can not", text).replace("won't", "will not")
    return re.sub(r"n't\b", " not", text)


def _tokens(prose: str) -> list[str]:
    return [token.rstrip("'") for token in _TOKEN.findall(prose) if token not in SILENT]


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
    while opening < len(tokens) and (tokens[opening] in named or tokens[opening] in PRONOUNS):
        opening += 1
    return named + tokens[opening:]


def _take_quantities(tokens: list[str]) -> tuple[list[str], list[str]]:
    frame, quantities = [], []
    for previous, token in zip(["", *tokens], tokens, strict=False):
        is_number = re.fullmatch(r"-?\d+(?:[.,]\d+)*", token)
        if is_number and (previous in lexicon.BEFORE_QUANTITY or previous.endswith("ed")):
            quantities.append(re.sub(r",(?=\d{3}\b)", "", token))
            frame.append("#")
        else:
            frame.append("is" if token in ("is", "are") else stem(token))  # what was true need not be
    return frame, quantities


def _recurrence(text: str, frame: list[str]) -> Literal["once", "often", "perhaps once", "unknown"]:
    """Whether what a sentence tells can happen again. What is done by or to no one thing in particular can."""
    if _NO_ONE_THING.search(text):
        return "often"
    if not lexicon.ONCE_ONLY.isdisjoint(frame) or lexicon.ONE_EVENT.search(text.lower()):
        return "once"
    if not lexicon.REPEATABLE.isdisjoint(frame):
        return "often"
    if not lexicon.TURNING_POINTS.isdisjoint(frame):
        return "once"
    return "perhaps once" if _ONE_THING.search(text) else "unknown"


def _is_state(complement: list[str]) -> bool:
    """`was consul`, as against `was killed`."""
    return bool(complement) and not (
        complement[0].endswith("ed") or complement[0] in PAST or complement[0] in ("born", "written")
    )


def _question(frame: list[str], copula: int | None, span: Span | None) -> str:
    cause = next((index for index, word in enumerate(frame) if word in CAUSES), None)
    if cause:
        return "why " + " ".join(frame[:cause])
    # Undated descriptions of one thing are views on one question: what was it?
    if copula and span is None and "#" not in frame:
        return "what " + " ".join(frame[:copula])
    return " ".join(frame)
