"""Stored results: a folder of arrays and tables, with a manifest that describes it. No pickles."""

import dataclasses
import importlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl

from segue.errors import InputError

FORMAT = 1
MANIFEST = "manifest.json"

Stored = TypeVar("Stored")


class Origin(NamedTuple):
    """The corpus that a result belongs to. Track ids mean the same wherever `catalogue` agrees."""

    catalogue: str
    corpus: str
    synthetic: bool


def class_named(name: str) -> Any:
    """The library's class `module:Class`, imported only now."""
    module, _, attribute = name.partition(":")
    found = getattr(importlib.import_module(module), attribute, None) if module.startswith("segue.") else None
    if not isinstance(found, type) or not found.__module__.startswith("segue."):
        raise InputError(f"{name} is not a class of segue")
    return found


def write_manifest(folder: Path, origin: Origin, **facts: object) -> None:
    manifest = {"format": FORMAT, "origin": origin._asdict(), **facts}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1))


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} holds no finished result ({error})") from None
    if manifest.get("format") != FORMAT:
        raise InputError(f"{folder} has format {manifest.get('format')}, but this segue reads format {FORMAT}")
    return manifest


def origin_of(folder: Path) -> Origin:
    return Origin(**read_manifest(folder)["origin"])


def save(value: object, folder: Path, origin: Origin, settings: Mapping[str, Any] | None = None) -> None:
    """Save a dataclass or named tuple of arrays, tables, JSON values and more of its kind."""
    folder.mkdir(parents=True, exist_ok=True)
    write_manifest(folder, origin, settings=settings, value=_write(value, folder, "value"))


def load(folder: Path, kind: type[Stored], like: Origin | None = None) -> Stored:
    """Load what `save` wrote, arrays by memory map. It must share its track ids with `like`."""
    manifest = read_manifest(folder)
    if like and manifest["origin"]["catalogue"] != like.catalogue:
        raise InputError(f"{folder} belongs to another corpus; run the workflow again to rebuild it")
    value = _read(manifest["value"], folder)
    if not isinstance(value, kind):
        raise InputError(f"{folder} holds a {type(value).__name__}, not a {kind.__name__}")
    return value


def _write(value: Any, folder: Path, name: str) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        np.save(folder / f"{name}.npy", value, allow_pickle=False)
        return {"array": f"{name}.npy"}
    if isinstance(value, pl.DataFrame):
        value.write_parquet(folder / f"{name}.parquet")
        return {"table": f"{name}.parquet"}
    if dataclasses.is_dataclass(value):
        keys = [field.name for field in dataclasses.fields(value)]
    elif not (keys := getattr(value, "_fields", [])):
        return {"json": value}
    prefix = "" if name == "value" else f"{name}."
    fields = {key: _write(getattr(value, key), folder, prefix + key) for key in keys}
    return {"class": f"{type(value).__module__}:{type(value).__name__}", "fields": fields}


def _read(entry: dict[str, Any], folder: Path) -> Any:
    if "array" in entry:
        # Copy-on-write, because numba would compile everything again for read-only arrays.
        return np.asarray(np.load(folder / entry["array"], mmap_mode="c"))
    if "table" in entry:
        return pl.read_parquet(folder / entry["table"], glob=False)
    if "json" in entry:
        return entry["json"]
    return class_named(entry["class"])(**{key: _read(field, folder) for key, field in entry["fields"].items()})
