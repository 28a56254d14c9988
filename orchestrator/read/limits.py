"""How much may be handed in. Each limit is far above real use."""

from pathlib import Path

MAX_FILE_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_SHEET_ROWS = 1_048_576  # as in Excel
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000  # of a workbook, whose empty cells take time to read but no room
MAX_PACKING = 200  # how many times its own size a workbook or a zip file may unpack to
MAX_ARCHIVED_FILES = 100_000
MAX_CLAIM_BYTES = 1_000_000
MAX_NESTING = 32
MAX_ID_LENGTH = 500

_SMALL = 10_000_000  # bytes, unpacked: harmless however tightly packed


class TooLarge(ValueError):
    """A file is past a limit."""


def require_within(number: int, limit: int, things: str) -> None:
    if number > limit:
        raise TooLarge(f"is over the limit of {limit:,} {things}; split it into smaller files")


def most_unpacked(packed: int) -> int:
    return min(MAX_FILE_BYTES, max(_SMALL, MAX_PACKING * packed))


def read_within_limit(path: Path) -> bytes:
    require_within(path.stat().st_size, MAX_FILE_BYTES, "bytes")
    with path.open("rb") as file:  # a pipe has no size to ask for
        data = file.read(MAX_FILE_BYTES + 1)
    require_within(len(data), MAX_FILE_BYTES, "bytes")
    return data
