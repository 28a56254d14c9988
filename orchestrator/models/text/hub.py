"""Finds a model's files: in a folder, in the Hugging Face cache, or else on the hub."""

import re
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, stop_before_delay

from orchestrator.errors import ModelsUnavailable
from orchestrator.text import clip

# The thresholds were set on these commits, and an owner may put other weights under the same name.
_REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
}
_WAIT_SECONDS = 15
_RATE_LIMIT_SECONDS = 120  # for one file, in all
_ATTEMPTS = 6


def short_name(model: str) -> str:
    """Without its owner, revision or parent folders."""
    name = model if Path(model).is_dir() else model.partition("@")[0]
    return name.rstrip("/\\").replace("\\", "/").rpartition("/")[2]


def fetch(model: str, names: Sequence[str]) -> list[Path]:
    """`model` is a folder, `OWNER/MODEL` or `OWNER/MODEL@REVISION`."""
    if Path(model).is_dir():
        return [_in_folder(Path(model), name) for name in names]
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    repository, _, chosen = model.partition("@")
    revision = chosen or _REVISIONS.get(repository)

    def download(name: str) -> str:
        with _raising_rate_limits():
            # Asked once first: offline, a download would retry for half a minute, and log each attempt.
            get_hf_file_metadata(hf_hub_url(repository, name, revision=revision), timeout=_WAIT_SECONDS)
            return hf_hub_download(repository, name, revision=revision)

    patiently = Retrying(
        retry=retry_if_exception_type(_RateLimited),
        wait=_pause,
        stop=stop_after_attempt(_ATTEMPTS) | stop_before_delay(_RATE_LIMIT_SECONDS),
        reraise=True,
    )
    try:
        # The cache comes first, so that a machine which has the models never waits for the network.
        found = [(name, try_to_load_from_cache(repository, name, revision=revision)) for name in names]
        return [Path(path if isinstance(path, str) else patiently(download, name)) for name, path in found]
    except Exception as error:  # its HTTP client's errors have no common base with its own
        cause = clip(str(error.__cause__ or error).partition("\n")[0], 160)
        raise ModelsUnavailable(f"{model} could not be downloaded ({cause})") from error


def _in_folder(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise ModelsUnavailable(f"{folder} has no {name}")


class _RateLimited(Exception):
    def __init__(self, seconds: float | None) -> None:
        super().__init__(
            "429: too many requests to the hub; try again " + (f"in {seconds:.0f} s" if seconds else "later")
        )
        self.seconds = seconds


@contextmanager
def _raising_rate_limits() -> Iterator[None]:
    """The hub's client fails some requests on a 429, and on others sleeps for as long as it is told."""
    from huggingface_hub import get_session

    thread, hooks = threading.get_ident(), get_session().event_hooks["response"]

    def check(response: Any) -> None:
        if response.status_code == 429 and threading.get_ident() == thread:  # the whole process shares the client
            raise _RateLimited(_seconds_asked(response.headers))

    hooks.append(check)
    try:
        yield
    finally:
        hooks.remove(check)


def _seconds_asked(headers: Mapping[str, str]) -> float | None:
    asked = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        return float(asked)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(asked).timestamp() - time.time())
    used_up = re.search(r"\br=0;\s*t=([0-9]+)", headers.get("ratelimit", ""))
    return float(used_up[1]) if used_up else None


def _pause(state: RetryCallState) -> float:
    refusal = state.outcome and state.outcome.exception()
    assert isinstance(refusal, _RateLimited)
    return 2.0 ** (state.attempt_number - 1) if refusal.seconds is None else refusal.seconds
