"""`forget-me`."""

from discord.ext import commands

from bot.discord import components, responding
from bot.discord.context import Context, Interaction
from games.errors import InputError


class ForgetButton(components.ActionButton, action="forget", numbers=1):
    async def press(self, interaction: Interaction, member: int) -> None:
        if interaction.user.id != member:
            raise InputError("That button is someone else's. Use /forget-me for your own data.")
        await responding.defer(interaction)
        await interaction.client.app.housekeeping.forget_member(member)
        await responding.fill(interaction, content="Your data is deleted.", view=None)


class Forgetting(commands.Cog):
    @commands.hybrid_command(
        name="forget-me",
        description="Delete what this bot knows about you.",
        extras={"works_anywhere": True},
    )
    async def forget_me(self, ctx: Context) -> None:
        confirm = ForgetButton("Delete my data", ctx.author.id, primary=True)
        await ctx.send(
            "This deletes your guesses, scores, titles, duels, streaks, drills, queued games and "
            "remembered usernames, in every server. It cannot be undone. Where you have played "
            "this season, you sit out the rest of its board.",
            view=components.view(confirm),
            ephemeral=True,
        )
