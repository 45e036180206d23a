"""Deleting a member's data, and a server's."""

from collections.abc import Collection

from bot.rounds.guild import NO_GUILD
from bot.storage.database import Connection
from bot.storage.exposure import has_seen_sql

GRACE_DAYS = 7
_STILL_SECRET = """SELECT fingerprint FROM rounds WHERE state IN ('open', 'locked')
    UNION SELECT fingerprint FROM pool WHERE place IS NOT NULL"""


def forget_member(db: Connection, member: int) -> None:
    """Two things stay, or this would undo them: a bar, and knowing a game that is still secret."""
    known = f"""INSERT OR IGNORE INTO sightings SELECT id, :member FROM pool
        WHERE fingerprint IN ({_STILL_SECRET}) AND {has_seen_sql("pool.fingerprint", ":member")}"""
    db.execute(known, {"member": member})
    for statement in (
        "DELETE FROM accounts WHERE member = ?",
        "DELETE FROM cards WHERE member = ?",
        "DELETE FROM requests WHERE member = ?",
        "DELETE FROM guesses WHERE member = ? AND crowd = 'discord'",
        "DELETE FROM standings WHERE member = ? AND crowd = 'discord'",
        "DELETE FROM member_flags WHERE member = ? AND flag != 'barred'",
        # What they played alone, and a duel that cannot go on without them.
        """DELETE FROM series WHERE id IN (SELECT series FROM players WHERE member = ?)
            AND (channel IS NULL OR live)""",
        "DELETE FROM duels WHERE challenger = ?",
        "DELETE FROM duels WHERE rival = ?",
        "DELETE FROM players WHERE member = ?",
        "DELETE FROM memberships WHERE member = ?",
        "UPDATE series SET starter = NULL WHERE starter = ?",
        "DELETE FROM pool WHERE submitter = ? AND used IS NULL",
        "UPDATE pool SET submitter = NULL WHERE submitter = ?",
        f"DELETE FROM insiders WHERE member = ? AND fingerprint NOT IN ({_STILL_SECRET})",
        f"""DELETE FROM sightings WHERE member = ?
            AND game NOT IN (SELECT id FROM pool WHERE fingerprint IN ({_STILL_SECRET}))""",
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
