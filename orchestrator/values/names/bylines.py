"""Cuts a line of names, as people write it, into persons."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from orchestrator.text import tidy, words
from orchestrator.values.names.person import PARTICLES, Person, is_initial, name_words

_ROLE = r"(?:eds?\.|edt|trans\.|editors?|(?:joint |co-?)?authors?|translators?|illustrators?)"
_BRACKETS = re.compile(r"[(\[{]([^()\[\]{}]*)(?:[)\]}]|$)")
_NICKNAME = re.compile(r'"(?<=\w ")[^"]{1,30}"')
_CREDIT = re.compile(
    rf"(?:\b(?:edited|translated|written|illustrated|compiled) by\b|^by\b|(?-i:\bBy )|\b{_ROLE}:|<br ?/?>"
    rf"|(?:,| -) ?{_ROLE}(?= ?(?:[,;/]|$))|(?-i:, eds?$| eds?\.$))",
    re.IGNORECASE,
)
_OTHERS = re.compile(r"\b(?:et\.? al(?:ii|ia)?|and others)\b\.?|, others$|\.\.\.$", re.IGNORECASE)
_DEGREE = re.compile(
    r"\b(?i:ph\.? ?d|d\.? ?phil|esq)\b\.?|(?<=\w)(?:, ?| )(?:MBA|MSc|BSc|FBA|FRS|[COM]BE|CISSP|MCSE|CCIE|FRCS)\b"
)
# After a surname alone, these are initials.
_SHORT_DEGREE = re.compile(r"\b([A-Z][\w.]{0,30} [A-Z][\w.'-]{0,30})(?:, ?| )(?:M\.?D|RN|QC|CPA|CFA|CEO|MPH|DDS)\b\.?")
_TITLE = re.compile(
    r"\b(?:dr(?:\.-ing)?|doctor|prof|professor|sir|dame|rev|revd|reverend|(?:the )?(?:rt\.? )?hon|mr|ms|mx"
    r"|president|senator|governor|general|admiral|colonel|captain|capt|lt|sgt|(?:gen|col|sen|gov|fr)(?=\.)"
    r"|(?:mrs|miss|mme|madame|herr|frau)(?=\.? \w+\.? \w))"  # `Mrs Lee` is not `Mr Lee`
    r"(?:\. ?| )(?=[^\W\d])",
    re.IGNORECASE,
)
_WORKPLACE = re.compile(r"\b(?:university|college|institute|laboratories)\b", re.IGNORECASE)
_SEPARATOR = re.compile(r"[;/|&、•]| (?:[+·]|and|AND|And|with|und|et|и) ")
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{3})(?<!Fitz)(?=[A-Z][a-z'])")

_RANKS = frozenset(words("emperor empress king queen pope tsar sultan prince princess lord lady saint mrs miss"))
_NUMERALS = [tens + units for tens in ("", "x", "xx") for units in ("", *words("i ii iii iv v vi vii viii ix"))]
_ORDINALS = words("first second third fourth fifth sixth seventh eighth ninth tenth")
_SUFFIXES = {
    **{"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"},
    **{numeral: numeral for numeral in _NUMERALS[1:]},
    **dict(zip(_ORDINALS, _NUMERALS[1:], strict=False)),
    **{f"{n}{end}": _NUMERALS[n] for n in range(1, len(_NUMERALS)) for end in ("st", "nd", "rd", "th")},
}
_TELLING = frozenset({*_SUFFIXES, *_RANKS, "of", "the"})  # the words that may be, or open, a mark


def unescape(text: str) -> str:
    if "&" in text:
        text = re.sub(r"&(?:amp;)+", "&", text)
        with suppress(ValueError):  # an entity with more digits than `int` takes
            text = html.unescape(text)
    return tidy(text)


def read_byline(text: str, *, several: bool) -> tuple[list[Person], bool]:
    """The persons named, and whether the line says that there are others."""
    text = unescape(text)
    if " " in text and (whole := _BRACKETS.fullmatch(text)):  # as a program prints a list
        text = re.sub(r"""["'], ?["']""", ";", whole[1])
    if _BRACKETS.search(text):
        text = _BRACKETS.sub(_unbracket, _BRACKETS.sub(_unbracket, text))
    text, others = _OTHERS.subn(";", _NICKNAME.sub("", text))
    text = _TITLE.sub("", _SHORT_DEGREE.sub(lambda found: found[1], _DEGREE.sub("", _CREDIT.sub(";", text))))
    if several:
        text = _RUN_TOGETHER.sub(" ", text)
    runs = [parts for run in _SEPARATOR.split(text) if (parts := _parts(run))]
    if several and len(runs) == 2 and len(runs[1]) == 1 and all(map(_is_one_word, runs[0] + runs[1])):
        runs = [[part] for run in runs for part in run]  # Caesar, Pompey and Crassus
    persons = [person for run in runs for person in _persons(run, several)]
    return [person for person in persons if person.words], bool(others)


def _unbracket(found: re.Match[str]) -> str:
    return f", {found[1]}" if _is_mark(found[1]) else " "


def _is_mark(part: str) -> bool:
    """Whether what follows a comma only tells namesakes apart: `Jr.`, `III`, `the Elder`, `King of France`."""
    match name_words(part):
        case [word]:
            return word in _SUFFIXES and len(word) > 1 and word not in _ORDINALS and part.strip() not in ("Xi", "Vi")
        case ["the", _]:
            return True
        case [rank, "of", *_]:
            return rank in _RANKS
    return False


def _parts(run: str) -> list[Person]:
    """What stands between commas, less years and places of work."""
    texts: list[str] = []
    for text in run.split(","):
        if not any(map(str.isalpha, text)):
            continue
        if texts and _is_mark(text):
            texts[-1] += f" {text}"
        elif not (texts and _WORKPLACE.search(text)):
            texts.append(text)
    parts: list[Person] = []
    for text in texts:
        may_be_given = bool(parts) and _is_one_word(parts[-1])
        parts.append(_part(text, may_be_given, not (run if may_be_given else text).isupper()))
    return [part for part in parts if part.words]


@lru_cache(maxsize=4096)
def _part(text: str, may_be_given: bool, has_case: bool) -> Person:
    """Its words keep their hyphens, so that a double surname still counts as one word."""
    tokens = list(filter(name_words, text.replace(".", " ").split()))
    if has_case and any(map(str.isupper, tokens)):
        tokens = [piece for token in tokens for piece in (token if _are_initials(token) else [token])]
        if len(tokens) > 1 and len(tokens[0]) > 2 and tokens[0].isupper() and tokens[1].istitle():  # SYME Ronald
            tokens = tokens if may_be_given or "-" in tokens[0] else [*tokens[1:], tokens[0]]
    plain = ["-".join(name_words(token)) for token in tokens]
    if _TELLING.isdisjoint(plain):
        return Person(tuple(plain))
    kept, marks = plain[:1], []
    for index, word in enumerate(plain[1:], 1):
        after = plain[index + 1] if index + 1 < len(plain) else None
        ends_name = after in (None, "the", "of") or after in _RANKS or after in _SUFFIXES
        is_name = tokens[index] in ("Xi", "Vi") or (word in _ORDINALS and plain[index - 1] != "the")
        if word in _SUFFIXES and not is_name and (len(word) > 1 or _is_numeral(kept, ends_name, may_be_given)):
            marks.append(_SUFFIXES[word])
        elif word == "of" and after is not None:
            marks.append(" ".join(plain[index:]))
            break
        elif plain[index - 1] == "the" and index > 1:
            marks.append(f"the {word}")
        elif word in _RANKS and marks:
            marks.append(word)
        elif word != "the":
            kept.append(word)
    if len(kept) > 1 and kept[0] in _RANKS and not all(map(is_initial, kept[1:])):
        marks.append(kept.pop(0))
    return Person(tuple(kept), tuple(marks))


def _is_numeral(before: list[str], ends_name: bool, may_be_given: bool) -> bool:
    """Whether a lone I, V or X is a number, as in `Henry V`, and not an initial, as in `Smith, John V.`"""
    return ends_name and not may_be_given and not is_initial(before[-1])


def _are_initials(token: str) -> bool:
    """As in `JRR Tolkien` and `Birley AR`."""
    if not (token.isalpha() and token.isupper()) or token.lower() in _SUFFIXES:
        return False
    return len(token) == 2 or (len(token) == 3 and not set(token[1:]) & set("AEIOUY"))


def _is_one_word(part: Person) -> bool:
    return PARTICLES.issuperset(part.words[:-1]) and not _only_initials(part.words)


@lru_cache(maxsize=4096)
def _only_initials(tokens: tuple[str, ...]) -> bool:
    return all(is_initial(word) for token in tokens for word in token.split("-"))


def _persons(parts: list[Person], several: bool) -> Iterator[Person]:
    """Tells `Syme, Ronald` from `Ronald Syme, Anthony Birley`, and both from `Syme, Ronald, Birley, Anthony`."""
    if len(parts) == 1:
        yield _in_order(parts[0])
        return
    if several and _lacks_separators(parts):
        parts = [parts[0], *(half for part in parts[1:-1] for half in _halves(part)), parts[-1]]
    if len(parts) % 2 and all(map(_is_one_word, parts)) and several:
        yield from map(_in_order, parts)
        return
    is_pair = len(parts) == 2
    waiting = parts[::-1]
    while waiting:
        part = waiting.pop()
        if waiting and _is_surname(part, waiting[-1], is_pair, several):
            given = waiting.pop()
            yield _person(given.words + part.words, given.marks + part.marks)
        else:
            yield _in_order(part)


def _lacks_separators(parts: list[Person]) -> bool:
    """As in `Syme, Ronald Birley, Anthony`."""
    inner = parts[1:-1]
    return bool(inner) and _is_one_word(parts[0]) and all(_halves(part)[0].words for part in inner)


def _halves(part: Person) -> tuple[Person, Person]:
    """One person's given names, and the surname of the next."""
    cut = 0 if _only_initials(part.words[-1:]) else len(part.words) - 1
    while cut > 1 and part.words[cut - 1] in PARTICLES:
        cut -= 1
    return Person(part.words[:cut], part.marks), Person(part.words[cut:])


def _is_surname(part: Person, following: Person, is_pair: bool, several: bool) -> bool:
    if _is_one_word(part) or _only_initials(following.words):
        return True
    if any(map(is_initial, part.words)):
        return False
    is_given = _is_one_word(following) or is_initial(following.words[-1]) or following.words[-1] in PARTICLES
    return is_pair and (is_given or not several)


def _in_order(part: Person) -> Person:
    """Initials at the end belong in front: `Syme R`."""
    cut = len(part.words)
    while cut and _only_initials(part.words[cut - 1 : cut]):
        cut -= 1
    return _person(part.words[cut:] + part.words[:cut], part.marks)


def _person(tokens: tuple[str, ...], marks: tuple[str, ...]) -> Person:
    return Person(name_words(" ".join(tokens)), marks and tuple(sorted(set(marks))))
