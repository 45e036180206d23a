"""Taking a guess, and the buttons under a reveal."""

import discord

from bot.discord import components, private_play, reveal_messages, round_messages
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.rounds.duels import Contest
from bot.rounds.results import Result
from bot.rounds.state import State
from bot.service import boards, daily, duels, my_results, rounds
from bot.service.round_input import parse_guess

_AGAIN = {None: "Another", Contest.BEST_OF: "Rematch", Contest.STREAK: "New streak"}


class MyResultButton(ActionButton, action="result", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        mine = await interaction.client.app.run(my_results.my_result, round_id, interaction.user.id)
        await interaction.response.send_message(reveal_messages.my_result(mine), ephemeral=True)


class ShareButton(ActionButton, action="share", numbers=1):
    async def press(self, interaction: Interaction, round_id: int) -> None:
        score = await interaction.client.app.run(daily.score_in, round_id, interaction.user.id)
        line = round_messages.share_line(score) if score else "You have no score in that game."
        await interaction.response.send_message(line, ephemeral=True)


BUTTONS = (MyResultButton, ShareButton)


def under_reveal(result: Result) -> discord.ui.View:
    round_, duel = result.round, result.rivalry and result.rivalry.duel
    mode = round_.mode
    buttons: list[ActionButton] = []
    if not mode.invited_only and result.has_members:
        buttons.append(MyResultButton("My result", round_.id, primary=True))
    if round_.day:
        buttons.append(ShareButton("My share line", round_.id))
    if mode.private and duel and not duel.ending:
        buttons.append(private_play.NextGameButton("Next game", duel.id, primary=True))
    elif mode.private:
        buttons.append(private_play.PlayButton.of(_AGAIN[mode.contest], mode, round_.options))
    return components.view(*buttons)


async def take_guess(interaction: Interaction, round_id: int) -> None:
    app, user = interaction.client.app, interaction.user
    value = parse_guess(components.typed_text(interaction))
    round_, made = await app.run(
        rounds.guess, round_id, user.id, user.display_name, value, app.clock()
    )
    if not (round_.mode.private and round_.state is State.REVEALED):
        await interaction.response.send_message(round_messages.saved(round_, made), ephemeral=True)
        if round_.mode.contest:  # Only now, as a token is no use until it has been answered.
            await app.run(duels.note_interaction, round_.series.id, interaction.token)
        return
    await private_play.think(interaction)
    result, report = await app.run(boards.result_of, round_id)
    attachments = await reveal_messages.pictures(app.pictures, result, report)
    await interaction.edit_original_response(
        content=reveal_messages.text(result, report, app.settings.lichess_url),
        attachments=[each.file() for each in attachments],
        view=under_reveal(result),
    )
