"""Finds a model's files: in a folder, in the Hugging Face cache, or else on the hub."""

from collections.abc import Sequence
from pathlib import Path

from orchestrator.errors import ModelsUnavailable
from orchestrator.text import clip

_WAIT_SECONDS = 15


def fetch(model: str, names: Sequence[str]) -> list[Path]:
    if Path(model).is_dir():
        return [_in_folder(Path(model), name) for name in names]
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    def download(name: str) -> str:
        # Asked once first: offline, a download would retry for half a minute, and log each attempt.
        get_hf_file_metadata(hf_hub_url(model, name), timeout=_WAIT_SECONDS)
        return hf_hub_download(model, name)

    try:
        # The cache comes first, so that a machine which has the models never waits for the network.
        found = [(name, try_to_load_from_cache(model, name)) for name in names]
        return [Path(path if isinstance(path, str) else download(name)) for name, path in found]
    except Exception as error:  # its HTTP client's errors have no common base with its own
        cause = clip(str(error.__cause__ or error).partition("\n")[0], 160)
        raise ModelsUnavailable(f"{model} could not be downloaded ({cause})") from error


def _in_folder(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise ModelsUnavailable(f"{folder} has no {name}")
