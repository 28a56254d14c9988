"""Where a batch of claims comes from."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from orchestrator.errors import InputError
from orchestrator.read.authorship import agent_of, login_name
from orchestrator.schema.access import Visitor
from orchestrator.text import content_id, mend

LONGEST_FILE_NAME = 255
_UNNAMED = "an unnamed user"


@dataclass(frozen=True)
class Origin:
    """A file or document. Among a run's claims, it says that those after it are its own, up to the next one."""

    name: str
    id: str  # the same for each version of it. It is a hash, since a path is no business of a ledger's readers.
    who: str  # signs what a replacement withdraws
    replace: bool = False
    is_named: bool = False  # the user said that it is the document of this name, wherever that came from
    is_private: bool = False  # it is an agent's own, and can be a version of no other file
    file_name: str = ""  # which differs from `name` if the user gave the name that it had before

    @classmethod
    def of_file(cls, path: str, *, replace: bool, name: str | None = None) -> Self:
        key = content_id("f", ["path", os.fsencode(Path(path).resolve()).hex()])
        own, who = mend(Path(path).name or Path(path).resolve().name).strip(), login_name() or _UNNAMED
        return cls(_checked(name or own), key, who, replace, is_named=bool(name), file_name=own)

    @classmethod
    def of_name(cls, name: str, *, replace: bool, visitor: Visitor | None = None) -> Self:
        """For claims that come from no path: from a program, or from a server's `visitor`."""
        name, agent = _checked(name), visitor and agent_of(visitor)
        who = (visitor and visitor.name) or login_name() or _UNNAMED
        return cls(name, content_id("f", ["name", name, agent]), who, replace, is_named=True, is_private=bool(agent))


NO_ORIGIN = Origin("", "", "")  # for claims that belong to no file, such as those from standard input


def origin_of(document: str | None, *, replace: bool, visitor: Visitor | None = None) -> list[Origin]:
    """What goes before a caller's claims: nothing, unless they name their document."""
    if document is None and replace:
        raise InputError("replace needs the name of the document whose earlier version it replaces")
    return [] if document is None else [Origin.of_name(document, replace=replace, visitor=visitor)]


def _checked(name: str) -> str:
    if not 0 < len(name := mend(name).strip()) <= LONGEST_FILE_NAME:
        raise InputError(f"a document's name has from 1 to {LONGEST_FILE_NAME} characters")
    return name
