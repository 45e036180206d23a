"""Deleting a member's data, and a server's."""

from collections.abc import Collection

from bot.storage.database import Connection
from bot.storage.guilds import NO_GUILD

GRACE_DAYS = 7


def forget_member(db: Connection, member: int) -> None:
    """Two things stay, or this would undo them: a bar, and being shut out of one's own game."""
    for statement in (
        "DELETE FROM accounts WHERE member = ?",
        "DELETE FROM requests WHERE member = ?",
        "DELETE FROM guesses WHERE member = ? AND crowd = 'discord'",
        "DELETE FROM standings WHERE member = ? AND crowd = 'discord'",
        "DELETE FROM member_flags WHERE member = ? AND flag != 'barred'",
        "DELETE FROM series WHERE starter = ? AND kind = 'practice'",
        "UPDATE series SET starter = NULL WHERE starter = ?",
        "DELETE FROM pool WHERE submitter = ? AND used IS NULL",
        "UPDATE pool SET submitter = NULL WHERE submitter = ?",
        """DELETE FROM insiders WHERE member = ? AND fingerprint NOT IN (
            SELECT fingerprint FROM rounds WHERE state IN ('open', 'locked')
            UNION SELECT fingerprint FROM pool WHERE place IS NOT NULL)""",
    ):
        db.execute(statement, (member,))


def note_left(db: Connection, guild: int, now: float) -> None:
    db.execute("UPDATE guilds SET left_at = ? WHERE id = ? AND left_at IS NULL", (now, guild))


def note_joined(db: Connection, guild: int) -> None:
    db.execute("UPDATE guilds SET left_at = NULL WHERE id = ?", (guild,))


def note_present(db: Connection, present: Collection[int], now: float) -> None:
    """Catches up on servers that were left or rejoined while the bot was down."""
    for (guild,) in db.execute("SELECT id FROM guilds WHERE id != ?", (NO_GUILD,)).fetchall():
        if guild in present:
            note_joined(db, guild)
        else:
            note_left(db, guild, now)


def purge_left(db: Connection, now: float) -> None:
    db.execute("DELETE FROM guilds WHERE left_at < ?", (now - GRACE_DAYS * 86400,))
