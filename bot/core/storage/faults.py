"""What can be wrong with a database file, and how that is said."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from games.errors import InputError

DAMAGE = "it is damaged, and its operator must restore a backup"
_OUTAGES = {
    sqlite3.SQLITE_CORRUPT: DAMAGE,
    sqlite3.SQLITE_NOTADB: DAMAGE,
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened",
}
_STEPS_BETWEEN_LOOKS = 200_000


class DamagedError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged. Restore a backup, or move it away to start afresh.")


def code_of(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def cause_of(error: sqlite3.Error) -> str | None:
    """None if it is a bug, and no fault of the file or its disk."""
    return _OUTAGES.get(code_of(error))


def unusable(path: Path, error: sqlite3.Error) -> InputError:
    if cause_of(error) == DAMAGE:
        return DamagedError(path)
    return InputError(f"{path} cannot be used as guesselo's database: {cause_of(error) or error}.")


def check_sound(
    path: Path, check: str = "integrity_check", gives_up: Callable[[], bool] | None = None
) -> None:
    if not path.exists():
        return
    try:
        with closing(sqlite3.connect(path)) as db:
            db.set_progress_handler(gives_up, _STEPS_BETWEEN_LOOKS)
            verdict = db.execute(f"PRAGMA {check}(1)").fetchone()[0]
    except sqlite3.Error as error:
        raise unusable(path, error) from error
    if verdict != "ok":
        raise DamagedError(path)
