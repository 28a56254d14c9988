"""Finds and reads settings files."""

import tomllib
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from orchestrator.errors import SettingsError
from orchestrator.schema.base import explain
from orchestrator.text import decode_utf8

M = TypeVar("M", bound=BaseModel)

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the data folders inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent


def collect(kind: str, suffix: str, own: Path | None) -> dict[str, Path]:
    """The files of one data folder, by name. The user's own replace the shipped ones."""
    roots = [SHIPPED, own] if own else [SHIPPED]
    return {path.stem: path for root in roots for path in sorted((root / kind).glob(f"*{suffix}"))}


def read_text(path: Path) -> str:
    try:
        return decode_utf8(path.read_bytes())
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise SettingsError(f"{path}: {error}") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return deepcopy(_parse_toml(read_text(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"{path}: not valid TOML: {error}") from None


@lru_cache(maxsize=128)
def _parse_toml(text: str) -> dict[str, Any]:
    """The experts' files are read again whenever a ledger's settings are."""
    return tomllib.loads(text)


def validate(model: type[M], data: Mapping[str, Any], where: object) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise SettingsError(f"{where}: {explain(error)}") from None


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlay(base[key], value) if both_tables else value
    return merged
