"""Each server's show: its keys, its Twitch channel, what is on screen, and its best viewers."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from bot.core.guilds import NO_GUILD
from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import TWITCH_MEDIAN_ID, GuesserKind
from bot.features.rounds.rules.periods import series_period
from bot.features.shows.rules import Show, Total


def save(db: Connection, show: Show) -> None:
    db.execute(
        """REPLACE INTO shows
        (guild, overlay_key, host_key, series, twitch, delay, ply, flipped, view,
        side_line, side_ply) VALUES
        (:guild, :overlay_key, :host_key, :series, :twitch, :delay, :ply, :flipped, :view,
        :side_line, :side_ply)""",
        asdict(show),
    )


def in_guild(db: Connection, guild: int) -> Show | None:
    return _where(db, "guild", guild)


def by_key(db: Connection, key: str, *, as_host: bool) -> Show | None:
    return _where(db, "host_key" if as_host else "overlay_key", key)


def on_twitch(db: Connection) -> dict[int, tuple[str, int]]:
    """By server: the channel of each live show, and its latest round."""
    rows = db.execute(
        """SELECT shows.guild, twitch, max(rounds.id) FROM shows
        CROSS JOIN series ON series.id = shows.series JOIN rounds ON rounds.series = series.id
        WHERE live AND twitch IS NOT NULL GROUP BY shows.guild"""
    )
    return {guild: (channel, round_id) for guild, channel, round_id in rows}


def best(db: Connection, guild: int, period: str, kind: GuesserKind, size: int) -> list[Total]:
    """The top of a board, with all who tie for its last place. It takes in what was carried."""
    # With max(), SQLite takes the name from the server's own row, which is the newer.
    rows = db.execute(
        """SELECT member, name, played, total FROM (
            SELECT member, name, max(guild), sum(rounds) AS played, sum(points) AS total,
                sum(error) AS missed_by,
                rank() OVER (ORDER BY sum(points) DESC) AS place
            FROM standings WHERE guild IN (?, ?) AND period = ? AND crowd = ? GROUP BY member)
        WHERE place <= ? ORDER BY place, missed_by, member""",
        (guild, NO_GUILD, period, kind, size),
    )
    return [Total(*row) for row in rows]


def viewer_totals(db: Connection, guild: int, period: str) -> list[Total]:
    query = """SELECT member, name, rounds, points FROM standings
        WHERE guild = ? AND period = ? AND crowd = 'twitch'"""
    return [Total(*row) for row in db.execute(query, (guild, period))]


def carry_in(db: Connection, period: str, totals: Iterable[Total]) -> None:
    """Viewers' totals from other databases, in place of those that were carried in before."""
    db.execute("DELETE FROM standings WHERE guild = ? AND period = ?", (NO_GUILD, period))
    db.executemany(
        """INSERT INTO standings
        (guild, period, crowd, member, name, rounds, points, error, wins, losses)
        VALUES (?, ?, 'twitch', ?, ?, ?, ?, 0, 0, 0) ON CONFLICT DO UPDATE SET
        name = excluded.name, rounds = rounds + excluded.rounds, points = points + excluded.points
        """,
        [(NO_GUILD, period, *each) for each in totals],
    )


def rename_viewer(db: Connection, guild: int, viewer: int, name: str) -> None:
    values = {"guild": guild, "carried": NO_GUILD, "viewer": viewer, "name": name}
    theirs = "member = :viewer AND crowd = 'twitch'"
    for statement in (
        f"""UPDATE guesses SET name = :name WHERE {theirs}
        AND (SELECT guild FROM rounds WHERE id = round) = :guild""",
        f"UPDATE standings SET name = :name WHERE {theirs} AND guild = :guild",
        # An empty row of the server's own outranks the carried one's name, in later shows too.
        f"""INSERT OR IGNORE INTO standings
        (guild, period, crowd, member, name, rounds, points, error, wins, losses)
        SELECT :guild, period, crowd, member, :name, 0, 0, 0, 0, 0 FROM standings
        WHERE {theirs} AND guild = :carried""",
    ):
        db.execute(statement, values)


def change_channel(db: Connection, guild: int, series: int, old: str, new: str) -> None:
    """The old channel's scores are put aside, not deleted: the new name may be the slip."""
    chats = f"(crowd = 'twitch' OR crowd = 'median' AND member = {TWITCH_MEDIAN_ID})"
    query = (
        f"DELETE FROM guesses WHERE {chats} AND round IN (SELECT id FROM rounds WHERE series = ?)"
    )
    db.execute(query, (series,))
    period = series_period(series)
    db.executemany(
        f"UPDATE standings SET period = ? WHERE guild = ? AND period = ? AND {chats}",
        [(f"{period}-{old}", guild, period), (period, guild, f"{period}-{new}")],
    )


def has_guesses(db: Connection, series: int) -> bool:
    query = "SELECT 1 FROM rounds CROSS JOIN guesses ON round = rounds.id WHERE series = ? LIMIT 1"
    return db.execute(query, (series,)).fetchone() is not None


def clear_games(db: Connection, guild: int, fingerprints: Iterable[str]) -> None:
    """Deletes the server's unplayed games, and these with their rounds. Its boards stay."""
    db.execute("DELETE FROM pool WHERE guild = ? AND used IS NULL", (guild,))
    query = "DELETE FROM pool WHERE guild = ? AND fingerprint = ?"
    db.executemany(query, [(guild, each) for each in fingerprints])


def played(db: Connection, guild: int) -> set[str]:
    """The fingerprints of the games that the server has seen."""
    rows = db.execute("SELECT fingerprint FROM rounds WHERE guild = ?", (guild,))
    return {fingerprint for (fingerprint,) in rows}


def _where(db: Connection, column: str, value: object) -> Show | None:
    row = db.execute(f"SELECT * FROM shows WHERE {column} = ?", (value,)).fetchone()
    return replace(Show(**row), flipped=bool(row["flipped"])) if row else None
