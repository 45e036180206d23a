"""Changing a server's settings, and the bot's joining it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from bot.core.storage import departures
from bot.core.storage.database import Connection
from bot.features.servers import store
from bot.features.servers.rules.settings import GuildSettings
from bot.features.servers.store import all_settings

# Some use cases are one query, with no rule to apply.
__all__ = ["OnManaging", "OnSettingsChange", "all_settings", "change_settings", "note_joined"]


@dataclass(frozen=True)
class OnSettingsChange:
    """A hook, for any of the settings `names`. It takes the server, its settings and the time."""

    names: tuple[str, ...]
    call: Callable[[Connection, int, GuildSettings, float], None]
    even_if_same: bool = False


@dataclass(frozen=True)
class OnManaging:
    """A hook. It takes a server, and a member who has changed its settings."""

    call: Callable[[Connection, int, int], None]


def change_settings(
    db: Connection, guild: int, manager: int | None, now: float, /, **changes: Any
) -> GuildSettings:
    """Moves whatever is scheduled to match."""
    before = store.settings_of(db, guild)
    settings = replace(before, **changes)
    store.save_settings(db, guild, settings)
    if manager:
        for noted in db.features.hooks(OnManaging):
            noted.call(db, guild, manager)
    changed = {name for name in changes if getattr(before, name) != getattr(settings, name)}
    for hook in db.features.hooks(OnSettingsChange):
        if set(hook.names).intersection(changes if hook.even_if_same else changed):
            hook.call(db, guild, settings, now)
    return settings


def note_joined(db: Connection, guild: int) -> GuildSettings:
    departures.note_joined(db, guild)
    return store.settings_of(db, guild)
