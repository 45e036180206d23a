"""The buttons that page through leaderboards, and answering with a board's picture."""

from collections.abc import Sequence
from typing import get_args

import discord

from bot.core.app import App
from bot.core.pictures import Pictures
from bot.discord import components, permissions, responding
from bot.discord.components import ActionButton
from bot.discord.context import Context, Interaction
from bot.discord.text import clip, escape
from bot.features.seasons.messages import leaderboards, streaks
from bot.features.seasons.messages.figures import Message
from bot.features.seasons.rules.boards import BoardKind
from bot.features.seasons.service import boards

_KINDS: tuple[BoardKind, ...] = get_args(BoardKind)
_LABELS = ("Week", "Season", "All time", "Daily games", "Streaks")
_IN_THE_FIRST_ROW = 3
_NOBODY = _CURRENT = 0


class BoardButton(ActionButton, action="board", numbers=5):
    """It turns its asker's own message. Anyone else gets a private copy, with their own row.

    Its last number keeps ids distinct where two buttons lead to the same page.
    """

    async def press(
        self, interaction: Interaction, kind: int, season: int, page: int, asker: int, _slot: int
    ) -> None:
        app, member = interaction.client.app, interaction.user.id
        if member == asker:
            await responding.defer(interaction)
        else:
            await responding.defer(interaction, ephemeral=True, thinking=True)
        shown = await board(app, interaction.guild_id or 0, _KINDS[kind], member, season, page)
        await _fill(interaction, *shown)


async def board(
    app: App, guild: int, kind: BoardKind, asker: int, season: int, page: int = 0
) -> tuple[Message, list[ActionButton]]:
    """`season` is a past one's number, or 0."""
    if kind == "streaks":
        running = await app.run(boards.streak_board, guild, asker, page)
        message, page, pages = streaks.streak_board(running, asker), running.page, running.pages
    else:
        found = await app.run(
            boards.leaderboard, guild, kind, asker, app.clock(), page, season or None
        )
        message, page, pages = leaderboards.leaderboard(found, kind, asker), found.page, found.pages
    here = _KINDS.index(kind)
    buttons: list[ActionButton] = []
    if pages > 1:
        for slot, (label, step) in enumerate((("◀", -1), ("▶", 1)), 1):
            to = min(max(page + step, 0), pages - 1)
            buttons.append(BoardButton(label, here, season, to, asker, slot, disabled=to == page))
    for index, label in enumerate(_LABELS):
        is_here, row = index == here and not season, index // _IN_THE_FIRST_ROW
        buttons.append(BoardButton(label, index, _CURRENT, 0, asker, 0, primary=is_here, row=row))
    return message, buttons


def season_board(label: str, number: int = _CURRENT) -> BoardButton:
    return BoardButton(label, _KINDS.index("season"), number, 0, _NOBODY, 0)


async def answer(ctx: Context, message: Message, buttons: Sequence[ActionButton] = ()) -> None:
    if ctx.interaction:
        await ctx.defer()
        await _fill(ctx.interaction, message, buttons)
    elif message.picture and (lack := permissions.lacking(ctx.channel, "attach_files")):
        await ctx.send(in_words(message, lack))
    else:
        files = await _files(ctx.bot.app.pictures, message)
        await ctx.send(clip(message.text), files=files, view=components.view(*buttons))


def in_words(message: Message, lack: str) -> str:
    lines = [message.text, *map(escape, message.lines), f"The picture is missing. {lack}"]
    return clip("\n".join(lines))


async def _fill(
    interaction: Interaction, message: Message, buttons: Sequence[ActionButton]
) -> None:
    await responding.fill(
        interaction,
        content=clip(message.text),
        attachments=await _files(interaction.client.app.pictures, message),
        view=components.view(*buttons),
    )


async def _files(pictures: Pictures, message: Message) -> list[discord.File]:
    if message.picture is None:
        return []
    drawn = await pictures.draw_here(message.picture)
    return [components.picture(drawn, f"{message.picture.kind}.png", message.alt_text)]
