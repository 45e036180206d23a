"""The buttons that begin and end a duel."""

from typing import Any

import discord

from bot.discord import access, components, duel_messages, installs, pool_wait
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.rounds.duels import Duel, Rivalry
from bot.rounds.guild import NO_GUILD
from bot.service import duels
from bot.service.pool import NoGameError


class AcceptButton(ActionButton, action="accept", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app, member = interaction.client.app, interaction.user.id
        can_post = installs.home_of(interaction) != NO_GUILD
        if can_post:
            access.check_can_post(interaction.channel)
        await interaction.response.defer()
        token = None if can_post else interaction.token
        challenge = interaction.message.content if interaction.message else ""
        challenge = challenge.removesuffix(f"\n{pool_wait.GETTING_READY}")  # On a second press.
        has_waited = False

        async def say(text: str) -> None:
            """Under the challenge, where both players see it."""
            nonlocal has_waited
            has_waited = True
            await interaction.edit_original_response(content=f"{challenge}\n{text}")

        try:
            duel = await pool_wait.with_a_game(
                app, lambda: app.run(duels.accept, duel_id, member, token, app.clock()), say
            )
        except NoGameError:
            if has_waited:
                await interaction.edit_original_response(content=challenge)
            raise
        await interaction.edit_original_response(content=duel_messages.accepted(duel), view=None)


class DeclineButton(ActionButton, action="decline", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app, member = interaction.client.app, interaction.user.id
        duel = await app.run(duels.decline, duel_id, member, app.clock())
        text = duel_messages.declined(duel, member)
        await interaction.response.edit_message(content=text, view=None)


class RematchButton(ActionButton, action="rematch", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app = interaction.client.app
        rivalry = await app.run(duels.rematch, duel_id, interaction.user.id, app.clock())
        await interaction.response.send_message(**challenge_message(rivalry))


class ResignButton(ActionButton, action="resign", numbers=1):
    """It asks first, since it sits beside Guess."""

    async def press(self, interaction: Interaction, duel_id: int) -> None:
        duel = await interaction.client.app.run(duels.live, duel_id, interaction.user.id)
        await interaction.response.send_message(
            f"Stop here? {duel_messages.score(duel)}.",
            view=components.view(ResignForGoodButton("Yes, resign", duel_id)),
            ephemeral=True,
        )


class ResignForGoodButton(ActionButton, action="resigned", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app = interaction.client.app
        rivalry = await app.run(duels.resign, duel_id, interaction.user.id, app.clock())
        text = "You resigned." if rivalry.duel.channel else duel_messages.ending(rivalry)
        await interaction.response.edit_message(content=text, view=None)


BUTTONS = (AcceptButton, DeclineButton, RematchButton, ResignButton, ResignForGoodButton)


def challenge_message(rivalry: Rivalry) -> dict[str, Any]:
    duel = rivalry.duel
    return {
        "content": duel_messages.challenge(rivalry),
        "view": components.view(
            AcceptButton("Accept", duel.id, primary=True), DeclineButton("Decline", duel.id)
        ),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(duel.rival.member)]
        ),
    }


def under_ending(duel: Duel) -> discord.ui.View:
    return components.view(RematchButton("Rematch", duel.id, primary=True))
