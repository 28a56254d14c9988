"""Loads a notation profile, and keeps its log."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from orchestrator.errors import SettingsError
from orchestrator.schema.notation import Convention, Profile, Symbol
from orchestrator.settings.conventions import ProfileLine, entries
from orchestrator.settings.files import read_text
from orchestrator.text import decode_utf8, mend
from orchestrator.whole_file import whole_file

DEFAULT_PROFILE = Path("NOTATION.md")
LOG_TITLE = "Notation Conflicts Log"

_LOG = re.compile(r"(?i)[\s#*_\d.]*(?:notation )?conflicts? log[\s#*_:]*")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)


def load_profile(path: Path) -> Profile:
    lines = _LINE.findall(mend(read_text(path)))
    log = _log_lines(lines)
    conventions: dict[str, Convention] = {}
    symbols = []
    for number, entry in entries([line for line in _read(lines) if line.number - 1 not in log]):
        if isinstance(entry, Symbol):
            symbols.append(entry)
        elif (first := conventions.setdefault(entry.theirs, entry)).ours != entry.ours:
            raise SettingsError(f"{path}, line {number}: {entry}, but an earlier line has {first}; keep one")
    return Profile(conventions=tuple(conventions.values()), symbols=tuple(symbols))


def log_conflicts(path: Path, entries: Iterable[str]) -> None:
    """Add the entries that the log lacks. Every byte that the file has stays."""
    wanted = dict.fromkeys(f"- {' '.join(mend(entry).split())}".replace("<!--", "<! --") for entry in entries)
    if not wanted:
        return
    try:
        data = path.read_bytes()
        lines = _LINE.findall(decode_utf8(data))
        log = _log_lines(lines)
        logged = {lines[index].strip() for index in log}
        # An entry that names no work adds nothing to one that does.
        logged |= {entry.partition("`, from ")[0] + "`" for entry in (*logged, *wanted) if "`, from " in entry}
        if new := [entry for entry in wanted if entry not in logged]:
            end = max((index + 1 for index in log if lines[index].strip()), default=len(lines))
            cut = len(data) - len("".join(lines[end:]).encode())
            with whole_file(path) as file:
                file.write(data[:cut] + _addition(lines[:end], new, bool(log)).encode() + data[cut:])
    except OSError as error:
        raise SettingsError(f"{path}: cannot write its log: {error.strerror}") from None
    except ValueError as error:
        raise SettingsError(f"{path}: {error}") from None


def _read(lines: list[str]) -> Iterator[ProfileLine]:
    """The lines under their headings, with comments and fences blanked. Headings come as empty lines."""
    text = "\n".join(line.rstrip("\r\n") for line in lines)
    heading = ""
    for number, line in enumerate(_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n"), 1):
        if line.startswith("#"):
            heading = line
        yield ProfileLine(number, "" if line.lstrip().startswith(("#", "```", "~~~")) else line, heading)


def _log_lines(lines: list[str]) -> range:
    """From the log's heading to the next heading that is not under it."""
    start = next((index for index, line in enumerate(lines) if len(line) < 99 and _LOG.fullmatch(line)), len(lines))
    depth = (start < len(lines) and len(lines[start]) - len(lines[start].lstrip("#"))) or 6
    for index in range(start + 1, len(lines)):
        if re.match(rf"#{{1,{depth}}}\s", lines[index]):
            return range(start, index)
        if index > start + 1 and re.fullmatch(r"(?:={3,}|-{3,})\s*", lines[index]) and lines[index - 1][0].isalpha():
            return range(start, index - 1)
    return range(start, len(lines))


def _addition(before: list[str], new: list[str], has_log: bool) -> str:
    newline = next((line[len(line.rstrip("\r\n")) :] for line in before), "") or "\n"
    last = before[-1] if before else newline
    gap = [""] if last.strip() and not (has_log and last.startswith("- ")) else []
    title = [] if has_log else [f"## {LOG_TITLE}", ""]
    return newline * (last[-1] not in "\r\n") + "".join(line + newline for line in (*gap, *title, *new))
