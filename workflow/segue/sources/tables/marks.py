"""The first bytes of a file, by which its kind is known whatever its name."""

PARQUET_MARK, GZIP_MARK = b"PAR1", b"\x1f\x8b"
