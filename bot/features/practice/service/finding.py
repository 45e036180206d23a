"""Finds drills in a member's last games, behind the sitting that is waiting for them."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.core.app import App
from bot.core.fair_queue import BACKGROUND
from bot.features.accounts import service as accounts
from bot.features.accounts.service import Handle
from bot.features.players.service import profiles
from bot.features.players.service.surveys import Run, Surveys, runner
from bot.features.practice import store
from bot.features.practice.rules import SITTING
from bot.features.practice.service.choosing import drills_of
from games.errors import InputError, ServiceError
from games.game import Game

log = logging.getLogger(__name__)
# The sites are asked about one member at most this often.
_REST_SECONDS = 120
_MOST_AT_ONCE = 100


@dataclass
class Search:
    """`news` is set at each drill found, and at the end."""

    began: float
    handles: Sequence[Handle]
    news: asyncio.Event = field(default_factory=asyncio.Event)
    is_over: bool = False
    found: int = 0
    failure: InputError | ServiceError | None = None


class DrillFinder:
    """A search that a restart cuts short goes on at the next sitting, from the game it was at."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._searches: dict[int, Search] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        try:
            await asyncio.Future()
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    def search_of(self, member: int) -> Search | None:
        return self._searches.get(member)

    async def look_for_more(self, member: int) -> None:
        handles, now = await self._app.run(accounts.linked, member), self._app.clock()
        if (last := self._searches.get(member)) and last.is_over:
            is_stale = last.failure or now - last.began > _REST_SECONDS
            if is_stale or last.handles != handles:
                self._let_go(member, last)
        if handles and member not in self._searches:
            search = self._searches[member] = Search(now, handles)
            task = asyncio.create_task(self._search(member, search))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _search(self, member: int, search: Search) -> None:
        try:
            if len(self._tasks) > _MOST_AT_ONCE:
                raise ServiceError("I am looking through many games just now. Try again soon.")
            for handle in search.handles:
                await self._search_account(member, handle, search)
        except (InputError, ServiceError) as error:
            search.failure = error
        except Exception:
            log.exception("Looking for drills failed.")
            search.failure = ServiceError("I could not look through your games. Try again.")
        finally:
            search.is_over = True
            search.news.set()
            asyncio.get_running_loop().call_later(_REST_SECONDS, self._let_go, member, search)

    def _let_go(self, member: int, search: Search) -> None:
        """It holds the member's account names."""
        if self._searches.get(member) is search:
            del self._searches[member]

    async def _search_account(self, member: int, handle: Handle, search: Search) -> None:
        app = self._app
        try:
            sample = await profiles.fetch(app.finder.sites, handle, None, profiles.PROFILE_GAMES)
        except (InputError, ServiceError) as error:
            # Their other account may still have games.
            search.failure = error
            return
        done = await app.run(store.drilled_games, member)
        for game, side in sample.games:
            if game.fingerprint not in done and not await app.is_secret(game, member):
                # Once a sitting's worth is found, the rest can wait for other members.
                run = runner(app.jobs, member if search.found < SITTING else BACKGROUND)
                await self._search_game(member, game, side, run, search)

    async def _search_game(
        self, member: int, game: Game, side: bool, run: Run, search: Search
    ) -> None:
        app = self._app
        showing = await Surveys(app.cache, app.jobs.workers, run).for_drills(game, side)
        async for drill in drills_of(showing.lapses, run):
            await app.run(store.add_drill, member, drill, game, is_own=True)
            search.found += 1
            search.news.set()
        await app.run(store.note_drilled, member, game.fingerprint)
