"""A checked document: the warning and summary, then the author's text with each step's marker and notes."""

import re
from collections.abc import Iterator, Sequence

from orchestrator.documents.checking.typeset import typeset
from orchestrator.export import latex_text
from orchestrator.schema.analysis import CheckedStep, Format


def render_analysis(opening: Sequence[str], parts: Sequence[str | CheckedStep], format: Format) -> str:
    if format == "latex":
        return "\n\n".join([latex_text.PREAMBLE, *_in_latex(opening, parts), latex_text.END]) + "\n"
    lines = [*opening, ""]
    for part in parts:
        lines += [part] if isinstance(part, str) else _step_lines(part, "- " * (format == "markdown"))
    return "\n".join(lines) + "\n"


def _step_lines(step: CheckedStep, bullet: str) -> list[str]:
    # The notes line up with the text of a list item, so that Markdown keeps them in it.
    item = re.match(r"[\s>]*(?:[-*+•] +|\w+[.)] +)?", step.lead)
    assert item
    margin = re.sub(r"[^\s>]", " ", item[0]) + "  " * (not item[0].strip("> \t"))
    return [step.lead + step.marker + step.body, *(margin + bullet + note for note in step.notes)]


def _in_latex(opening: Sequence[str], parts: Sequence[str | CheckedStep]) -> Iterator[str]:
    yield from map(latex_text.escape, filter(None, opening))
    for part in parts:
        if isinstance(part, str):
            yield from typeset(part)
            continue
        lead, body = part.lead, part.body
        if (wrapping := lead[len(lead.rstrip("*_`")) :]) and body.startswith(wrapping):
            lead, body = lead.removesuffix(wrapping), body.removeprefix(wrapping)
        yield from typeset(lead + body.lstrip(" "), latex_text.margin_note(part.marker))
        yield from (rf"{{\small\leftskip=2em {latex_text.escape(note)}\par}}" for note in part.notes)
