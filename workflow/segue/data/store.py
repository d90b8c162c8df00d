"""Stored results: a folder of arrays and tables, with a manifest that describes it. No pickles."""

import dataclasses
import errno
import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from segue.classes import MissingClassError, class_named, import_path, is_ours
from segue.data.layout import MANIFEST
from segue.data.mending import unusable
from segue.errors import InputError

FORMAT = 1
# A file that cannot be read for want of memory or of file handles is sound.
SHORTAGES = (errno.ENOMEM, errno.EMFILE, errno.ENFILE)


class Origin(NamedTuple):
    """The corpus that a result belongs to. Track ids mean the same wherever `catalogue` agrees."""

    catalogue: str
    corpus: str
    synthetic: bool


class Outdated(InputError):
    """A stored class raises this while it is made, if what was stored does not fit today's code."""


def write_manifest(folder: Path, origin: Origin, **facts: object) -> None:
    manifest = {"format": FORMAT, "origin": origin._asdict(), **facts}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1))


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).exists():
        raise unusable(folder, "holds no finished result")
    with reading(folder / MANIFEST) as file:
        manifest: dict[str, Any] = json.loads(file.read_bytes())
    if manifest.get("format") != FORMAT:
        raise InputError(f"{folder} has format {manifest.get('format')}, but this segue reads format {FORMAT}")
    return manifest


def origin_of(folder: Path) -> Origin:
    return Origin(**read_manifest(folder)["origin"])


def check_fitted_to(folder: Path, origin: Origin) -> None:
    """Refuse what was made from anything but exactly this corpus."""
    if origin_of(folder) != origin:
        raise unusable(folder, "was fitted to another corpus")


@contextmanager
def reading(file: Path) -> Iterator[Path]:
    """Name a stored file that cannot be read, and how to mend it."""
    try:
        yield file
    except PermissionError:
        raise InputError(f"you have no permission to read {file}") from None
    except (OSError, ValueError, EOFError, pl.exceptions.PolarsError) as error:
        if getattr(error, "errno", None) in SHORTAGES:
            raise
        raise unusable(file, "is cut short or damaged" if file.exists() else "is missing") from None


def scan_table(file: Path) -> pl.LazyFrame:
    """A stored table, to be read when it is used. Its end is read now, which a half-copied file lacks."""
    # Polars keeps the file open, so the table stays this one even if a later run replaces the file.
    with reading(file), file.open("rb") as opened:
        table = pl.scan_parquet(opened)
        table.collect_schema()
    return table


def save(value: object, folder: Path, origin: Origin, settings: Mapping[str, Any] | None = None) -> None:
    """Save arrays, tables and JSON values, within any dataclasses, named tuples, settings, dicts and lists.

    A class from outside segue may instead bring `save(self, folder)` and a static `load(folder)`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    write_manifest(folder, origin, settings=settings, value=_write(value, folder, "value"))


def load[Stored](folder: Path, kind: type[Stored], like: Origin | None = None, trust: Collection[str] = ()) -> Stored:
    """Load what `save` wrote, arrays by memory map. It must share its track ids with `like`.

    A class from outside segue loads only if its module is in `trust`.
    """
    manifest = read_manifest(folder)
    if like and manifest["origin"]["catalogue"] != like.catalogue:
        raise unusable(folder, "belongs to another corpus")
    if "value" not in manifest:
        raise InputError(f"{folder} holds a corpus, not a {kind.__name__}")
    try:
        value = _read(manifest["value"], folder, trust)
    except Outdated as error:
        raise unusable(folder, f"does not fit today's code ({error})") from None
    if not isinstance(value, kind):
        raise InputError(f"{folder} holds a {type(value).__name__}, not a {kind.__name__}")
    return value


def _write(value: Any, folder: Path, name: str) -> dict[str, Any]:
    def each(items: Any) -> list[dict[str, Any]]:
        prefix = "" if name == "value" else f"{name}."
        return [
            _write(item, folder, f"{prefix}{key if str(key).isidentifier() else place}")
            for place, (key, item) in enumerate(items)
        ]

    kind = type(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        np.save(folder / f"{name}.npy", value, allow_pickle=False)
        return {"array": f"{name}.npy"}
    if isinstance(value, pl.DataFrame):
        value.write_parquet(folder / f"{name}.parquet")
        return {"table": f"{name}.parquet"}
    if _saves_itself(kind):
        (folder / name).mkdir()
        value.save(folder / name)
        return {"class": import_path(kind), "folder": name}
    if (keys := _fields(kind)) is not None:
        fields = each((key, getattr(value, key)) for key in keys)
        return {"class": import_path(kind), "fields": dict(zip(keys, fields, strict=True))}
    if _is_json(plain := value.item() if isinstance(value, np.generic) else value):
        return {"json": plain}
    if isinstance(value, dict):
        return {"dict": each(value.items()), "keys": _write(list(value), folder, f"{name}-keys")}
    if isinstance(value, list | tuple):
        return {"list" if isinstance(value, list) else "tuple": each(enumerate(value))}
    what = f"a {kind.__name__}" if name == "value" else f"the field {name}, a {kind.__name__},"
    raise InputError(
        f"{what} cannot be saved. Make the model a dataclass of numeric arrays and plain values, "
        "or give it the methods save(self, folder) and a static load(folder)"
    )


def _read(entry: dict[str, Any], folder: Path, trust: Collection[str]) -> Any:
    def each(entries: Any) -> list[Any]:
        return [_read(inner, folder, trust) for inner in entries]

    match entry:
        case {"array": name}:
            with reading(folder / name) as file:
                # Copy-on-write, because numba would compile everything again for read-only arrays.
                return np.asarray(np.load(file, mmap_mode="c"))
        case {"table": name}:
            with reading(folder / name) as file:
                return pl.read_parquet(file, glob=False)
        case {"json": value}:
            return value
        case {"list": entries}:
            return each(entries)
        case {"tuple": entries}:
            return tuple(each(entries))
        case {"dict": entries, "keys": keys}:
            return dict(zip(_read(keys, folder, trust), each(entries), strict=True))
    kind = _stored_class(entry, trust)
    if "folder" in entry:
        try:
            return kind.load(folder / entry["folder"])
        except Exception as error:  # Each library has errors of its own for a file that is cut short.
            raise unusable(folder / entry["folder"], f"cannot be read by {entry['class']}.load ({error!r})") from error
    return kind(**dict(zip(entry["fields"], each(entry["fields"].values()), strict=True)))


def _stored_class(entry: dict[str, Any], trust: Collection[str]) -> Any:
    """The entry's class, if it still has the form in which it was stored."""
    code = entry["class"]
    try:
        kind = class_named(code, trust)
    except MissingClassError as error:
        raise (Outdated(f"{code} no longer exists") if is_ours(code) else error) from None
    if "folder" in entry:
        if not _saves_itself(kind):
            raise Outdated(f"{code} has no save and load of its own")
    elif (keys := _fields(kind)) is None or set(keys) != set(entry["fields"]) | _added_later(kind):
        raise Outdated(f"the fields of {code} have changed")
    return kind


def _fields(kind: Any) -> list[str] | None:
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if field.init]
    # Named tuples have the first, and settings the second.
    names = getattr(kind, "_fields", getattr(kind, "model_fields", None))
    return None if names is None else list(names)


def _added_later(kind: Any) -> set[str]:
    """The fields, listed in the class's ADDED_LATER, whose defaults serve where older results lack them."""
    return set(getattr(kind, "ADDED_LATER", ()))


def _saves_itself(kind: type) -> bool:
    return not is_ours(import_path(kind)) and hasattr(kind, "save") and hasattr(kind, "load")


def _is_json(value: Any) -> bool:
    if type(value) is dict:
        return all(type(key) is str and _is_json(inner) for key, inner in value.items())
    if type(value) is list:
        return all(map(_is_json, value))
    return value is None or isinstance(value, bool | int | float | str)
