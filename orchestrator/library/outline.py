"""Makes sections of a run of headings and paragraphs, and leaves out what is not the author's text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile, groupby
from statistics import median
from typing import NamedTuple

from orchestrator.library import headings
from orchestrator.library.chapters import find_chapters, part_run_ins, without_number
from orchestrator.library.reading import Reading
from orchestrator.library.wrapping import ENDS_SENTENCE
from orchestrator.schema.library import Section
from orchestrator.text import listing, mend

_TRANSLATED = re.compile(r"(?i)\b(translated (from|by|into|with)|translation (of|by)|translator:)")
_NOTE_MARK = re.compile(r" ?\[(?:\d{1,3}[a-z]?|\^[^\]\s]{1,30}|(?:Pg|Page|p\.) ?\w{1,6})\]")
_LEADER = re.compile(r"(?:\. ?){5}\d+\b")
_RULE = re.compile(r"(?:[*_=~-] ?){3,}")
_LONGEST_UNNAMED = 1500  # characters of a section that only its lines or paragraphs locate


class Heading(NamedTuple):
    text: str
    level: float


class Paragraph(NamedTuple):
    text: str
    page: str | None = None
    lines: tuple[int, int] | None = None


Block = Heading | Paragraph
RULE = Paragraph("* * *")


class _Division(NamedTuple):
    path: tuple[str, ...]
    paragraphs: list[Paragraph]

    @property
    def texts(self) -> list[str]:
        return [paragraph.text for paragraph in self.paragraphs]


def outline(blocks: Iterable[Block], citation: Mapping[str, object], *, translated: bool = False) -> Reading:
    tidied = [block._replace(text=text) for block in blocks if (text := _tidy(block.text))]
    translated = translated or names_translator(tidied)
    left_out: list[str] = []
    divisions = list(map(_with_run_ins_parted, _without_apparatus(_divide(tidied), left_out)))
    numbers = [find_chapters(division.texts) for division in divisions]
    if translated and any(numbers):
        divisions, numbers = _without_commentary(divisions, numbers, left_out)
    # A heading over the whole text is its title, which the citation has already.
    tops = {division.path[:1] for division in divisions}
    is_titled = len(tops) == 1 and (len(divisions) > 1 or tops == {(citation.get("title"),)})
    skipped = int(is_titled and not any(headings.division_rank(name) for top in tops for name in top))
    sections: list[Section] = []
    counted = 0
    for division, chapters in zip(divisions, numbers, strict=True):
        sections += _sections(division.path[skipped:], division.paragraphs, chapters, counted)
        counted += len(division.paragraphs)
    warnings = [f"left out, as not the text itself: {listing(dict.fromkeys(left_out), 6)}"] if left_out else []
    if translated and any(numbers):
        warnings += _overlong(sections)
    return Reading(tuple(sections), citation, tuple(warnings))


def _overlong(sections: Sequence[Section]) -> Iterator[str]:
    """Remarks that nothing parts from a work's last chapter show only in its length."""
    usual = median(len(section.text) for section in sections)
    for section in sections:
        if len(section.text) > 15 * usual:
            yield f'"{section.locator}" is far longer than the other chapters, and may hold an editor\'s remarks too'


def names_translator(blocks: Sequence[Block]) -> bool:
    """Whether the title page does."""
    return any(len(block.text) < 200 and _TRANSLATED.search(block.text) for block in blocks[:30])


def _tidy(text: str) -> str:
    text = " ".join(_NOTE_MARK.sub("", mend(text)).replace("\xad", "").split())
    return RULE.text if _RULE.fullmatch(text) else text


def _divide(blocks: Iterable[Block]) -> list[_Division]:
    above: list[Heading] = []
    divisions = [_Division((), [])]
    for block in blocks:
        if isinstance(block, Heading):
            above = [*(heading for heading in above if heading.level < block.level), block]
            divisions.append(_Division(tuple(headings.as_cited(heading.text) for heading in above), []))
        else:
            divisions[-1].paragraphs.append(block)
    return [division for division in divisions if any(map(_has_words, division.paragraphs))]


def _has_words(paragraph: Paragraph) -> bool:
    return any(map(str.isalnum, paragraph.text))


def is_prose(text: str) -> bool:
    return len(text.split()) >= 12 and bool(ENDS_SENTENCE.search(text)) and not text.isupper()


def _without_apparatus(divisions: Sequence[_Division], left_out: list[str]) -> Iterator[_Division]:
    first: tuple[str, ...] | None = None  # notes follow a text, so "Notes" at the very start is the text's own name
    for path, paragraphs in divisions:
        own = path if first is None else first
        apart = [
            name
            for name in path
            if headings.is_by_an_editor(name) or (name not in own and headings.is_back_matter(name))
        ]
        if apart:
            left_out.append(f'"{apart[0]}"')
            continue
        if path and headings.is_contents(path[-1]):  # the text may follow with no heading of its own
            left_out.append(f'"{path[-1]}"')
            listed = max((n for n, paragraph in enumerate(paragraphs, 1) if _LEADER.search(paragraph.text)), default=0)
            paragraphs = list(dropwhile(lambda paragraph: not is_prose(paragraph.text), paragraphs[listed:]))
        if paragraphs:
            first = own
            yield _Division(tuple(name for name in path if not headings.is_contents(name)), paragraphs)


def _with_run_ins_parted(division: _Division) -> _Division:
    parted = zip(division.paragraphs, part_run_ins(division.texts), strict=True)
    return division._replace(paragraphs=[whole._replace(text=text) for whole, texts in parted for text in texts])


def _without_commentary(
    divisions: Sequence[_Division], numbers: Sequence[dict[int, str]], left_out: list[str]
) -> tuple[list[_Division], list[dict[int, str]]]:
    """A translation numbers its author's chapters. It does not number its own preface, or remarks below a rule."""
    kept = []
    for (path, paragraphs), chapters in zip(divisions, numbers, strict=True):
        if not chapters and (names := list(filter(headings.is_introduction, path))):
            left_out.append(f'"{names[0]}"')
            continue
        texts = [paragraph.text for paragraph in paragraphs]
        if chapters and RULE.text in texts[max(chapters) : -1]:
            left_out.append("what follows a row of stars after a last chapter")
            paragraphs = paragraphs[: texts.index(RULE.text, max(chapters))]
        kept.append((_Division(path, paragraphs), chapters))
    return [division for division, _ in kept], [chapters for _, chapters in kept]


def _sections(
    path: Sequence[str], paragraphs: Sequence[Paragraph], chapters: Mapping[int, str], counted: int
) -> Iterator[Section]:
    place = ", ".join(map(headings.reference_to, path[-3:]))
    subject = ", ".join(filter(None, map(headings.subject_of, path))) or None
    located, chapter = [], ""
    for index, paragraph in enumerate(paragraphs):
        if index in chapters:
            chapter = chapters[index]
            paragraph = paragraph._replace(text=without_number(paragraph.text, chapter))
        if _has_words(paragraph):
            located.append((paragraph.page or _chapter_of(place, chapter), counted + index + 1, paragraph))
    for locator, group in groupby(located, key=lambda entry: entry[0]):
        numbered = [(number, paragraph) for _, number, paragraph in group]
        for run in [numbered] if locator else _short_runs(numbered):
            text = "\n".join(paragraph.text for _, paragraph in run)
            yield Section(text=text, locator=locator or _counted_place(run), heading=subject)


def _chapter_of(place: str, chapter: str) -> str:
    if not chapter or not place:
        return place or (chapter and f"§ {chapter}")
    is_numbered = not headings.subject_of(place.rpartition(", ")[2]) or place[-1].isdigit()
    return f"{place}, § {chapter}" if is_numbered else f"{place} {chapter}"


def _short_runs(numbered: Sequence[tuple[int, Paragraph]]) -> Iterator[Sequence[tuple[int, Paragraph]]]:
    start = size = 0
    for index, (_, paragraph) in enumerate(numbered):
        if size and size + len(paragraph.text) > _LONGEST_UNNAMED:
            yield numbered[start:index]
            start, size = index, 0
        size += len(paragraph.text)
    yield numbered[start:]


def _counted_place(run: Sequence[tuple[int, Paragraph]]) -> str:
    (first, opening), (last, closing), unit = run[0], run[-1], "paragraph"
    if opening.lines and closing.lines:
        first, last, unit = opening.lines[0], closing.lines[1], "line"
    return f"{unit} {first}" if first == last else f"{unit}s {first}–{last}"
