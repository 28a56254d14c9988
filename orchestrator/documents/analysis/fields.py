"""The labelled parts of a step, such as `Source:` and `Premises:`."""

import re
from typing import NamedTuple

from orchestrator.score import spans

_LABELS = {
    "source": r"sources?|citations?|cite[ds]?|refs?\.?|references?|see",
    "author": r"authors?",
    "title": r"title|work",
    "year": r"year|date",
    "locator": r"locator|location|pages?",
    "words": r"quot(?:e|ed|ation)|(?:exact|original|source) (?:words|wording|statement|quote|text)|words|passage"
    r"|verbatim",
    "paraphrase": r"paraphrased?",
    "premises": r"premiss?es?|(?:follows |derived )?from|(?:depends|based|rests) on|uses|using|dependencies",
    "chain": r"(?:(?:reasoning|logical|inference) )?chain(?: of reasoning)?|reasoning|justification|argument|derivation"
    r"|inference|logic|proof|how",
    "why": r"why(?: (?:it is |is it )?speculative)?|reason|because|rationale|basis|speculative because|doubt|gap",
    "test": r"(?:(?:what )?would |to |how to |(?:would|could|can) be )?(?:verif|refut|confirm|test|check|settl|falsif)"
    r"\w*(?:(?: or |/)\w+)?(?: it| this)?(?: by| if| needed| path)?|needs|needed",
    "notation": r"notation(?: note)?|translated",
}
_LABEL = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _LABELS.items())
_OPENER = r"[ \t>]*+(?:[-*+•] +)?"
_NAMED = rf"[*_]{{0,2}}(?:{_LABEL})[*_]{{0,2}} ?:[*_]{{0,2}}(?!/)"
_AT_START = re.compile(_OPENER + _NAMED, re.I)
_ANYWHERE = re.compile(
    rf"(?:^{_OPENER}|(?<=[.;,!?)|\0–—*-]) +|(?P<bracket>[(\[])| (?=(?-i:[A-Z]))){_NAMED}", re.I | re.M
)
_FOOTNOTE = re.compile(r"\[\^[\w-]+\]")


class Field(NamedTuple):
    name: str  # `statement` for what has no label
    start: int
    end: int


def opens_field(line: str) -> bool:
    return bool(_AT_START.match(line))


def read_fields(text: str) -> list[Field]:
    """Each runs to the next label; one in brackets, to where they close."""
    own = spans.blank(text, [*spans.code(text), *spans.maths(text), *spans.quotations(text)])
    fields = []
    name, start = "statement", 0
    labels = list(_ANYWHERE.finditer(own))
    for found, limit in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=False):
        fields.append(Field(name, start, found.start()))
        name, start = next(name for name in _LABELS if found[name]), found.end()
        if found["bracket"] and (inside := re.compile(r"(?:[^()\[\]]|\([^()]*\))*+[)\]]").match(own, start, limit)):
            fields.append(Field(name, start, inside.end() - 1))
            name, start = "statement", inside.end()
    return [*fields, Field(name, start, len(text))]


def plain(text: str) -> str:
    """On one line, without bullets, bold or footnote marks."""
    text = _FOOTNOTE.sub("", re.sub(r"(?m)^[ \t]*(?:[-*+•>] )", "", text))
    text = re.sub(r"(?<!\w)\*\*(?=\S)([^*]+)\*\*", r"\1", " ".join(text.split()))
    return re.sub(r" (?=[.,;](?: |$))", "", text).strip(" ,;:|–—")
