"""A manager's private set-up panel. Each choice is saved as it is made."""

import re
from datetime import datetime, time
from typing import Any, Self
from zoneinfo import ZoneInfo

import discord
from discord import SelectOption, ui

from bot.discord import components, permissions, responding
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.features.hosting.buttons import changing
from bot.features.hosting.messages import settings_messages
from bot.features.hosting.service.settings_input import parse_time, parse_zone
from bot.features.servers.commands.settings import settings_for
from bot.features.servers.rules.settings import GuildSettings

# A menu holds 25. One is left for the server's own zone, and `/setup` completes any other.
_COMMON_ZONES = (
    *("America/Los_Angeles", "America/Denver", "America/Mexico_City", "America/Chicago"),
    *("America/New_York", "America/Bogota", "America/Sao_Paulo", "UTC", "Europe/London"),
    *("Europe/Berlin", "Africa/Lagos", "Europe/Athens", "Africa/Johannesburg", "Europe/Istanbul"),
    *("Europe/Moscow", "Asia/Tehran", "Asia/Dubai", "Asia/Karachi", "Asia/Kolkata"),
    *("Asia/Jakarta", "Asia/Singapore", "Asia/Tokyo", "Australia/Sydney", "Pacific/Auckland"),
)
_ADVICE = (
    "-# Each choice is saved at once. For a zone that is not listed, use `/setup zone`. "
    "`/settings` has more, and `/host season set` gives seasons an end."
)


class SetupButton(ActionButton, action="setup"):
    async def press(self, interaction: Interaction) -> None:
        await open_panel(interaction)


class RecapButton(ActionButton, action="setup-recap", numbers=1):
    async def press(self, interaction: Interaction, is_on: int) -> None:
        await _save(interaction, recap_channel=_home(interaction) if is_on else None)


class SetupSelect(ui.DynamicItem[ui.Item[Any]], template="setup-(channel|time|zone|role)"):
    @classmethod
    async def from_custom_id(
        cls, _interaction: discord.Interaction, item: ui.Item[Any], _match: re.Match[str], /
    ) -> Self:
        return cls(item)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await components.handle(interaction, self._choose, self.custom_id)

    async def _choose(self, interaction: Interaction) -> None:
        data: Any = interaction.data
        value = next(iter(data.get("values", ())), None)
        if self.custom_id == "setup-role":
            await _save(interaction, host_role=int(value) if value else None)
        elif self.custom_id == "setup-zone":
            await _save(interaction, time_zone=parse_zone(value or ""))
        elif self.custom_id == "setup-channel":
            settings = settings_for(interaction.client, interaction.guild)
            await _save(interaction, **moved_to(settings, int(value or 0)))
        else:
            at = None if value == "off" else parse_time(value or "")
            await _save(interaction, daily_time=at, daily_channel=_home(interaction))


ITEMS = (SetupButton, RecapButton, SetupSelect)


def moved_to(settings: GuildSettings, channel: int) -> dict[str, int | None]:
    """The changes that make it the channel of the daily game and the weekly post."""
    return {"daily_channel": channel, "recap_channel": settings.recap_channel and channel}


async def open_panel(interaction: Interaction) -> None:
    permissions.check_manager(interaction.user)
    await responding.send(interaction, **_panel(interaction), ephemeral=True)


async def change(interaction: Interaction, **changes: Any) -> None:
    permissions.check_manager(interaction.user)
    here = interaction.channel
    # The panel warns of any other channel, but cannot see into a thread that the bot is not in.
    if isinstance(here, discord.Thread) and here.id in changes.values():
        permissions.check_can_post(here)
    await changing.change(interaction.client, interaction.user, **changes)


async def _save(interaction: Interaction, **changes: Any) -> None:
    await change(interaction, **changes)
    await responding.update(interaction, **_panel(interaction))


def _home(interaction: Interaction) -> int:
    settings = settings_for(interaction.client, interaction.guild)
    return settings.daily_channel or interaction.channel_id or 0


def _panel(interaction: Interaction) -> dict[str, Any]:
    guild, now = interaction.guild, interaction.client.app.clock()
    assert guild
    settings = settings_for(interaction.client, guild)
    home, role = guild.get_channel(_home(interaction)), guild.get_role(settings.host_role or 0)
    selects: tuple[ui.Item[Any], ...] = (
        ui.ChannelSelect(
            custom_id="setup-channel",
            placeholder="The channel for the daily game",
            channel_types=[discord.ChannelType.text, discord.ChannelType.news],
            default_values=[home] if home else [],
        ),
        ui.Select(custom_id="setup-zone", options=_zones(settings.time_zone, now)),
        ui.Select(custom_id="setup-time", options=_times(settings.daily_time)),
        ui.RoleSelect(
            custom_id="setup-role",
            placeholder="The host role, if you want one",
            min_values=0,
            default_values=[role] if role else [],
        ),
    )
    view = ui.View(timeout=None)
    for row, select in enumerate(selects):
        view.add_item(SetupSelect(select, row=row))
    is_on = settings.recap_channel is not None
    label = f"Turn the weekly post {'off' if is_on else 'on'}"
    view.add_item(RecapButton(label, int(not is_on), row=len(selects)))
    view.stop()
    shown = ("Daily game", "Time zone", "Host role", "Weekly post")
    text = settings_messages.described(interaction.client, guild, shown)
    if settings.host_role:
        text += f"\n{settings_messages.SHOWING_HOST}"
    return {"content": f"**Set-up**\n{text}\n{_ADVICE}", "view": view}


def _times(chosen: time | None) -> list[SelectOption]:
    """Every hour. A time between two takes the place of the one before it."""
    times = [chosen if chosen and chosen.hour == hour else time(hour) for hour in range(24)]
    return [
        SelectOption(label="No daily game", value="off", default=chosen is None),
        *(
            SelectOption(
                label=f"Daily game at {at:%H:%M}", value=f"{at:%H:%M}", default=at == chosen
            )
            for at in times
        ),
    ]


def _zones(chosen: str, now: float) -> list[SelectOption]:
    return [
        SelectOption(
            label=f"Time zone: {name.replace('_', ' ')}",
            value=name,
            description=f"It is {datetime.fromtimestamp(now, ZoneInfo(name)):%H:%M} there.",
            default=name == chosen,
        )
        for name in dict.fromkeys([*_COMMON_ZONES, chosen])
    ]
