"""Translates a statement into the user's notation, where that cannot change what it says."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from orchestrator.schema.notation import Convention, Profile, Translation
from orchestrator.score import spans
from orchestrator.score.spans import Span
from orchestrator.text import fold, words

_LETTER = r"[\w\u0300-\u036f]"
# An era is one only beside a date (BC is also a side of a triangle), and its two names never mean two things.
_ERA = re.compile(r"(?i)B\.? ?C\.?(?: ?E\.?)?|A\.? ?D\.?|C\.? ?E\.?")
_DATE_BEFORE = re.compile(r"(?i)(?:\d(?:s|st|nd|rd|th)?|\bcentur(?:y|ies)|\bmillenni(?:um|a)|\bc(?:ent)?\.)[\s~]*\Z")
_DATE_AFTER = re.compile(r"[\s~]*\d")


def translate(
    text: str, profile: Profile, keep: Iterable[Span] = (), barred: Mapping[Convention, str] | None = None
) -> Translation:
    """Whole tokens only, all at once, and none in a quotation, a code block, an address or a span to `keep`.

    `barred` holds the conventions that would collide with something outside this text, each with the reason.
    """
    if not any(convention.theirs in text for convention in profile.conventions):
        return Translation(text=text)
    own = spans.blank(text, [*spans.quotations(text), *spans.code_blocks(text), *spans.addresses(text), *keep])
    places: dict[Convention, list[Span]] = {}
    for convention in sorted(profile.conventions, key=lambda convention: -len(convention.theirs)):
        # `T` must not be found again in the `T*` that it is written as.
        done = occurrences(convention.ours, text) if convention.theirs in convention.ours else []
        free = spans.blank(own, done)
        if found := [span for span in occurrences(convention.theirs, text) if "\0" not in free[slice(*span)]]:
            places[convention] = found
            own = spans.blank(own, found)

    refused: dict[Convention, str] = {}
    while clashes := {c: why for c in places if (why := _collision(c, places, text, profile) or (barred or {}).get(c))}:
        refused |= clashes
        places = {convention: found for convention, found in places.items() if convention not in clashes}

    pieces, last = [], 0
    for (start, end), ours in sorted((span, c.ours) for c, found in places.items() for span in found):
        ends_sentence = text[end - 1] == "." and not ours.endswith(".") and re.match(r"\s*\Z|\s+[A-Z]", text[end:])
        pieces += [text[last:start], ours, "." * bool(ends_sentence)]
        last = end
    return Translation(
        text="".join([*pieces, text[last:]]),
        applied=tuple(sorted(places, key=lambda convention: places[convention])),
        refused=tuple(refused),
        refusals=tuple(sorted(f"`{c.theirs}` is not written as `{c.ours}`: {why}" for c, why in refused.items())),
    )


def agree(meaning: str, other: str) -> bool:
    """Whether two descriptions of a symbol could be of one thing."""
    return any(len(word) > 3 for word in set(words(meaning)) & set(words(other))) or fold(meaning) == fold(other)


def occurrences(token: str, text: str) -> list[Span]:
    """Where it stands whole: `r(T)` in `2r(T)`, but not in `tr(T)`."""
    found = [match.span(1) for match in _pattern(token).finditer(text)] if token in text else []
    if _ERA.fullmatch(token):
        return [
            (start, end)
            for start, end in found
            if _DATE_BEFORE.search(text, max(0, start - 20), start) or _DATE_AFTER.match(text, end)
        ]
    return found


@lru_cache(maxsize=1024)
def _pattern(token: str) -> re.Pattern[str]:
    before = after = ""
    if re.match(_LETTER, token):
        before = rf"(?<!{_LETTER})(?<!\\)(?<![^\W\d][.'’])" + r"\d*" * (not token[0].isdigit())
    elif not token.startswith("\\"):
        before = f"(?<!{re.escape(token[0])})"
    if re.match(r"\\[A-Za-z]+\Z", token):
        after = "(?![A-Za-z])"
    elif re.match(_LETTER, token[-1]) or token[-1] == ".":
        after = rf"(?!{_LETTER}|\.[^\W\d]\." + "|['’′]" * (len(token) == 1) + ")"
    elif token[-1] not in ")]}":
        after = f"(?![={re.escape(token[-1])}])"
    return re.compile(f"{before}({re.escape(token)}){after}")


def _collision(convention: Convention, places: dict[Convention, list[Span]], text: str, profile: Profile) -> str | None:
    if _ERA.fullmatch(convention.theirs):
        return None
    ours = convention.ours
    if occurrences(ours, spans.blank(text, [span for found in places.values() for span in found], " ")):
        return f"the statement already uses `{ours}`"
    for other in places:
        if other.ours == ours and other != convention:
            return f"the statement also has `{other.theirs}`, and the two would become one symbol"
    for known in profile.symbols:
        can_tell = known.symbol == ours and (convention.meaning or known.reserved)
        if can_tell and not agree(known.meaning, convention.meaning or ""):
            return f"the profile already uses `{ours}` for {known.meaning}"
    return None
