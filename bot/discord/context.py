"""A command's context: who gave it and where, and how to answer them privately."""

from typing import Any

import discord
from discord.ext import commands

from bot.discord import quick_replies, responding
from bot.discord.client import GuesseloBot
from bot.discord.errors import RefusedError

Context = quick_replies.Context
Interaction = discord.Interaction[GuesseloBot]


def guild_id(ctx: Context) -> int:
    if ctx.guild is None:
        raise commands.NoPrivateMessage
    return ctx.guild.id


async def send_privately(ctx: Context, text: str, **options: Any) -> None:
    """An ephemeral reply to a slash command, else a direct message."""
    if ctx.interaction or ctx.guild is None:
        await ctx.send(text, ephemeral=True, suppress_embeds=True, **options)
        return
    try:
        await responding.send_once(ctx.author, text, suppress_embeds=True, **options)
    except discord.Forbidden:
        raise RefusedError(
            "I cannot message you directly. Use the slash command instead."
        ) from None
    await ctx.send("I sent it to you directly.")
