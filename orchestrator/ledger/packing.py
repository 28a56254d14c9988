"""How a text of JSON is kept small: it is compressed, and what it shares with others is stored once.

Rubrics, passages and long citations go into the table `shared_texts`, each under its hash. So does a sample of each
kind of text, which has that kind's field names and stock phrases. A packed text is the number of the shared texts that
it uses (two bytes), their hashes (sixteen each), and a Zstandard frame whose dictionary is those texts end to end.

What counts as shared changes only the size, and never what is unpacked.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import zstandard

_COUNT_BYTES, _HASH_BYTES = 2, 16
_MOST_SHARED = 10_000  # by one text
_SAMPLE_BYTES = 64_000
_LEVEL = 5
_WORTH_SHARING = 100  # bytes; a shorter text is hardly longer than its hash and its row
_REMEMBERED_BYTES = 4_000_000

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_PASSAGE = re.compile(rb'"passage":' + _STRING)
_CITATION = re.compile(rb'"author":' + _STRING + rb'(?:,"(?:title|year|url)":(?:' + _STRING + rb"|-?\d+))+")
_RUBRICS_START, _RUBRICS_END = b',"rubric":{', b',"panel":{'  # in a transcript


class Tables(Protocol):
    def rows_for(self, sql: str, keys: Iterable[Any]) -> list[Any]: ...

    def insert(self, table: str, rows: Iterable[Sequence[object]]) -> None: ...


class SharedText(NamedTuple):
    text: bytes
    sample_of: str | None = None


class Packed(NamedTuple):
    body: bytes
    shared: Mapping[bytes, SharedText]  # by hash; they have to be stored with it


class Packer:
    """Threads may share one. What it remembers is known by its hash, and so holds whatever is rolled back."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._samples: dict[str, bytes] = {}
        self._remembered: dict[bytes, bytes] = {}

    def pack(self, texts: Sequence[tuple[str, bytes]]) -> list[Packed]:
        """Each comes with its kind. This writes nothing, so it can be done before any lock is taken."""

        @lru_cache(maxsize=16)
        def sharing(
            kind: str, parts: tuple[bytes, ...]
        ) -> tuple[bytes, zstandard.ZstdCompressor, dict[bytes, SharedText]]:
            sample = self._sample(kind, (text for other, text in texts if other == kind))
            shared = {_hash(each.text): each for each in (SharedText(sample, kind), *map(SharedText, parts))}
            dictionary = _dictionary(each.text for each in shared.values())
            header = len(shared).to_bytes(_COUNT_BYTES) + b"".join(shared)
            return header, zstandard.ZstdCompressor(_LEVEL, dict_data=dictionary, write_checksum=True), shared

        packed = []
        for kind, text in texts:
            header, compressor, shared = sharing(kind, _shared_parts(text))
            packed.append(Packed(header + compressor.compress(text), shared))
        return packed

    def store_shared(self, packed: Iterable[Packed]) -> None:
        """Two writers may each store the same one, which does no harm and spares them waiting for each other."""
        needed: dict[bytes, SharedText] = {}
        for each in packed:
            needed.update(each.shared)
        stored = {key for (key,) in self._tables.rows_for("SELECT hash FROM shared_texts WHERE hash IN (?)", needed)}
        if new := [(key, each) for key, each in needed.items() if key not in stored]:
            compress = zstandard.ZstdCompressor(_LEVEL, write_checksum=True).compress
            self._tables.insert("shared_texts", [(key, each.sample_of, compress(each.text)) for key, each in new])

    def unpack(self, bodies: Sequence[bytes]) -> list[bytes | None]:
        """None for one that is damaged, or whose shared texts are."""
        headers = [_header(body) for body in bodies]
        shared = self._shared({key for header in set(headers) for key in _hashes(header)})

        @lru_cache(maxsize=16)
        def reader(header: bytes) -> zstandard.ZstdDecompressor:
            return zstandard.ZstdDecompressor(_dictionary(shared[key] for key in _hashes(header)))

        def unpacked(header: bytes, body: bytes) -> bytes | None:
            try:
                return reader(header).decompress(body[len(header) :], allow_extra_data=False)
            except (zstandard.ZstdError, KeyError, TypeError, MemoryError):  # a damaged frame may claim any size
                return None

        return list(map(unpacked, headers, bodies))

    def _sample(self, kind: str, texts: Iterable[bytes]) -> bytes:
        """The ledger's, unless the start of these texts makes a much longer one."""
        if kind not in self._samples:
            rows = self._tables.rows_for("SELECT hash FROM shared_texts WHERE sample_of IN (?)", [kind])
            self._samples[kind] = max(self._shared({key for (key,) in rows}).values(), key=len, default=b"")
        enough = 2 * len(self._samples[kind])
        if enough < _SAMPLE_BYTES and len(longer := _sample_of(texts)) > enough:
            self._samples[kind] = longer
        return self._samples[kind]

    def _shared(self, keys: set[bytes]) -> dict[bytes, bytes]:
        remembered = self._remembered
        found = {key: remembered[key] for key in keys if key in remembered}
        if missing := keys - found.keys():
            for key, body in self._tables.rows_for("SELECT hash, body FROM shared_texts WHERE hash IN (?)", missing):
                if (text := _decompressed(body)) and _hash(text) == key:
                    found[key] = text
            both = remembered | found
            self._remembered = both if sum(map(len, both.values())) <= _REMEMBERED_BYTES else {}
        return found


def _shared_parts(text: bytes) -> tuple[bytes, ...]:
    parts = []
    if (start := text.find(_RUBRICS_START)) >= 0:
        parts.append(text[start : max(start, text.find(_RUBRICS_END, start))])
    if b'"author":' in text:
        parts += _CITATION.findall(text)
    if b'"passage":' in text:
        parts += _PASSAGE.findall(text)
    return tuple(dict.fromkeys(part for part in parts if len(part) >= _WORTH_SHARING))[:_MOST_SHARED] if parts else ()


def _sample_of(texts: Iterable[bytes]) -> bytes:
    sample = b""
    for text in texts:
        start = text[: 4 * _SAMPLE_BYTES]
        for part in _shared_parts(start):
            start = start.replace(part, b"")
        if len(sample := sample + start) >= _SAMPLE_BYTES:
            break
    return sample[:_SAMPLE_BYTES]


def _dictionary(texts: Iterable[bytes]) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(b"".join(texts), dict_type=zstandard.DICT_TYPE_RAWCONTENT)


def _decompressed(body: bytes) -> bytes | None:
    try:
        return zstandard.decompress(body)
    except (zstandard.ZstdError, TypeError, MemoryError):
        return None


def _hash(text: bytes) -> bytes:
    return hashlib.sha256(text).digest()[:_HASH_BYTES]


def _header(body: object) -> bytes:
    if not isinstance(body, bytes):
        return b""
    return body[: _COUNT_BYTES + _HASH_BYTES * int.from_bytes(body[:_COUNT_BYTES])]


def _hashes(header: bytes) -> Iterator[bytes]:
    return (header[start : start + _HASH_BYTES] for start in range(_COUNT_BYTES, len(header), _HASH_BYTES))
