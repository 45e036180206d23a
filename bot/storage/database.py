"""One SQLite connection on one thread, in WAL mode, brought up to date by numbered migrations."""

import asyncio
import fcntl
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from games.errors import InputError, ServiceError

Connection = sqlite3.Connection
_P = ParamSpec("_P")
_R = TypeVar("_R")
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_LOCK_WAIT_MS, _LOCKED_AGAIN_WAIT_MS = 5000, 20
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_OUTAGES = {
    **dict.fromkeys(_DAMAGE, "it is damaged, and its operator must restore a backup"),
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened",
}


class StorageError(ServiceError):
    """The database cannot be written just now."""


class Database:
    def __init__(self, path: Path, *, upgrade: bool = True) -> None:
        """Without `upgrade`, an earlier release's file stays as it is: its bot may be running."""
        self._connection = _open(path, upgrade)
        self._thread = ThreadPoolExecutor(1, "database")
        self._was_locked = False

    async def run(
        self, work: Callable[Concatenate[Connection, _P], _R], *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        """Runs `work` as one transaction, which is on disk when this returns."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, lambda: self.run_now(work, *args, **kwargs))

    def run_now(
        self, work: Callable[Concatenate[Connection, _P], _R], *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        """The same, blocking, for use while no event loop shares this database."""
        try:
            self._begin()
            with self._connection:
                return work(self._connection, *args, **kwargs)
        except sqlite3.DatabaseError as error:
            if cause := _OUTAGES.get(_code(error)):
                raise StorageError(f"The bot's database cannot save anything: {cause}.") from error
            raise

    def close(self) -> None:
        self._thread.shutdown()
        self._connection.close()

    def _begin(self) -> None:
        """Only the first transaction waits out a lock, or all behind it would wait in turn."""
        try:
            self._connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            self._note_lock(_code(error) == sqlite3.SQLITE_BUSY)
            raise
        self._note_lock(False)

    def _note_lock(self, is_locked: bool) -> None:
        if is_locked != self._was_locked:
            self._was_locked = is_locked
            wait = _LOCKED_AGAIN_WAIT_MS if is_locked else _LOCK_WAIT_MS
            self._connection.execute(f"PRAGMA busy_timeout = {wait}")


@contextmanager
def open_to_serve(path: Path) -> Iterator[Database]:
    """For a bot or a show: the file is sound, and no other is running its rounds."""
    with _make_folder(path).with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Freed however the process ends.
        except BlockingIOError:
            raise InputError(
                f"Another guesselo is already running on {path}. "
                "Stop it, or give this one a GUESSELO_DATA of its own."
            ) from None
        check_sound(path, "quick_check")
        with closing(Database(path)) as database:
            yield database


def check_sound(path: Path, check: str = "integrity_check") -> None:
    if not path.exists():
        return
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_WAIT_MS / 1000)) as db:
            verdict = db.execute(f"PRAGMA {check}(1)").fetchone()[0]
    except sqlite3.Error as error:
        raise _unusable(path, error) from error
    if verdict != "ok":
        raise _damaged(path)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Restore a backup, or move it away to start afresh.")


def _unusable(path: Path, error: sqlite3.Error) -> InputError:
    if _code(error) in _DAMAGE:
        return _damaged(path)
    cause = _OUTAGES.get(_code(error), error)
    return InputError(f"{path} cannot be used as guesselo's database: {cause}.")


def _make_folder(path: Path) -> Path:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error}). Check GUESSELO_DATA.") from error
    return path


def _open(path: Path, upgrade: bool) -> Connection:
    try:
        connection = sqlite3.connect(
            _make_folder(path),
            timeout=_LOCK_WAIT_MS / 1000,
            isolation_level=None,
            check_same_thread=False,
        )
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be opened ({error}). Check GUESSELO_DATA.") from error
    try:
        _migrate(connection, path, upgrade)
    except BaseException as error:
        connection.close()
        if isinstance(error, sqlite3.Error):
            raise _unusable(path, error) from error
        raise
    connection.row_factory = sqlite3.Row
    return connection


def _migrate(connection: Connection, path: Path, upgrade: bool) -> None:
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise InputError(
            f"{path} is from a newer release of guesselo (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}). Upgrade guesselo. The file was not changed."
        )
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    if version and not upgrade:
        return
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(
            f"BEGIN IMMEDIATE; {script.read_text()} PRAGMA user_version={number}; COMMIT;"
        )


def back_up(source: Path, target: Path) -> None:
    """A consistent copy, even while the bot runs."""
    if not source.is_file():
        raise InputError(f"There is no database at {source} yet.")
    if target.exists():
        raise InputError(f"{target} already exists. Choose another name.")
    check_sound(source)  # SQLite would copy damaged pages without a word.
    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
            target.chmod(0o600)
            live.backup(copy)
    except sqlite3.Error as error:
        target.unlink(missing_ok=True)
        raise InputError(f"The backup could not be written to {target}: {error}.") from error
