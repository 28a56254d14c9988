"""Chapters that show only as a number at the start of a paragraph, as in editions of ancient texts."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from orchestrator.library.headings import ROMAN, number_of
from orchestrator.library.wrapping import ENDS_SENTENCE

_OPENING = re.compile(rf"(?:§ ?)?({ROMAN}|\d{{1,3}})\.\s+(?=\S)")
_RUN_IN = re.compile(rf"""(?<=[.!?"”]) (?=[IVXLC]{{2}})({ROMAN})\. """)
_LONGEST_STEP = 3


def part_run_ins(paragraphs: Sequence[str]) -> Iterator[list[str]]:
    """Each paragraph in parts, where the next chapter starts in the middle of it."""
    last = None
    for text in paragraphs:
        if (found := _OPENING.match(text)) and len(found[1]) > 1 and found[1].isalpha():
            last = number_of(found[1])
        starts = [0]
        for found in _RUN_IN.finditer(text):
            if last and number_of(found[1]) - last in (1, 2):
                starts.append(found.end(0) - len(found[0].lstrip()))
                last = number_of(found[1])
        yield [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]


def find_chapters(paragraphs: Sequence[str]) -> dict[int, str]:
    """The number of each paragraph that opens a chapter, by its index. A list or an initial is no chapter."""
    numbers: dict[int, int] = {}
    last, is_roman = 0, None
    for index, text in enumerate(paragraphs):
        if (found := _OPENING.match(text)) and is_roman in (None, found[1].isalpha()):
            number = number_of(found[1])
            if found[1].isdigit() and not numbers and (index or number != 1):
                continue
            if last < number <= last + _LONGEST_STEP or (found[1].isalpha() and len(found[1]) > 1):
                numbers[index], last, is_roman = number, number, found[1].isalpha()
    is_list = not is_roman and not all(ENDS_SENTENCE.search(paragraphs[index]) for index in list(numbers)[:2])
    if is_list or (len(numbers) < 2 and last != 2):
        return {}
    if next(iter(numbers.values())) == 2:  # printers leave out the first
        numbers = {0: 1} | numbers
    # Where a number is missing from the text, the chapter before it holds both.
    following = [*list(numbers.values())[1:], 0]
    return {
        index: f"{number}–{after - 1}" if 1 < after - number <= _LONGEST_STEP else str(number)
        for (index, number), after in zip(numbers.items(), following, strict=True)
    }


def without_number(text: str, chapter: str) -> str:
    found = _OPENING.match(text)
    return text[found.end() :] if found and str(number_of(found[1])) == chapter.partition("–")[0] else text
