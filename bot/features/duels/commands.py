"""Duels, with a member or the model, and streaks."""

import re
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.guilds import NO_GUILD
from bot.discord import components, installs, responding
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, Interaction
from bot.features.duels import buttons as duels_buttons
from bot.features.duels.messages import duel_messages
from bot.features.duels.rules import MODEL_DUEL, MOST_GAMES, STREAK, USUAL_GAMES, Side
from bot.features.duels.service import duels
from bot.features.duels.service.duel_input import parse_duel_options
from bot.features.rounds.buttons import private_play
from bot.features.rounds.service.round_input import parse_site
from bot.features.servers.rules.options import Options
from games.errors import InputError
from games.game import Speed

_Person = discord.User | discord.Member
_MENTION = re.compile(r"<@!?(\d{1,19})>")
_THE_MODEL = re.compile(r"(?:\bthe\s+)?\b(?:model|bot|guesselo)\b", re.IGNORECASE)
_NOBODY_HERE = (
    "Only you and I can see this chat. Challenge them in a server, or add me to your own apps and "
    "use /duel in your messages with them. Here you can duel the model."
)


class Dueling(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot, self.app = bot, bot.app

    @commands.command(name="duel")
    async def duel(self, ctx: Context, *, terms: str = "") -> None:
        if not terms.strip():
            await self.duels(ctx)
            return
        for mention in self.bot.own_mentions(ctx.guild):
            terms = terms.replace(mention, " model ")
        members = {int(each) for each in _MENTION.findall(terms)}
        rest, is_the_model = _THE_MODEL.subn(" ", _MENTION.sub(" ", terms))
        if len(members) + bool(is_the_model) != 1:
            raise InputError(
                "Name one rival: pick a member after typing @, or write model. "
                "For example: duel model best of 5."
            )
        options = parse_duel_options(rest)
        if is_the_model:
            await private_play.answer(ctx, MODEL_DUEL, options, "Duel the model")
            return
        if ctx.guild is None:
            raise InputError(_NOBODY_HERE)
        rival = await _member(ctx.guild, ctx.message, members.pop())
        made = await self._challenge(ctx.guild.id, ctx.channel, ctx.author, rival, options)
        await ctx.send(**made)

    @app_commands.command(name="duel", description="Duel a friend or the model at guess-the-Elo.")
    @app_commands.describe(
        rival="Whom to challenge. Leave it out to duel the model.",
        best_of=f"How many games at most; {USUAL_GAMES} unless you say.",
        speed="Only games of this speed.",
        site="Games from this site, on its rating scale.",
    )
    @app_commands.choices(site=private_play.SITE_CHOICES)
    async def slash_duel(
        self,
        interaction: Interaction,
        rival: discord.User | None = None,
        best_of: app_commands.Range[int, 1, MOST_GAMES] = USUAL_GAMES,
        speed: Speed | None = None,
        site: str | None = None,
    ) -> None:
        options = Options(speed, rounds=best_of, site=parse_site(site) if site else None)
        if rival is None or rival == self.bot.user:
            await private_play.play(interaction, MODEL_DUEL, options)
            return
        if installs.is_with_the_bot_alone(interaction):
            raise InputError(_NOBODY_HERE)
        guild = installs.home_of(interaction)
        is_guest = guild == NO_GUILD and interaction.guild_id
        if is_guest and not interaction.permissions.use_external_apps:
            raise InputError(
                "This server hides my replies from everyone but you, so your rival would never "
                "see the games. Use /duel in your messages with them, or duel the model."
            )
        assert interaction.channel
        made = await self._challenge(guild, interaction.channel, interaction.user, rival, options)
        await responding.send(interaction, **made)

    @commands.hybrid_command(description="Beat the model as often as you can, with three lives.")
    async def streak(self, ctx: Context) -> None:
        await private_play.answer(ctx, STREAK, Options(), "Play a streak")

    @commands.hybrid_command(description="Your head-to-head records and your best streak.")
    async def duels(self, ctx: Context) -> None:
        guild = ctx.guild.id if ctx.guild and self.bot.get_guild(ctx.guild.id) else NO_GUILD
        career = await self.app.run(duels.career, guild, ctx.author.id)
        buttons = components.view(
            private_play.PlayButton.of("Duel the model", MODEL_DUEL, Options(rounds=USUAL_GAMES)),
            private_play.PlayButton.of("Play a streak", STREAK, Options()),
        )
        text = duel_messages.career(career, is_in_a_server=guild != NO_GUILD)
        await ctx.send(text, view=buttons, ephemeral=True)

    async def _challenge(
        self,
        guild: int,
        channel: discord.abc.Snowflake,
        challenger: _Person,
        rival: _Person,
        options: Options,
    ) -> dict[str, Any]:
        if rival.bot:
            raise InputError("Other bots do not play. Pick a person, or duel the model.")
        own, other = (Side(each.id, each.display_name) for each in (challenger, rival))
        return await duels_buttons.challenge(
            self.bot, guild, channel, challenger, own, other, options
        )


async def _member(guild: discord.Guild, message: discord.Message, member: int) -> discord.Member:
    mentioned = discord.utils.get(message.mentions, id=member)
    if isinstance(mentioned, discord.Member):
        return mentioned
    try:
        return await guild.fetch_member(member)
    except discord.NotFound:
        raise InputError("That person is not in this server.") from None
