"""Deleting a member's data, by what each feature says that it keeps."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bot.core.feature import Features
from bot.core.storage import copies
from bot.core.storage.database import SMALL_BYTES, Connection, StorageError

ROWS_A_BITE = 250
_REQUESTS = "DELETE FROM requests WHERE member = :member"


@dataclass(frozen=True, kw_only=True)
class Deletion:
    """What to delete of one feature's data. Its SQL takes `:member` or `:guild`."""

    # Runs first, and puts under `alias(:member)` what fair play cannot do without.
    keeping: Sequence[str] = ()
    # These also run on copies in earlier formats, which may lack their tables.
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
    """A bar stays there as it is, since an earlier release would not know an alias."""
    own = (sql for each in deletions(features) for sql in (*each.of_member, *each.only_in_copies))
    statements = (*own, _REQUESTS, "DELETE FROM cache")
    for copy in copies.upgrade_copies(database):
        try:
            with closing(sqlite3.connect(copy, timeout=60)) as db, db:
                db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
                for statement in statements:
                    _run_if_it_fits(db, statement, member)
                db.commit()
                if copy.stat().st_size <= SMALL_BYTES:
                    db.execute("VACUUM")
        except sqlite3.Error as error:
            raise StorageError(
                "Your data is deleted, except from a copy made for an upgrade, which could not be "
                f"written to. That copy goes within {copies.KEPT_DAYS} days."
            ) from error


def _run_if_it_fits(db: sqlite3.Connection, statement: str, member: int) -> None:
    try:
        db.execute(statement, {"member": member})
    except sqlite3.OperationalError as error:
        if not str(error).startswith(("no such table", "no such column")):
            raise
