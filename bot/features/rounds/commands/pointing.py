"""Shows the Guess button to a channel where someone types a bare rating."""

import asyncio
from contextlib import suppress

from discord.ext import commands

from bot.core.storage.cache import DAY
from bot.discord import components
from bot.discord.client import GuesseloBot
from bot.discord.context import Context
from bot.discord.outages import FAILURES
from bot.features.rounds.buttons.round_buttons import GuessButton
from bot.features.rounds.service import rounds
from bot.features.rounds.service.round_input import parse_guess
from games.errors import InputError, ServiceError

_LONGEST_GUESS = 12
_POINTER = "A number in the chat is not counted. Press **Guess**, which keeps yours private."


class Pointing(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app, self._noting = bot.app, asyncio.Lock()

    @commands.Cog.listener()
    async def on_plain_message(self, ctx: Context) -> None:
        if ctx.guild is None or len(ctx.message.content) > _LONGEST_GUESS:
            return
        with suppress(InputError, ServiceError, *FAILURES):
            parse_guess(ctx.message.content.removeprefix(ctx.prefix or ""))
            place = ctx.guild.id, ctx.channel.id
            round_ = await self.app.run(rounds.open_to, *place, ctx.author.id, self.app.clock())
            if round_ and await self._is_first_in(round_.id):
                button = GuessButton("Guess", round_.id, primary=True)
                await ctx.send(_POINTER, view=components.view(button))

    async def _is_first_in(self, round_id: int) -> bool:
        key = f"pointed to the button of round {round_id}"
        async with self._noting:
            if await self.app.cache.get(key):
                return False
            await self.app.cache.put(key, "yes", 2 * DAY)
            return True
