"""Rounds that wait for the pool to have a game, and when a server last started one."""

from collections.abc import Collection

from pydantic import TypeAdapter

from bot.core.storage.database import Connection
from bot.features.rounds.rules.modes import Mode
from bot.features.rounds.rules.wish import Wish
from bot.features.servers.rules.options import Options

_OPTIONS = TypeAdapter(Options)


def keep(db: Connection, wish: Wish, next_at: float) -> None:
    """A channel keeps one, the first."""
    options = _OPTIONS.dump_json(wish.options).decode()
    db.execute(
        """INSERT INTO waiting_rounds (guild, channel, starter, options, asked, next_at)
        VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET next_at = excluded.next_at""",
        (wish.guild, wish.channel, wish.starter, options, wish.asked, next_at),
    )


def by_id(db: Connection, wish_id: int) -> Wish | None:
    return _where(db, "id = ?", wish_id)


def in_channel(db: Connection, guild: int, channel: int) -> Wish | None:
    return _where(db, "guild = ? AND channel = ?", guild, channel)


def drop(db: Connection, guild: int, channel: int) -> None:
    db.execute("DELETE FROM waiting_rounds WHERE guild = ? AND channel = ?", (guild, channel))


def holds_a_channel(
    db: Connection, guild: int, member: int | None, modes: Collection[Mode]
) -> bool:
    """Whether a series of those modes that they started is under way, or waits for its game."""
    found = db.execute(
        f"""SELECT 1 FROM waiting_rounds WHERE guild = ? AND starter = ?
        UNION ALL SELECT 1 FROM series INDEXED BY live_series
        WHERE live AND guild = ? AND starter = ? AND mode IN ({", ".join("?" * len(modes))})""",
        (guild, member, guild, member, *(mode.name for mode in modes)),
    )
    return found.fetchone() is not None


def free_starter(db: Connection, guild: int, channel: int, modes: Collection[Mode]) -> None:
    db.execute(
        f"""UPDATE series SET starter = NULL
        WHERE live AND guild = ? AND channel = ? AND mode IN ({", ".join("?" * len(modes))})""",
        (guild, channel, *(mode.name for mode in modes)),
    )


def latest_start(db: Connection, guild: int, modes: Collection[Mode]) -> float | None:
    """When the server's latest series of those modes began, or was asked for and waits."""
    moment: float | None = db.execute(
        f"""SELECT max(moment) FROM (
            SELECT asked AS moment FROM waiting_rounds WHERE guild = ?
            UNION ALL SELECT opened FROM rounds WHERE position = 1 AND series = (SELECT max(id)
                FROM series WHERE guild = ? AND mode IN ({", ".join("?" * len(modes))})))""",
        (guild, guild, *(mode.name for mode in modes)),
    ).fetchone()[0]
    return moment


def _where(db: Connection, condition: str, *values: int) -> Wish | None:
    query = f"SELECT guild, channel, starter, options, asked FROM waiting_rounds WHERE {condition}"
    row = db.execute(query, values).fetchone()
    return Wish(row[0], row[1], row[2], _OPTIONS.validate_json(row[3]), row[4]) if row else None
