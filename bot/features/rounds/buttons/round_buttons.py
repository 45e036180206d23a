"""The buttons under a round's opening: the guess form, and a private walk through the game."""

import asyncio

import discord

from bot.discord import components, responding
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.features.rounds.messages import opening
from bot.features.rounds.messages.presenting import OpeningExtras
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import rounds
from models.scales import SCALE_NAMES

GUESS_FORM = "guessed"


class GuessButton(ActionButton, action="guess", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        app = interaction.client.app
        round_, earlier = await app.run(
            rounds.earlier_guess, round_id, interaction.user.id, app.clock()
        )
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="rating",
            default=str(earlier.guess) if earlier else None,
            max_length=12,
        )
        question = f"The two players' mean {SCALE_NAMES[round_.scale]} rating"
        field: discord.ui.Label[discord.ui.Modal] = discord.ui.Label(text=question, component=box)
        await interaction.response.send_modal(
            components.form("Your guess", field, GUESS_FORM, round_id)
        )


class BrowseButton(ActionButton, action="browse", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        await responding.defer(interaction, ephemeral=True, thinking=True)
        await _show_position(interaction, round_id, 0, 0)


class StepButton(ActionButton, action="step", numbers=4):
    """Its last number keeps ids distinct where two buttons lead to the same ply."""

    async def press(
        self, interaction: Interaction, round_id: int, ply: int, flipped: int, _slot: int
    ) -> None:
        await responding.defer(interaction)
        await _show_position(interaction, round_id, ply, flipped)


class MovesButton(ActionButton, action="moves", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        view = await interaction.client.app.run(rounds.view, round_id)
        text = await asyncio.to_thread(opening.all_moves, view.report.game)
        await responding.send(interaction, text, ephemeral=True)


BUTTONS = (GuessButton, BrowseButton, StepButton, MovesButton)


def under_opening(round_: Round, extras: OpeningExtras) -> discord.ui.View:
    browse = BrowseButton("Step through", round_.id)
    return components.view(_guess_button(round_), browse, *extras.buttons)


async def _show_position(interaction: Interaction, round_id: int, ply: int, flipped: int) -> None:
    view = await interaction.client.app.run(rounds.view, round_id)
    last = len(view.report.game.moves)
    ply = min(ply, last)
    text, image = await asyncio.to_thread(opening.position, view, ply, flipped=bool(flipped))
    # Rows that fit a phone.
    rows = ({"−5": ply - 10, "◀": ply - 1, "▶": ply + 1, "+5": ply + 10}, {"Start": 0, "End": last})
    targets = [(name, to, row) for row, each in enumerate(rows) for name, to in each.items()]
    steps = [
        StepButton(name, round_id, to, flipped, slot, disabled=to == ply, row=row)
        for slot, (name, target, row) in enumerate(targets)
        for to in [min(max(target, 0), last)]
    ]
    controls = components.view(
        *steps,
        StepButton("Flip", round_id, ply, 1 - flipped, len(steps), row=1),
        _guess_button(view.round, row=2),
        MovesButton("All moves", round_id, row=2),
    )
    await responding.fill(interaction, content=text, attachments=[image.file()], view=controls)


def _guess_button(round_: Round, row: int = 0) -> GuessButton:
    is_closed = round_.state is not State.OPEN
    return GuessButton("Guess", round_.id, primary=True, disabled=is_closed, row=row)
