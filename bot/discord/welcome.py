"""The one message that the bot posts on joining a server, and its buttons."""

from typing import Any

import discord

from bot.discord import access, components, pool_wait, setup_panel, starting
from bot.discord.answering import Answering
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.discord.requests import GuessRequest, Request
from bot.rounds.options import Options
from games.example import EXAMPLE_PGN

GREETING = "**Hello! I guess chess ratings from the moves alone.**"
_LIKELY_CHANNELS = ("elo", "chess", "bot", "general")


class ExampleButton(ActionButton, action="example"):
    async def press(self, interaction: Interaction) -> None:
        async def read() -> Request:
            return GuessRequest(sources=[EXAMPLE_PGN])

        await Answering(interaction.client).answer_interaction(interaction, read, ephemeral=True)


class RoundButton(ActionButton, action="round"):
    async def press(self, interaction: Interaction) -> None:
        bot, channel = interaction.client, interaction.channel
        bot.check_place("round", interaction.guild, channel)
        await interaction.response.defer(ephemeral=True, thinking=True)
        say = pool_wait.in_reply(interaction)
        note = await starting.start_round(bot, interaction.user, channel, Options(), say)
        await interaction.edit_original_response(content=note or starting.STARTING)


def text(channel: Any) -> str:
    lines = [
        GREETING,
        "Give `/guess` a game and I rate and review it. Or play guess-the-Elo: "
        "I show a game, and you try to beat my guess. `/help` has the rest.",
    ]
    return "\n".join([*lines, *filter(None, [access.lacking(channel, "attach_files")])])


def buttons() -> discord.ui.View:
    return components.view(
        ExampleButton("Score an example"),
        RoundButton("Play a round", primary=True),
        setup_panel.SetupButton("Set up"),
    )


def channel_for(guild: discord.Guild) -> discord.TextChannel | None:
    """Of those where the bot may write, one that members can write in too, if there is one."""

    def unfitness(channel: discord.TextChannel) -> tuple[bool, bool, int]:
        words = channel.name.replace("_", "-").split("-")
        is_named = [any(word.startswith(hint) for word in words) for hint in _LIKELY_CHANNELS]
        likely = [*is_named, channel == guild.system_channel, True]
        is_closed = not channel.permissions_for(guild.default_role).send_messages
        return is_closed, bool(access.lacking(channel, "attach_files")), likely.index(True)

    writable = (each for each in guild.text_channels if not access.lacking(each))
    return min(writable, key=unfitness, default=None)
