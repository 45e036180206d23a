"""Practice, streaks and duels with the model. They are all replies, so they work anywhere."""

from collections.abc import Awaitable, Callable
from typing import Any, get_args

from discord import app_commands

from bot.app import App
from bot.discord import components, installs, pool_wait, round_buttons, round_messages
from bot.discord.components import ActionButton
from bot.discord.context import Context, Interaction
from bot.rounds.duels import Side
from bot.rounds.guild import NO_GUILD
from bot.rounds.modes import MODEL_DUEL, PRACTICE, STREAK, Mode
from bot.rounds.options import Options
from bot.rounds.round import Round
from bot.service import duels, rounds
from games.game import Speed
from models.rating.scales import Scale

# A button carries a place in each of these, so they only grow at the end.
_MODES = (PRACTICE, MODEL_DUEL, STREAK)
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
        places = _MODES.index(mode), _SPEEDS.index(options.speed), _SITES.index(options.site)
        return cls(label, *places, options.rounds, primary=True)

    async def press(
        self, interaction: Interaction, mode: int, speed: int, site: int, games: int
    ) -> None:
        options = Options(_SPEEDS[speed], rounds=games, site=_SITES[site])
        await play(interaction, _MODES[mode], options)


class PracticeButton(ActionButton, action="practice"):
    async def press(self, interaction: Interaction) -> None:
        await play(interaction, PRACTICE, Options())


class NextGameButton(ActionButton, action="next", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app, member = interaction.client.app, interaction.user.id
        await _answer_with(
            interaction, lambda: app.run(duels.next_game, duel_id, member, app.clock())
        )


BUTTONS = (PlayButton, PracticeButton, NextGameButton)


async def answer(ctx: Context, mode: Mode, options: Options, label: str) -> None:
    """A command's reply. In a server only the answer to a button or slash command is private."""
    if ctx.interaction:
        await play(ctx.interaction, mode, options)
    elif ctx.guild:
        button = PlayButton.of(label, mode, options)
        await ctx.send("Press to play. Only you see your games.", view=components.view(button))
    else:
        app, player = ctx.bot.app, Side(ctx.author.id, ctx.author.display_name)
        with app.admission.admit(player.member, None):
            parts = await _opening(
                app, lambda: _begin(app, mode, NO_GUILD, player, options), ctx.send
            )
        await ctx.send(**parts)


async def play(interaction: Interaction, mode: Mode, options: Options) -> None:
    player = Side(interaction.user.id, interaction.user.display_name)
    app, guild = interaction.client.app, installs.home_of(interaction)
    await _answer_with(interaction, lambda: _begin(app, mode, guild, player, options))


async def _begin(app: App, mode: Mode, guild: int, player: Side, options: Options) -> Round:
    if mode.contest:
        return await app.run(duels.play_the_model, mode, guild, player, options, app.clock())
    return await app.run(rounds.start, mode, guild, None, player.member, options, app.clock())


async def _opening(
    app: App, start: Callable[[], Awaitable[Round]], say: pool_wait.Say
) -> dict[str, Any]:
    """The parts of the message that shows the round which `start` gives."""
    view = await app.run(rounds.view, (await pool_wait.with_a_game(app, start, say)).id)
    replay = await round_messages.replay(app.pictures, view)
    return {
        "content": round_messages.status(view),
        "file": replay.file(),
        "view": round_buttons.under_opening(view),
    }


async def think(interaction: Interaction) -> None:
    """In the bot's own direct messages the reply is an ordinary one, which does not vanish."""
    is_hidden = not installs.is_with_the_bot_alone(interaction)
    await interaction.response.defer(ephemeral=is_hidden, thinking=True)


async def _answer_with(interaction: Interaction, start: Callable[[], Awaitable[Round]]) -> None:
    app = interaction.client.app
    await think(interaction)
    with app.admission.admit(interaction.user.id, interaction.guild_id):
        parts = await _opening(app, start, pool_wait.in_reply(interaction))
    await interaction.edit_original_response(attachments=[parts.pop("file")], **parts)
