"""Runs the live shows: the host's acts, Twitch's guesses, and telling the pages of changes."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.rounds.guesses import Guess
from bot.rounds.options import Options
from bot.rounds.show import Show
from bot.service import rounds, shows
from bot.service.pool_stocker import PoolStocker
from bot.service.transactions import Transactions
from bot.show.scene import Json, scene
from bot.show.twitch import Chat
from bot.storage.database import Connection, StorageError
from games.errors import InputError

log = logging.getLogger(__name__)
_GATHER_SECONDS = 0.1


class Director:
    def __init__(
        self,
        transactions: Transactions,
        stocker: PoolStocker,
        twitch_url: str,
        clock: Callable[[], float],
    ) -> None:
        self._run, self._stocker = transactions.run, stocker
        self._twitch_url, self.clock = twitch_url, clock
        self._chats: dict[int, tuple[Chat, asyncio.Task[None]]] = {}
        self._on_air: dict[int, tuple[str, int]] = {}
        self._unsaved: defaultdict[int, list[tuple[float, Guess]]] = defaultdict(list)
        self._has_news = asyncio.Event()
        # A page takes this event, reads the scene, then waits on it. Each change sets a new one.
        self.changed = asyncio.Event()
        transactions.listeners.append(self._has_news.set)

    async def start(
        self,
        guild: int,
        channel: int | None,
        host: int | None,
        options: Options,
        twitch: str | None,
        delay: int,
    ) -> Show:
        def begin(db: Connection) -> Show:
            shows.start(db, guild, channel, host, options, self.clock())
            return shows.set_twitch(db, guild, twitch, delay)

        return await self._stocker.with_a_game(lambda: self._run(begin))

    async def act(self, key: str, round_id: int, action: str, value: int) -> None:
        await self._save()

        async def act() -> None:
            await self._run(shows.act, key, round_id, action, value, self.clock())

        await (self._stocker.with_a_game(act) if action == "next" else act())
        await self._follow_shows()
        self._tell_pages()

    async def scene(self, key: str, *, as_host: bool) -> Json:
        show, round_, stage = await self._run(shows.on_air, key, as_host=as_host)
        chat = self._chats.get(show.guild)
        return scene(show, round_, stage) | {"twitchConnected": bool(chat and chat[0].connected)}

    async def run(self) -> None:
        try:
            while True:
                self._has_news.clear()
                try:
                    await self._save()
                    await self._follow_shows()
                except StorageError as error:
                    log.error("%s", error)
                self._tell_pages()
                await asyncio.sleep(_GATHER_SECONDS)
                await self._has_news.wait()
        finally:
            for _, task in self._chats.values():
                task.cancel()
            await asyncio.gather(
                *(task for _, task in self._chats.values()), return_exceptions=True
            )
            with suppress(StorageError):
                await self._save()

    def _tell_pages(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    async def _save(self) -> None:
        """Chat's guesses are stored in batches, since each commit waits for the disk."""
        while self._unsaved:
            round_id, timed = self._unsaved.popitem()
            try:
                with suppress(InputError):
                    await self._run(rounds.guess_from_outside, round_id, timed)
            except StorageError:
                self._unsaved[round_id][:0] = timed
                raise

    async def _follow_shows(self) -> None:
        self._on_air = await self._run(shows.on_twitch)
        for guild, (chat, task) in list(self._chats.items()):
            if guild not in self._on_air or self._on_air[guild][0] != chat.channel:
                task.cancel()
                del self._chats[guild]
        for guild in self._on_air.keys() - self._chats.keys():
            hear = partial(self._hear, guild)
            chat = Chat(self._twitch_url, self._on_air[guild][0], hear, self._has_news.set)
            self._chats[guild] = chat, asyncio.create_task(chat.run())

    def _hear(self, guild: int, guess: Guess) -> None:
        if guild in self._on_air:
            self._unsaved[self._on_air[guild][1]].append((self.clock(), guess))
            self._has_news.set()
