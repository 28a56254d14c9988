"""What the parts of a citation look like: a name, a title, a year and a locator.

The patterns run on a text from `outside_quotations`.
"""

import re
from typing import NamedTuple

from orchestrator.schema.claim import Source
from orchestrator.score import spans

CAPITAL = r"[^\W\d_a-zß-ÿά-ώа-џ]"  # or a letter of a script that has no capitals

PLACE = (
    r"(?i:theorems?|thm|lemma|prop(?:osition)?|cor(?:ollary)?|def(?:inition)?|ch(?:ap(?:ter)?)?|book|bk|sec(?:tion)?"
    r"|vol(?:ume)?|part|pages?|pp?|lines?|eq(?:uation)?|satz|exercise|fol|no|act|scene|para(?:graph)?)"
)
_FIGURES = r"(?:\d+|[IVXLC]+\b)(?:[.:–-]\d+)*[a-z]?"
NAMED_PLACE = rf"(?:\b{PLACE}\.? ?|§+ ?){_FIGURES}"
LOCATOR = re.compile(rf"{NAMED_PLACE}|(?<![\w.]){_FIGURES}(?![\w])(?! ed| vols)")

_ERA = r"(?:B\.?C\.?(?:E\.?)?|C\.?E\.?|A\.?D\.?)(?!\w)"
_CIRCA = r"(?:ca?\.|circa) ?"
_MODERN = r"(?:1\d|20)\d\d"
_WITH_ERA = rf"(?:\d{{1,4}}(?:[–/-]\d{{1,4}})?|\d\d?(?:st|nd|rd|th) c(?:entury|\.)) ?{_ERA}|{_ERA} ?\d{{1,4}}"
# An early year looks like a page. It is none if a surer year follows, and with two digits only if a locator does.
_BARE = (
    rf"(?<=[,;.|–—-] )(?:-[1-9]\d{{0,3}}|[1-9]\d\d|[1-9]\d(?=, {NAMED_PLACE}))(?=[,;:)\]}}]|\.?(?:\s|$))"
    rf"(?<!\bp\. \d\d\d)(?!,? \(?(?:{_MODERN}\b|{_CIRCA}|{_WITH_ERA}))"
)
YEAR = (
    rf"(?P<year>(?:{_CIRCA})?(?:{_WITH_ERA})|{_CIRCA}\d{{2,4}}|{_MODERN}(?:[–/-]\d{{1,4}})?(?=[a-z]?\b)"
    rf"|(?<=\()\d{{2,3}}(?=[),])|{_BARE})(?!\w\w|\.\d)"
)
ANY_YEAR = re.compile(rf"(?<![\w.])(?<!\bp\. ){YEAR}")

_NOT_A_NAME = rf"(?!(?:By|See|In|From|Per|Cf|As|Also|Following|Using|Since|On|After|Steps?|Unknown)\b|{PLACE}\.? ?\d)"
NAME = rf"{_NOT_A_NAME}(?:{CAPITAL}\.-?|{CAPITAL}(?:[^\W\d_]|[-–]|['’](?!s\b))*+)"
_PARTICLE = r"(?:(?:van|von|de[rn]?|d[aiu]|la|le|of|the|ibn) |al-|d['’])"
_INITIALS = rf",(?: ?{CAPITAL}\.-?){{1,3}}(?! ?{NAME})"
_PERSON = rf"{_PARTICLE}{{0,2}}{NAME}(?: ?{_PARTICLE}{{0,2}}{NAME}){{0,5}}+(?:{_INITIALS})?"
_PEOPLE = rf"{_PERSON}(?:,? (?:and|&) {_PERSON}|, {_PERSON}){{0,5}}?(?: et al\.?)?"
AUTHOR = rf"(?<![\w'’-])(?P<author>{_PEOPLE})(?: \(eds?\.\))?"
AUTHOR_YEAR = re.compile(rf"{AUTHOR},? \(?{YEAR}")

ITALIC = r"\*{1,2}(?:[^*]|\*-){2,200}\*{1,2}|_[^_]{2,200}_|《[^》]{1,200}》|\\(?:emph|textit)\{[^{}]{2,200}\}"
QUOTED = r"[\"“‘'«]\x01{1,300}[\"”’'»]"
_LINKED = r"\[[^\[\]]{2,200}\]\(\x00+\)"
_BYLINE = rf"by {NAME}(?: {NAME}| and){{0,5}},? \(?(?:{_CIRCA})?\d"
_NUMBER = rf"\d{{1,4}}(?: {_ERA})?"
_IN_TITLE = (
    rf"[^\W\d_]|\*?['’&–-]|\?(?= by)|:? (?!{PLACE}\.? ?[\dIVXLC]+\b|[IVXLC]+\.\d|{_BYLINE})(?=[^\W\d_]|&)"
    rf"|(?<=[^\W\d]-)\d+|(?<= in| of) {_NUMBER}"  # Catch-22, Rome in 44 BC
    r"|, [^\W\d]+, (?=and )"  # Guns, Germs, and Steel
)
_PLAIN = rf"(?!{NAMED_PLACE})(?:{_NUMBER}(?::| and) )?{CAPITAL}(?:{_IN_TITLE}){{1,200}}+"
TITLE = rf"(?:(?P<set_off>{ITALIC}|{QUOTED}|{_LINKED})|(?P<plain>{_PLAIN}))"

WRITES = r"(?:(?:write|say|argue|note|state|show|prove|report|record|observe|claim)s|wrote|proved|showed|puts it)"
PLACEHOLDER = re.compile(r"(?i)\W*+(?:unknown|untitled|undated|none|n/?a|n\.? ?d|tb[acd]|todo|x+|missing|)\W*")
_NOT_A_TITLE = re.compile(
    r"(?i:Springer\S*|Wiley|Elsevier|Routledge|Penguin|McGraw.Hill|.* Press|Oxford|Cambridge|London|New York"
    r"|Paris|Berlin|ibid|personal communication|(?:\w+ )?(?:theorem|lemma|formula|inequality)|chapter \w+"
    r"|(?:\d+ )?(?:January|February|March|April|May|June|July|August|\w+[mo]ber)(?: \d+)?)"
    rf"|.* (?:{WRITES}|said|saying)"
)
MORE_AUTHORS = re.compile(r"[\w'’-]+(?:(?:, [\w'’-]+){0,5}, &|, and) ")  # after `Hale, `: `Moss, and Lee`
_PARAPHRASE = re.compile(r"(?i)\bparaphras\w*")
_WIDE = str.maketrans("，（）：\n\t\xa0", ",():   ")


class CitationInText(NamedTuple):
    source: Source
    start: int
    end: int


def outside_quotations(text: str) -> str:
    """Quotations keep their marks, since one may be a title; code, mathematics and addresses are covered."""
    covered = spans.blank(text, [*spans.code(text), *spans.maths(text), *spans.addresses(text)])
    covered = spans.blank(covered, [(start + 1, end - 1) for start, end in spans.quotations(text)], "\x01")
    return _PARAPHRASE.sub(lambda found: "\0" * len(found[0]), covered).translate(_WIDE)


def can_be_title(words: str) -> bool:
    return not PLACEHOLDER.fullmatch(words) and not _NOT_A_TITLE.fullmatch(words)


def bare_title(written: str) -> str:
    """Without the marks that set it off."""
    return re.sub(r"^\\\w+\{|\}$|^\[|\]\(\S+$", "", " ".join(written.split())).strip("*_\"“”‘’'«»《》,. ")
