"""The one place where a failure becomes words for Discord."""

import logging
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import responding
from bot.discord.outages import FAILURES, is_outage, patiently
from bot.discord.text import clip, escape
from games.errors import InputError, ServiceError

log = logging.getLogger(__name__)
_WRAPPERS = (
    commands.CommandInvokeError,
    commands.HybridCommandError,
    app_commands.CommandInvokeError,
)
_TWO_FACTOR_REQUIRED = 60003
TWO_FACTOR = (
    "This server requires two-factor authentication for moderation, so whoever runs this bot "
    "must turn it on for their own Discord account."
)


class RefusedError(commands.CheckFailure, app_commands.CheckFailure):
    """A check's own sentence, already safe to send."""


def needs_two_factor(error: discord.HTTPException) -> bool:
    return error.code == _TWO_FACTOR_REQUIRED


def sentence_for(error: BaseException) -> str:
    while isinstance(error, _WRAPPERS):
        error = error.original
    if isinstance(error, RefusedError):
        return str(error)
    if isinstance(error, commands.NoPrivateMessage | app_commands.NoPrivateMessage):
        return "That only works in a server."
    if isinstance(error, InputError | ServiceError):
        return clip(escape(str(error)))
    if isinstance(error, app_commands.TransformerError):
        return f"I cannot use “{escape(clip(str(error.value), 40))}” there. Pick from the list."
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        return "That command has changed. Restart Discord to get the new list, and try again."
    if isinstance(error, discord.Forbidden) and needs_two_factor(error):
        return TWO_FACTOR
    if isinstance(error, discord.HTTPException) and is_outage(error):
        return "Discord is having trouble just now. Try again in a minute."
    if isinstance(error, discord.Forbidden):
        return (
            "Discord did not let me do that. A manager can check my role's permissions under "
            "this channel's Edit Channel → Permissions."
        )
    log.error("A command failed.", exc_info=error)
    return "Sorry, something went wrong on my side. It has been logged."


async def tell_privately(interaction: discord.Interaction, text: str) -> None:
    """After a deferral it is as private as the deferral was, which Discord does not let change."""
    with suppress(*FAILURES):
        if responding.is_unsure(interaction) and responding.is_in_place(interaction):
            await responding.send_once(interaction.user, text)
        elif responding.is_unsure(interaction):
            await responding.fill(interaction, content=text)
        elif not interaction.response.is_done():
            await responding.send(interaction, text, ephemeral=True)
        elif await _is_thinking(interaction):
            await responding.fill(interaction, content=text)
        else:
            await interaction.followup.send(text, ephemeral=True)


async def _is_thinking(interaction: discord.Interaction) -> bool:
    if interaction.response.type is not discord.InteractionResponseType.deferred_channel_message:
        return False
    original = await patiently(interaction.original_response)
    return not (original.content or original.attachments or original.embeds)
