"""The buttons on a round's messages, and the private replies that they bring."""

import asyncio

import discord

from bot.discord import components, round_messages
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.rounds.guild import NO_GUILD
from bot.rounds.modes import PRACTICE
from bot.rounds.options import Options
from bot.rounds.round import Round
from bot.rounds.state import State
from bot.service import boards, daily, rounds
from bot.service.round_input import parse_guess

GUESS_FORM = "guessed"


class GuessButton(ActionButton, action="guess", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        app = interaction.client.app
        earlier = await app.run(rounds.earlier_guess, round_id, interaction.user.id, app.clock())
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            label="The two players' mean rating",
            custom_id="rating",
            default=str(earlier.guess) if earlier else None,
            max_length=12,
        )
        await interaction.response.send_modal(
            components.form("Your guess", field, GUESS_FORM, round_id)
        )


class BrowseButton(ActionButton, action="browse", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        await _show_position(interaction, round_id, 0, 0)


class StepButton(ActionButton, action="step", numbers=4):
    """Its last number keeps ids distinct where two buttons lead to the same ply."""

    async def press(
        self, interaction: Interaction, round_id: int, ply: int, flipped: int, _slot: int
    ) -> None:
        await interaction.response.defer()
        await _show_position(interaction, round_id, ply, flipped)


class PracticeButton(ActionButton, action="practice"):
    async def press(self, interaction: Interaction) -> None:
        await practise(interaction)


class ShareButton(ActionButton, action="share", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        score = await interaction.client.app.run(daily.score_in, round_id, interaction.user.id)
        line = round_messages.share_line(score) if score else "You have no score in that game."
        await interaction.response.send_message(line, ephemeral=True)


BUTTONS = (GuessButton, BrowseButton, StepButton, PracticeButton, ShareButton)


def under_opening(round_: Round) -> discord.ui.View:
    return components.view(_guess_button(round_), BrowseButton("Step through", round_.id))


def under_reveal(round_: Round) -> discord.ui.View:
    buttons: list[ActionButton] = []
    if round_.day:
        buttons.append(ShareButton("My share line", round_.id))
    if round_.mode is PRACTICE:
        buttons.append(PracticeButton("Another", primary=True))
    return components.view(*buttons)


async def practise(interaction: Interaction) -> None:
    app, member = interaction.client.app, interaction.user.id
    await interaction.response.defer(ephemeral=True, thinking=True)
    with app.admission.admit(member, interaction.guild_id):
        guild = interaction.guild_id or NO_GUILD
        round_ = await app.start_round(PRACTICE, guild, None, member, Options())
        view = await app.run(rounds.view, round_.id)
        replay = await round_messages.replay(app.pictures, view)
    await interaction.edit_original_response(
        content=round_messages.status(view), attachments=[replay.file()], view=under_opening(round_)
    )


async def take_guess(interaction: Interaction, round_id: int) -> None:
    app, user = interaction.client.app, interaction.user
    value = parse_guess(components.typed_text(interaction))
    round_, made = await app.run(
        rounds.guess, round_id, user.id, user.display_name, value, app.clock()
    )
    if not (round_.mode.private and round_.state is State.REVEALED):
        await interaction.response.send_message(round_messages.saved(round_, made), ephemeral=True)
        return
    await interaction.response.defer(ephemeral=True, thinking=True)
    result, report = await app.run(boards.result_of, round_id)
    attachments = await round_messages.reveal_pictures(app.pictures, result, report)
    await interaction.edit_original_response(
        content=round_messages.reveal_text(result, report, app.settings.lichess_url),
        attachments=[each.file() for each in attachments],
        view=under_reveal(round_),
    )


async def _show_position(interaction: Interaction, round_id: int, ply: int, flipped: int) -> None:
    view = await interaction.client.app.run(rounds.view, round_id)
    game = view.report.game
    last = len(game.moves)
    ply = min(ply, last)
    text, image = await asyncio.to_thread(round_messages.position, game, ply, flipped=bool(flipped))
    targets = {"Start": 0, "◀": ply - 1, "▶": ply + 1, "+5 moves": ply + 10, "End": last}
    steps = [
        StepButton(name, round_id, to, flipped, slot, disabled=to == ply)
        for slot, (name, target) in enumerate(targets.items())
        for to in [min(max(target, 0), last)]
    ]
    flip = StepButton("Flip", round_id, ply, 1 - flipped, len(steps), row=1)
    controls = components.view(*steps, flip, _guess_button(view.round, row=1))
    await interaction.edit_original_response(
        content=text, attachments=[image.file()], view=controls
    )


def _guess_button(round_: Round, row: int = 0) -> GuessButton:
    is_closed = round_.state is not State.OPEN
    return GuessButton("Guess", round_.id, primary=True, disabled=is_closed, row=row)
