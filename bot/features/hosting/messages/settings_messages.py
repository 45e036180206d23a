"""A server's settings in words, with whatever stands in their way."""

from collections.abc import Collection

import discord

from bot.core.words import counted
from bot.discord.client import GuesseloBot
from bot.discord.text import clip, escape
from bot.features.hosting.service.settings_input import WEEKDAYS
from bot.features.rounds.rules.daily import next_moment
from bot.features.servers.commands import access
from bot.features.servers.commands.settings import settings_for
from bot.features.servers.rules.settings import GuildSettings
from bot.features.servers.rules.weekly import RECAP_SLOT, Slot
from bot.features.troubles.messages import troubles_of
from games.game import SITE_NAMES
from models.scales import SCALE_NAMES

SHOWING_HOST = (
    "-# That role can now type hosts' commands. To show it `/host` too, allow it that command "
    "under Server Settings → Integrations."
)


def described(bot: GuesseloBot, guild: discord.Guild, names: Collection[str] = ()) -> str:
    """With no `names`, all of them."""
    values = _values(settings_for(bot, guild), bot.app.clock())
    lines = [f"**{name}:** {values[name]}" for name in names or values]
    return clip("\n".join([*lines, *(f"⚠️ {each}" for each in troubles_of(bot).sentences(guild))]))


def saved(bot: GuesseloBot, guild: discord.Guild, before: GuildSettings) -> str:
    changed = changes(before, settings_for(bot, guild), bot.app.clock())
    after, lines = settings_for(bot, guild), ["Saved.", described(bot, guild, changed)]
    if after.host_role not in (None, before.host_role):
        lines.append(SHOWING_HOST)
    log = guild.get_channel(after.log_channel or 0)
    if "Log" in changed and log and log.permissions_for(guild.default_role).view_channel:
        lines.append("-# Everyone can read that channel, and the log says who was barred and why.")
    return clip("\n".join(lines))


def changes(before: GuildSettings, after: GuildSettings, now: float) -> dict[str, str]:
    """The new values, by their names."""
    old = _values(before, now)
    return {name: value for name, value in _values(after, now).items() if value != old[name]}


def _values(settings: GuildSettings, now: float) -> dict[str, str]:
    cooldown, thread, recap = settings.cooldown_seconds, settings.round_thread, "off"
    if settings.recap_channel:
        recap = f"{_weekly(RECAP_SLOT)} in <#{settings.recap_channel}>"
    return {
        "Channels": ", ".join(f"<#{each}>" for each in settings.channels) or "all",
        "Host role": _role(settings.host_role) or "none (Manage Server only)",
        "Prefix": escape(settings.prefix),
        "Time zone": escape(settings.time_zone),
        "Round length": f"{settings.round_seconds} seconds",
        "Scale": SITE_NAMES[settings.scale] if settings.scale else "each game's own site",
        "Who starts rounds": access.starters(settings),
        "Cooldown": f"{_duration(cooldown)} from one round's start to the next"
        if cooldown
        else "off",
        "Thread for rounds": f"<#{thread}>" if thread else "off",
        "Daily game": _daily(settings, now),
        "Daily role": _role(settings.daily_role) or "none",
        "Submissions": "wait for approval" if settings.approve_submissions else "go straight in",
        "Weekly series": _series(settings, now),
        "Weekly post": recap,
        "Log": f"<#{settings.log_channel}>" if settings.log_channel else "off",
        "Champion role": _role(settings.champion_role) or "none",
    }


def _daily(settings: GuildSettings, now: float) -> str:
    moment = next_moment(settings, now)
    if moment is None:
        return "off"
    return f"{settings.daily_time:%H:%M} in <#{settings.daily_channel}>, next <t:{moment:.0f}:R>"


def _series(settings: GuildSettings, now: float) -> str:
    series = settings.weekly_series
    if series is None:
        return "off"
    options, moment = series.options, series.slot.next(settings.zone, now)
    site = options.site and SCALE_NAMES[options.site]
    games = " ".join(filter(None, [str(options.rounds), site, options.speed, "games"]))
    place = settings.round_thread or series.channel
    return f"{games}, {_weekly(series.slot)} in <#{place}>, next <t:{moment:.0f}:R>"


def _weekly(slot: Slot) -> str:
    return f"{WEEKDAYS[slot.weekday]}s at {slot.at:%H:%M}"


def _role(role: int | None) -> str | None:
    return f"<@&{role}>" if role else None


def _duration(seconds: int) -> str:
    units = ((3600, "hour"), (60, "minute"), (1, "second"))
    return next(counted(seconds // size, unit) for size, unit in units if not seconds % size)
