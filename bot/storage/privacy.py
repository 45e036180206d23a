"""Deleting a member's data."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage import copies
from bot.storage.database import SMALL_BYTES, Connection, StorageError
from bot.storage.exposure import has_seen_sql

_STILL_SECRET = """SELECT fingerprint FROM rounds WHERE state IN ('open', 'locked')
    UNION SELECT fingerprint FROM pool WHERE place IS NOT NULL"""
# Without these, asking to be forgotten would be a way round fair play.
_KEPT_UNDER_AN_ALIAS = (
    f"""INSERT OR IGNORE INTO sightings SELECT id, alias(:member) FROM pool
        WHERE fingerprint IN ({_STILL_SECRET}) AND {has_seen_sql("pool.fingerprint", ":member")}""",
    f"""UPDATE OR REPLACE insiders SET member = alias(:member)
        WHERE member = :member AND fingerprint IN ({_STILL_SECRET})""",
    """UPDATE OR REPLACE member_flags SET member = alias(:member)
        WHERE member = :member AND flag = 'barred'""",
)


def _nameless(column: str, path: str) -> str:
    """The SQL for a JSON column whose game, at `path`, no longer says who played it."""
    fields = ("white.name", "black.name", "lichess_id", "chesscom_path", "occasion")
    return f"json_remove({column}, {', '.join(repr(f'{path}.{each}') for each in fields)})"


# These also run on copies in earlier formats, which lack some of the tables.
_ERASURES = (
    "DELETE FROM accounts WHERE member = :member",
    "DELETE FROM cards WHERE member = :member",
    "DELETE FROM requests WHERE member = :member",
    "DELETE FROM guesses WHERE member = :member AND crowd = 'discord'",
    "DELETE FROM standings WHERE member = :member AND crowd = 'discord'",
    "DELETE FROM member_flags WHERE member = :member AND flag != 'barred'",
    # What they played alone, and a duel that cannot go on without them.
    """DELETE FROM series WHERE id IN (SELECT series FROM players WHERE member = :member)
        AND (channel IS NULL OR live)""",
    "DELETE FROM duels WHERE challenger = :member",
    "DELETE FROM duels WHERE rival = :member",
    "DELETE FROM players WHERE member = :member",
    "DELETE FROM memberships WHERE member = :member",
    "UPDATE series SET starter = NULL WHERE starter = :member",
    "UPDATE waiting_rounds SET starter = NULL WHERE starter = :member",
    "DELETE FROM pool WHERE submitter = :member AND used IS NULL",
    f"""UPDATE pool SET submitter = NULL, game = {_nameless("game", "$")},
        report = {_nameless("report", "$.game")} WHERE submitter = :member""",
    "DELETE FROM insiders WHERE member = :member",
    "DELETE FROM sightings WHERE member = :member",
)


def forget_member(db: Connection, member: int) -> None:
    cached = "DELETE FROM cache WHERE asker = alias(:member)"
    for statement in (*_KEPT_UNDER_AN_ALIAS, *_ERASURES, cached):
        db.execute(statement, {"member": member})


def forget_in_copies(database: Path, member: int) -> None:
    """A bar stays there as it is, since an earlier release would not know an alias."""
    statements = (*_ERASURES, "DELETE FROM crowns WHERE member = :member", "DELETE FROM cache")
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


def drop_spent_aliases(db: Connection) -> None:
    """Once a game is no secret, it does not matter who knew it."""
    if db.execute(
        "SELECT 1 FROM sightings WHERE member < 0 UNION ALL SELECT 1 FROM insiders WHERE member < 0"
    ).fetchone():
        db.execute(
            f"DELETE FROM insiders WHERE member < 0 AND fingerprint NOT IN ({_STILL_SECRET})"
        )
        db.execute(
            f"""DELETE FROM sightings WHERE member < 0
            AND game NOT IN (SELECT id FROM pool WHERE fingerprint IN ({_STILL_SECRET}))"""
        )


def _run_if_it_fits(db: Connection, statement: str, member: int) -> None:
    try:
        db.execute(statement, {"member": member})
    except sqlite3.OperationalError as error:
        if not str(error).startswith(("no such table", "no such column")):
            raise
