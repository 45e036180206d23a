"""One SQLite connection on one thread, in WAL mode, brought up to date by numbered migrations."""

import asyncio
import fcntl
import logging
import sqlite3
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext, suppress
from contextvars import Context
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from bot.core.feature import Features
from bot.core.storage import askers, copies, faults
from bot.core.storage.aliases import alias
from bot.core.storage.scrubbing import Scrubber
from games.errors import InputError, ServiceError

log = logging.getLogger(__name__)
_P = ParamSpec("_P")
_R = TypeVar("_R")
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_LOCK_WAIT_MS, _LOCKED_AGAIN_WAIT_MS = 5000, 20
# A larger file takes too long to check while anyone waits.
SMALL_BYTES = 32 * 2**20


class Connection(sqlite3.Connection):
    """A use case finds here what later features have hooked into it."""

    features: Features


class StorageError(ServiceError):
    """The database cannot be written just now."""


class ForgottenError(StorageError):
    def __init__(self) -> None:
        super().__init__("I dropped that request, because you have asked to be forgotten since.")


class Database:
    def __init__(self, path: Path, features: Features | None = None) -> None:
        self.path = path
        self._connection = _open(path)
        if features:
            self._connection.features = features
        self._thread = ThreadPoolExecutor(1, "database")
        self._scrubber = Scrubber(path)
        self._was_locked = self._is_damaged = False
        self._forgotten: dict[int, int] = {}

    @property
    def features(self) -> Features:
        return self._connection.features

    async def run(
        self, work: Callable[Concatenate[Connection, _P], _R], *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        """Runs `work` as one transaction, which is on disk when this returns."""
        asker = askers.current()
        if asker and asker.asked < self._forgotten.get(asker.member, 0):
            raise ForgottenError
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, lambda: self.run_now(work, *args, **kwargs))

    def run_now(
        self, work: Callable[Concatenate[Connection, _P], _R], *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        """The same, blocking, for use while no event loop shares this database."""
        if self._is_damaged:
            raise _outage(faults.DAMAGE)
        try:
            self._begin()
            with self._connection:
                return work(self._connection, *args, **kwargs)
        except sqlite3.DatabaseError as error:
            if cause := faults.cause_of(error):
                raise _outage(cause) from error
            raise

    async def forgetting(self, member: int, deletion: Coroutine[Any, Any, None]) -> None:
        """Shuts out the member's requests in flight, so that none stores anything afterwards."""
        self._forgotten[member] = askers.tick()
        await asyncio.create_task(deletion, context=Context())

    async def scrub(self) -> bool:
        """Removes the stray copies of deleted rows, in bites. False if it must be tried again."""
        loop, done = asyncio.get_running_loop(), 0
        try:
            while await loop.run_in_executor(self._thread, self._scrub_a_bite, done):
                done += 1
        except (StorageError, OSError) as error:
            log.info("Deleted rows are overwritten later: %s", error)
            return False
        return True

    async def empty_log(self) -> None:
        """The WAL holds deleted rows until then. While another program reads, it stays as it is."""
        await asyncio.get_running_loop().run_in_executor(self._thread, self._empty_log)

    @contextmanager
    def checked_meanwhile(self) -> Iterator[None]:
        """If it proves damaged, nothing more is read or written."""

        def check() -> None:
            try:
                faults.check_sound(self.path, "quick_check", done.is_set)
            except faults.DamagedError as error:
                self._is_damaged = True
                log.error("%s", error)
            except InputError as error:
                if not done.is_set():
                    log.warning("The database could not be checked: %s", error)

        done, checker = threading.Event(), threading.Thread(target=check, daemon=True)
        checker.start()
        try:
            yield
        finally:
            done.set()

    def close(self) -> None:
        self._thread.shutdown()
        self._connection.close()
        self._scrubber.close()

    def _scrub_a_bite(self, done: int) -> bool:
        def bite(db: Connection) -> bool:
            wal = Path(f"{self.path.resolve()}-wal")
            if wal.exists() and wal.stat().st_size:
                raise StorageError("The database is being read.")
            return self._scrubber.bite(db, done)

        self._empty_log()
        return self.run_now(bite)

    def _empty_log(self) -> None:
        was_locked = self._was_locked
        self._note_lock(True)  # So as not to wait for a reader.
        with suppress(sqlite3.DatabaseError):
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self._note_lock(was_locked)

    def _begin(self) -> None:
        """Only the first transaction waits out a lock, or all behind it would wait in turn."""
        try:
            self._connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            self._note_lock(faults.code_of(error) == sqlite3.SQLITE_BUSY)
            raise
        self._note_lock(False)

    def _note_lock(self, is_locked: bool) -> None:
        if is_locked != self._was_locked:
            self._was_locked = is_locked
            wait = _LOCKED_AGAIN_WAIT_MS if is_locked else _LOCK_WAIT_MS
            self._connection.execute(f"PRAGMA busy_timeout = {wait}")


@contextmanager
def open_to_serve(path: Path, features: Features) -> Iterator[Database]:
    """For a process that runs the loops: the file is sound, and no other runs them on it."""
    with _make_folder(path).with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Freed however the process ends.
        except BlockingIOError:
            raise InputError(
                f"Another guesselo is already running on {path}. "
                "Stop it, or give this one a GUESSELO_DATA of its own."
            ) from None
        is_large = path.exists() and path.stat().st_size > SMALL_BYTES
        if not is_large:
            faults.check_sound(path, "quick_check")
        with (
            closing(Database(path, features)) as database,
            database.checked_meanwhile() if is_large else nullcontext(),
        ):
            yield database


def awaits_upgrade(path: Path) -> bool:
    """Opening it would migrate it, under an earlier release's bot that may still be running."""
    if not path.is_file():
        return False
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_WAIT_MS / 1000)) as db:
            version: int = db.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.Error as error:
        raise faults.unusable(path, error) from error
    return 0 < version < len(MIGRATIONS)


def _outage(cause: str) -> StorageError:
    return StorageError(f"The bot's database cannot save anything: {cause}.")


def _make_folder(path: Path) -> Path:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error}). Check GUESSELO_DATA.") from error
    return path


def _open(path: Path) -> Connection:
    try:
        connection = sqlite3.connect(
            _make_folder(path),
            timeout=_LOCK_WAIT_MS / 1000,
            isolation_level=None,
            check_same_thread=False,
            factory=Connection,
        )
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be opened ({error}). Check GUESSELO_DATA.") from error
    try:
        _migrate(connection, path)
    except BaseException as error:
        connection.close()
        if isinstance(error, sqlite3.Error):
            raise faults.unusable(path, error) from error
        raise
    connection.row_factory = sqlite3.Row
    connection.create_function("alias", 1, alias, deterministic=True)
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
    if version == len(MIGRATIONS):
        return
    if version:
        log.warning("Upgrading %s from format %d to %d.", path, version, len(MIGRATIONS))
        copy = copies.copy_before_upgrade(path, version)
        log.warning("The way back is %s, which is kept for %d days.", copy, copies.KEPT_DAYS)
    # All or none, so that an upgrade that is cut short leaves a file that its release can open.
    scripts = "\n".join(each.read_text() for each in MIGRATIONS[version:])
    connection.executescript(
        f"BEGIN IMMEDIATE; {scripts} PRAGMA user_version={len(MIGRATIONS)}; COMMIT;"
    )
