"""Members' own games for rounds, and the queue that hosts keep in order."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import components
from bot.discord.attachments import uploads, with_files_read
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, check_host, guild_id
from bot.discord.game_answers import find_game
from bot.discord.requests import GuessRequest, parse_guess_request
from bot.service import submissions
from games.errors import InputError
from workers.jobs import ScoreJob

_QUEUE_SHOWN = 30
_GAME_FORM = "submitted"
# Discord cuts a paste at the box's limit without a word, and may then trim its blank ends.
_BOX_LIMIT, _TRIMMED_AT_MOST = 4000, 10
_CUT = (
    f"That filled the box, which cuts a paste at {_BOX_LIMIT:,} characters, so the game's end may "
    "be missing. Nothing was queued. Submit it again as a file, or by its link."
)


async def _ask_for_game(interaction: discord.Interaction) -> None:
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="game", style=discord.TextStyle.paragraph, required=False, max_length=_BOX_LIMIT
    )
    fields: list[discord.ui.Item[discord.ui.Modal]] = [
        discord.ui.Label(text="A link or PGN", component=box),
        discord.ui.Label(
            text="Or a PGN file",
            description="A long game with clocks does not fit in the box.",
            component=discord.ui.FileUpload(custom_id="file", required=False),
        ),
    ]
    await interaction.response.send_modal(components.form("Submit a game", fields, _GAME_FORM))


def _fills_the_box(text: str) -> bool:
    length = len(text.encode("utf-16-le", "replace")) // 2  # As a browser counts.
    return length > _BOX_LIMIT - _TRIMMED_AT_MOST


class SubmitButton(components.ActionButton, action="submit"):
    async def press(self, interaction: discord.Interaction) -> None:
        await _ask_for_game(interaction)


class Submitting(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app
        bot.add_dynamic_items(SubmitButton)
        bot.forms[_GAME_FORM] = self._take_typed_game

    @app_commands.command(name="submit", description="Privately add a game to this server's queue.")
    @app_commands.guild_only()
    @app_commands.describe(
        game="A Lichess or Chess.com link, PGN, or “last”.",
        file="A PGN file.",
        user="A username for a Chess.com link or for “last”.",
    )
    async def slash_submit(
        self,
        interaction: discord.Interaction,
        game: str = "",
        file: discord.Attachment | None = None,
        user: str | None = None,
    ) -> None:
        if not game and not file:
            await _ask_for_game(interaction)
            return
        await interaction.response.defer(ephemeral=True, thinking=True)
        request = parse_guess_request(game)
        request.user = user or request.user
        await self._submit(interaction, request, [file] if file else [])

    @commands.command(name="submit")
    @commands.guild_only()
    async def submit(self, ctx: Context, *, _game: str = "") -> None:
        """A game posted in the open is no secret any more, so this only offers the private form."""
        offer = components.view(SubmitButton("Submit a game", primary=True))
        await ctx.send("Games are submitted in private: press this, or use `/submit`.", view=offer)

    @commands.hybrid_group(
        fallback="list", description="The submitted games, without their answers."
    )
    @commands.guild_only()
    async def queue(self, ctx: Context) -> None:
        # Knowing who submitted a game hints at its rating, so the list leaves that out.
        queued = await self.app.run(submissions.queue, guild_id(ctx))
        lines = [
            f"{place}. A {each.speed + ' ' if each.speed else ''}game (entry {each.id})"
            for place, each in enumerate(queued[:_QUEUE_SHOWN], 1)
        ]
        if len(queued) > _QUEUE_SHOWN:
            lines.append(f"…and {len(queued) - _QUEUE_SHOWN} more.")
        await ctx.send(
            "\n".join(lines) or "The queue is empty. Add a game with `/submit`.", ephemeral=True
        )

    @queue.command(description="Hosts: drop a game from the queue.")
    @app_commands.describe(place="Its place in the queue, counting from 1.")
    async def skip(self, ctx: Context, place: int) -> None:
        check_host(ctx)
        await self.app.run(submissions.skip, guild_id(ctx), place)
        await ctx.send(f"Dropped the game in place {place}.", ephemeral=True)

    @queue.command(description="Hosts: move a game to another place in the queue.")
    @app_commands.describe(place="Its place in the queue now.", to="The place to move it to.")
    async def move(self, ctx: Context, place: int, to: int) -> None:
        check_host(ctx)
        await self.app.run(submissions.move, guild_id(ctx), place, to)
        await ctx.send(f"Moved the game in place {place} to place {to}.", ephemeral=True)

    async def _take_typed_game(self, interaction: discord.Interaction) -> None:
        text, files = components.typed_text(interaction), components.uploaded_files(interaction)
        if _fills_the_box(text):
            if not files:
                raise InputError(_CUT)
            text = ""
        if not text.strip() and not files:
            raise InputError("The form was empty. Paste a link or PGN, or add a file.")
        await interaction.response.defer(ephemeral=True, thinking=True)
        await self._submit(interaction, parse_guess_request(text), files)

    async def _submit(
        self,
        interaction: discord.Interaction,
        request: GuessRequest,
        files: list[discord.Attachment],
    ) -> None:
        guild, member = interaction.guild_id or 0, interaction.user.id
        with self.app.admission.admit(member, guild):
            async with self.app.readers.reading_for(member) as reader:
                request.files = uploads(files)
                reading = with_files_read(interaction.client, reader, request)
                found, _ = await find_game(self.app, await reading, member)
            await self.app.run(submissions.check, guild, member, found.game)
            scored = await self.app.jobs.score(ScoreJob(game=found.game, card=False), member)
        place = await self.app.run(
            submissions.submit, guild, member, found.game, scored.report, self.app.clock()
        )
        if place is None:
            raise InputError("This server already has that game, in its queue or in a round.")
        which = f"Game {found.number} of {found.total}" if found.total > 1 else "Your game"
        await interaction.edit_original_response(
            content=f"{which} is number {place} in the queue. You will sit its round out."
        )


async def setup(bot: GuesseloBot) -> None:
    await bot.add_cog(Submitting(bot))
