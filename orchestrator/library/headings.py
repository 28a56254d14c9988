"""What a heading is: a numbered division, a subject, or a part of the apparatus."""

import re

from orchestrator.text import bare, clip

ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXLC])"
_SPELLED = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen(?:th)?|twent[a-z-]+|thirt[a-z-]+|"
    "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|last"
)
# From the largest to the smallest.
_DIVISIONS = (
    "volume|vol\\.|tome|band",
    "part|partie|teil|pars",
    "book|liber|livre|buch|libro|act",
    "chapter|chap\\.|caput|chapitre|kapitel|capitolo|capítulo|canto|letter|scene",
    "section|§",
)
_DIVISION = re.compile(
    f"(?i:{'|'.join(f'({names})' for names in _DIVISIONS)}) +(?i:the )?(?:\\d+|{ROMAN}|(?i:{_SPELLED}))\\b"
    "(?:[\\s.:–—-]+|$)"
)
_NUMBER = re.compile(rf"(?:\d{{1,3}}(?:\.\d+)*\.?|{ROMAN}(?:\.(?<!\b[LC]\.)|$))(?:\s+|$)")
_CONTENTS = re.compile(r"(table of )?contents( of .*)?|list of (illustrations|figures|tables|plates|maps)|inhalt")
_BACK_MATTER = re.compile(
    r"(foot|end)?notes( to .*)?|(general )?index|(select )?bibliography|references|works cited|external links|"
    r"see also|further reading|errata|anmerkungen|literaturverzeichnis|bibliographie"
)
_BY_AN_EDITOR = re.compile(r"(the )?(editor|translator|transcriber|publisher)s? (notes?|preface|introduction|foreword)")
_INTRODUCTION = re.compile(r"(preface|introduction|foreword|advertisement)( to .*| by .*)?")
_SMALL_WORDS = frozenset(
    ("a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with")
)
_KEPT_CAPITAL = re.compile(rf"{ROMAN}|AD|BCE?|CE")
_LONGEST = 120


def division_rank(heading: str) -> int | None:
    """1 for `Volume II`, 4 for `Chapter 3: The Siege`, and None for a heading that is no numbered division."""
    found = _DIVISION.match(heading)
    return found.lastindex if found else None


def subject_of(heading: str) -> str:
    """Without its number, which may be all that there is."""
    found = _DIVISION.match(heading) or _NUMBER.match(heading)
    return heading[found.end() :] if found else heading


def reference_to(heading: str) -> str:
    """A numbered division is cited by its number alone."""
    found = _DIVISION.match(heading)
    return found[0].rstrip(" .:–—-") if found else heading


def is_contents(heading: str) -> bool:
    return bool(_CONTENTS.fullmatch(bare(heading)))


def is_back_matter(heading: str) -> bool:
    return bool(_BACK_MATTER.fullmatch(bare(subject_of(heading))))


def is_by_an_editor(heading: str) -> bool:
    return bool(_BY_AN_EDITOR.fullmatch(bare(heading)))


def is_introduction(heading: str) -> bool:
    return bool(_INTRODUCTION.fullmatch(bare(heading)))


def is_in_title_case(line: str) -> bool:
    return line[:1].isupper() and all(not word[0].islower() or word in _SMALL_WORDS for word in line.split())


def as_cited(heading: str) -> str:
    """`LIFE OF HENRY IV.` as `Life of Henry IV`."""
    heading = re.sub(r"(?<!\.[A-Z])[.:]+$", "", " ".join(heading.split())[: 2 * _LONGEST])
    if heading.isupper():
        heading = re.sub(r"[^\W\d_]+(?:['’][^\W\d_]+)?", _recased, heading)
    return clip(heading, _LONGEST)


def _recased(word: re.Match[str]) -> str:
    is_initial = len(word[0]) == 1 and word.string[word.end() :].startswith(".")
    if is_initial or _KEPT_CAPITAL.fullmatch(word[0]):
        return word[0]
    is_inside = word.string[: word.start()].rstrip()[-1:].isalpha()
    return word[0].lower() if is_inside and word[0].lower() in _SMALL_WORDS else word[0].capitalize()


def number_of(numeral: str) -> int:
    """Of figures, or of a Roman numeral."""
    if numeral.isdigit():
        return int(numeral)
    values = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
