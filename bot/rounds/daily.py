"""The daily game: once on each local day, whatever the clocks or the bot's restarts do."""

from datetime import date, datetime, timedelta

from bot.rounds import rules
from bot.rounds.options import Options
from bot.rounds.pool import NoGameError
from bot.rounds.records import Round, rounds_where
from bot.storage import guilds
from bot.storage.database import Connection, attempt
from bot.storage.guilds import GuildSettings

_RETRY_SECONDS = 60
_LEAST_OPEN_SECONDS = 900


def configure(db: Connection, guild: int, settings: GuildSettings, now: float) -> None:
    """Saves a server's settings, and moves its next daily game to match."""
    before = guilds.settings_of(db, guild)
    guilds.save_settings(db, guild, settings)
    if (before.daily_time, before.time_zone) != (settings.daily_time, settings.time_zone):
        due = (
            _moment(settings, _day_begun(settings, now) + timedelta(1))
            if settings.daily_time
            else None
        )
        db.execute("UPDATE guilds SET next_daily = ? WHERE id = ?", (due, guild))


def start_due(db: Connection, now: float) -> None:
    due = db.execute("SELECT id FROM guilds WHERE next_daily <= ? AND left_at IS NULL", (now,))
    for (guild,) in due.fetchall():
        settings = guilds.settings_of(db, guild)
        day = _day_begun(settings, now)
        following = _moment(settings, day + timedelta(1))
        last = latest(db, guild)
        is_new_day = last is None or (last.day or "") < day.isoformat()
        try:
            if is_new_day and following - now > _LEAST_OPEN_SECONDS:
                with attempt(db):
                    round_ = rules.start(
                        db, "daily", guild, settings.daily_channel, None, Options(), now
                    )
                    query = "UPDATE rounds SET day = ?, deadline = ? WHERE id = ?"
                    db.execute(query, (day.isoformat(), following, round_.id))
                    if last:
                        rules.reveal(db, last.id, now)  # Still open, if the time was moved.
        except NoGameError:
            following = now + _RETRY_SECONDS
        db.execute("UPDATE guilds SET next_daily = ? WHERE id = ?", (following, guild))


def latest(db: Connection, guild: int, state: str | None = None) -> Round | None:
    condition = """rounds.guild = ? AND day IS NOT NULL AND state = coalesce(?, state)
        ORDER BY day DESC LIMIT 1"""
    return next(iter(rounds_where(db, condition, guild, state)), None)


def streak(db: Connection, guild: int, member: int) -> int:
    """Daily games played in a row. Days with no game, and today's open one, do not break it."""
    days = db.execute(
        """SELECT state, EXISTS (SELECT 1 FROM guesses
            WHERE round = rounds.id AND crowd = 'discord' AND member = ?) AS played
        FROM rounds WHERE guild = ? AND day IS NOT NULL AND state IN ('open', 'revealed')
        ORDER BY day DESC""",
        (member, guild),
    )
    length = 0
    for state, played in days:
        if not played and state == "revealed":
            break
        length += played
    return length


def _moment(settings: GuildSettings, day: date) -> float:
    """A time that the clocks skip falls just after the gap; one that they repeat, at the first."""
    assert settings.daily_time is not None
    return datetime.combine(day, settings.daily_time, settings.zone).timestamp()


def _day_begun(settings: GuildSettings, now: float) -> date:
    """The latest local day whose daily time has come."""
    today = datetime.fromtimestamp(now, settings.zone).date()
    return today if _moment(settings, today) <= now else today - timedelta(1)
