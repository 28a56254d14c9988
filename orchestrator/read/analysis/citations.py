"""Finds citations with author, title and year, in the common styles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from orchestrator.schema.claim import Source
from orchestrator.score import spans

_CAPITAL = r"[^\W\d_a-zß-ÿά-ώа-џ]"  # or a letter of a script that has no capitals
_PLACE = (
    r"(?i:theorems?|thm|lemma|prop(?:osition)?|cor(?:ollary)?|def(?:inition)?|ch(?:ap(?:ter)?)?|book|bk|sec(?:tion)?"
    r"|vol(?:ume)?|part|pages?|pp?|lines?|eq(?:uation)?|satz|exercise|fol|no)"
)
_FIGURES = r"(?:\d+|[IVXLC]+\b)(?:[.:–-]\d+)*[a-z]?"
_LOCATOR = re.compile(rf"(?:\b{_PLACE}\.? ?|§+ ?){_FIGURES}|(?<![\w.]){_FIGURES}(?![\w])(?! ed| vols)")
_ERA = r"(?:B\.?C\.?(?:E\.?)?|C\.?E\.?|A\.?D\.?)(?!\w)"
_YEAR = (
    rf"(?P<year>(?:(?:ca?\.|circa) ?)?(?:\d{{1,4}}(?:[–/-]\d{{1,4}})? ?{_ERA}|{_ERA} ?\d{{1,4}})"
    r"|(?:ca?\.|circa) ?\d{2,4}|(?:1\d|20)\d\d(?:[–/-]\d{1,4})?(?=[a-z]?\b)|(?<=\()\d{2,3}(?=\))"
    r"|(?<=, )(?P<bare>[1-9]\d\d)(?=[,;:)]|\.?(?:\s|$)))(?!\w\w|\.\d)"
)
_NOT_A_NAME = rf"(?!(?:By|See|In|From|Per|Cf|As|Also|Following|Using|Since|On|After|Steps?|Unknown)\b|{_PLACE}\.? ?\d)"
_NAME = rf"{_NOT_A_NAME}(?:{_CAPITAL}\.-?|{_CAPITAL}(?:[^\W\d_]|[-–]|['’](?!s\b))*+)"
_PARTICLE = r"(?:(?:van|von|de[rn]?|d[aiu]|la|le|of|the|ibn) |al-|d['’])"
_INITIALS = rf",(?: ?{_CAPITAL}\.-?){{1,3}}(?! ?{_NAME})"
_PERSON = rf"{_PARTICLE}{{0,2}}{_NAME}(?: ?{_PARTICLE}{{0,2}}{_NAME}){{0,5}}+(?:{_INITIALS})?"
_PEOPLE = rf"{_PERSON}(?:,? (?:and|&) {_PERSON}|, {_PERSON}){{0,5}}?(?: et al\.?)?"
_AUTHOR = rf"(?<![\w'’-])(?P<author>{_PEOPLE})(?: \(eds?\.\))?"
_SET_OFF = r"\*{1,2}[^*]{2,200}\*{1,2}|_[^_]{2,200}_|[\"“‘'«]\x01{1,300}[\"”’'»]"
_SET_OFF += r"|《[^》]{1,200}》|\\(?:emph|textit)\{[^{}]{2,200}\}|\[[^\[\]]{2,200}\]\(\x00+\)"
_PLAIN = rf"{_CAPITAL}(?:[^\W\d_]|\*?['’&–-]|:? (?!{_PLACE}\.? ?[\dIVXLC]+\b|[IVXLC]+\.\d)(?=[^\W\d_]|&)){{1,200}}+"
_TITLE = rf"(?:(?P<set_off>{_SET_OFF})|(?!{_PLACE}\.? ?{_FIGURES})(?P<plain>{_PLAIN}))"
# What may stand between a title and its year: an edition, a journal, a place, a publisher, a locator.
_DETAIL = (
    rf"(?>[ ,.:;?!(&§*_/–—-]|(?:{_CAPITAL}|\d)[\w'’]*+|[a-z]{{1,5}}\.|(?:of|the|and|in|by|de[rs]?|für|und|edition|edn"
    rf"|translated|edited|second|third|revised|published|{_PLACE})\b|(?<=\d)\))"
)
_JOINT = r"(?P<joint>[,.:;] ?| [-–—] |['’]s | in | (?=[*_])|(?<=\.) )"
_TITLE_TO_YEAR = rf"{_TITLE}(?P<between>{_DETAIL}{{1,60}}?){_YEAR}"
# Quoted words after a year are a title only if the name of a journal follows.
_NO_QUOTATION = rf"(?![\"“‘'«]\x01*+.(?![,.]? [*_]?{_CAPITAL}))"
_YEAR_FIRST = re.compile(rf"{_AUTHOR}[,.]? [(\[]?{_YEAR}[a-z]?[)\]]?(?P<joint>[,.:]? ){_NO_QUOTATION}{_TITLE}")
_STYLES = [
    re.compile(rf"(?<![\w'’-])(?P<author>{_NAME}, {_NAME}(?: {_CAPITAL})?)(?P<joint>\. ){_TITLE_TO_YEAR}"),
    re.compile(rf"{_AUTHOR}{_JOINT}{_TITLE_TO_YEAR}"),
    _YEAR_FIRST,
    re.compile(rf"{_TITLE},? (?P<joint>by) {_AUTHOR}(?P<between>,? \(?){_YEAR}"),
]
_AFTER = re.compile(rf"(?:[)\]]?[ ,.:]{{0,3}}(?:{_LOCATOR.pattern})){{0,4}}")
AUTHOR_YEAR = re.compile(rf"{_AUTHOR},? \(?{_YEAR}")
YEAR = re.compile(rf"(?<![\w.])(?<!\bp\. ){_YEAR}")

_OPENS = re.compile(r"(?:^|[(\[;:.!?\"”|–—-])\W*$")
_CUE = re.compile(r"(?i)(?:\b(?:by|see|also|per|from|cf\.|according to|following|as|in|of|and)|,) $")
_SENTENCE = re.compile(r"\b(?:is|are|was|were|ha[sd]|have|we|it|he|she|they|this|that|says?|shows?|[a-z]{3,}ed)\b")
_NOT_A_TITLE = re.compile(
    r"Springer\S*|Wiley|Elsevier|Routledge|Penguin|McGraw.Hill|.* Press|Oxford|Cambridge|London|New York|Paris|Berlin"
    r"|(?i:ibid|untitled|unknown|personal communication)|January|February|March|April|May|June|July|August|\w+[mo]ber"
)
_PARAPHRASE = re.compile(r"(?i)\bparaphras\w*")
_WIDE = str.maketrans("，（）：\n\t\xa0", ",():   ")


class Cited(NamedTuple):
    source: Source
    start: int
    end: int


def outside_quotations(text: str) -> str:
    """Quotations keep their marks, since one may be a title; code, mathematics and addresses are covered."""
    covered = spans.blank(text, [*spans.code(text), *spans.maths(text), *spans.addresses(text)])
    covered = spans.blank(covered, [(start + 1, end - 1) for start, end in spans.quotations(text)], "\x01")
    return _PARAPHRASE.sub(lambda found: "\0" * len(found[0]), covered).translate(_WIDE)


def find_citations(text: str, *, labelled: bool) -> list[Cited]:
    """`labelled` text is known to name sources. In any other, a citation has to stand apart from the sentence."""
    if not re.search(r"\d", text) or not YEAR.search(" ".join((own := outside_quotations(text)).split())):
        return []
    # A wrapped line is one space, so the patterns see positions that `places` maps back.
    places = [i for i, character in enumerate(own) if character != " " or own[i - 1 : i] != " "]
    own, text = ("".join(version[i] for i in places) for version in (own, text))
    found = sorted((cited for style in _STYLES for cited in _in_style(style, own, text, labelled)), key=_place)
    apart: list[Cited] = []
    for cited in found:
        if not apart or cited.start >= apart[-1].end:
            apart.append(cited)
    return [Cited(source, places[start], places[end - 1] + 1) for source, start, end in apart]


def _place(cited: Cited) -> tuple[int, int]:
    return cited.start, -cited.end


def _in_style(style: re.Pattern[str], own: str, text: str, labelled: bool) -> Iterator[Cited]:
    position = 0
    while found := style.search(own, position):
        after = _AFTER.match(own, found.end())
        assert after
        between = re.sub(r"\d+(?:st|nd|rd|th)", "", found.groupdict().get("between", ""))
        locators = _LOCATOR.findall(after[0]) or _LOCATOR.findall(between)
        # A bare number of three digits is a page, unless something else says where.
        if not _is_citation(found, labelled) or (found["bare"] and not locators):
            position = found.start() + 1
            continue
        title = text[slice(*found.span("plain" if found["plain"] else "set_off"))]
        title = re.sub(r"^\\\w+\{|\}$|^\[|\]\(\S+$", "", " ".join(title.split())).strip("*_\"“”‘’'«»《》,. ")
        source = Source(author=found["author"], title=title, year=found["year"], locator=", ".join(locators))
        yield Cited(source, found.start(), position := after.end())


def _is_citation(found: re.Match[str], labelled: bool) -> bool:
    before, between = found.string[max(0, found.start() - 20) : found.start()], found.groupdict().get("between", ",")
    if re.search(rf"\b{_PLACE}\.? ?$|§ ?$|[–-]$|\bin $", between):  # `p. 1991`, `in 44 BC`
        return False
    if (";" in between) != (found["joint"].strip() == ";"):  # the year of the next citation
        return False
    if found["set_off"]:
        return found["joint"].strip() != "." or labelled or bool(_OPENS.search(before))
    if _NOT_A_TITLE.fullmatch(found["plain"]):
        return False
    if labelled:
        return not before[-1:].isalnum()
    stands_apart = _OPENS.search(before) or (_CUE.search(before) and found["joint"].strip() != ".")
    runs_on = found["joint"] == " in " or (found.re is _YEAR_FIRST and found["joint"] == " ") or between == " "
    is_next_sentence = found["joint"] == ". " and not before.strip(". ") and len(found["plain"].split()) < 2
    return bool(stands_apart) and not runs_on and not is_next_sentence and not _SENTENCE.search(found["plain"])
