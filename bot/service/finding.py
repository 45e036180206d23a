"""From whatever a person brought to the games in it."""

import asyncio
import io
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import TypeAdapter, ValidationError

from bot.settings import Settings
from bot.storage.cache import DAY, Cache
from games.errors import InputError, NothingFoundError
from games.game import Game, Site
from games.links import ChesscomGame, GameLink, LichessGame, LichessStudy, NotAGame, find_links
from games.pgn.decoding import decode_lines
from games.pgn.movetext import Scoresheet
from games.pgn.reader import IN_PROGRESS, game_from_sheet
from games.pgn.splitting import scoresheets

if TYPE_CHECKING:
    from bot.service.sites import Sites

MAX_FILE_BYTES = 2 * 2**20
MAX_UNPACKED_BYTES = 8 * 2**20
MAX_GAMES = 500
MAX_LINK_TEXT = 8000
_GAME = TypeAdapter(Game)
# Someone may ask Lichess to analyse a game and then come back.
_UNANALYSED_SECONDS = 600
Candidate = Scoresheet | GameLink | Game | InputError


@dataclass(frozen=True)
class Found:
    game: Game
    number: int = 1
    total: int = 1
    from_chesscom: bool = False


def unpack(data: bytes) -> str:
    """The text of a file that someone sent."""
    check_size(len(data))
    return "".join(decode_lines(io.BytesIO(data), MAX_UNPACKED_BYTES))


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"That file is over the limit of {MAX_FILE_BYTES // 2**20} MB.")


class Finder:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._settings, self._cache = settings, cache
        self._sites: Sites | None = None

    @property
    def sites(self) -> "Sites":
        if self._sites is None:
            # Loaded late, so that scoring a file does not wait for the HTTP libraries.
            from bot.service.sites import Sites

            self._sites = Sites(self._settings)
        return self._sites

    def close(self) -> None:
        if self._sites:
            self._sites.close()

    async def find(self, text: str, number: int = 1, chesscom_name: str | None = None) -> Found:
        found = await self.candidates(text)
        if number > len(found):
            raise InputError(f"There is no game {number}: I found {len(found)}.")
        try:
            game = await self.resolve(found[number - 1], chesscom_name)
        except InputError as error:
            if len(found) == 1:
                raise
            raise InputError(f"Game {number} of {len(found)}: {error}") from error
        return Found(game, number, len(found), isinstance(found[number - 1], ChesscomGame))

    async def latest(self, accounts: Mapping[Site, str]) -> Game:
        """The latest finished game of any of these accounts."""
        games: list[Game] = []
        if on_lichess := accounts.get("lichess"):
            games += await self.sites.lichess.ask(lambda site: site.recent_games(on_lichess, 5)[:1])
        if on_chesscom := accounts.get("chesscom"):
            games.append(await self.sites.chesscom.ask(lambda site: site.latest_game(on_chesscom)))
        if not games:
            raise InputError(f"{on_lichess} has no recent finished game of chess on Lichess.")
        return max(games, key=lambda game: game.ended_at or 0)

    async def candidates(self, text: str) -> list[Candidate]:
        own_host = urlsplit(self._settings.lichess_url).hostname
        found: list[Candidate] = []
        for each in await asyncio.to_thread(_candidates, text, own_host):
            found += await self._chapters(each) if isinstance(each, LichessStudy) else [each]
        return found

    async def resolve(self, candidate: Candidate, chesscom_name: str | None = None) -> Game:
        match candidate:
            case Game():
                return candidate
            case InputError():
                raise candidate
            case Scoresheet():
                return await asyncio.to_thread(game_from_sheet, candidate)
            case LichessGame():
                return await self._lichess_game(candidate.id)
            case ChesscomGame():
                return await self._chesscom_game(candidate, chesscom_name)
        raise AssertionError("a study is split into chapters first")

    async def _chapters(self, link: LichessStudy) -> Sequence[Candidate]:
        return await self.sites.lichess.ask(lambda lichess: lichess.study(link))

    async def _lichess_game(self, game_id: str) -> Game:
        key = f"game {self._settings.lichess_url}/{game_id}"
        if cached := await self._cache.get(key):
            with suppress(ValidationError):
                return _GAME.validate_json(cached)
        game = await self.sites.lichess.ask(lambda lichess: lichess.game(game_id))
        seconds = 7 * DAY if game.evals else _UNANALYSED_SECONDS
        await self._cache.put(key, _GAME.dump_json(game).decode(), seconds)
        return game

    async def _chesscom_game(self, link: ChesscomGame, name: str | None) -> Game:
        from games.chesscom import COPY_THE_PGN

        if link.kind == "computer":
            raise InputError(f"Chess.com does not publish games against its bots. {COPY_THE_PGN}")
        if name is None:
            raise InputError(
                f"Chess.com does not hand out a game by its link alone. {COPY_THE_PGN} "
                "Or give one player's username with the link, as in: user NAME."
            )
        return await self.sites.chesscom.ask(lambda chesscom: chesscom.game(link, name))


def _candidates(text: str, own_host: str | None) -> Sequence[Scoresheet | GameLink]:
    """Tagged PGN wins over the links inside it; a Lichess link wins over moves quoted beside it."""
    links = (
        find_links(re.sub(r"\{[^{}]*\}", " ", text), own_host) if len(text) < MAX_LINK_TEXT else []
    )
    games = [link for link in links if not isinstance(link, NotAGame)][:10]
    try:
        sheets = list(islice(scoresheets(text.splitlines()), MAX_GAMES + 1))
    except InputError:
        if not links:
            raise
        sheets = []
    if len(sheets) > MAX_GAMES:
        raise InputError(
            f"That holds over {MAX_GAMES} games, the limit. Send only the one you mean."
        )
    if any(sheet.tags for sheet in sheets):
        return sheets
    has_moves = any(not sheet.is_fragment for sheet in sheets)
    if games and not (has_moves and isinstance(games[0], ChesscomGame)):
        return games
    if games and any(sheet.result in (None, "*") for sheet in sheets):
        raise InputError(IN_PROGRESS)
    if sheets and (has_moves or not links):
        return sheets
    site = next((link.site for link in links if isinstance(link, NotAGame) and link.site), None)
    raise NothingFoundError(
        f"That {site} link is not a game. Send a game's own link, or its PGN."
        if site
        else "That link is not a Lichess or Chess.com game. Send one that is, or the game's PGN."
    )
