"""A command's context: who gave it and where, and how to answer them privately."""

from typing import Any

import discord
from discord.ext import commands

from bot.discord.access import is_manager
from bot.discord.client import GuesseloBot
from bot.discord.errors import RefusedError

Context = commands.Context[GuesseloBot]
Interaction = discord.Interaction[GuesseloBot]


def is_host(ctx: Context) -> bool:
    role = ctx.bot.settings_for(ctx.guild).host_role
    has_role = role and isinstance(ctx.author, discord.Member) and ctx.author.get_role(role)
    return is_manager(ctx.author) or bool(has_role)


def check_host(ctx: Context) -> None:
    if not is_host(ctx):
        raise RefusedError("Only hosts can do that: the host role, or anyone with Manage Server.")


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
        await ctx.author.send(text, suppress_embeds=True, **options)
    except discord.Forbidden:
        raise RefusedError(
            "I cannot message you directly. Use the slash command instead."
        ) from None
    await ctx.send("I sent it to you directly.")
