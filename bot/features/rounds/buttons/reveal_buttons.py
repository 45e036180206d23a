"""Taking a guess, and the buttons under a reveal."""

import discord

from bot.discord import components, responding
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.features.rounds.buttons import daily_ping, private_play
from bot.features.rounds.messages import daily as daily_messages
from bot.features.rounds.messages import opening, own_result, reveal
from bot.features.rounds.messages.presenting import RevealExtras, presenter_of, reveal_extras
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import daily, guessing, my_results, results
from bot.features.rounds.service.round_input import parse_guess


class MyResultButton(ActionButton, action="result", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        mine = await interaction.client.app.run(my_results.my_result, round_id, interaction.user.id)
        await responding.send(interaction, own_result.my_result(mine), ephemeral=True)


class ShareButton(ActionButton, action="share", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        score = await interaction.client.app.run(daily.score_in, round_id, interaction.user.id)
        line = daily_messages.share_line(score) if score else "You have no score in that game."
        await responding.send(interaction, line, ephemeral=True)


class DetailsButton(ActionButton, action="about", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        app = interaction.client.app
        await responding.defer(interaction, ephemeral=True, thinking=True)
        result, report = await app.run(results.result_of, round_id)
        card = await reveal.card(app.pictures, result.round, report)
        await responding.fill(
            interaction,
            content=reveal.details(result, report, app.settings.lichess_url),
            attachments=[card.file()],
        )


BUTTONS = (MyResultButton, DetailsButton, ShareButton, daily_ping.PingButton)


def under_reveal(result: Result, extras: RevealExtras | None) -> discord.ui.View:
    round_, mode = result.round, result.round.mode
    buttons: list[ActionButton] = []
    if not mode.invited_only and result.has_members:
        buttons.append(MyResultButton("My result", round_.id, primary=True))
    if round_.day:
        buttons.append(ShareButton("My share line", round_.id))
    if extras:
        buttons += extras.buttons
    elif mode.private:
        buttons.append(private_play.PlayButton.of("Another", mode, round_.options))
    return components.view(*buttons, DetailsButton("About the game", round_.id))


async def take_guess(interaction: Interaction, round_id: int) -> None:
    app, user = interaction.client.app, interaction.user
    value = parse_guess(components.typed_text(interaction))
    receipt = await app.run(guessing.take, round_id, user.id, user.display_name, value, app.clock())
    round_ = receipt.round
    if not (round_.mode.private and round_.state is State.REVEALED):
        view = await daily_ping.offer(interaction.client, user) if round_.day else components.view()
        await responding.send(interaction, opening.saved(receipt), view=view, ephemeral=True)
        # Only now, as a token is no use until it has been answered.
        if presenter := presenter_of(app, round_.mode):
            await app.run(presenter.note_interaction, round_.series.id, interaction.token)
        return
    await private_play.think(interaction)
    result, report = await app.run(results.result_of, round_id)
    extras = await reveal_extras(app, result)
    plot = await reveal.plot(app.pictures, result, report, extras)
    await responding.fill(
        interaction,
        content=reveal.text(result, extras),
        attachments=[plot.file()],
        view=under_reveal(result, extras),
    )
