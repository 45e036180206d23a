"""Zeroes the unused middle of a database's pages, which `secure_delete` misses.

To balance a table or an index, SQLite packs a page's rows anew and leaves the old bytes between the
page's pointers and its rows. No statement reaches them but VACUUM, which locks the whole file for
as long as it takes. So they are zeroed in the file, by https://sqlite.org/fileformat2.html. SQLite
never reads them, so a write that is cut short does no harm.
"""

import os
import sqlite3
import struct
from pathlib import Path

PAGES_A_BITE = 256
# By a page's first byte: an index's or a table's inner page, or leaf.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
# Any other page starts with a page's number, whose first byte is under 2 in a file up to this.
_MOST_PAGES = 2**25 - 1
_FIRST_PAGE = 1  # From 0. The one before it holds the file's header and the schema.
_RESERVED_AT = 20  # Where that header says how many bytes of each page are not SQLite's own.


class Scrubber:
    """Close it after the connection: closing a file drops all the process's locks on it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: int | None = None

    def bite(self, db: sqlite3.Connection, done: int) -> bool:
        """Takes the pages after so many bites, and says whether more are left.

        The caller holds the write lock, with the WAL empty, so that the file has the newest pages.
        """
        size, count, has_maps = (
            db.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_size", "page_count", "auto_vacuum")
        )
        if has_maps or count > _MOST_PAGES:  # Then a page's first byte does not tell its kind.
            return False
        if self._file is None:
            self._file = os.open(self._path, os.O_RDWR)
        if any(os.pread(self._file, 1, _RESERVED_AT)):  # An extension's checksums would break.
            return False
        first = _FIRST_PAGE + done * PAGES_A_BITE
        pages = os.pread(self._file, size * max(0, min(PAGES_A_BITE, count - first)), first * size)
        has_written = False
        for at in range(0, len(pages) - size + 1, size):
            start, end = _gap(page := pages[at : at + size])
            if page[start:end] != (zeros := bytes(end - start)) and _is_unused(page, start, end):
                os.pwrite(self._file, zeros, first * size + at + start)
                has_written = True
        if has_written:
            db.execute("PRAGMA shrink_memory")  # Or a cached page would bring the bytes back.
            os.fsync(self._file)
        return bool(first + PAGES_A_BITE < count)

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None


def _gap(page: bytes) -> tuple[int, int]:
    if page[0] not in _HEADER_BYTES:
        return 0, 0
    rows, end = struct.unpack_from(">HH", page, 3)
    start, end = _HEADER_BYTES[page[0]] + 2 * rows, end or 2**16
    return (start, end) if start <= end <= len(page) else (0, 0)


def _is_unused(page: bytes, start: int, end: int) -> bool:
    """A damaged header can put rows in the gap, and those can still be recovered."""
    pointers = page[_HEADER_BYTES[page[0]] : start]
    first_free = int.from_bytes(page[1:3]) or end
    return min((first_free, *struct.unpack(f">{len(pointers) // 2}H", pointers))) >= end
