"""Runs the live shows: the host's acts, Twitch's guesses, and telling the pages of changes."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.core.storage.database import Connection, StorageError
from bot.core.transactions import Transactions
from bot.core.waiting import until_set
from bot.core.words import printable
from bot.features.pool.service.pool_stocker import PoolStocker
from bot.features.rounds.rules.guesses import Guess
from bot.features.servers.rules.options import Options
from bot.features.shows.pages.chat_guesses import guess_in
from bot.features.shows.pages.scene import Json, scene
from bot.features.shows.pages.twitch import Chat, Message
from bot.features.shows.rules import Show
from bot.features.shows.service import acts, shows
from bot.features.shows.service import stage as stage_service
from games.errors import InputError

log = logging.getLogger(__name__)
_GATHER_SECONDS = 0.1
_LONGEST_LINE = 80
# The final standings stay on air, and moderators may yet ban a name in them.
_LINGER_SECONDS = 600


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
        self._last_heard: dict[int, tuple[float, Message]] = {}
        self._on_air: dict[int, tuple[str, int]] = {}
        self._unsaved: defaultdict[tuple[str, int], list[tuple[float, Guess]]] = defaultdict(list)
        self._banned: list[tuple[int, int]] = []
        self._last_on_air: dict[int, float] = {}
        # By link, with its server. Chat's talk changes nothing stored, so it rebuilds no scene.
        self._scenes: dict[tuple[str, bool], tuple[int | None, Json]] = {}
        self._has_news = asyncio.Event()
        # A page takes this event, reads the scene, then waits on it. Each change sets a new one.
        self.changed = asyncio.Event()
        # What is stored may be the last show, under other keys, so no page is told of it.
        self.is_getting_ready = False
        transactions.listeners.append(self._note_change)

    def be_ready(self) -> None:
        self.is_getting_ready = False
        self._note_change()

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
        if self.is_getting_ready:
            raise InputError("The show is still getting ready.")
        await self._save()

        async def act() -> None:
            await self._run(acts.act, key, round_id, action, value, self.clock())

        await (self._stocker.with_a_game(act) if action in acts.DRAWING_A_GAME else act())
        await self._follow_shows()
        self._tell_pages()

    async def scene(self, key: str, *, as_host: bool) -> Json:
        if self.is_getting_ready:
            return scene(None) | {"state": "waiting", "twitchConnected": False}
        scenes = self._scenes  # If a change comes meanwhile, what is read here is not kept.
        if (key, as_host) not in scenes:
            stage = await self._run(stage_service.on_air, key, as_host=as_host)
            scenes[key, as_host] = stage.show.guild if stage else None, scene(stage)
        guild, stored = scenes[key, as_host]
        if guild is None or guild not in self._chats or guild not in self._on_air:
            return stored | {"twitchConnected": False}
        live = {"twitchConnected": self._chats[guild][0].status == "joined"}
        return stored | live | ({"chat": self._chat_news(guild)} if as_host else {})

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
                await until_set(self._has_news, _LINGER_SECONDS)
        finally:
            for _, task in self._chats.values():
                task.cancel()
            await asyncio.gather(
                *(task for _, task in self._chats.values()), return_exceptions=True
            )
            with suppress(StorageError):
                await self._save()

    def _note_change(self) -> None:
        self._scenes = {}
        self._has_news.set()

    def _tell_pages(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def _chat_news(self, guild: int) -> Json:
        chat, last = self._chats[guild][0], None
        if guild in self._last_heard:
            at, message = self._last_heard[guild]
            text = printable(message.text)[:_LONGEST_LINE]
            last = {"at": at, "name": printable(message.name), "text": text}
        return {"status": chat.status, "notice": chat.notice, "last": last}

    async def _save(self) -> None:
        """Chat's guesses are stored in batches, since each commit waits for the disk."""
        while self._unsaved:
            (channel, round_id), timed = self._unsaved.popitem()
            try:
                with suppress(InputError):
                    await self._run(shows.guess_from_chat, channel, round_id, timed)
            except StorageError:
                self._unsaved[channel, round_id][:0] = timed
                raise
        for ban in list(self._banned):
            await self._run(shows.hide_viewer, *ban)
            with suppress(ValueError):  # The host's act may have saved it meanwhile.
                self._banned.remove(ban)

    async def _follow_shows(self) -> None:
        was_on_air, self._on_air = self._on_air, await self._run(shows.on_twitch)
        self._last_on_air |= dict.fromkeys(was_on_air | self._on_air, self.clock())
        for guild, (chat, task) in list(self._chats.items()):
            has_moved = guild in self._on_air and self._on_air[guild][0] != chat.channel
            if has_moved or self.clock() - self._last_on_air[guild] > _LINGER_SECONDS:
                task.cancel()
                del self._chats[guild]
                self._last_heard.pop(guild, None)
        for guild in self._on_air.keys() - self._chats.keys():
            hear, ban = partial(self._hear, guild), partial(self._note_ban, guild)
            chat = Chat(self._twitch_url, self._on_air[guild][0], hear, ban, self._has_news.set)
            self._chats[guild] = chat, asyncio.create_task(chat.run())

    def _hear(self, guild: int, message: Message) -> None:
        if guild not in self._on_air:
            return
        self._last_heard[guild] = self.clock(), message
        if value := guess_in(message.text):
            guess = Guess("twitch", message.viewer, message.name, value)
            self._unsaved[self._chats[guild][0].channel, self._on_air[guild][1]].append(
                (self.clock(), guess)
            )
        self._has_news.set()

    def _note_ban(self, guild: int, viewer: int) -> None:
        self._banned.append((guild, viewer))
        if guild in self._last_heard and self._last_heard[guild][1].viewer == viewer:
            del self._last_heard[guild]
        self._has_news.set()
