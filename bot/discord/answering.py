"""Works a member's request through to its answer. It is stored, so a restart still answers it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import discord
from prometheus_client import Counter, Histogram
from pydantic import TypeAdapter

from bot.discord.errors import sentence_for
from bot.discord.game_answers import answer_guess, narrowed
from bot.discord.player_answers import answer_predict, answer_profile, answer_progress
from bot.discord.replies import DISCONNECTED, Address, Answer, Reply
from bot.discord.requests import (
    REQUESTS,
    GuessRequest,
    PredictRequest,
    ProfileRequest,
    ProgressRequest,
    Request,
)
from bot.service.readers import Reader
from bot.service.unanswered import Resumed
from bot.storage.askers import act_for
from games.errors import InputError, ServiceError

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot

log = logging.getLogger(__name__)
ReadRequest = Callable[[Reader], Awaitable[Request]]
_ADDRESS = TypeAdapter(Address)
_PROGRESS_SECONDS = 4
_ANSWERS = Counter("guesselo_answers", "Commands answered, by outcome.", ["outcome"])
_SECONDS = Histogram("guesselo_answer_seconds", "Time from a command to its answer.")


class Answering:
    def __init__(self, bot: "GuesseloBot") -> None:
        self._bot, self._app = bot, bot.app

    async def answer(self, address: Address, read_request: ReadRequest) -> None:
        self._bot.hold_shutdown()
        reply, began = Reply(self._bot, address), time.monotonic()
        try:
            with self._app.admission.admit(address.member, address.guild):
                async with self._app.readers.reading_for(address.member) as reader:
                    request = await narrowed(self._app, await read_request(reader), address.member)
                answer, outcome = await self._work(reply, request), "done"
        except Exception as error:
            answer = Answer(sentence_for(error))
            expected = {InputError: "refused", ServiceError: "unavailable"}
            outcome = next(
                (name for kind, name in expected.items() if isinstance(error, kind)), "bug"
            )
        if await reply.deliver(answer):
            await self._app.unanswered.note_answered(address.id)
        seconds = time.monotonic() - began
        _ANSWERS.labels(outcome).inc()
        _SECONDS.observe(seconds)
        log.info(
            "Answered.",
            extra={"outcome": outcome, "seconds": round(seconds, 3), "guild": address.guild},
        )

    async def answer_message(self, message: discord.Message, read: ReadRequest) -> None:
        async def acknowledge_and_read(reader: Reader) -> Request:
            # Only a request that was let in shows typing, and it does not wait for that.
            typing.append(asyncio.create_task(_show_typing(message.channel)))
            return await read(reader)

        typing: list[asyncio.Task[None]] = []
        await self.answer(Address.of(message), acknowledge_and_read)
        await asyncio.gather(*typing)

    async def answer_interaction(self, interaction: discord.Interaction, read: ReadRequest) -> None:
        with suppress(discord.NotFound):  # Expired already: the answer goes to the channel.
            await interaction.response.defer(thinking=True)
        await self.answer(Address.of(interaction), read)

    async def resume(self, unanswered: list[Resumed]) -> None:
        async def one(resumed: Resumed) -> None:
            async def read_request(_: Reader) -> Request:
                resumed.check_worth_trying()
                return REQUESTS.validate_json(resumed.content)

            address = _ADDRESS.validate_json(resumed.address)
            act_for(address.member, before_this_run=True)
            await self.answer(address, read_request)

        await asyncio.gather(*map(one, unanswered), return_exceptions=True)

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
        saved = _ADDRESS.dump_json(address).decode(), request.model_dump_json()
        await self._app.unanswered.keep(address.id, address.member, *saved)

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


async def _show_typing(channel: discord.abc.Messageable) -> None:
    with suppress(discord.HTTPException, *DISCONNECTED):
        await channel.typing()
