"""From whatever a person brought to the games in it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import TypeAdapter, ValidationError

from bot.core.readers import Reader, trusting_reader
from bot.core.reading import candidates_in
from bot.core.settings import Settings
from bot.core.storage.cache import DAY, Cache
from games.errors import InputError, NothingFoundError, ServiceError
from games.game import Game, Site
from games.links import COPY_THE_PGN, ChesscomGame, GameLink, LichessGame, LichessStudy
from games.pgn.movetext import Scoresheet
from games.pgn.reader import game_from_sheet
from games.studies import chapters

if TYPE_CHECKING:
    from bot.core.sites import Sites


_GAME = TypeAdapter(Game)
# Someone may ask Lichess to analyse a game and then come back.
_UNANALYSED_SECONDS = 600
Candidate = Scoresheet | GameLink | Game | InputError


@dataclass(frozen=True)
class Found:
    game: Game
    number: int = 1
    total: int = 1
    chesscom_name: str | None = None


class Finder:
    def __init__(self, settings: Settings, cache: Cache, *, naming: str = "user NAME") -> None:
        """`naming` is how the front end's users add a player's name to a link."""
        self._settings, self.cache, self._naming = settings, cache, naming
        self._sites: Sites | None = None

    @property
    def sites(self) -> "Sites":
        if self._sites is None:
            # Loaded late, so that scoring a file does not wait for the HTTP libraries.
            from bot.core.sites import Sites

            self._sites = Sites(self._settings)
        return self._sites

    def close(self) -> None:
        if self._sites:
            self._sites.close()

    async def find(
        self, reader: Reader, sources: Sequence[str], number: int = 1, names: Sequence[str] = ()
    ) -> Found:
        """A game from the first source that holds one. `names` may have played it on Chess.com."""
        found = await self._first_candidates(sources or [""], reader)
        if number > len(found):
            raise InputError(f"There is no game {number}: I found {len(found)}.")
        try:
            game, name = await self.resolve(found[number - 1], names, reader)
        except InputError as error:
            if len(found) == 1:
                raise
            raise InputError(f"Game {number} of {len(found)}: {error}") from error
        return Found(game, number, len(found), name)

    async def latest(self, accounts: Mapping[Site, str]) -> Game:
        """The latest finished game of any of these accounts."""
        games: list[Game] = []
        failures: list[InputError | ServiceError] = []
        for site, name in accounts.items():
            try:
                games.append(await self.sites.ask(site, methodcaller("latest_game", name)))
            except (InputError, ServiceError) as error:
                failures.append(error)
        if not games:
            raise failures[0]
        game = max(games, key=lambda game: game.ended_at or 0)
        if failures:
            return replace(game, notes=(*game.notes, "Only one of your accounts gave a game."))
        return game

    async def candidates(self, text: str, reader: Reader = trusting_reader) -> list[Candidate]:
        own_host = urlsplit(self._settings.lichess_url).hostname
        found: list[Candidate] = []
        for each in await reader(candidates_in, text, own_host):
            found += (
                await self._chapters(each, reader) if isinstance(each, LichessStudy) else [each]
            )
        return found

    async def resolve(
        self, candidate: Candidate, names: Sequence[str], reader: Reader = trusting_reader
    ) -> tuple[Game, str | None]:
        """The game, and for a Chess.com link the one of `names` who played it."""
        match candidate:
            case Game():
                return candidate, None
            case InputError():
                raise candidate
            case Scoresheet():
                return await reader(game_from_sheet, candidate), None
            case LichessGame():
                return await self._lichess_game(candidate.id), None
            case ChesscomGame():
                return await self._chesscom_game(candidate, names)
        raise AssertionError("a study is split into chapters first")

    async def _first_candidates(self, sources: Sequence[str], reader: Reader) -> list[Candidate]:
        """A move quoted in chat gives way to a real game in a later source."""
        quoted: list[Candidate] = []
        refusals: list[NothingFoundError] = []
        for source in sources:
            try:
                found = await self.candidates(source, reader)
            except NothingFoundError as error:
                refusals.append(error)
                continue
            if not all(isinstance(each, Scoresheet) and each.is_fragment for each in found):
                return found
            quoted = quoted or found
        if quoted or not refusals:
            return quoted
        raise refusals[0]

    async def _chapters(self, link: LichessStudy, reader: Reader) -> Sequence[Candidate]:
        pgn = await self.sites.lichess.ask(lambda lichess: lichess.study_pgn(link))
        return await reader(chapters, pgn, link)

    async def _lichess_game(self, game_id: str) -> Game:
        key = f"game {self._settings.lichess_url}/{game_id}"
        if cached := await self.cache.get(key):
            with suppress(ValidationError):
                return _GAME.validate_json(cached)
        game = await self.sites.lichess.ask(lambda lichess: lichess.game(game_id))
        seconds = 7 * DAY if game.evals else _UNANALYSED_SECONDS
        await self.cache.put(key, _GAME.dump_json(game).decode(), seconds)
        return game

    async def _chesscom_game(
        self, link: ChesscomGame, names: Sequence[str]
    ) -> tuple[Game, str | None]:
        if link.kind == "computer":
            raise InputError(f"Chess.com does not publish games against its bots. {COPY_THE_PGN}")
        refusals = []
        for name in {each.lower(): each for each in (*link.names, *names)}.values():
            try:
                game: Game = await self.sites.chesscom.ask(methodcaller("game", link, name))
            except InputError as error:
                refusals.append(error)
                continue
            # A name from the link may be anyone's, so it is never taken for the member's own.
            players = {(each or "").lower() for each in (name, game.white.name, game.black.name)}
            return game, next((each for each in names if each.lower() in players), None)
        if refusals:
            raise refusals[0]
        raise InputError(
            f"Chess.com does not hand out a game by its link alone. {COPY_THE_PGN} "
            f"Or add a player's username to the link: {self._naming}."
        )
