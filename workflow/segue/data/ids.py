"""Ids are kept as text, and go back to their owner in the type that they came in."""

from typing import NamedTuple

import polars as pl

# Binary ids that are not text themselves, such as UUIDs, are kept in hexadecimal after this mark.
HEX_MARK = "0x"
TYPES = {
    str(dtype): dtype
    for dtype in (
        *(pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.Int128),
        *(pl.UInt8, pl.UInt16, pl.UInt32, pl.UInt64),
        *(pl.String, pl.Binary),
    )
}


class IdTypes(NamedTuple):
    """Keys of TYPES. None stands for a source without types, such as a CSV file."""

    playlist: str | None = None
    track: str | None = None


def type_name(dtype: pl.DataType) -> str | None:
    """Floats count as untyped, since pandas turns integers into floats once a cell is empty."""
    if isinstance(dtype, pl.List | pl.Array):
        return type_name(pl.Series(dtype=dtype.inner).dtype)
    if isinstance(dtype, pl.Categorical | pl.Enum):
        return str(pl.String)
    return str(dtype) if str(dtype) in TYPES else None


def restored(ids: pl.Series, kind: str | None) -> pl.Series:
    """The ids in their type. Untyped ones are integers if all of them are, which `007` is not."""
    if kind is None:
        numbers = ids.cast(pl.Int64, strict=False)
        return numbers if numbers.cast(pl.String).eq_missing(ids).all() else ids
    if TYPES[kind] == pl.Binary:
        unpacked = ids.str.strip_prefix(HEX_MARK).str.decode("hex", strict=False)
        return unpacked.zip_with(ids.str.starts_with(HEX_MARK), ids.cast(pl.Binary))
    typed = ids.cast(TYPES[kind], strict=False)
    return typed if typed.null_count() == ids.null_count() else ids
