"""Delivers the posts that are about a server, not a round. Any may be tried again after a crash."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

import discord

from bot.discord import access, board_buttons, board_messages, components, welcome
from bot.discord.delivery import Delivery
from bot.discord.outages import is_outage
from bot.discord.text import escape
from bot.rounds.posts import Lane, PostKind
from bot.rounds.season_terms import Season
from bot.service import seasons, troubles, weekly
from games.errors import ServiceError

log = logging.getLogger(__name__)
_NO_GAME = (
    "I could not get a game for that round. Try again later or with other options, "
    "or bring a game of your own with `/submit`."
)


class ServerDelivery(Delivery):
    async def welcome(self) -> None:
        if not await self._sent_before(welcome.GREETING):
            await self._turn()
            text = welcome.text(self._bot.get_channel(self._post.channel))
            await self._send("w", text, view=welcome.buttons())

    async def no_game(self) -> None:
        """Only the nonce guards it: in the history, an earlier round's would pass for this one."""
        await self._turn()
        await self._send("n", _NO_GAME)

    async def season_end(self) -> None:
        summary, following = await self._app.run(seasons.closing, self._post.subject)
        message = board_messages.closed_season(summary)
        heading = board_messages.closing_heading(summary.season)
        if message.picture is None or await self._sent_before(heading):
            return
        text = "\n".join([message.text, *self._about_the_role(), _about(following)])
        board = board_buttons.season_board("Final leaderboard", summary.season.number)
        buttons = components.view(board, welcome.RoundButton("Play a round", primary=True))
        pictures = self._app.pictures
        draw = pictures.draw_in_bulk if self._post.lane is Lane.BULK else pictures.draw_here
        podium = components.picture(await draw(message.picture), "podium.png", message.alt_text)
        await self._turn()
        try:
            await self._send("s", text, file=podium, view=buttons)
        except discord.HTTPException as error:
            if is_outage(error):
                raise
            if lack := access.lacking(self._bot.get_channel(self._post.channel), "attach_files"):
                text += f"\nThe podium is missing. {lack}"
            await self._turn()
            await self._send("s", text, view=buttons)

    async def recap(self) -> None:
        recap = await self._app.run(weekly.recap, self._post.guild, self._post.subject)
        if not await self._sent_before(board_messages.recap_heading(recap)):
            buttons = components.view(
                board_buttons.season_board("Leaderboard"),
                welcome.RoundButton("Play a round", primary=True),
            )
            await self._turn()
            await self._send("k", board_messages.weekly_post(recap), view=buttons)

    async def crown(self) -> None:
        """Giving or taking a role twice does no harm."""
        guild, http = self._post.guild, self._bot.http
        former, due = await self._app.run(seasons.plan_crowning, guild)
        for crown in former:
            await self._turn()
            try:
                await http.remove_role(guild, *crown, reason="No longer the season's champion")
            except discord.Forbidden as error:
                log.warning("In server %d a champion's role was not taken back: %s", guild, error)
                await self._app.run(seasons.note_still_crowned, guild, crown)
                await self._bot.troubles.note_role_refused(guild, crown.role, error)
                continue
            except discord.NotFound:  # The member or the role is gone.
                pass
            await self._app.run(seasons.note_uncrowned, guild, crown)
        if due:
            await self._turn()
            try:
                await http.add_role(guild, *due, reason="The season's champion")
            except discord.Forbidden as error:
                await self._bot.troubles.note_role_refused(guild, due.role, error)
            else:
                await self._bot.troubles.note_taken(guild, due.role)

    async def trouble(self) -> None:
        """Goes to the first place that takes it."""
        trouble = await self._app.run(troubles.by_id, self._post.subject)
        guild = self._bot.get_guild(self._post.guild)
        if trouble is None or guild is None:
            return
        if guild.unavailable:
            raise ServiceError("Discord says that the server is unavailable.")
        heading = f"⚠️ **{escape(guild.name)}**, <t:{trouble.since:.0f}:f>"
        async for channel, called in self._places_for_hosts(guild):
            self._channel = self._bot.get_partial_messageable(channel)
            text = f"{heading}\n{trouble.sentence}" + "".join(f" <@{each}>" for each in called)
            mentions = discord.AllowedMentions(users=list(map(discord.Object, called)))
            with suppress(discord.Forbidden, discord.NotFound):
                if not await self._sent_before(text):
                    await self._turn()
                    await self._send("t", text, allowed_mentions=mentions)
                return
        log.warning("No host of server %d can be told: %s", guild.id, trouble.sentence)

    async def _places_for_hosts(self, guild: discord.Guild) -> AsyncIterator[tuple[int, list[int]]]:
        """Channels, the most private first, each with the members to call to it."""
        if (staff := guild.public_updates_channel) and not access.lacking(staff):
            yield staff.id, []
        owner = guild.owner_id or 0
        with suppress(discord.Forbidden, discord.NotFound):
            await self._turn()
            yield (await self._bot.create_dm(discord.Object(owner))).id, []
        if public := welcome.channel_for(guild):
            yield public.id, [owner]

    def _about_the_role(self) -> list[str]:
        guild = self._bot.get_guild(self._post.guild)
        role = self._bot.settings_for(guild).champion_role
        if guild is None or role is None:
            return []
        return [access.why_cannot_give(guild, role) or f"The <@&{role}> role goes to them."]


def _about(following: Season) -> str:
    title = escape(board_messages.season_title(following))
    return f"**{title}** has begun, and everyone starts afresh. {board_messages.terms(following)}"


DELIVERIES: dict[PostKind, Callable[[ServerDelivery], Awaitable[None]]] = {
    PostKind.WELCOME: ServerDelivery.welcome,
    PostKind.NO_GAME: ServerDelivery.no_game,
    PostKind.SEASON_END: ServerDelivery.season_end,
    PostKind.RECAP: ServerDelivery.recap,
    PostKind.TROUBLE: ServerDelivery.trouble,
    PostKind.CROWN: ServerDelivery.crown,
}
