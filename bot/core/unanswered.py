"""Keeps each request until it is answered, so that a restart still answers it."""

from contextlib import suppress
from dataclasses import dataclass

from bot.core.storage import requests
from bot.core.storage.database import Database, StorageError
from games.errors import ServiceError

_MOST_RESUMES = 3


@dataclass(frozen=True)
class Resumed:
    """`address` and `content` are as the front end wrote them."""

    address: str
    content: str
    restarts: int

    def check_worth_trying(self) -> None:
        """It may be what keeps stopping the bot."""
        if self.restarts > _MOST_RESUMES:
            raise ServiceError("I was restarted several times over that request, so I gave up.")


class Unanswered:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._answered: set[int] = set()

    async def keep(self, request: int, member: int, address: str, content: str) -> None:
        # With a full disk the answer can still be given; it just would not outlive a restart.
        with suppress(StorageError):
            await self._database.run(requests.save, request, member, address, content)

    async def note_answered(self, request: int) -> None:
        self._answered.add(request)
        await self.forget_answered()

    async def forget_answered(self) -> None:
        """One that cannot be deleted now is tried again, or the next start would answer it."""
        with suppress(StorageError):
            for request in list(self._answered):
                await self._database.run(requests.finish, request)
                self._answered.discard(request)

    async def resume(self) -> list[Resumed]:
        return [Resumed(*row) for row in await self._database.run(requests.resume)]
