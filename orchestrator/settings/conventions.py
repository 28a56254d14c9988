"""Reads the conventions out of a notation profile, in the ways that people write them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from orchestrator.schema.notation import Convention, Symbol
from orchestrator.score import spans

_TO = r"->|-->|=>|→|⟶|⇒|↦|\b(?:(?:is|are|should be) )?(?:(?:re)?written|rendered|translated) (?:as|to)\b|\bbecomes\b"
_VERB = r"(?:(?:I|we|always) )*"
_SENTENCES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?P<theirs>.+?) ?(?:{_TO}) ?(?P<ours>.+)",
        r"(?P<ours>.+?) ?(?:<-|←) ?(?P<theirs>.+)",
        rf"{_VERB}(?:write|render|translate) (?P<theirs>.+?) (?:as|to) (?P<ours>.+)",
        rf"{_VERB}replace (?P<theirs>.+?) (?:with|by) (?P<ours>.+)",
        rf"{_VERB}(?:(?:use|write|prefer) )?(?P<ours>.+?),? \(?(?:instead of|rather than|in place of|not|never) "
        r"(?P<theirs>.+)",
        r"(?P<ours>.+?) \((?:\w+ )?(?:sources?|authors|texts|books|others) (?:\w+ )?(?:use|write)s? (?P<theirs>.+)",
        rf"{_VERB}prefer (?P<ours>.+?) (?:to|over) (?P<theirs>.+)",
        r"(?P<theirs>[^ ]+) as (?P<ours>[^ ]+)",
    )
]
_INSTEAD = re.compile(r"(?i)(?:not|instead of|rather than) (\S+)")  # in a column of notes
_ARROW = re.compile(r"[-=]>|<-|[→⟶⇒↦←]")
_ANOTHER = re.compile(rf"{_TO}|^\S+ as \S+$")  # after a comma, as in `BC -> BCE, AD -> CE`
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_REMARK = re.compile(r" (?:\(|[-–—#]+ |for )|[;:] |, ")
_WRAPPED = re.compile(r"""(\*\*|`+|\$+|["'*])(.+)\1|[“‘](.+)[”’]|\\\((.+)\\\)""")
_COLUMNS = {
    "meaning": r"meaning|concept|description|definition|denotes|stands for|used for|quantity|object",
    "theirs": r"sources?|their|theirs|from|instead|avoid|alternat\w+|original|others?|variants?|not|don't|literature"
    r"|elsewhere|old|found|replaces?|they",
    "ours": r"my|mine|ours?|prefer\w*|use|write|written|to|house|project|user|user's|new|replacement|target|we|i|here"
    r"|yours?|standard|canonical|with|translat\w+",
    "symbol": r"symbols?|notations?|terms?|conventions?",
}
_RESERVED = re.compile(r"(?i)reserved|in use|taken")
_LONGEST_LINE = 500
_LONGEST_TERM = 4  # words; more is a sentence that happens to hold an arrow


class ProfileLine(NamedTuple):
    number: int
    text: str
    heading: str


def entries(lines: list[ProfileLine]) -> Iterator[tuple[int, Convention | Symbol]]:
    """Each with the number of its line."""
    short = (line for line in lines if len(line.text) <= _LONGEST_LINE)
    for is_table, group in groupby(short, lambda line: "|" in line.text):
        run = list(group)
        if is_table and len(run) > 1 and re.fullmatch(r"[\s|:-]+", run[1].text):
            roles = _roles(_cells(run[0].text))
            yield from ((row.number, entry) for row in run[2:] for entry in _row(row, roles))
        else:
            yield from ((line.number, entry) for line in run for entry in _sentence(line))


def _cells(row: str) -> list[str]:
    bars = spans.blank(row, [*spans.code(row), *spans.maths(row)])
    cuts = [-1, *(bar.start() for bar in re.finditer(r"(?<!\\)\|", bars)), len(row)]
    cells = [row[start + 1 : end].strip() for start, end in pairwise(cuts)]
    return [cell if "$" in cell else cell.replace("\\|", "|") for cell in cells[not cells[0] :]]


def _roles(header: list[str]) -> list[str]:
    """What each column holds. Where the header does not say, the source's form comes first."""
    roles = [
        next((role for role, names in _COLUMNS.items() if re.search(rf"(?i)\b(?:{names})\b", cell)), "")
        for cell in header
    ]
    if roles.count("theirs") > 1 and "ours" in roles:  # "Source" names the work if "Source notation" is there too
        roles = ["" if cell.lower() == "source" else role for cell, role in zip(header, roles, strict=True)]
    if "meaning" in roles and "theirs" not in roles and not {"ours", "symbol"} <= set(roles):
        return ["ours" if role == "symbol" else role for role in roles]
    for wanted in ("theirs", "ours"):
        spare = [i for i, role in enumerate(roles) if role == "symbol"]
        spare += [i for i, role in enumerate(roles) if not role and header[i] and not re.match("(?i)note|#", header[i])]
        if wanted not in roles and spare:
            roles[spare[0]] = wanted
    return roles


def _row(line: ProfileLine, roles: list[str]) -> Iterator[Convention | Symbol]:
    cells = dict(reversed(list(zip(roles, _cells(line.text), strict=False))))
    if ours := _bare(cells.get("ours", "")):
        meaning = cells.get("meaning") or None
        noted = (found[1] for cell in _cells(line.text) if (found := _INSTEAD.fullmatch(cell)))
        yield from _conventions(next(noted, cells.get("theirs", "")), ours, meaning)
        if meaning:
            yield Symbol(symbol=ours, meaning=meaning, reserved=bool(_RESERVED.search(line.heading)))


def _sentence(line: ProfileLine) -> Iterator[Convention | Symbol]:
    bullet = _BULLET.match(line.text)
    text = " ".join(line.text[bullet.end() if bullet else 0 :].split())
    if not re.search(r"\.\w\.$", text):
        text = text.removesuffix(".")
    label, rest = _split(text, re.compile(r":(?:\*\*)? | [-–—=] | (?:is|means|denotes) (?!written|rendered)"))
    for meaning, words in ((label.strip("*"), rest), (None, text)):
        plain = spans.blank(words, [*spans.code(words), *spans.maths(words)])
        for found in filter(None, (pattern.fullmatch(plain) for pattern in _SENTENCES)):
            (theirs, aside), (ours, remark) = (
                _split(words[slice(*found.span(side))], _REMARK) for side in ("theirs", "ours")
            )
            if found.end("theirs") < found.start("ours") and " (" not in found["theirs"]:
                theirs, aside = words[slice(*found.span("theirs"))], ""  # it may list several forms
            elif theirs.count(")") > theirs.count("("):
                theirs = theirs.removesuffix(")")
            if _is_notation(ours, plain, listed=bool(bullet)):
                more = list(_sentence(line._replace(text=f"- {remark}"))) if _ANOTHER.search(remark) else []
                remark = "" if more else remark
                yield from _conventions(theirs, _bare(ours), meaning or (remark or aside).rstrip(")") or None)
                yield from more
                return
    if bullet and rest:
        yield Symbol(symbol=_bare(label), meaning=rest, reserved=bool(_RESERVED.search(line.heading)))


def _is_notation(ours: str, sentence: str, *, listed: bool) -> bool:
    """As opposed to advice, such as `Keep it short, not long` or `Matrices are written as capitals`."""
    if _bare(ours) != ours.strip():
        return True
    length = len(_outside_brackets(ours).split())
    if _ARROW.search(sentence):
        return length <= _LONGEST_TERM and not re.search(r" (?:is|denotes|means) ", ours)
    is_plain_word = ours.isalpha() and ours[1:].islower()
    return length == 1 and not (is_plain_word and (" are " in sentence or not listed))


def _split(text: str, separator: re.Pattern[str]) -> tuple[str, str]:
    found = separator.search(_outside_brackets(text))
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def _outside_brackets(text: str) -> str:
    """With code, mathematics and the insides of `f(x, y)` or `<x, y>` covered."""
    plain = spans.blank(text, [*spans.code(text), *spans.maths(text)])
    return spans.blank(plain, [found.span(1) for found in re.finditer(r"[(<⟨\[{]([^()<>⟨⟩\[\]{}]*)[)>⟩\]}]", plain)])


def _conventions(forms: str, ours: str, meaning: str | None) -> Iterator[Convention]:
    while forms:
        form, forms = _split(forms, re.compile(r",? or |[,;] | / "))
        theirs = _bare(_split(form, re.compile(r" \("))[0])
        if all(re.fullmatch(r"[A-Z]{2,}/[A-Z]{2,}", pair) for pair in (theirs, ours)):  # BC/AD
            yield from (Convention(theirs=a, ours=b) for a, b in zip(theirs.split("/"), ours.split("/"), strict=True))
        elif theirs and ours and theirs != ours and len(theirs.split()) <= _LONGEST_TERM:
            yield Convention(theirs=theirs, ours=ours, meaning=meaning)


def _bare(term: str) -> str:
    """Without the marks that set it off. A dash stands for an empty cell."""
    term = term.strip()
    while found := _WRAPPED.fullmatch(term):
        term = found[found.lastindex or 0].strip()
    return "" if term.lower() in ("-", "–", "—", "n/a", "none") else term
