"""Sends a season's closing post and the weekly post, and moves the champion's role."""

import logging

import discord

from bot.core.posts import Lane
from bot.discord import components, permissions, roles
from bot.discord.delivery import Delivery
from bot.discord.outages import is_outage
from bot.discord.text import escape
from bot.features.rounds.buttons import starting
from bot.features.seasons import buttons as seasons_buttons
from bot.features.seasons.messages import figures, recap_messages, season_messages
from bot.features.seasons.rules.seasons import CROWN, RECAP, SEASON_END, Season
from bot.features.seasons.service import recaps, seasons
from bot.features.servers.commands.settings import settings_for

log = logging.getLogger(__name__)


async def _send_season_end(delivery: Delivery) -> None:
    summary, following = await delivery.app.run(seasons.closing, delivery.post.subject)
    message = season_messages.closed_season(summary)
    heading = season_messages.closing_heading(summary.season)
    if not summary.players or await delivery.sent_before(heading):
        return
    text = "\n".join(
        [message.text, *_about_the_role(delivery) * bool(summary.podium), _about(following)]
    )
    board = seasons_buttons.season_board("Final leaderboard", summary.season.number)
    buttons = components.view(board, starting.RoundButton("Play a round", primary=True))
    if message.picture is None:
        await delivery.turn()
        await delivery.send("s", text, view=buttons)
        return
    pictures = delivery.app.pictures
    draw = pictures.draw_in_bulk if delivery.post.lane is Lane.BULK else pictures.draw_here
    podium = components.picture(await draw(message.picture), "podium.png", message.alt_text)
    await delivery.turn()
    try:
        await delivery.send("s", text, file=podium, view=buttons)
    except discord.HTTPException as error:
        if is_outage(error):
            raise
        if lack := permissions.lacking(
            delivery.bot.get_channel(delivery.post.channel), "attach_files"
        ):
            text += f"\nThe podium is missing. {lack}"
        await delivery.turn()
        await delivery.send("s", text, view=buttons)


async def _send_recap(delivery: Delivery) -> None:
    recap = await delivery.app.run(recaps.recap, delivery.post.guild, delivery.post.subject)
    if not await delivery.sent_before(recap_messages.recap_heading(recap)):
        buttons = components.view(
            seasons_buttons.season_board("Leaderboard"),
            starting.RoundButton("Play a round", primary=True),
        )
        await delivery.turn()
        await delivery.send("k", recap_messages.weekly_post(recap), view=buttons)


async def _move_crown(delivery: Delivery) -> None:
    """Giving or taking a role twice does no harm."""
    guild, http = delivery.post.guild, delivery.bot.http
    former, due = await delivery.app.run(seasons.plan_crowning, guild)
    for crown in former:
        await delivery.turn()
        try:
            await http.remove_role(guild, *crown, reason="No longer the season's champion")
        except discord.Forbidden as error:
            log.warning("In server %d a champion's role was not taken back: %s", guild, error)
            await delivery.app.run(seasons.note_still_crowned, guild, crown)
            await delivery.note_refused(crown.role, error)
            continue
        except discord.NotFound:  # The member or the role is gone.
            pass
        await delivery.app.run(seasons.note_uncrowned, guild, crown)
    if due:
        await delivery.turn()
        try:
            await http.add_role(guild, *due, reason="The season's champion")
        except discord.Forbidden as error:
            await delivery.note_refused(due.role, error)
        else:
            await delivery.note_taken(due.role)


def _about_the_role(delivery: Delivery) -> list[str]:
    guild = delivery.bot.get_guild(delivery.post.guild)
    role = settings_for(delivery.bot, guild).champion_role
    if guild is None or role is None:
        return []
    return [roles.why_cannot_give(guild, role) or f"The <@&{role}> role goes to them."]


def _about(following: Season) -> str:
    title = escape(figures.season_title(following))
    return f"**{title}** has begun, and everyone starts afresh. {season_messages.terms(following)}"


DELIVERIES = {SEASON_END: _send_season_end, RECAP: _send_recap, CROWN: _move_crown}
