"""A server's weekly series, and the Monday post that sums up its week."""

from bot.core.storage.database import Connection
from bot.features.host_log import service as host_log
from bot.features.rounds.rules.modes import BANDED, WEEKLY
from bot.features.rounds.service import rounds
from bot.features.servers import store as guilds
from bot.features.servers.rules.settings import GuildSettings
from bot.features.servers.rules.weekly import LATEST_START
from games.errors import InputError

_RETRY_SECONDS = 30


def schedule_series(db: Connection, guild: int, settings: GuildSettings, now: float) -> None:
    series = settings.weekly_series
    guilds.set_next_series(db, guild, series.slot.next(settings.zone, now) if series else None)


def start_due_series(db: Connection, guild: int, now: float) -> None:
    """It waits for a busy channel or an empty pool, but not for ever."""
    settings = guilds.settings_of(db, guild)
    schedule_series(db, guild, settings, now)
    series = settings.weekly_series
    if series is None:
        return
    if now - series.slot.latest(settings.zone, now) > LATEST_START:
        why = "its channel was busy, no game fitted, or I was down"
        host_log.note(db, guild, f"⚠️ This week's series was skipped: {why}.", now)
        return
    mode, channel = BANDED if series.options.band else WEEKLY, series.channel
    try:
        rounds.start(db, mode, guild, settings.round_thread or channel, None, series.options, now)
    except InputError:
        guilds.set_next_series(db, guild, now + _RETRY_SECONDS)
