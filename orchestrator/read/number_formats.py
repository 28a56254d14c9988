"""Takes a spreadsheet's number format apart, and shows a number through it."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]|general|e[+-]|am/pm|a/p|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne,
}  # fmt: skip
_DIGITS = {"0", "#", "?", "general", "@"}
_BELOW_ZERO = {("<", Decimal(0)), ("<=", Decimal(0))}
_EXACT = Context(prec=600)  # holds any number that a cell can


class FormatSection(NamedTuple):
    """A format has up to four: for positive numbers, negative ones, zero and text, unless it states conditions."""

    tokens: tuple[str, ...]
    condition: tuple[str, Decimal] | None

    @property
    def codes(self) -> str:
        """In lower case, and without what is shown literally."""
        return "".join(token.lower() for token in self.tokens if len(token) == 1)

    def around_digits(self) -> tuple[str, list[str], str]:
        """The text before the digits, the tokens that make them, and the text after."""
        places = [index for index, token in enumerate(self.tokens) if token.lower() in _DIGITS]
        start, end = (places[0], places[-1] + 1) if places else (len(self.tokens), len(self.tokens))
        while start and places and self.tokens[start - 1] == ".":
            start -= 1
        while end < len(self.tokens) and self.tokens[end] in (",", "."):
            end += 1
        before, after = ("".join(map(_literal, tokens)) for tokens in (self.tokens[:start], self.tokens[end:]))
        return before, list(self.tokens[start:end]), after


@lru_cache(maxsize=1024)
def sections(number_format: str) -> tuple[FormatSection, ...]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    conditions = (next(filter(None, map(_CONDITION.fullmatch, part)), None) for part in parts)
    return tuple(
        FormatSection(tuple(part), (found[1], Decimal(found[2])) if found else None)
        for part, found in zip(parts, conditions, strict=True)
    )


def shown_text(text: str, number_format: str) -> str:
    last = sections(number_format)[-1]
    if "@" not in last.tokens:
        return text
    before, _, after = last.around_digits()
    return f"{before}{text}{after}".strip()


def shown_number(number: Decimal, number_format: str, decimal: str) -> str:
    """With the format's scale, currency, unit or era. Empty if the format hides the number."""
    choices = sections(number_format)
    section = _section_for(number, choices)
    before, digits, after = section.around_digits()
    if number == 0 and (before + after).rstrip().endswith(("-", "\N{EN DASH}")):  # an accountant's zero
        section = choices[0]
        before, digits, after = section.around_digits()
    if not digits:
        return before.strip()
    sign = "-" if number < 0 else ""
    if sign and (section is not choices[0] or section.condition in _BELOW_ZERO):
        before, after = (re.sub("[-()\N{MINUS SIGN}]", "", text) for text in (before, after))
        usual = choices[0].around_digits()
        only_words_differ = (before + after).strip() != (usual[0] + usual[2]).strip() or section is choices[0]
        if only_words_differ and (before + after).strip() and not re.search("[-(]", section.codes):
            sign = ""  # its own words, such as BC, stand for the sign
    size = abs(number).scaleb(2 * section.codes.count("%"))
    return f"{sign}{before.lstrip()}{_digits(size, digits, decimal)}{after}".strip()


def _section_for(number: Decimal, choices: tuple[FormatSection, ...]) -> FormatSection:
    if len(choices) > 1 and "@" in choices[-1].tokens:
        choices = choices[:-1]
    if any(choice.condition for choice in choices):
        for index, choice in enumerate(choices):
            # Between a condition and a last resort, a section with none is for negative numbers.
            condition = choice.condition or (("<", Decimal(0)) if index == 1 and len(choices) > 2 else None)
            if condition is None or _COMPARISONS[condition[0]](number, condition[1]):
                return choice
        return FormatSection(("general",), None)
    index = 1 if number < 0 else 2 if number == 0 else 0
    return choices[index] if index < len(choices) else choices[0]


def _digits(size: Decimal, tokens: list[str], decimal: str) -> str:
    """All that are stored, and the zeros that the format adds. Only a format that scales the number rounds it."""
    pattern = "".join(tokens)
    if thousands := len(pattern) - len(pattern.rstrip(",")):
        places = Decimal(1).scaleb(-len(pattern.rstrip(",").partition(".")[2]))
        size = size.scaleb(-3 * thousands).quantize(places, ROUND_HALF_UP, _EXACT)
    elif zeros := re.fullmatch(r"[#0,?]*\.(0+)[#?]*", pattern):  # they say how exact it is
        places = Decimal(1).scaleb(-max(len(zeros[1]), len(f"{size:f}".partition(".")[2])))
        size = size.quantize(places, context=_EXACT)
    text = f"{size:f}"
    if not pattern.strip("0"):
        return text.replace(".", decimal).zfill(len(pattern))
    if text.isdigit() and not {".", ",", "/", "e+", "e-", "general", "@"} & set(map(str.lower, tokens)):
        return _filled(text, tokens)
    return text.replace(".", decimal)


def _filled(digits: str, tokens: list[str]) -> str:
    """A code such as `000-0000` takes its digits from the right."""
    shown = ""
    for token in reversed(tokens):
        if token in _DIGITS:
            shown, digits = (digits[-1:] or token.strip("#?")) + shown, digits[:-1]
        else:
            shown = _literal(token) + shown
    return digits + shown


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency, and then a language
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":  # a colour, a condition or padding
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
