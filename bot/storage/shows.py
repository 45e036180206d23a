"""Each server's show: its keys, its Twitch channel, and the ply on screen."""

from dataclasses import asdict

from bot.rounds.show import Show
from bot.storage.database import Connection


def save(db: Connection, show: Show) -> None:
    db.execute(
        """REPLACE INTO shows (guild, overlay_key, host_key, series, twitch, delay, ply)
        VALUES (:guild, :overlay_key, :host_key, :series, :twitch, :delay, :ply)""",
        asdict(show),
    )


def in_guild(db: Connection, guild: int) -> Show | None:
    row = db.execute("SELECT * FROM shows WHERE guild = ?", (guild,)).fetchone()
    return Show(**row) if row else None


def by_key(db: Connection, key: str, *, as_host: bool) -> Show | None:
    column = "host_key" if as_host else "overlay_key"
    row = db.execute(f"SELECT * FROM shows WHERE {column} = ?", (key,)).fetchone()
    return Show(**row) if row else None


def on_twitch(db: Connection) -> dict[int, tuple[str, int]]:
    """By server: the channel of each live show, and its latest round."""
    rows = db.execute(
        """SELECT shows.guild, twitch, max(rounds.id) FROM shows
        CROSS JOIN series ON series.id = shows.series JOIN rounds ON rounds.series = series.id
        WHERE live AND twitch IS NOT NULL GROUP BY shows.guild"""
    )
    return {guild: (channel, round_id) for guild, channel, round_id in rows}
