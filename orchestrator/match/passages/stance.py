"""Whether a sentence asserts what stands at one place in it, passes it on, or tells it only to refute it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import fold

_DENIAL = re.compile(r"\b(?:not|never|no|nor)\b|n't\b")
_SAY = (
    r"(?:(?:say|said|think|thought|hold|held|tell|told|write|wrote)s?|(?:claim|report|record|assert|maintain|suggest)(?:s|ed)?"
    r"|(?:believe|state|relate|suppose|allege|agree|assume|argue)[sd]?|ha(?:ve|s) it)"
)
_CONSENSUS = re.compile(
    rf"(?i)\b(?:as )?(?:(?:most|all|nearly all)(?: of)?(?: the)?(?: [a-z]+){{0,2}} {_SAY}"
    r"|according to (?:most|all)(?: [a-z]+){0,2}|(?:it )?is (?:generally|widely|universally) (?:agreed|accepted))\b"
    r"(?: that\b)?"
)
_HEARSAY = re.compile(
    rf"(?i)\b(?:as )?(?:(?:some|others|many|a few|several)(?: [a-z]+)? {_SAY}|(?:legend|tradition|rumou?r) {_SAY}"
    rf"|it (?:is|was|has been)(?: [a-z]+)? {_SAY}|(?:is|are|was|were)(?: [a-z]+ly| often| once)? {_SAY}(?= to\b)"
    r"|(?:it is )?(?:the|a)(?: [a-z]+)? (?:story|legend|myth|rumou?r|claim|belief|report|tradition)"
    r"(?: goes| is)?(?= that\b)"
    r"|according to (?:others|tradition|one [a-z]+|another [a-z]+))\b(?: that\b)?"
    r"|^.{0,60}?\b(?:claim(?:s|ed)?|allege[sd]?) that\b"
)
_WRONG = r"(?:wrong|false|untrue|mistaken|incorrect|erroneous|unfounded|a (?:myth|mistake|fiction|misconception))"
_REFUTED_AFTER = re.compile(
    rf"(?i)\b(?:(?:is|are|was|were)(?: [a-z]+ly| quite)? (?:{_WRONG}|not (?:true|so|the case))"
    r"|(?:been|was|is) (?:disproved|disproven|refuted|debunked)|(?:but|yet|however),? in (?:fact|truth|reality))\b"
)
_REFUTED_BEFORE = re.compile(
    rf"(?i)\b(?:(?:{_WRONG}|not true|myth)(?: to [a-z]+)? that|(?:wrongly|falsely|mistakenly|erroneously) {_SAY}"
    r"|contrary to)\b"
)
_QUESTION = re.compile(r"(?i)\bwhether\b|[^\W\d]\?\W*$")
_TURN = re.compile(r"(?i)[;:] |,? \b(?:but|although|though|whereas|while|yet)\b|, and\b")
_PHRASE = re.compile(r"(?<!\d), |, (?!\d)|[()]| - ")
_LONGEST_ASIDE = 5  # words, as in "it is said"


class Stance(NamedTuple):
    kind: Literal["asserts", "reports", "refutes", "asks"]
    bare: str  # the sentence less the words that say who holds it, which would throw a model


def stance_at(sentence: str, start: int, end: int, following: str, hedges: tuple[str, ...]) -> Stance:
    """`following` is the next sentence, and `hedges` are the rubric's cues for a source that is unsure."""
    first, last = _around(_TURN, sentence, start, end)
    clause, start, end = sentence[first:last], start - first, end - first
    agreed = [found.span() for found in _CONSENSUS.finditer(clause)]
    unsure = [
        found.span()
        for pattern in (_HEARSAY, cue_pattern(hedges))
        for found in pattern.finditer(clause)
        if _bears_on(clause, found, start, end) and not any(a <= found.start() < b for a, b in agreed)
    ]
    refuting = _REFUTED_BEFORE.search(clause, 0, end)
    if refuting and "," in clause[refuting.end() : start] and not refuting[0].endswith("that"):
        refuting = None  # "Contrary to legend, it was built in 1210"
    if refuting:
        return Stance("refutes", clause[refuting.end() :].strip() if refuting[0].endswith("that") else clause)
    if question := _QUESTION.search(clause):
        if cue_pattern(hedges).search(clause, 0, question.start()) and question.end() <= start:  # "uncertain whether"
            return Stance("reports", clause[question.end() :].partition(" or ")[0].strip())
        return Stance("asks", sentence)
    if not unsure and not agreed:
        refuted = _REFUTED_AFTER.search(sentence, 0, first + start)  # what follows that is put in its place
        return Stance("asserts", sentence[refuted.end() :].lstrip(" ,;:-") if refuted else sentence)
    if not unsure:
        return Stance("asserts", sentence[:first] + _without(clause, agreed) + sentence[last:])
    after = sentence[first + end :] + " " + " ".join(following.split()[:8])
    if _REFUTED_AFTER.search(after):
        return Stance("refutes", _without(clause, unsure))
    return Stance("reports", sentence[:first] + _without(clause, unsure) + sentence[last:])


def phrase_at(sentence: str, start: int, end: int) -> str:
    """What stands between the nearest commas or turns on each side of this place."""
    firsts, lasts = zip(*(_around(pattern, sentence, start, end) for pattern in (_TURN, _PHRASE)), strict=True)
    return sentence[max(firsts) : min(lasts)]


def is_negated(sentence: str, start: int) -> bool:
    """Whether a denial comes before this place, in its own phrase."""
    return denies(phrase_at(sentence[:start], start, start))


def denies(text: str) -> bool:
    return bool(_DENIAL.search(re.sub(r"\bnot only\b|\bno\. ", "", text.lower())))


def cued(passage: str, cues: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each sentence that holds a cue, with the words that matched. "Never been disputed" holds none."""
    pattern = cue_pattern(tuple(cues))
    for sentence in sentences_of(passage):
        for clause in re.split(r"[,;:]| but ", fold(sentence)):
            if (found := pattern.search(clause)) and not _DENIAL.search(clause[: found.start()]):
                yield sentence, found[0]
                break


@lru_cache(maxsize=256)
def cue_pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(re.escape(fold(cue)).replace(r"\*", r"\w*") for cue in cues)
    return re.compile(rf"\b(?:{choices or '(?!)'})\b", re.IGNORECASE)


def _around(breaks: re.Pattern[str], text: str, start: int, end: int) -> tuple[int, int]:
    found = [each.span() for each in breaks.finditer(text)]
    return max((b for _, b in found if b <= start), default=0), min(
        (a for a, _ in found if a >= end), default=len(text)
    )


def _bears_on(clause: str, cue: re.Match[str], start: int, end: int) -> bool:
    """A hedge in "Caesar, who was probably born in Rome, died in 44 BC" is not on the date."""
    first, last = _around(_PHRASE, clause, *cue.span())
    phrase = clause[first:last].strip()
    if (start <= cue.start() < end and cue[0].istitle() and cue.start()) or _DENIAL.search(clause[first : cue.start()]):
        return False
    if first <= end and start <= last:
        return cue.start() < end or len(clause[cue.end() : last].split()) < 2
    is_aside = len(phrase.split()) - len(cue[0].split()) < 2 and len(phrase.split()) <= _LONGEST_ASIDE
    return is_aside or (cue.start() < start and (first == 0 or cue[0].lower().endswith("that")))


def _without(clause: str, spans: Iterable[tuple[int, int]]) -> str:
    cut = {place for start, end in spans for place in range(start, end)}
    left = " ".join("".join(letter for place, letter in enumerate(clause) if place not in cut).split())
    left = re.sub(r"^that ", "", re.sub(r", ,| ,", "", left).strip(" ,"))
    return " " * clause.startswith(" ") + re.sub(
        r"\b(?:to )?have been\b", "was", re.sub(r"\bto have (?!been)", "", left)
    )
