"""Citations in the common styles, which capitals and punctuation tell from the prose around them."""

import re
from collections.abc import Iterator

from orchestrator.documents.citations.shapes import (
    AUTHOR,
    CAPITAL,
    ITALIC,
    LOCATOR,
    MORE_AUTHORS,
    NAME,
    PLACE,
    TITLE,
    WRITES,
    YEAR,
    CitationInText,
    bare_title,
    can_be_title,
)
from orchestrator.schema.claim import Source

# What may stand between a title and its year: an edition, a journal, a place, a publisher, a locator.
_DETAIL = (
    rf"(?>[ ,.:;?!(&§*_/|–—-]|(?:{CAPITAL}|\d)[\w'’]*+|[a-z]{{1,5}}\.|(?:of|the|and|in|by|de[rs]?|für|und|edition|edn"
    rf"|translated|edited|second|third|revised|published|{PLACE})\b|(?<=\d)\))"
)
_JOINT = r"(?P<joint>[,.:;] ?| [-–—|] |['’]s | in | (?=[*_])|(?<=\.) )"
_TITLE_TO_YEAR = rf"{TITLE}(?P<between>{_DETAIL}{{1,60}}?){YEAR}"
# Quoted words after a year are a title only if the name of a journal follows.
_NO_QUOTATION = rf"(?![\"“‘'«]\x01*+.(?![,.]? [*_]?{CAPITAL}))"
_HIS = r"(?:(?:his|her|their|the) (?:book |paper |article )?)?"
_DATED = rf"(?: \(|, ){YEAR}\)?"

_DAY = r"(?:, \w{3,9}(?: \d\d?)?(?=\)\.))?"
_OWN_YEAR = rf"(?P<opened>[(\[])?{YEAR}[a-z]?{_DAY}(?(opened)[)\]]?)"  # after `(Hale 1990)`, the citation is over
_NO_SENTENCE = r"(?!(?:This|It|He|She|They|So|Thus|Hence|Therefore|See|Quoted?)\b)"
_MEDICAL = rf"(?:{NAME} [A-Z]{{1,3}}, ){{0,20}}(?:{NAME} [A-Z]{{1,3}}|et al)"  # Hale AB, Moss C
_YEAR_FIRST = re.compile(rf"{AUTHOR}[,.]? {_OWN_YEAR}(?P<joint>[,.:]? ){_NO_QUOTATION}{_NO_SENTENCE}{TITLE}")
_FORMAL = [
    re.compile(rf"(?<![\w'’-])(?P<author>{_MEDICAL})(?P<joint>\. ){_TITLE_TO_YEAR}"),
    re.compile(rf"(?<![\w'’-])(?P<author>{NAME}, {NAME}(?: {CAPITAL})?)(?P<joint>\. ){_TITLE_TO_YEAR}"),
    re.compile(rf"{AUTHOR}{_JOINT}{_TITLE_TO_YEAR}"),
    _YEAR_FIRST,
    re.compile(rf"{TITLE},? (?P<joint>by) {AUTHOR}(?P<between>,? \(?){YEAR}"),
]
# These say in words, or by italics, that they name a work.
_NARRATIVES = [
    re.compile(rf"{AUTHOR} {WRITES} in {_HIS}{TITLE}{_DATED}"),
    re.compile(rf"\b[Ii]n {_HIS}{TITLE}{_DATED},? {AUTHOR} {WRITES}\b"),
    re.compile(rf"(?![*_]+[a-z]|\*\*)(?P<set_off>{ITALIC}) \({AUTHOR},? {YEAR}"),
]
_AFTER = re.compile(rf"(?:[)\]]?[ ,.:;|]{{0,3}}(?:{LOCATOR.pattern})){{0,4}}")

_OPENS = re.compile(r"(?:^|[(\[{;:.!?\"”|–—-])\W*$")
_CUE = re.compile(r"(?i)(?:\b(?:see|also|per|cf\.|according to|following|as)|\0 (?:of|from)) $")
_WEAK_CUE = re.compile(r"(?i)(?:\b(?:by|from|in|of|and)|,) $")
_SENTENCE = re.compile(
    rf"\b(?:is|are|was|were|ha[sd]|have|we|it|he|she|they|this|that|then|say|said|show|{WRITES}|[a-z]{{3,}}ed)\b"
)
_NAMES_A_PLACE = re.compile(rf"\b{PLACE}\.? ?$|§ ?$|[–-]$|(?<!published )\bin $")  # `p. 1991`, `in 44 BC`


def styled(own: str, text: str, labelled: bool) -> Iterator[CitationInText]:
    """`own` is `text` outside its quotations."""
    for style in (*_FORMAL, *_NARRATIVES):
        position = 0
        while found := style.search(own, position):
            after = _AFTER.match(own, found.end())
            assert after
            between = re.sub(r"\d+(?:st|nd|rd|th)", "", found.groupdict().get("between", ""))
            locator = ", ".join(LOCATOR.findall(after[0]) or LOCATOR.findall(between))
            if style in _NARRATIVES or _is_citation(found, labelled, bool(locator)):
                title = bare_title(text[slice(*found.span("set_off" if found["set_off"] else "plain"))])
                source = Source(author=found["author"], title=title, year=found["year"], locator=locator)
                yield CitationInText(source, found.start(), position := after.end())
            else:
                position = found.start() + 1


def _is_citation(found: re.Match[str], labelled: bool, has_locator: bool) -> bool:
    before, between = found.string[max(0, found.start() - 20) : found.start()], found.groupdict().get("between", ",")
    joint, title = found["joint"], found["plain"]
    if _NAMES_A_PLACE.search(between) or (";" in between) != (joint.strip() == ";"):  # or the next citation's year
        return False
    if not title:
        return joint.strip() != "." or labelled or bool(_OPENS.search(before))
    if not can_be_title(title) or MORE_AUTHORS.match(title + between):
        return False
    if labelled:
        return not before[-1:].isalnum()
    runs_on = joint == " in " or (found.re is _YEAR_FIRST and joint == " ") or between == " "
    is_next_sentence = joint == ". " and not before.strip(". ") and " " not in title
    is_subject = found.string.startswith((", was ", ", were "), found.end())
    if runs_on or is_next_sentence or is_subject or _SENTENCE.search(title):
        return False
    if _OPENS.search(before) or _CUE.search(before):
        return True
    # Within a sentence, `in Rome, Italy, 44 BC` has the same shape.
    is_sure = has_locator or between.endswith("(") or (" " in title and found["year"].isdecimal())
    return bool(_WEAK_CUE.search(before)) and joint.strip() != "." and is_sure
