"""The servers that the bot has left, and deleting their data."""

from collections.abc import Collection

from bot.rounds.guild import NO_GUILD
from bot.storage.database import Connection

GRACE_DAYS = 7
_ROWS_A_BITE, _SERIES_A_BITE, _GAMES_A_BITE = 250, 20, 10
_SOME_SERIES = f"SELECT id FROM series WHERE guild = :guild LIMIT {_SERIES_A_BITE}"


def _some(table: str, key: str, count: int = _ROWS_A_BITE) -> str:
    rows = f"SELECT {key} FROM {table} WHERE guild = :guild LIMIT {count}"
    return f"DELETE FROM {table} WHERE ({key}) IN ({rows})"


# Whatever a server can have much of. The rest goes with its own row.
_BITES = (
    f"""DELETE FROM guesses WHERE (round, crowd, member) IN (
        SELECT round, crowd, member FROM rounds CROSS JOIN guesses ON round = rounds.id
        WHERE series IN ({_SOME_SERIES}) LIMIT {_ROWS_A_BITE})""",
    _some("duels", "id"),
    f"DELETE FROM series WHERE id IN ({_SOME_SERIES})",
    _some("pool", "id", _GAMES_A_BITE),
    _some("memberships", "member, guild"),
    _some("member_flags", "guild, flag, member"),
    _some("standings", "guild, period, crowd, member"),
)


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
    if any(db.execute(statement, {"guild": guild}).rowcount for statement in _BITES):
        return True
    db.execute("DELETE FROM guilds WHERE id = ?", (guild,))
    return False
