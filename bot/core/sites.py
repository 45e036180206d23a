"""Lichess and Chess.com from the event loop: one thread a site, members before background work."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from bot.core.settings import Settings
from games.accounts import SiteClient
from games.chesscom import Chesscom
from games.errors import ServiceError
from games.game import Site
from games.http import SiteSession
from games.lichess import Lichess

_Client = TypeVar("_Client", Lichess, Chesscom)
_R = TypeVar("_R")


class SiteQueue(Generic[_Client]):
    def __init__(self, name: str, client: _Client, longest_wait: float) -> None:
        self._name, self._longest_wait = name, longest_wait
        self._client: _Client = client
        self._asked: set[asyncio.Future[Any]] = set()
        self._is_closed = False
        self._thread = ThreadPoolExecutor(1, name)
        self._free = asyncio.Event()
        self._free.set()

    async def ask(self, request: Callable[[_Client], _R]) -> _R:
        if self._is_closed:
            raise asyncio.CancelledError
        reply = asyncio.get_running_loop().run_in_executor(self._thread, request, self._client)
        self._asked.add(reply)
        self._free.clear()
        try:
            async with asyncio.timeout(self._longest_wait):
                return await reply
        except TimeoutError:
            raise ServiceError(f"{self._name} is slow to answer. Try again shortly.") from None
        finally:
            self._asked.remove(reply)
            if not self._asked:
                self._free.set()

    async def ask_when_free(self, request: Callable[[_Client], _R]) -> _R:
        while self._asked:
            await self._free.wait()
        return await self.ask(request)

    def close(self) -> None:
        """Whoever waits is cancelled, not failed, so a stored request is taken up again."""
        self._is_closed = True
        for reply in self._asked:
            reply.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._client.session.close()


def site_clients(settings: Settings) -> tuple[Lichess, Chesscom]:
    contact, timeout = settings.guesselo_contact, settings.guesselo_timeout
    token = settings.lichess_token.get_secret_value() if settings.lichess_token else None
    return (
        Lichess(SiteSession("Lichess", contact, timeout), settings.lichess_url, token),
        Chesscom(SiteSession("Chess.com", contact, timeout), settings.chesscom_url),
    )


class Sites:
    def __init__(self, settings: Settings) -> None:
        (lichess, chesscom), timeout = site_clients(settings), settings.guesselo_timeout
        self.lichess = SiteQueue("Lichess", lichess, 6 * timeout)
        self.chesscom = SiteQueue("Chess.com", chesscom, 6 * timeout)

    async def ask(self, site: Site, request: Callable[[SiteClient], _R]) -> _R:
        return await (
            self.lichess.ask(request) if site == "lichess" else self.chesscom.ask(request)
        )

    def close(self) -> None:
        self.lichess.close()
        self.chesscom.close()
