"""The private form in which a game is submitted."""

from contextlib import suppress
from typing import Literal

import discord

from bot.core.app import App
from bot.discord import components
from bot.discord.answering import Answering, Tell
from bot.discord.attachments import uploads
from bot.discord.client import GuesseloBot
from bot.discord.context import Interaction
from bot.discord.replies import Address, Answer
from bot.discord.requests import Request
from bot.features.analysis.commands.answers import find_game
from bot.features.analysis.commands.files import with_files_read
from bot.features.analysis.commands.requests import GuessRequest, parse_guess_request
from bot.features.pool.rules.vouching import is_from_its_site
from bot.features.servers.commands.settings import settings_for
from bot.features.submissions import messages, service
from games.errors import InputError, ServiceError
from games.game import Game
from games.links import ChesscomGame, GameLink, LichessGame, username
from workers.jobs import ScoreJob

GAME_FORM = "submitted"
# Discord cuts a paste at the box's limit without a word, and may then trim its blank ends.
_BOX_LIMIT, _TRIMMED_AT_MOST = 4000, 10
_CUT = (
    f"That filled the box, which cuts a paste at {_BOX_LIMIT:,} characters, so the game's end may "
    "be missing. Nothing was queued. Submit it again as a file, or by its link."
)


async def ask_for_game(interaction: discord.Interaction) -> None:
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
    await interaction.response.send_modal(components.form("Submit a game", fields, GAME_FORM))


def _fills_the_box(text: str) -> bool:
    length = len(text.encode("utf-16-le", "replace")) // 2  # As a browser counts.
    return length > _BOX_LIMIT - _TRIMMED_AT_MOST


class SubmitButton(components.ActionButton, action="submit"):
    async def press(self, interaction: discord.Interaction) -> None:
        await ask_for_game(interaction)


async def take_typed_game(interaction: Interaction) -> None:
    text, files = components.typed_text(interaction), components.uploaded_files(interaction)
    if _fills_the_box(text):
        if not files:
            raise InputError(_CUT)
        text = ""
    if not text.strip() and not files:
        raise InputError("The form was empty. Paste a link or PGN, or add a file.")
    await submit(interaction, text, files)


class SubmitRequest(Request):
    kind: Literal["submit"] = "submit"
    game: GuessRequest


async def submit(
    interaction: Interaction, text: str, files: list[discord.Attachment], user: str | None = None
) -> None:
    async def read() -> Request:
        game = parse_guess_request(text)
        game.user, game.files = user or game.user, uploads(files)
        return SubmitRequest(game=game)

    await Answering(interaction.client).answer_interaction(interaction, read, ephemeral=True)


async def answer_submission(
    bot: GuesseloBot, request: SubmitRequest, address: Address, _tell: Tell
) -> Answer:
    app, guild, member = bot.app, address.guild or 0, address.member
    async with app.readers.reading_for(member) as reader:
        found, _ = await find_game(app, await with_files_read(bot, reader, request.game), member)
    game = await _as_its_site_has_it(app, found.game)
    await app.run(service.check, guild, member, game)
    scored = await app.jobs.score(ScoreJob(game=game, card=False), member)
    if not await app.run(service.submit, guild, member, game, scored.report, app.clock()):
        raise InputError("This server has had that game in a round already.")
    text = messages.submitted(
        f"Game {found.number} of {found.total}" if found.total > 1 else "Your game",
        from_site=is_from_its_site(game),
        needs_approval=settings_for(bot, bot.get_guild(guild)).approve_submissions,
    )
    return Answer(text)


async def _as_its_site_has_it(app: App, game: Game) -> Game:
    """A PGN that names its game on a site gives way to the site's own, if the moves agree."""
    link: GameLink | None = LichessGame(game.lichess_id) if game.lichess_id else None
    if game.chesscom_path:
        kind, _, number = game.chesscom_path.rpartition("/")
        link = ChesscomGame(number, kind or None)
    if link and not is_from_its_site(game):
        with suppress(InputError, ServiceError):
            names = filter(None, (username(each.name or "") for each in (game.white, game.black)))
            theirs, _ = await app.finder.resolve(link, list(names))
            if theirs.moves == game.moves:
                return theirs
    return game
