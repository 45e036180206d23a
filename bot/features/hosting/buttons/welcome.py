"""The one message that the bot posts on joining a server, and its buttons."""

from typing import Any

import discord

from bot.discord import components, permissions
from bot.discord.answering import Answering
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.discord.requests import Request
from bot.features.analysis.commands.requests import GuessRequest
from bot.features.hosting.buttons import setup_panel
from bot.features.rounds.buttons.starting import RoundButton
from games.example import EXAMPLE_PGN

GREETING = "**Hello! I guess chess ratings from the moves alone.**"


class ExampleButton(ActionButton, action="example"):
    async def press(self, interaction: Interaction) -> None:
        async def read() -> Request:
            return GuessRequest(sources=[EXAMPLE_PGN])

        await Answering(interaction.client).answer_interaction(interaction, read, ephemeral=True)


def text(channel: Any) -> str:
    lines = [
        GREETING,
        "Give `/guess` a game and I rate and review it. Or play guess-the-Elo: "
        "I show a game, and you try to beat my guess. `/help` has the rest.",
    ]
    return "\n".join([*lines, *filter(None, [permissions.lacking(channel, "attach_files")])])


def buttons() -> discord.ui.View:
    return components.view(
        ExampleButton("Score an example"),
        RoundButton("Play a round", primary=True),
        setup_panel.SetupButton("Set up"),
    )
