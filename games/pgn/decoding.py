"""Bytes to lines of text, whatever the compression, encoding or line ending."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

import zstandard
from striprtf.striprtf import rtf_to_text

from games.errors import InputError, NothingFoundError

MAX_GAME_CHARACTERS = 1_000_000
_ZSTD_MAGIC = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_ZSTD_MAX_WINDOW = 2**27
_ZSTD_BITE = 512  # Inflates to 16 MB at the very most.
_NOT_TEXT = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp", "an image"),
    (rb"%PDF", "a PDF"),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a zip archive or an office document"),
    (rb"\x1f\x8b|BZh\d|7z\xbc\xaf|Rar!|\xfd7zXZ", "a compressed archive"),
)
# Three letters in a row outside ASCII, or a Russian piece letter before a square.
_CYRILLIC = re.compile(rb"[\xc0-\xff]{3}|[\xca\xd4\xcb\xd1]\xf0?[a-h]?[x:]?[a-h][1-8]")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_lines(stream: BinaryIO, max_bytes: int | None = None) -> Iterator[str]:
    """Streams lines in flat memory. `max_bytes` bounds the size after decompression."""
    chunks = iter(lambda: stream.read(65536), b"")
    data = _buffered(chunks)
    if _ZSTD_MAGIC.match(data.peek(4)):
        data = _buffered(_inflate(data, max_bytes))
    head = data.peek(1024)[:1024]
    if head.startswith(b"{\\rtf"):
        yield from _rich_text(data).splitlines(keepends=True)
        return
    encoding = _encoding(head)
    errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
    text = io.TextIOWrapper(data, encoding, errors)
    while line := text.readline(MAX_GAME_CHARACTERS + 1):
        yield line if line.isascii() else _mend_legacy_bytes(line)


def _encoding(head: bytes) -> str:
    for pattern, kind in _NOT_TEXT:
        if re.match(pattern, head, re.DOTALL):
            raise NothingFoundError(
                f"That file is {kind}, not text. Send the game as PGN text instead."
            )
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if b"\0" not in head.rstrip(b"\0"):
        return "utf-8-sig"
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 3 and min(even, odd) <= len(head) // 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    raise InputError("That file is binary, not text. Export the game as PGN and send that.")


def _mend_legacy_bytes(line: str) -> str:
    """A line that is not UTF-8 comes from Windows: in code page 1252, or 1251 if Cyrillic."""
    try:
        line.encode()
    except UnicodeEncodeError:
        raw = line.encode(errors="surrogateescape")
        return raw.decode("cp1251" if _CYRILLIC.search(raw) else "cp1252", "replace")
    return line


def _rich_text(data: io.BufferedReader) -> str:
    raw = data.read(MAX_GAME_CHARACTERS + 1)
    if len(raw) > MAX_GAME_CHARACTERS:
        raise InputError("That rich text file is over 1 MB. Save it as plain text.")
    try:
        text: str = rtf_to_text(raw.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, OverflowError, TypeError) as error:
        raise InputError("That rich text file is damaged. Save it as plain text.") from error
    return text.encode(errors="replace").decode()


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
