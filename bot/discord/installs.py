"""Where each command is offered: the app can be installed by a server, or by one person.

With a person's install the bot is not in the channel, and can only answer interactions.
"""

from typing import Any

import discord
from discord import app_commands

from bot.core.guilds import NO_GUILD


def declare(tree: app_commands.CommandTree[Any]) -> None:
    """Left unset, they would take the Developer Portal's defaults."""
    # A command should claim no install that its application has switched off.
    app = tree.client.application
    servers_only = bool(app and app.guild_integration_config and not app.user_integration_config)
    for command in tree.get_commands():
        anywhere = not command.guild_only
        by_people = anywhere and not servers_only
        command.allowed_installs = app_commands.AppInstallationType(guild=True, user=by_people)
        command.allowed_contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=anywhere, private_channel=by_people
        )


def home_of(interaction: discord.Interaction[Any]) -> int:
    """Its server, if the bot is a member. Nothing is kept about any other."""
    guild = interaction.guild_id
    return guild if guild and interaction.client.get_guild(guild) else NO_GUILD


def is_with_the_bot_alone(interaction: discord.Interaction[Any]) -> bool:
    return interaction.context.dm_channel


async def follow_up(client: discord.Client, token: str, text: str, **parts: Any) -> Any:
    """Returns the message's JSON. By a token alone, since no `Interaction` outlives a restart."""
    route = discord.http.Route(
        "POST",
        "/webhooks/{webhook_id}/{webhook_token}",
        webhook_id=client.application_id,
        webhook_token=token,
    )
    parts.setdefault("allowed_mentions", discord.AllowedMentions.none())
    with discord.http.handle_message_parameters(text, **parts) as message:
        if message.files:
            return await client.http.request(route, files=message.files, form=message.multipart)
        return await client.http.request(route, json=message.payload)
