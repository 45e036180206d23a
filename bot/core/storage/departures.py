"""The servers that the bot has left, and deleting their data."""

from collections.abc import Collection

from bot.core.guilds import NO_GUILD
from bot.core.storage.database import Connection
from bot.core.storage.deletion import deletions

GRACE_DAYS = 7


def note_present(db: Connection, present: Collection[int], now: float) -> None:
    """Catches up on the servers that were left or joined again."""
    rows = db.execute("SELECT id, left_at IS NULL FROM guilds WHERE id != ?", (NO_GUILD,))
    changes = [
        (now if was_present else None, guild)
        for guild, was_present in rows
        if was_present != (guild in present)
    ]
    db.executemany("UPDATE guilds SET left_at = ? WHERE id = ?", changes)


def note_joined(db: Connection, guild: int) -> None:
    db.execute("UPDATE guilds SET left_at = NULL WHERE id = ?", (guild,))


def past_grace(db: Connection, now: float) -> list[int]:
    rows = db.execute("SELECT id FROM guilds WHERE left_at <= ?", (now - GRACE_DAYS * 86400,))
    return [guild for (guild,) in rows]


def delete_a_bite(db: Connection, guild: int) -> bool:
    """Whether more is left. A large server at once would hold up everyone else for seconds."""
    bites = (statement for each in deletions(db.features) for statement in each.of_server)
    if any(db.execute(statement, {"guild": guild}).rowcount for statement in bites):
        return True
    db.execute("DELETE FROM guilds WHERE id = ?", (guild,))
    return False
