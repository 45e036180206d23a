"""Rounds that a member plays alone. They are all replies, so they work anywhere."""

from collections.abc import Awaitable, Callable
from typing import Any, get_args

import discord
from discord import app_commands

from bot.core.app import App
from bot.core.guilds import NO_GUILD
from bot.discord import components, installs, responding
from bot.discord.components import ActionButton
from bot.discord.context import Context, Interaction
from bot.features.pool import messages as pool_messages
from bot.features.rounds.buttons import round_buttons
from bot.features.rounds.messages import opening
from bot.features.rounds.messages.presenting import opening_extras, presenter_of
from bot.features.rounds.rules.modes import PRACTICE, Mode
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import rounds
from bot.features.servers.rules.options import Options
from games.game import Speed
from models.scales import Scale

# A button carries a place in each of these, so they only grow at the end.
_SPEEDS = (None, *get_args(Speed))
_SITES = (None, *get_args(Scale))
SITE_CHOICES = [
    app_commands.Choice(name="Lichess", value="lichess"),
    app_commands.Choice(name="Chess.com", value="chesscom"),
    app_commands.Choice(name="Over the board (FIDE)", value="fide"),
]


class PlayButton(ActionButton, action="play", numbers=4):
    """Whoever presses it plays a game of their own."""

    @classmethod
    def of(cls, label: str, mode: Mode, options: Options) -> "PlayButton":
        assert mode.number is not None
        places = mode.number, _SPEEDS.index(options.speed), _SITES.index(options.site)
        return cls(label, *places, options.rounds, primary=True)

    async def press(
        self, interaction: Interaction, mode: int, speed: int, site: int, games: int
    ) -> None:
        options = Options(_SPEEDS[speed], rounds=games, site=_SITES[site])
        modes = {each.number: each for each in interaction.client.app.features.hooks(Mode)}
        await play(interaction, modes[mode], options)


class PracticeButton(ActionButton, action="practice"):
    async def press(self, interaction: Interaction) -> None:
        await play(interaction, PRACTICE, Options())


BUTTONS = (PlayButton, PracticeButton)


async def answer(ctx: Context, mode: Mode, options: Options, label: str) -> None:
    """A command's reply. In a server only the answer to a button or slash command is private."""
    if ctx.interaction:
        await play(ctx.interaction, mode, options)
    elif ctx.guild:
        button = PlayButton.of(label, mode, options)
        await ctx.send("Press to play. Only you see your games.", view=components.view(button))
    else:
        app, player = ctx.bot.app, ctx.author
        with app.admission.admit(player.id, None):
            parts = await _opening(
                app, lambda: _begin(app, mode, NO_GUILD, player, options), ctx.send
            )
        await ctx.send(**parts)


async def play(interaction: Interaction, mode: Mode, options: Options) -> None:
    app, guild = interaction.client.app, installs.home_of(interaction)
    await answer_with(interaction, lambda: _begin(app, mode, guild, interaction.user, options))


async def _begin(
    app: App, mode: Mode, guild: int, player: discord.abc.User, options: Options
) -> Round:
    now = app.clock()
    if presenter := presenter_of(app, mode):
        name = player.display_name
        return await app.run(presenter.begin, mode, guild, player.id, name, options, now)
    return await app.run(rounds.start, mode, guild, None, player.id, options, now)


async def _opening(
    app: App, start: Callable[[], Awaitable[Round]], say: pool_messages.Say
) -> dict[str, Any]:
    """The parts of the message that shows the round which `start` gives."""
    view = await app.run(rounds.view, (await pool_messages.with_a_game(app, start, say)).id)
    replay = await opening.replay(app.pictures, view)
    extras = await opening_extras(app, view.round)
    return {
        "content": opening.status(view, extras),
        "file": replay.file(),
        "view": round_buttons.under_opening(view.round, extras),
    }


async def think(interaction: Interaction) -> None:
    """In the bot's own direct messages the reply is an ordinary one, which does not vanish."""
    is_hidden = not installs.is_with_the_bot_alone(interaction)
    await responding.defer(interaction, ephemeral=is_hidden, thinking=True)


async def answer_with(interaction: Interaction, start: Callable[[], Awaitable[Round]]) -> None:
    app = interaction.client.app
    await think(interaction)
    with app.admission.admit(interaction.user.id, interaction.guild_id):
        parts = await _opening(app, start, pool_messages.in_reply(interaction))
    await responding.fill(interaction, attachments=[parts.pop("file")], **parts)
