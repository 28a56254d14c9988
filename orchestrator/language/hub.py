"""Finds a model's files: in a folder, in the Hugging Face cache, or else on the hub."""

from collections.abc import Sequence
from pathlib import Path

from orchestrator.errors import ModelsUnavailable
from orchestrator.text import clip


def fetch(model: str, names: Sequence[str]) -> list[Path]:
    if Path(model).is_dir():
        return [_in_folder(Path(model), name) for name in names]
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # The cache comes first, so that a machine which has the models never waits for the network.
        found = [(name, try_to_load_from_cache(model, name)) for name in names]
        return [Path(path if isinstance(path, str) else hf_hub_download(model, name)) for name, path in found]
    except Exception as error:  # its HTTP client's errors have no common base with its own
        cause = clip(str(error.__cause__ or error).partition("\n")[0], 160)
        raise ModelsUnavailable(f"{model} could not be downloaded ({cause})") from error


def _in_folder(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise ModelsUnavailable(f"{folder} has no {name}")
