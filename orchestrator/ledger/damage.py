"""What is said of a damaged ledger, and how the failure to read a stored document is told from other errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from traceback import walk_tb

from msgspec import DecodeError

from orchestrator.errors import DamagedLedger

RESTORE = "put a backup in its place, or move it away and run your files again"

_PARSERS = ("json", "pydantic")
# These parse nothing but what a ledger holds.
_READERS = (
    "orchestrator.ledger.",
    "orchestrator.deciding.recall",
    "orchestrator.export.",
)


def damaged(name: str, cause: str) -> DamagedLedger:
    return DamagedLedger(f"{name} is damaged ({cause}); {RESTORE}")


def unreadable(name: str) -> DamagedLedger:
    return DamagedLedger(
        f"{name} is damaged (an event or a view cannot be read); run `debate verify --rebuild`, "
        f"and if that cannot mend it, {RESTORE}"
    )


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        if _is_from_stored_document(error):
            raise unreadable(name) from error
        raise


def _is_from_stored_document(error: Exception) -> bool:
    """Judged by where it was raised, since documents are parsed far from the queries that fetch them."""
    frames = [(frame.f_globals.get("__name__", ""), frame.f_code.co_name) for frame, _ in walk_tb(error.__traceback__)]
    parser = []
    while frames and frames[-1][0].partition(".")[0] in _PARSERS:
        parser.append(frames.pop()[1])
    module = frames[-1][0] if frames else ""
    if module.startswith(_READERS):
        return bool(parser) or isinstance(error, KeyError | JSONDecodeError | DecodeError)
    return module.startswith("orchestrator.") and any(function.endswith("validate_json") for function in parser)
