"""Deleting a member's data, by what each feature says that it keeps."""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bot.core.feature import Features
from bot.core.storage import copies
from bot.core.storage.aliases import alias
from bot.core.storage.database import Connection, StorageError
from bot.core.storage.scrubbing import Scrubber

ROWS_A_BITE = 250
_REQUESTS = "DELETE FROM requests WHERE member = :member"
# One thread at a time, or closing a copy in one would drop the lock of another.
_IN_COPIES = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class Deletion:
    """What to delete of one feature's data. Its SQL takes `:member` or `:guild`.

    What is about a member also runs on copies in earlier formats, which may lack its tables.
    """

    # Runs first, and puts under `alias(:member)` what fair play cannot do without.
    keeping: Sequence[str] = ()
    of_member: Sequence[str] = ()
    only_in_copies: Sequence[str] = ()
    afterwards: Callable[[Connection, int], None] | None = None
    # Each takes a bite of what a server can have much of. The rest goes with the server's own row.
    of_server: Sequence[str] = ()
    # Takes the time, deletes a little of what has expired, and says whether more may be left.
    expired: Callable[[Connection, float], object] | None = None


def deletions(features: Features) -> list[Deletion]:
    """The last feature's first, since its rows may refer to an earlier one's."""
    return [each.deletion for each in reversed(features) if each.deletion]


def some_rows(table: str, key: str, count: int = ROWS_A_BITE) -> str:
    """One bite, for `of_server`."""
    rows = f"SELECT {key} FROM {table} WHERE guild = :guild LIMIT {count}"
    return f"DELETE FROM {table} WHERE ({key}) IN ({rows})"


def forget_member(db: Connection, member: int) -> None:
    every = deletions(db.features)
    for statement in (
        *(statement for each in every for statement in each.keeping),
        *(statement for each in every for statement in each.of_member),
        _REQUESTS,
        "DELETE FROM cache WHERE asker = alias(:member)",
    ):
        db.execute(statement, {"member": member})
    for each in every:
        if each.afterwards:
            each.afterwards(db, member)


def forget_in_copies(database: Path, features: Features, member: int) -> None:
    """An earlier release knows no alias, so there their bar has no force until the next upgrade."""
    every = deletions(features)
    statements = (
        *(sql for each in every for sql in each.keeping),
        *(sql for each in every for sql in (*each.of_member, *each.only_in_copies)),
        _REQUESTS,
        "DELETE FROM cache",
    )
    for copy in copies.upgrade_copies(database):
        try:
            with _IN_COPIES:
                _forget_in_copy(copy, statements, member)
        except (sqlite3.Error, OSError) as error:
            raise StorageError(
                "Your data is deleted, except from a copy made for an upgrade, which could not be "
                f"written to. That copy goes within {copies.KEPT_DAYS} days."
            ) from error


def _forget_in_copy(copy: Path, statements: Sequence[str], member: int) -> None:
    with closing(sqlite3.connect(copy, timeout=60)) as db:
        db.create_function("alias", 1, alias, deterministic=True)
        db.executescript(
            "PRAGMA journal_mode = DELETE; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        for statement in statements:
            _run_if_it_fits(db, statement, member)
        db.commit()


def scrub_a_bite_of(copy: Path, done: int) -> bool:
    """Says whether more is left. Between two bites, another member can be forgotten in it."""
    try:
        with (
            _IN_COPIES,
            closing(Scrubber(copy)) as scrubber,
            closing(sqlite3.connect(f"{copy.absolute().as_uri()}?mode=rw", uri=True)) as db,
        ):
            db.executescript("PRAGMA journal_mode = DELETE; BEGIN IMMEDIATE")
            return scrubber.bite(db, done)
    except (sqlite3.Error, OSError) as error:
        raise StorageError(str(error)) from error


def _run_if_it_fits(db: sqlite3.Connection, statement: str, member: int) -> None:
    try:
        db.execute(statement, {"member": member})
    except sqlite3.OperationalError as error:
        if not str(error).startswith(("no such table", "no such column")):
            raise
