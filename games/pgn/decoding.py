"""Bytes to lines of text, whatever the compression, encoding or line ending."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO, TextIO

import chardet
import zstandard

from games.encodings import ENCODINGS
from games.errors import InputError, NothingFoundError
from games.pgn.rich_text import MAX_RICH_TEXT, plain_text

MAX_GAME_CHARACTERS = 1_000_000
_ZSTD_MAGIC = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_ZSTD_MAX_WINDOW = 2**27
_ZSTD_BITE = 512  # Inflates to 16 MB at the very most.
_SAMPLE_BYTES = 2**21
_PIPE_SAMPLE_BYTES = 2**16  # A slow pipe's first game should not wait for megabytes.


def decode_lines(stream: BinaryIO, max_bytes: int | None = None) -> Iterator[str]:
    """Streams lines in flat memory. `max_bytes` bounds the size after decompression."""
    data = _buffered(iter(lambda: stream.read(65536), b""))
    if _ZSTD_MAGIC.match(data.peek(4)):
        data = _buffered(_inflate(data, max_bytes))
    sample = data.read(_SAMPLE_BYTES if stream.seekable() else _PIPE_SAMPLE_BYTES)
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=ENCODINGS)
    if not (encoding := found["encoding"]):
        raise NothingFoundError(
            "That file is not text, but an image, a PDF or the like. Send the game as PGN text."
        )
    whole = _buffered(chain([sample], iter(lambda: data.read1(65536), b"")))
    # ASCII is the start of UTF-8, and only the sample has been seen.
    text = io.TextIOWrapper(whole, encoding.replace("ascii", "utf-8"), "replace")
    yield from text_lines(text)


def text_lines(text: TextIO) -> Iterator[str]:
    lines = iter(lambda: text.readline(MAX_GAME_CHARACTERS + 1), "")
    first = next(lines, "")
    if first.startswith("{\\rtf"):
        yield from plain_text(first + text.read(MAX_RICH_TEXT)).splitlines(keepends=True)
    elif first:
        yield first
        yield from lines


def _inflate(data: io.BufferedReader, max_bytes: int | None) -> Iterator[bytes]:
    # Frame by frame, because zstandard's stream reader takes a cut-off file for a whole one.
    decompressor = zstandard.ZstdDecompressor(max_window_size=_ZSTD_MAX_WINDOW)
    frame, total = decompressor.decompressobj(), 0
    try:
        while bite := (frame.unused_data if frame.eof else b"") or data.read(_ZSTD_BITE):
            if frame.eof:
                frame = decompressor.decompressobj()
            inflated = frame.decompress(bite)
            total += len(inflated)
            if max_bytes is not None and total > max_bytes:
                raise InputError(f"That file unpacks to over {max_bytes // 2**20} MB, the limit.")
            yield inflated
    except zstandard.ZstdError as error:
        raise InputError("That .zst file is damaged and cannot be unpacked.") from error
    if not frame.eof:
        raise InputError("That .zst file is cut off before its end.")


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def _buffered(chunks: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_ChunkReader(chunks), 65536)
