"""The rows of a Parquet file."""

from collections.abc import Collection
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from orchestrator.errors import needs_extra
from orchestrator.read.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, require_within
from orchestrator.text import clip

MAGIC = b"PAR1"


def parquet_records(data: bytes, wanted: Collection[str] | None = None) -> list[dict[str, Any]]:
    """With the columns that are `wanted` and there, or else all. Raises ValueError."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise ValueError(f"reading Parquet {needs_extra('parquet')}") from None
    try:
        file = ParquetFile(pyarrow.BufferReader(data))
        names = [name for name in file.schema_arrow.names if wanted is None or name in wanted]
        require_within(file.metadata.num_rows, MAX_ROWS, "rows")
        require_within(len(names), MAX_COLUMNS, "columns")
        records, unpacked = list[dict[str, Any]](), 0
        for batch in file.iter_batches(1024, columns=[name for name in names if not name.startswith("__index_")]):
            require_within(unpacked := unpacked + batch.nbytes, 4 * MAX_FILE_BYTES, "bytes when unpacked")
            records += map(_plain, batch.to_pylist())
    except (pyarrow.ArrowException, OSError, OverflowError, UnicodeDecodeError) as error:
        is_cut = data.startswith(MAGIC) and not data.endswith(MAGIC)
        cause = "its end is missing" if is_cut else clip(str(error), 200)
        raise ValueError(f"is damaged, or is not Parquet: {cause}") from None
    return records


def _plain(value: Any) -> Any:
    """As JSON would have it. pandas stores a date as midnight, and a missing number as NaN."""
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float):
        return None if value != value else int(value) if value.is_integer() else value
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")  # which, if it is no text, is then said of its row
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else format(value, "f" * isinstance(value, Decimal))
