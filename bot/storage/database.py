"""One SQLite connection on one thread, in WAL mode, brought up to date by numbered migrations."""

import asyncio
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
_OUTAGES = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened",
}


class StorageError(ServiceError):
    """The database cannot be written just now."""


class Database:
    def __init__(self, path: Path) -> None:
        self._connection = _open(path)
        self._thread = ThreadPoolExecutor(1, "database")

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
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                return work(self._connection, *args, **kwargs)
        except sqlite3.OperationalError as error:
            if cause := _OUTAGES.get(error.sqlite_errorcode & 0xFF):
                raise StorageError(f"The bot's database cannot save anything: {cause}.") from error
            raise

    def close(self) -> None:
        self._thread.shutdown()
        self._connection.close()


def _open(path: Path) -> Connection:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{path} cannot be opened ({error}). Check GUESSELO_DATA.") from error
    try:
        _migrate(connection, path)
    except BaseException as error:
        connection.close()
        if isinstance(error, sqlite3.Error):
            raise InputError(f"{path} cannot be used as guesselo's database: {error}.") from error
        raise
    connection.row_factory = sqlite3.Row
    return connection


def _migrate(connection: Connection, path: Path) -> None:
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise InputError(
            f"{path} is from a newer release of guesselo (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}). Upgrade guesselo. The file was not changed."
        )
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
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
    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
            target.chmod(0o600)
            live.backup(copy)
    except sqlite3.Error as error:
        target.unlink(missing_ok=True)
        raise InputError(f"The backup could not be written to {target}: {error}.") from error


@contextmanager
def attempt(db: Connection) -> Iterator[None]:
    """Undoes only its own part of a transaction if it raises."""
    db.execute("SAVEPOINT attempt")
    try:
        yield
    except InputError:
        db.execute("ROLLBACK TO attempt")
        raise
    finally:
        if db.in_transaction:
            db.execute("RELEASE attempt")
