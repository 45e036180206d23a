"""Stocks the pool with Chess.com games, which can only be found by way of a player.

It tries active players at random. One who fits a gap has opponents who are likely to fit it too.
"""

import asyncio
import logging
import random
from collections import Counter, defaultdict, deque
from collections.abc import Callable

from bot.core.sites import SiteQueue
from bot.core.storage.database import Database
from bot.features.pool.rules.stock import TOP_BAND, Shelf, flaw_in, shelf_for, shelf_of
from bot.features.pool.service import pool
from games.accounts import Account
from games.chesscom import Chesscom
from games.errors import InputError, ServiceError
from games.game import Game, Speed

log = logging.getLogger(__name__)
_COUNTRIES = ("US", "IN", "BR", "DE", "PH", "FR", "NG", "ES")
_TITLES = ("CM", "NM", "FM", "WFM")
_STRANGERS_A_LIST, _LEADS_A_SHELF, _NAMES_REMEMBERED = 40, 50, 5000
_GAMES_A_PLAYER = 8
_BETWEEN_PLAYERS, _WHEN_FULL, _AFTER_FAILURE = 10, 60, 600


class ChesscomStocker:
    """`on_added` is called when a game waits to be scored."""

    def __init__(
        self,
        database: Database,
        site: SiteQueue[Chesscom],
        on_added: Callable[[], None],
        clock: Callable[[], float],
    ) -> None:
        self._database, self._site, self._on_added, self._clock = database, site, on_added, clock
        self._strangers: list[str] = []
        self._leads: defaultdict[Shelf, deque[str]] = defaultdict(
            lambda: deque(maxlen=_LEADS_A_SHELF)
        )
        self._tried: deque[str] = deque(maxlen=_NAMES_REMEMBERED)

    async def run(self) -> None:
        while True:
            try:
                pause = await self.step()
            except (ServiceError, InputError) as error:
                log.warning("The pool could not be filled from Chess.com: %s", error)
                pause = _AFTER_FAILURE
            except Exception:
                log.exception("The pool could not be filled from Chess.com.")
                pause = _AFTER_FAILURE
            await asyncio.sleep(pause)

    async def step(self) -> float:
        """Tries one player, for one game. Returns how long to rest."""
        lacking = await self._database.run(pool.shortfall, self._clock(), "chesscom")
        name = await self._next_name(lacking) if lacking else None
        if name is None:
            return _WHEN_FULL
        self._tried.append(name)
        if game := await self._game_by(name, lacking):
            added = await self._database.run(pool.add_fetched, [game], self._clock(), "chesscom")
            if added:
                self._on_added()
        return _BETWEEN_PLAYERS

    async def _next_name(self, lacking: Counter[Shelf]) -> str | None:
        for shelf, _ in lacking.most_common():
            while self._leads[shelf]:
                if (name := self._leads[shelf].pop()) not in self._tried:
                    return name
        self._strangers = [each for each in self._strangers if each not in self._tried]
        if not self._strangers:
            # Hardly any ordinary account is in the top band, and every titled one is.
            _, band = random.choice(list(lacking))
            names = await self._site.ask_when_free(
                lambda site: (
                    site.players_titled(random.choice(_TITLES))
                    if band == TOP_BAND
                    else site.players_in(random.choice(_COUNTRIES))
                )
            )
            untried = list({each.lower() for each in names} - set(self._tried))
            self._strangers = random.sample(untried, min(len(untried), _STRANGERS_A_LIST))
        return self._strangers.pop() if self._strangers else None

    async def _game_by(self, name: str, lacking: Counter[Shelf]) -> Game | None:
        try:
            speeds = [
                speed
                for speed, rating in _established(await self._account(name)).items()
                if shelf_for("chesscom", speed, rating) in lacking
            ]
            if not speeds:
                return None
            speed = random.choice(speeds)
            games = await self._site.ask_when_free(
                lambda site: site.recent_games(name, _GAMES_A_PLAYER, speed)
            )
            # A few time controls have another speed here than on Chess.com.
            games = [each for each in games if each.speed == speed and not flaw_in(each)]
            games = [each for each in games if _opponent(each, name) not in self._tried]
            for each in games:
                self._leads[shelf_of(each)].append(_opponent(each, name))
            game = next((each for each in games if shelf_of(each) in lacking), None)
            if game is None:
                return None
            self._tried.append(opponent := _opponent(game, name))
            return game if speed in _established(await self._account(opponent)) else None
        except InputError:  # A closed or renamed account.
            return None

    async def _account(self, name: str) -> Account:
        return await self._site.ask_when_free(lambda site: site.account(name))


def _established(account: Account) -> dict[Speed, int]:
    """A game's own record does not say whether its ratings were provisional."""
    return {speed: each.rating for speed, each in account.standings.items() if not each.provisional}


def _opponent(game: Game, name: str) -> str:
    white, black = ((each.name or "").lower() for each in (game.white, game.black))
    return black if white == name else white
