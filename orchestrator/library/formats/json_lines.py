"""JSON Lines: a document on each line, with `text`, an `id`, and any field of a source."""

import json
from collections.abc import Iterator, Mapping

from orchestrator.library.reading import Reading, byline
from orchestrator.library.wrapping import unwrap
from orchestrator.read.json_files import json_records
from orchestrator.schema.claim import SOURCE_FIELDS
from orchestrator.schema.library import Section
from orchestrator.text import NOT_TEXT, listing

_KNOWN = SOURCE_FIELDS | {"id", "text", "heading", "authors"}


def json_documents(text: str, suffix: str) -> Iterator[tuple[int, object]]:
    """Each record with its line. One that is not JSON is given as the error."""
    return json_records(text, suffix) or iter(())


def read_record(record: object) -> Reading:
    if isinstance(record, ValueError):
        raise record
    if not isinstance(record, Mapping):
        raise ValueError('a document is an object, such as {"title": "...", "text": "..."}')
    fields = {known if (known := str(key).strip().lower()) in _KNOWN else key: value for key, value in record.items()}
    if NOT_TEXT.search(json.dumps(fields, ensure_ascii=False, default=str).replace("\\u0000", "\x00")):
        raise ValueError("holds bytes that are not text; save the file as UTF-8")
    text, locator, heading = (fields.pop(key, None) for key in ("text", "locator", "heading"))
    if not isinstance(text, str) or not text.strip():
        found = (
            "it is empty, or is not text"
            if "text" in record
            else f"this has {listing(map(str, record), 8) or 'nothing'}"
        )
        raise ValueError(f'a document needs its words under "text"; {found}')
    authors = fields.get("author") or fields.pop("authors", None)
    is_list = isinstance(authors, list) and all(isinstance(name, str) for name in authors)
    fields["author"] = byline(authors) if authors and is_list else authors
    place = {key: str(value) for key, value in (("locator", locator), ("heading", heading)) if value}
    stated = {key: value for key, value in fields.items() if key != "passage" and value not in (None, "")}
    return Reading((Section(text=unwrap(text), **place),), stated=stated)
