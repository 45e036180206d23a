"""When bars end, and who is barred."""

from bot.core.storage.aliases import alias
from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion
from bot.core.storage.schedule import HOUR, Timetable

LONGEST_BAR_DAYS = 366


def set_end(db: Connection, guild: int, member: int, ends: float | None) -> None:
    query = "DELETE FROM bar_ends WHERE guild = ? AND member IN (?, ?)"
    db.execute(query, (guild, member, alias(member)))
    if ends:
        query = "INSERT INTO bar_ends (guild, member, ends) VALUES (?, ?, ?)"
        db.execute(query, (guild, member, ends))


def whose(db: Connection, bar_end: int) -> tuple[int, int]:
    """The server, and the member or their alias."""
    row = db.execute("SELECT guild, member FROM bar_ends WHERE id = ?", (bar_end,)).fetchone()
    return row["guild"], row["member"]


def bars(db: Connection, guild: int) -> dict[int, float | None]:
    """Each barred member or alias, with when their bar ends."""
    query = """SELECT member, ends FROM member_flags LEFT JOIN bar_ends USING (guild, member)
        WHERE guild = ? AND flag = 'barred' ORDER BY ends NULLS LAST"""
    return {row["member"]: row["ends"] for row in db.execute(query, (guild,))}


BAR_ENDS = Timetable("bar_ends", "ends", "TRUE", (LONGEST_BAR_DAYS + 1) * 24 * HOUR)
DELETION = Deletion(
    keeping=["UPDATE OR REPLACE bar_ends SET member = alias(:member) WHERE member = :member"]
)
