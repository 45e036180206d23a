"""The buttons that begin and end a duel."""

from typing import Any

import discord

from bot.core.app import App
from bot.core.guilds import NO_GUILD
from bot.discord import components, installs, permissions, responding
from bot.discord.client import GuesseloBot
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.features.duels.messages import duel_messages, reveals
from bot.features.duels.rules import Contest, Duel, Side
from bot.features.duels.service import duels, scores
from bot.features.pool import messages as pool_messages
from bot.features.pool.service.pool import NoGameError
from bot.features.rounds.buttons.private_play import PlayButton, answer_with
from bot.features.rounds.buttons.starting import thread_for_rounds
from bot.features.rounds.messages.presenting import OpeningExtras, RevealExtras
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State
from bot.features.servers.commands import access
from bot.features.servers.commands.settings import settings_for
from bot.features.servers.rules.options import Options

_NO_PING = "-# Sent without a ping, since earlier challenges were not accepted."


class AcceptButton(ActionButton, action="accept", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app, member = interaction.client.app, interaction.user.id
        can_post = installs.home_of(interaction) != NO_GUILD
        if can_post and not settings_for(interaction.client, interaction.guild).round_thread:
            permissions.check_can_post(interaction.channel)
        await responding.defer(interaction)
        token = None if can_post else interaction.token
        challenge = interaction.message.content if interaction.message else ""
        challenge = challenge.removesuffix(f"\n{pool_messages.GETTING_READY}")  # On a second press.
        has_waited = False

        async def say(text: str) -> None:
            """Under the challenge, where both players see it."""
            nonlocal has_waited
            has_waited = True
            await responding.fill(interaction, content=f"{challenge}\n{text}")

        try:
            duel = await pool_messages.with_a_game(
                app, lambda: app.run(duels.accept, duel_id, member, token, app.clock()), say
            )
        except NoGameError:
            if has_waited:
                await responding.fill(interaction, content=challenge)
            raise
        text = duel_messages.accepted(duel)
        if duel.channel != interaction.channel_id:
            text += f" The games are in <#{duel.channel}>."
        await responding.fill(interaction, content=text, view=None)


class DeclineButton(ActionButton, action="decline", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app, member = interaction.client.app, interaction.user.id
        duel = await app.run(duels.decline, duel_id, member, app.clock())
        text = duel_messages.declined(duel, member)
        await responding.update(interaction, content=text, view=None)


class RematchButton(ActionButton, action="rematch", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app = interaction.client.app
        terms = await app.run(duels.terms_of_rematch, duel_id, interaction.user.id)
        home, member = installs.home_of(interaction), interaction.user
        made = await challenge(interaction.client, home, interaction.channel, member, *terms)
        await responding.send(interaction, **made)


class ResignButton(ActionButton, action="resign", numbers=1):
    """It asks first, since it sits beside Guess."""

    async def press(self, interaction: Interaction, duel_id: int) -> None:
        duel = await interaction.client.app.run(duels.live, duel_id, interaction.user.id)
        await responding.send(
            interaction,
            f"Stop here? {duel_messages.score(duel)}.",
            view=components.view(ResignForGoodButton("Yes, resign", duel_id)),
            ephemeral=True,
        )


class ResignForGoodButton(ActionButton, action="resigned", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app = interaction.client.app
        rivalry = await app.run(duels.resign, duel_id, interaction.user.id, app.clock())
        text = "You resigned." if rivalry.duel.channel else duel_messages.ending(rivalry)
        await responding.update(interaction, content=text, view=None)


class NextGameButton(ActionButton, action="next", numbers=1):
    async def press(self, interaction: Interaction, duel_id: int) -> None:
        app, member = interaction.client.app, interaction.user.id
        await answer_with(
            interaction, lambda: app.run(duels.next_game, duel_id, member, app.clock())
        )


BUTTONS = (
    AcceptButton,
    DeclineButton,
    RematchButton,
    ResignButton,
    ResignForGoodButton,
    NextGameButton,
)


async def challenge(
    bot: GuesseloBot,
    guild: int,
    channel: Any,
    member: discord.User | discord.Member,
    own: Side,
    rival: Side,
    options: Options,
) -> dict[str, Any]:
    """Makes one, where and if the server's settings allow, and returns the parts of its message."""
    is_host = False
    if server := bot.get_guild(guild):
        settings = settings_for(bot, server)
        access.check_may_start(settings, member)
        is_host = access.is_host(settings, member)
        channel = await thread_for_rounds(bot, server) or channel
        permissions.check_can_post(channel)
    terms = (guild, channel.id, own, rival, options)
    made = await bot.app.run(duels.challenge, *terms, bot.app.clock(), by_host=is_host)
    duel, text = made.duel, duel_messages.challenge(made.rivalry)
    return {
        "content": text if made.pings else f"{text}\n{_NO_PING}",
        "view": components.view(
            AcceptButton("Accept", duel.id, primary=True), DeclineButton("Decline", duel.id)
        ),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, users=made.pings and [discord.Object(rival.member)]
        ),
    }


def under_ending(duel: Duel) -> discord.ui.View:
    return components.view(RematchButton("Rematch", duel.id, primary=True))


async def around_opening(app: App, round_: Round) -> OpeningExtras:
    duel = await app.run(scores.duel_of, round_.series)
    if duel is None:
        return OpeningExtras()
    return OpeningExtras(
        [duel_messages.before_a_game(duel, round_.position)],
        [ResignButton("Resign", duel.id)] if round_.state is State.OPEN else [],
        # The challenger may have looked away while waiting for an answer.
        [duel.challenger.member] if round_.position == 1 else [],
        duel.token,
    )


async def around_reveal(app: App, result: Result) -> RevealExtras | None:
    round_ = result.round
    rivalry = await app.run(scores.rivalry_in, round_.series)
    if rivalry is None:
        return None
    duel = rivalry.duel
    buttons: list[ActionButton] = []
    if round_.mode.private and duel.ending:
        label = "New streak" if duel.contest is Contest.STREAK else "Rematch"
        buttons.append(PlayButton.of(label, round_.mode, round_.options))
    elif round_.mode.private:
        buttons.append(NextGameButton("Next game", duel.id, primary=True))
    return RevealExtras(
        reveals.game_lines(result, duel),
        reveals.entrants(result, duel),
        reveals.verdict_on(result, duel),
        reveals.ending_lines(rivalry),
        buttons,
        duel.token,
    )
