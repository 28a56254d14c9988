"""What Project Gutenberg puts round a book and into it."""

import re
from collections.abc import Iterator, Sequence

from orchestrator.library.headings import is_contents
from orchestrator.library.outline import Block, Heading, Paragraph, is_prose
from orchestrator.library.reading import byline, filled, year_in

_START = re.compile(r"(?im)^[ \t]*\*{3} ?START OF (?:THIS|THE) PROJECT GUTENBERG[^*]{0,300}\*{3}")
_END = re.compile(r"(?im)^[ \t]*(?:\*{3} ?)?END OF (?:THIS |THE )?PROJECT GUTENBERG")
_FIELD = re.compile(r"(?m)^([A-Z][A-Za-z ]{2,25}): +(\S.*(?:\n[ \t]+\S.*)*)")
_INSERTION = re.compile(r"(?i)\[(footnote|illustration|sidenote|transcriber|editor|note\b)")
_SHORT_INSERTION = re.compile(r"(?i) ?\[(?:footnote|illustration|sidenote)\b[^\[\]]*\]| FOOTNOTES:$")
_CREDIT = re.compile(r"(?i)(produced|e-?text prepared|transcribed|this e-?(text|book) was \w+) (by|from)\b")
_LONGEST_NOTE = 60  # paragraphs


def split_licence(text: str) -> tuple[str, str]:
    """The header, if there is one, and the book, whose lines keep their numbers."""
    start = _START.search(text)
    if not start:
        return "", text
    end = _END.search(text, start.end())
    return text[: start.start()], "\n" * text.count("\n", 0, start.end()) + text[start.end() : end and end.start()]


def between_licences(blocks: Sequence[Block]) -> Sequence[Block]:
    start = next((index + 1 for index, block in enumerate(blocks) if _START.search(block.text)), 0)
    return blocks[start : next((index for index, block in enumerate(blocks) if _END.search(block.text)), None)]


def header_citation(header: str) -> dict[str, object]:
    """The release date is that of the file, so it is never the year."""
    fields = {key.lower(): value.splitlines() for key, value in _FIELD.findall(header)}
    return filled(
        title=fields.get("title", [""])[0],
        author=byline(fields.get("author") or fields.get("authors", [])),
        year=year_in(" ".join(fields.get("original publication", []))),
    )


def names_translator(header: str) -> bool:
    return bool(re.search(r"(?m)^Translators?:", header))


def without_title_page(blocks: Sequence[Block]) -> list[Block]:
    """Without the credits and the short lines that stand before the text's own heading."""
    blocks = [block for index, block in enumerate(blocks) if index > 5 or not _CREDIT.match(block.text)]
    prose = next((index for index, block in enumerate(blocks[:300]) if is_prose(block.text)), 0)
    start = max((index for index in range(prose) if isinstance(blocks[index], Heading)), default=0)
    while start and isinstance(blocks[start - 1], Heading):
        start -= 1
    return [
        block
        for index, block in enumerate(blocks)
        if index >= start or len(block.text) > 200 or is_contents(block.text)
    ]


def without_insertions(blocks: Sequence[Block]) -> Iterator[Block]:
    """Without notes and captions in square brackets, which may run over several paragraphs."""
    resume = 0
    for index, block in enumerate(blocks):
        if index < resume:
            continue
        text = _SHORT_INSERTION.sub("", block.text).strip()
        if isinstance(block, Paragraph) and _INSERTION.match(text):
            resume = index + _length_of_note(blocks[index : index + _LONGEST_NOTE])
        else:
            yield block._replace(text=text)


def _length_of_note(blocks: Sequence[Block]) -> int:
    """A note whose bracket is never closed takes no more than its own paragraph, or up to the next note."""
    depth = 0
    for index, block in enumerate(blocks):
        if index and _INSERTION.match(block.text):
            return index if blocks[index - 1].text.endswith("]") else 1
        depth += block.text.count("[") - block.text.count("]")
        if depth <= 0 and block.text.rstrip(".").endswith("]"):
            return index + 1
        if depth <= 0 and not index:
            break
    return 1
