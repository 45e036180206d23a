"""The weeks that a server's weekly post has covered, and what stood out in one."""

from bot.core.storage.database import Connection
from bot.core.storage.schedule import HOUR, Timetable
from bot.features.rounds.rules.guesses import DISCORD_MEDIAN_ID, Guess

# A ranked round's periods begin with its week.
_OF_THE_WEEK = "guild = :guild AND state = 'revealed' AND periods LIKE :period || ' %'"


def add(db: Connection, guild: int, period: str) -> int | None:
    """Its id, or None if that week has been covered."""
    query = "INSERT OR IGNORE INTO recaps (guild, period) VALUES (?, ?) RETURNING id"
    row = db.execute(query, (guild, period)).fetchone()
    return row["id"] if row else None


def period_of(db: Connection, recap: int) -> str | None:
    row = db.execute("SELECT period FROM recaps WHERE id = ?", (recap,)).fetchone()
    return row["period"] if row else None


def best_guess(db: Connection, guild: int, period: str) -> tuple[int, Guess] | None:
    """With its round. Of equally close guesses, the one where the model was furthest off."""
    row = db.execute(
        f"""SELECT round, crowd, member, name, guess, points
        FROM rounds CROSS JOIN guesses ON round = rounds.id
        WHERE {_OF_THE_WEEK} AND crowd = 'discord' AND ranked AND member NOT IN (
            SELECT member FROM member_flags WHERE guild = :guild AND flag = 'barred')
        ORDER BY abs(guess - answer), abs(model - answer) DESC LIMIT 1""",
        {"guild": guild, "period": period},
    ).fetchone()
    return (row["round"], Guess(*row[1:])) if row else None


def worst_median(db: Connection, guild: int, period: str) -> tuple[int, Guess] | None:
    """With its round. One that only one member played is taken only if all were so."""
    row = db.execute(
        f"""SELECT round, crowd, member, name, guess, points
        FROM rounds CROSS JOIN guesses ON round = rounds.id
        WHERE {_OF_THE_WEEK} AND crowd = 'median' AND member = {DISCORD_MEDIAN_ID}
        ORDER BY (SELECT count(*) > 1 FROM guesses AS made
            WHERE made.round = rounds.id AND made.crowd = 'discord') DESC,
            abs(guess - answer) DESC LIMIT 1""",
        {"guild": guild, "period": period},
    ).fetchone()
    return (row["round"], Guess(*row[1:])) if row else None


WEEKLY_POSTS = Timetable("guilds", "next_recap", "left_at IS NULL", 8 * 24 * HOUR)
