"""From a file's bytes to UTF-8 text in whole lines."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase

import polars as pl

from segue.errors import InputError
from segue.sources.tables.settings import setting

ORDINARY = {"utf-8": "UTF-8", "utf-16le": "UTF-16", "utf-16be": "UTF-16", "windows-1252": "Windows-1252"}
# All that is needed to tell them apart. With more, one bad byte would turn a whole UTF-8 file into Windows-1252.
FIRST_BEYOND_ASCII = re.compile(rb"\xff\xfe|\xfe\xff|[\x80-\xff]+")
END_OF_FILE_MARK = b"\x1a"


@dataclass
class Decoder:
    """`encoding` is unknown for as long as the text is ASCII. `settable` says whether a setting can name it."""

    label: str
    encoding: str | None = None
    settable: bool = True

    @property
    def name(self) -> str:
        return ORDINARY.get(self.encoding or "utf-8", str(self.encoding))

    def blocks(self, file: BufferedIOBase, size: int) -> Iterator[bytes]:
        """About `size` bytes at a time, without byte order marks, and with every line ending in a line feed."""
        rest, first = b"", True
        for piece in self._as_utf8(file, size):
            if first and b"\0" in piece:
                raise self.refusal()
            piece, first = rest + piece, False
            # A carriage return at the very end may be half of a line's end.
            end = piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1
            rest = piece[end:]
            if end:
                yield self._plain(piece[:end])
        if rest := rest.removesuffix(END_OF_FILE_MARK):
            yield self._plain(rest + b"\n")

    def refusal(self, near: str = "") -> InputError:
        tried = f"{self.name} text throughout" if self.encoding else "text in UTF-8, UTF-16 or Windows-1252"
        place = f" (near {near!r})" if near else ""
        remedy = f", or set {setting('encoding', 'NAME')}" if self.settable else ""
        return InputError(f'{self.label} is not {tried}{place}: save it as "CSV UTF-8"{remedy}')

    def _as_utf8(self, file: BufferedIOBase, size: int) -> Iterator[bytes]:
        decoder = None
        try:
            # The rest of the line keeps a character from being cut in two.
            while piece := file.read(size) + file.readline(size):
                if self.encoding is None and not piece.isascii():
                    self.encoding = self._encoding_of(piece)
                if self.encoding not in (None, "utf-8"):
                    decoder = decoder or codecs.getincrementaldecoder(str(self.encoding))()
                    piece = decoder.decode(piece).encode()
                yield piece
            if decoder:
                yield decoder.decode(b"", final=True).encode()
        except UnicodeError:
            raise self.refusal() from None

    def _encoding_of(self, data: bytes) -> str:
        from bs4.dammit import UnicodeDammit

        sample = next(FIRST_BEYOND_ASCII.finditer(data))[0] + b"  "
        encoding = UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252"]).original_encoding
        if encoding not in ORDINARY:
            raise self.refusal()
        return encoding

    def _plain(self, block: bytes) -> bytes:
        if not block.isascii():
            # Polars checks UTF-8 many times faster than Python decodes it.
            try:
                pl.Series([block]).cast(pl.String)
            except pl.exceptions.ComputeError:
                text = block.decode(errors="replace")
                place = text.index("\ufffd")
                raise self.refusal(text[max(0, place - 30) : place + 10]) from None
            # Files that were joined end to end each bring their own.
            block = block.replace(codecs.BOM_UTF8, b"") if codecs.BOM_UTF8[:1] in block else block
        return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
