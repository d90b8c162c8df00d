"""Tables whose columns have types: Parquet files and folders, and frames in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl
import pyarrow as pa
import pyarrow.parquet

from segue.errors import InputError
from segue.sources.tables.delimited import Rescue
from segue.sources.tables.faults import Faults, counted
from segue.sources.tables.folders import parquet_files
from segue.sources.tables.header import Header

BATCH_ROWS = 2**18
SAMPLE_ROWS = 2**14
EMPTY_PARTITION = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Parquet:
    """Each file comes with the columns that its folders' names give it, such as `country=DE`."""

    files: list[tuple[Path | BytesIO, dict[str, str | None]]]
    header: Header
    form: str

    @staticmethod
    def open(source: Path | BytesIO, label: str) -> Parquet:
        if not (isinstance(source, Path) and source.is_dir()):
            return Parquet([(source, {})], Header(label, tuple(pyarrow.parquet.read_schema(source).names)), "Parquet")
        if (source / "_delta_log").exists():
            raise InputError(f"{label} is a Delta table, whose files may hold deleted rows: export it as Parquet")
        names, files = dict[str, None](), list[tuple[Path | BytesIO, dict[str, str | None]]]()
        for file in parquet_files(source):
            pairs = (part.partition("=") for part in Path(file.name).parent.parts if "=" in part)
            keys = {unquote(key): None if value == EMPTY_PARTITION else unquote(value) for key, _, value in pairs}
            try:
                names |= dict.fromkeys([*pyarrow.parquet.read_schema(source / file.name).names, *keys])
            except (OSError, pa.ArrowInvalid) as error:
                raise InputError(f"{source / file.name} cannot be read as a table: {error}") from None
            files.append((source / file.name, keys))
        if not files:
            raise InputError(f"{label} is a folder without Parquet files")
        return Parquet(files, Header(label, tuple(names)), counted(len(files), "Parquet file"))

    def dtype(self, place: int) -> pl.DataType | None:
        """A folder's name has no type."""
        schema = pyarrow.parquet.read_schema(self.files[0][0])
        name = self.header.names[place]
        return pl.Series(pa.nulls(0, schema.field(name).type)).dtype if name in schema.names else None

    def sample(self) -> pl.DataFrame | None:
        return next(self._batches(range(len(self.header.names)), SAMPLE_ROWS), None)

    def batches(self, places: Sequence[int], faults: Faults, rescue: Rescue | None) -> Iterator[pl.DataFrame]:
        return self._batches(places, BATCH_ROWS)

    def _batches(self, places: Sequence[int], size: int) -> Iterator[pl.DataFrame]:
        """Small files are gathered, since a folder may have one for each playlist."""
        gathered, rows = [], 0
        for piece in self._pieces({str(place): self.header.names[place] for place in places}, size):
            gathered.append(piece)
            rows += len(piece)
            if rows >= size:
                yield pl.concat(gathered, how="vertical_relaxed", rechunk=True)
                gathered, rows = [], 0
        if rows:
            yield pl.concat(gathered, how="vertical_relaxed", rechunk=True)

    def _pieces(self, names: dict[str, str], size: int) -> Iterator[pl.DataFrame]:
        for source, keys in self.files:
            with pyarrow.parquet.ParquetFile(source) as file:
                held = [name for name in names.values() if name in file.schema_arrow.names]
                for batch in file.iter_batches(size, columns=held):
                    given = {name: pa.repeat(keys.get(name), len(batch)) for name in names.values() if name not in held}
                    yield pl.DataFrame(
                        {key: _series(given[name] if name in given else batch[name]) for key, name in names.items()}
                    )


@dataclass(frozen=True)
class Frame:
    """A polars or a pandas frame. Pandas is never imported here: whoever has such a frame has done that."""

    frame: Any
    header: Header
    form: str

    @staticmethod
    def open(frame: Any) -> Frame:
        if isinstance(frame, pl.LazyFrame):
            frame = frame.collect()
        elif isinstance(frame, pa.Table):
            frame = pl.DataFrame(frame)
        if hasattr(frame, "iloc") and hasattr(frame, "columns"):
            # After a groupby, the playlist's id is the index.
            levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
            frame, library = frame.reset_index(levels) if levels else frame, "pandas"
        elif isinstance(frame, pl.DataFrame):
            library = "polars"
        else:
            raise InputError(f"playlists must be a path, or a polars or pandas DataFrame, not {type(frame).__name__}")
        return Frame(frame, Header("the frame", tuple(map(str, frame.columns)), rows=-1), f"a {library} frame")

    def dtype(self, place: int) -> pl.DataType:
        return self._column(place, 0, len(self.frame)).dtype

    def sample(self) -> pl.DataFrame | None:
        return self._slice(range(len(self.header.names)), 0, SAMPLE_ROWS)

    def batches(self, places: Sequence[int], faults: Faults, rescue: Rescue | None) -> Iterator[pl.DataFrame]:
        return (self._slice(places, start, BATCH_ROWS) for start in range(0, len(self.frame), BATCH_ROWS))

    def _slice(self, places: Sequence[int], start: int, length: int) -> pl.DataFrame:
        return pl.DataFrame({str(place): self._column(place, start, length) for place in places})

    def _column(self, place: int, start: int, length: int) -> pl.Series:
        if isinstance(self.frame, pl.DataFrame):
            return self.frame.to_series(place).slice(start, length)
        cells = self.frame.iloc[start : start + length, place]
        try:
            return _series(pa.array(cells, from_pandas=True))
        except pa.ArrowException, OverflowError:
            # Objects of several types.
            return pl.Series(pa.array(cells.astype("string"), pa.string(), from_pandas=True))


def _series(cells: pa.Array) -> pl.Series:
    if isinstance(cells.type, pa.BaseExtensionType):
        cells = cells.storage
    return pl.Series(cells.dictionary_decode() if isinstance(cells, pa.DictionaryArray) else cells)
