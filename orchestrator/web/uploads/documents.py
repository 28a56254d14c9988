"""Documents for the library, as a form sends them."""

import re
from collections.abc import Mapping, Sequence

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from orchestrator.errors import InputError
from orchestrator.library.files import Upload
from orchestrator.schema.library import LibraryChange
from orchestrator.services.library import Library
from orchestrator.text import clip, listing, mend
from orchestrator.web.uploads.names import plain_name

MOST_FILES = 200
FIELDS = ("author", "title", "year", "tier", "url", "encoding")

_OPTIONS = re.compile(r" \(--[a-z, -]+\)| with --encoding, or with encoding under \[formats\] in debate\.toml")


async def add_from_form(request: Request, library: Library) -> LibraryChange:
    """Called from a route, since as a parameter the files would be read before the role is checked."""
    async with request.form(max_files=MOST_FILES, max_fields=len(FIELDS) + 4) as form:
        if unknown := sorted(form.keys() - {*FIELDS, "file", "csrf"}):
            raise InputError(f'"{clip(unknown[0], 60)}" is no field of this form; it takes file, {listing(FIELDS, 9)}')
        given = {name: mend(value).strip() or None for name in FIELDS if isinstance(value := form.get(name), str)}
        sent = (file for file in form.getlist("file") if isinstance(file, UploadFile))
        uploads = [Upload(plain_name(file.filename), await file.read()) for file in sent if file.filename]
    if not uploads:
        raise InputError("choose a file first")
    return await run_in_threadpool(add_documents, library, uploads, given)


def add_documents(library: Library, uploads: Sequence[Upload], citation: Mapping[str, str | None]) -> LibraryChange:
    try:
        change = library.add(*uploads, **citation)
    except InputError as error:
        raise InputError(_OPTIONS.sub("", str(error))) from None
    return without_options(change)


def without_options(change: LibraryChange) -> LibraryChange:
    """Its messages, less the names of the command's options."""
    said = {name: tuple(_OPTIONS.sub("", text) for text in getattr(change, name)) for name in ("problems", "warnings")}
    return change.model_copy(update=said)
