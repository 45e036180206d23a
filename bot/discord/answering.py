"""Works a member's request through to its answer. It is stored, so a restart still answers it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from prometheus_client import Counter, Histogram
from pydantic import TypeAdapter

from bot.discord.errors import sentence_for
from bot.discord.game_answers import answer_guess
from bot.discord.player_answers import answer_predict, answer_profile, answer_progress
from bot.discord.replies import Address, Answer, Reply
from bot.discord.requests import (
    REQUESTS,
    GuessRequest,
    PredictRequest,
    ProfileRequest,
    ProgressRequest,
    Request,
)
from bot.service.readers import Reader
from bot.storage import requests
from bot.storage.database import StorageError
from games.errors import InputError, ServiceError

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot

log = logging.getLogger(__name__)
ReadRequest = Callable[[Reader], Awaitable[Request]]
_ADDRESS = TypeAdapter(Address)
_PROGRESS_SECONDS = 4
_MOST_RESUMES = 3
_ANSWERS = Counter("guesselo_answers", "Commands answered, by outcome.", ["outcome"])
_SECONDS = Histogram("guesselo_answer_seconds", "Time from a command to its answer.")


class Answering:
    def __init__(self, bot: "GuesseloBot") -> None:
        self._bot, self._app = bot, bot.app
        self._answered: set[int] = set()

    async def answer(self, address: Address, read_request: ReadRequest) -> None:
        self._bot.hold_shutdown()
        reply, began = Reply(self._bot, address), time.monotonic()
        try:
            with self._app.admission.admit(address.member, address.guild):
                request = await read_request(self._app.readers.reader_for(address.member))
                answer, outcome = await self._work(reply, request), "done"
        except Exception as error:
            answer = Answer(sentence_for(error))
            expected = {InputError: "refused", ServiceError: "unavailable"}
            outcome = next(
                (name for kind, name in expected.items() if isinstance(error, kind)), "bug"
            )
        if await reply.deliver(answer):
            self._answered.add(address.id)
            await self.forget_answered()
        seconds = time.monotonic() - began
        _ANSWERS.labels(outcome).inc()
        _SECONDS.observe(seconds)
        log.info(
            "Answered.",
            extra={"outcome": outcome, "seconds": round(seconds, 3), "guild": address.guild},
        )

    async def forget_answered(self) -> None:
        """One that cannot be deleted now is tried again, or the next start would answer it."""
        with suppress(StorageError):
            for request_id in list(self._answered):
                await self._app.database.run(requests.finish, request_id)
                self._answered.discard(request_id)

    async def resume(self, unanswered: list[tuple[str, str, int]]) -> None:
        async def one(address: str, request: str, resumes: int) -> None:
            async def read_request(_: Reader) -> Request:
                if resumes > _MOST_RESUMES:
                    raise ServiceError(
                        "I was restarted several times over that request, so I gave up."
                    )
                return REQUESTS.validate_json(request)

            await self.answer(_ADDRESS.validate_json(address), read_request)

        await asyncio.gather(*(one(*each) for each in unanswered), return_exceptions=True)

    async def _work(self, reply: Reply, request: Request) -> Answer:
        address = reply.address
        await self._store(address, request)
        told: list[str] = []
        work, shown = asyncio.create_task(self._answer_to(request, address, told.append)), None
        try:
            while not (await asyncio.wait([work], timeout=_PROGRESS_SECONDS))[0]:
                status = told[-1] if told else self._standing_of(address.member)
                if status != shown:
                    shown = status
                    await reply.show_progress(status)
                    await self._store(address, request)
            return work.result()
        finally:
            work.cancel()

    def _standing_of(self, member: int) -> str:
        place = self._app.jobs.queue.place(member)
        return f"Waiting for a worker: number {place} in the queue…" if place else "Working on it…"

    async def _store(self, address: Address, request: Request) -> None:
        # With a full disk the answer can still be given; it just would not outlive a restart.
        with suppress(StorageError):
            saved = _ADDRESS.dump_json(address).decode(), request.model_dump_json()
            await self._app.database.run(requests.save, address.id, address.member, *saved)

    async def _answer_to(
        self, request: Request, address: Address, tell: Callable[[str], None]
    ) -> Answer:
        """`tell` takes word of how far a long job has come."""
        scale = self._bot.settings_for(self._bot.get_guild(address.guild or 0)).scale
        match request:
            case GuessRequest():
                return await answer_guess(self._app, request, address, scale)
            case ProfileRequest():
                return await answer_profile(self._app, request, address.member, scale)
            case ProgressRequest():
                return await answer_progress(self._app, request, address.member, scale, tell)
            case PredictRequest():
                return await answer_predict(self._app, request, address.member)
