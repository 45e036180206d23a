"""`link` and `unlink`: a member's own accounts."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import responding
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, Interaction
from bot.discord.options import SITE_OPTION, site_in, site_named, taken
from bot.discord.text import escape
from bot.features.accounts import service
from games.errors import InputError
from games.game import SITE_NAMES, Site
from games.links import profile_site


class Linking(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.command(name="link")
    async def link(self, ctx: Context, *, text: str = "") -> None:
        await ctx.send(await self._link(ctx.author.id, ctx.guild, *parse_link(text)))

    @app_commands.command(name="link", description="Tell me which chess account is yours.")
    @app_commands.describe(
        site="Where the account is.", name="Your username. Leave it out to see what is linked."
    )
    async def slash_link(
        self, interaction: Interaction, site: Site | None = None, name: str | None = None
    ) -> None:
        await responding.defer(interaction, ephemeral=True, thinking=True)
        text = await self._link(interaction.user.id, interaction.guild, site, name)
        await responding.fill(interaction, content=text)

    @commands.hybrid_command(description="Forget your linked chess accounts.")
    @app_commands.rename(text="site")
    @app_commands.describe(text="Lichess or Chess.com. Default: both.")
    async def unlink(self, ctx: Context, *, text: str = "") -> None:
        site = site_in(next(iter(text.split()), ""))
        if text and not site:
            raise InputError("Say unlink lichess, unlink chesscom, or just unlink for both.")
        await ctx.send(await self._unlink(ctx.author.id, site), ephemeral=True)

    async def _link(
        self, member: int, guild: discord.Guild | None, site: Site | None, name: str | None
    ) -> str:
        if not name:
            handles = await self.app.run(service.linked, member)
            linked = f"Linked: {_listed(handles)}." if handles else "You have linked no account."
            return f"{linked} To link one: {service.HOW_TO_LINK}."
        if not (site or profile_site(name)):
            raise InputError(f"Say which site that name is on: {service.HOW_TO_LINK}.")
        given = service.named(name, site)
        with self.app.admission.admit(member, guild.id if guild else None):
            account = await self.app.finder.sites.ask(given.site, lambda at: at.account(given.name))
        handle = service.Handle(given.site, account.name)
        await self.app.run(service.link, member, handle)
        return (
            f"Linked {_listed([handle])}. `guess last`, `profile` and `progress` now need no name, "
            "and others can mention you in place of it."
        )

    async def _unlink(self, member: int, site: Site | None) -> str:
        if dropped := await self.app.run(service.unlink, member, site):
            return f"Unlinked {_listed(dropped)}."
        return f"You have linked no {SITE_NAMES[site] + ' ' if site else ''}account."


def _listed(handles: list[service.Handle]) -> str:
    return " and ".join(f"{escape(each.name)} on {SITE_NAMES[each.site]}" for each in handles)


def parse_link(text: str) -> tuple[Site | None, str | None]:
    site, text = taken(SITE_OPTION, text)
    words = [*filter(None, [site]), *text.split()]
    site = next((word for word in words if site_in(word)), None)
    if site:
        words.remove(site)
    if len(words) > 1:
        raise InputError("Give one site and one username, as in: link lichess NAME.")
    return site_named(site) if site else None, next(iter(words), None)
