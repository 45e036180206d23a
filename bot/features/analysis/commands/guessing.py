"""`guess` and `accuracy`, and every way of bringing a game to them."""

import re
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord.answering import Answering
from bot.discord.attachments import uploads
from bot.discord.client import GuesseloBot
from bot.discord.context import Context
from bot.discord.errors import RefusedError
from bot.discord.options import SCALE_HELP
from bot.discord.replies import Address, Reply
from bot.discord.requests import Request
from bot.features.accounts import service as accounts
from bot.features.analysis.commands.files import command_pattern, quoting
from bot.features.analysis.commands.requests import GuessRequest, parse_guess_request
from bot.features.servers.commands.settings import settings_for
from games.errors import InputError
from models.scales import Scale

_LONG_PASTE = "message.txt"
_GAME_HELP = {
    "game": "A Lichess or Chess.com link, PGN, or “last” for your latest game.",
    "file": "A PGN file.",
    "number": "Which game, if there are several.",
    "user": "A username or @member, for a Chess.com link or for “last”.",
}


class Guessing(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot = bot
        self.answering = Answering(bot)

    async def cog_load(self) -> None:
        self.bot.tree.add_command(
            app_commands.ContextMenu(name="Guess the Elo", callback=self.menu)
        )

    @commands.command(name="guess", aliases=["review"])
    async def guess(self, ctx: Context, *, text: str = "") -> None:
        names_a_game = text or ctx.message.attachments or ctx.message.reference
        is_bare_review = (ctx.invoked_with or "").lower() == "review" and not names_a_game

        async def read() -> Request:
            is_own = is_bare_review and await self.bot.app.run(accounts.linked, ctx.author.id)
            return await self._read(ctx.message, "last" if is_own else text)

        await self.answering.answer_message(ctx.message, read)

    @commands.Cog.listener()
    async def on_plain_message(self, ctx: Context) -> None:
        """A mention, a direct message, or a paste so long that Discord made a file of it."""
        message, prefix = ctx.message, settings_for(self.bot, ctx.guild).prefix
        text, mentions = re.subn("|".join(self.bot.own_mentions(ctx.guild)), " ", message.content)
        # Without the intent, a message that mentions only the bot's role comes with no text.
        mentions += bool(ctx.guild and ctx.guild.self_role in message.role_mentions)
        # With a fence or a tag right against it, discord.py does not see the command.
        if (command := command_pattern(prefix).match(text)) and text.startswith(
            ("`", "[", "<", "|"), command.end()
        ):
            await self._answer_unprefixed(ctx, text[command.end() :], accuracy=bool(command[1]))
        elif not (mentions or ctx.guild is None):
            files = message.attachments
            if not message.content and [each.filename for each in files] == [_LONG_PASTE]:
                paste = GuessRequest(files=uploads(files), prefix=prefix, is_unaddressed=True)
                await self.answering.answer_if_meant(Reply(self.bot, Address.of(message)), paste)
        elif text.strip() or message.attachments or message.reference:
            await self._answer_unprefixed(ctx, text)
        elif help_command := self.bot.get_command("help"):
            await help_command(ctx)

    @app_commands.command(name="guess", description="Guess the players' ratings from one game.")
    @app_commands.describe(**_GAME_HELP, scale=SCALE_HELP)
    async def slash_guess(
        self,
        interaction: discord.Interaction,
        game: str = "",
        file: discord.Attachment | None = None,
        scale: Scale | None = None,
        number: app_commands.Range[int, 1] | None = None,
        user: str | None = None,
    ) -> None:
        await self.answering.answer_interaction(
            interaction,
            lambda: _slash_request(game, file, scale=scale, number=number, user=user),
        )

    @commands.command(name="accuracy", description="How accurately each side played.")
    async def accuracy(self, ctx: Context, *, text: str = "") -> None:
        await self.answering.answer_message(
            ctx.message, lambda: self._read(ctx.message, text, accuracy=True)
        )

    async def menu(self, interaction: discord.Interaction, message: discord.Message) -> None:
        async def read() -> Request:
            return GuessRequest(quoted=quoting(message))

        await self.answering.answer_interaction(interaction, read)

    async def _answer_unprefixed(self, ctx: Context, text: str, *, accuracy: bool = False) -> None:
        try:
            self.bot.check_place("guess", ctx.guild, ctx.channel)
        except RefusedError as error:
            await self.bot.on_command_error(ctx, error)
        else:
            await self.answering.answer_message(
                ctx.message, lambda: self._read(ctx.message, text, accuracy=accuracy)
            )

    async def _read(
        self, message: discord.Message, text: str, *, accuracy: bool = False
    ) -> Request:
        request = parse_guess_request(text)
        request.accuracy, request.files = accuracy, uploads(message.attachments)
        request.prefix = None if text.strip() else settings_for(self.bot, message.guild).prefix
        if replied := await _replied_to(message):
            request.quoted = quoting(replied)
        quoted = request.quoted
        if request.sources or request.files or (quoted and (quoted.text or quoted.files)):
            return request
        if quoted and not self.bot.intents.message_content:
            raise InputError(
                "I cannot read that message. Open its menu and choose Apps, Guess the Elo."
            )
        if not request.last:
            raise InputError(
                "Send a Lichess link or PGN, attach a file, or reply to a message with one."
            )
        return request


async def _slash_request(game: str, file: discord.Attachment | None, **options: object) -> Request:
    chosen = {name: value for name, value in options.items() if value}
    return parse_guess_request(game).model_copy(update=chosen | {"files": uploads([file])})


async def _replied_to(message: discord.Message) -> discord.Message | discord.MessageSnapshot | None:
    if message.message_snapshots:
        return message.message_snapshots[0]
    reference = message.reference
    if reference is None or reference.message_id is None:
        return None
    if isinstance(reference.resolved, discord.Message):
        return reference.resolved
    with suppress(discord.HTTPException):
        return await message.channel.fetch_message(reference.message_id)
    return None
