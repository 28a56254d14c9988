"""Reads files and folders into documents. What cannot be read is reported, and costs none of the others."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from orchestrator.errors import InputError
from orchestrator.library.bibliography import Catalogue, Entry, read_bibtex, read_ris
from orchestrator.library.citing import cited
from orchestrator.library.formats.choosing import BIBLIOGRAPHIES, DOCUMENTS, FORMATS, JSON, read_file, text_of
from orchestrator.library.formats.json_lines import json_documents, read_record
from orchestrator.library.reading import Reading, filled
from orchestrator.read.limits import MAX_FILE_BYTES, require_within
from orchestrator.schema.claim import Source
from orchestrator.schema.library import Document
from orchestrator.text import clip, count, listing, mend


class Upload(NamedTuple):
    """A file that is not on this disk. Nothing that it names is looked for there."""

    name: str
    data: bytes


Given = str | os.PathLike[str] | Upload | Mapping[str, object]
"""A file, a folder, or a document as a line of JSON Lines would hold it."""


@dataclass
class DocumentsRead:
    documents: list[Document] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Each file or line that could not be read, with the cause."""
    warnings: list[str] = field(default_factory=list)


def read_documents(
    paths: Iterable[Given],
    encoding: str | None = None,
    *,
    citation: Mapping[str, object] | None = None,
    held: Mapping[str, Source] | None = None,
    configured_encoding: str | None = None,
    on_file: Callable[[int, int], None] | None = None,
) -> DocumentsRead:
    """The fields of `citation` go before those of a BibTeX or RIS entry, and those before the file's own.

    `held` has the citations of the documents that the library has already, by id.
    Raises InputError if one title is given for several documents.
    """
    reader = _Reader(encoding, configured_encoding, filled(**citation or {}), held or {})
    given = list(paths)
    if wrong := [type(path).__name__ for path in given if not isinstance(path, str | os.PathLike | Upload | Mapping)]:
        raise InputError(f"a document is a path or a mapping, not {wrong[0]}; pass several as separate arguments")
    if "" in given:  # which would be the working folder
        raise InputError("a file's name is empty")
    named = (path if isinstance(path, Upload) else Path(path) for path in given if not isinstance(path, Mapping))
    files = [file for path in named for file in reader.files_at(path)]
    for bibliography in _distinct(file for file in files if _suffix(file) in BIBLIOGRAPHIES):
        files += reader.take_entries(bibliography)
    files = _distinct(file for file in files if _suffix(file) not in BIBLIOGRAPHIES)
    for done, file in enumerate(files):
        if on_file:
            on_file(done, len(files))
        reader.take_documents(file)
    for number, record in enumerate(given, 1):
        if isinstance(record, Mapping):
            reader.take_record(record, f"document {number}")
    return reader.finish()


_File = Path | Upload


def _label(file: _File) -> str:
    return clip(mend(str(file) if isinstance(file, Path) else file.name), 300)


def _suffix(file: _File) -> str:
    return Path(file.name).suffix.lower()


def _identity(file: _File) -> object:
    return os.path.realpath(file) if isinstance(file, Path) else file


def _distinct(files: Iterable[_File]) -> list[_File]:
    return list({_identity(file): file for file in files}.values())


def _bytes(file: _File) -> bytes:
    if isinstance(file, Upload):
        return file.data
    require_within(file.stat().st_size, MAX_FILE_BYTES, "bytes")
    with file.open("rb") as opened:
        data = opened.read(MAX_FILE_BYTES + 1)  # a pipe has no size
    require_within(len(data), MAX_FILE_BYTES, "bytes")
    return data


class _Reader:
    def __init__(
        self, encoding: str | None, configured: str | None, given: Mapping[str, object], held: Mapping[str, Source]
    ) -> None:
        self._encodings = encoding, configured
        self._given, self._held = given, held
        self._read = DocumentsRead()
        self._entries: list[Entry] = []
        self._attached: dict[object, Entry] = {}
        self._catalogue = Catalogue([])
        self._used: set[int] = set()
        self._by_id: dict[str | None, tuple[str, Document]] = {}

    def files_at(self, path: _File) -> Sequence[_File]:
        if isinstance(path, Upload) or not os.path.isdir(path):  # noqa: PTH112, since Path raises on a bad name
            return [path]
        found = []
        for folder, folders, names in os.walk(path, onerror=lambda error: self._fail(error.filename, error.strerror)):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            found += [Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$"))]
        known = [file for file in found if _suffix(file) in (*DOCUMENTS, *BIBLIOGRAPHIES) and not file.is_fifo()]
        if not known:
            self._fail(_label(path), f"there is no {FORMATS} file in this folder")
        elif others := sorted(set(found) - set(known)):
            names = [_label(file.relative_to(path)) for file in others]
            self._read.warnings.append(f"{_label(path)}: passed over, as not {FORMATS}: {listing(names)}")
        return known

    def take_entries(self, file: _File) -> list[Path]:
        """Returns the attachments that are on this disk."""
        attachments = []
        with self._reporting(_label(file)):
            parse = read_ris if _suffix(file) == ".ris" else read_bibtex
            entries, mistakes = parse(text_of(_bytes(file), "", *self._encodings))
            self._read.problems += [f"{_label(file)}: {mistake}" for mistake in mistakes]
            if not entries and not mistakes:
                raise ValueError("there is no entry in it")
            self._entries += entries
            self._catalogue = Catalogue(self._entries)
            for entry in entries:
                for path in (file.parent / name for name in entry.attachments if isinstance(file, Path)):
                    if _suffix(path) in DOCUMENTS and os.path.isfile(path):  # noqa: PTH113
                        self._attached[_identity(path)] = entry
                        attachments.append(path)
        return attachments

    def take_documents(self, file: _File) -> None:
        label, suffix, name = _label(file), _suffix(file), mend(Path(file.name).name)
        with self._reporting(label):
            if suffix not in JSON:
                entry = self._attached.get(_identity(file))
                self._used.add(id(entry))
                self._take(read_file(_bytes(file), suffix, *self._encodings), label, name, entry)
                return
            line = 0
            for line, record in json_documents(text_of(_bytes(file), suffix, *self._encodings), suffix):
                self.take_record(record, f"{label}, line {line}")
            if not line:
                raise ValueError("there is no document in it")

    def take_record(self, record: object, place: str) -> None:
        with self._reporting(place):
            self._take(read_record(record), place, None, None)

    def finish(self) -> DocumentsRead:
        self._read.documents = [document for _, document in self._by_id.values()]
        if "title" in self._given and len(self._read.documents) > 1:
            raise InputError(
                f"one title cannot be that of {len(self._read.documents):,} documents; add them one at a time"
            )
        if unused := [entry for entry in self._entries if id(entry) not in self._used]:
            names = [f'"{clip(str(entry.citation.get("title") or entry.key), 50)}"' for entry in unused]
            (self._read.warnings if self._read.documents else self._read.problems).append(
                f"no document was found for {count(len(unused), 'entry', 'entries')} of the bibliography "
                f"({listing(names, 3)}); export it with its files, or add them with it, each named by its key or title"
            )
        return self._read

    def _take(self, reading: Reading, place: str, name: str | None, entry: Entry | None) -> None:
        own = {**reading.citation, **reading.stated}
        entry = entry or self._catalogue.entry_for(name or str(own.get("id", "")), str(own.get("title", "")))
        self._used.add(id(entry))
        better = {**(entry.citation if entry else {}), **self._given}
        document = cited(reading, better, name, self._held)
        first_place, first = self._by_id.setdefault(document.id, (place, document))
        if first is document:
            is_doubted = "year" not in better and document.source.year == reading.citation.get("year")
            notes = filter(None, (*reading.warnings, reading.doubt_of_year if is_doubted else None))
            self._read.warnings += [
                f"{place}: {note}" for note in notes if self._held.get(document.id or "") != document.source
            ]
        elif "id" in own and first != document:
            raise ValueError(f'the id "{clip(document.id or "", 60)}" is that of another document, at {first_place}')
        else:
            self._read.warnings.append(f"{place}: has the same text as {first_place}, so they are one document")
            if len(document.source.model_fields_set) > len(first.source.model_fields_set):
                self._by_id[document.id] = place, document

    @contextmanager
    def _reporting(self, place: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._fail(place, error.strerror)
        except RecursionError:
            self._fail(place, "is nested too deeply")
        except ValueError as error:
            self._fail(place, str(error))

    def _fail(self, place: str, cause: str | None) -> None:
        self._read.problems.append(f"{place}: {cause}")
