"""Works a member's request through to its answer. It is stored, so a restart still answers it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import discord
from discord.ext import commands
from prometheus_client import Counter, Histogram
from pydantic import TypeAdapter, ValidationError

from bot.core.readers import Reader
from bot.core.storage.askers import act_for
from bot.core.unanswered import Resumed
from bot.discord.errors import RefusedError, sentence_for
from bot.discord.outages import FAILURES
from bot.discord.replies import Address, Answer, Reply
from bot.discord.requests import Request
from games.errors import InputError, ServiceError

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot


log = logging.getLogger(__name__)
ReadRequest = Callable[[], Awaitable[Request]]
_Request = TypeVar("_Request", bound=Request)
# Takes word of how far a long job has come.
Tell = Callable[[str], None]
AnswerTo = Callable[["GuesseloBot", _Request, Address, Tell], Awaitable[Answer]]
_ADDRESS = TypeAdapter(Address)
_PROGRESS_SECONDS = 4
_OUTCOMES = {InputError: "refused", RefusedError: "refused", ServiceError: "unavailable"}
_ANSWERS = Counter("guesselo_answers", "Commands answered, by outcome.", ["outcome"])
_SECONDS = Histogram("guesselo_answer_seconds", "Time from a command to its answer.")


@dataclass(frozen=True)
class IsMeant:
    """A hook: whether an unaddressed request of that kind was meant for the bot after all."""

    kind: type[Request]
    check: Callable[["GuesseloBot", Reader, Any], Awaitable[bool]]


class Answering:
    def __init__(self, bot: "GuesseloBot") -> None:
        self._bot, self._app = bot, bot.app
        self._answers = {kind: to for each in bot.app.features for kind, to in each.answers.items()}

    async def answer_message(self, message: discord.Message, read: ReadRequest) -> None:
        async def acknowledge_and_read() -> Request:
            # Only a request that was let in shows typing, and it does not wait for that.
            typing.append(asyncio.create_task(_show_typing(message.channel)))
            return await read()

        typing: list[asyncio.Task[None]] = []
        await self._answer(Reply(self._bot, Address.of(message)), acknowledge_and_read)
        await asyncio.gather(*typing)

    async def answer_interaction(
        self, interaction: discord.Interaction, read: ReadRequest, *, ephemeral: bool = False
    ) -> None:
        reply = Reply(self._bot, Address.of(interaction))
        reply.acknowledge(interaction, ephemeral=ephemeral)
        await self._answer(reply, read)

    async def answer_if_meant(self, reply: Reply, paste: Request) -> None:
        """Until it is seen to be meant for the bot, even a refusal is silent."""

        async def read() -> Request:
            if channel := self._bot.get_channel(address.channel):
                self._bot.check_place("", self._bot.get_guild(address.guild or 0), channel)
            return paste

        app, address, is_meant = self._app, reply.address, False
        with suppress(InputError, ServiceError), app.admission.admit(address.member, address.guild):
            await self._store(address, paste)
            async with app.readers.reading_for(address.member) as reader:
                hooks = app.features.hooks(IsMeant)
                check = next(each.check for each in hooks if isinstance(paste, each.kind))
                is_meant = await check(self._bot, reader, paste)
        if is_meant:
            await self._answer(reply, read)
        else:
            await app.unanswered.note_answered(address.id)

    async def resume(self, unanswered: list[Resumed]) -> None:
        await asyncio.gather(*map(self._resume, unanswered), return_exceptions=True)

    async def _resume(self, resumed: Resumed) -> None:
        async def read() -> Request:
            resumed.check_worth_trying()
            return self._stored(resumed.content)

        address = _ADDRESS.validate_json(resumed.address)
        act_for(address.member, before_this_run=True)
        self._bot.hold_shutdown()
        reply, request = Reply(self._bot, address, may_be_posted=True), None
        with suppress(
            ServiceError, ValidationError, KeyError
        ):  # Each is told when it is read again.
            request = await read()
        if request and request.is_unaddressed:
            await self.answer_if_meant(reply, request)
        else:
            await self._answer(reply, read)

    async def _answer(self, reply: Reply, read: ReadRequest) -> None:
        self._bot.hold_shutdown()
        address, began = reply.address, time.monotonic()
        try:
            with self._app.admission.admit(address.member, address.guild):
                answer, outcome = await self._work(reply, await read()), "done"
        except Exception as error:
            answer = Answer(sentence_for(error))
            outcome = next(
                (name for kind, name in _OUTCOMES.items() if isinstance(error, kind)), "bug"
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

    async def _answer_to(self, request: Request, address: Address, tell: Tell) -> Answer:
        return await self._answers[type(request)](self._bot, request, address, tell)

    def _stored(self, content: str) -> Request:
        kinds = {each.model_fields["kind"].default: each for each in self._answers}
        return kinds[Request.model_validate_json(content).kind].model_validate_json(content)


class Resuming(commands.Cog):
    def __init__(self, bot: "GuesseloBot") -> None:
        self.bot = bot
        self._has_resumed = False

    async def cog_unload(self) -> None:
        await self.bot.app.unanswered.forget_answered()

    @commands.Cog.listener()
    async def on_connect(self) -> None:
        # Before any new command is stored, and once only, though the gateway may reconnect.
        if not self._has_resumed:
            self._has_resumed = True
            unanswered = await self.bot.app.unanswered.resume()
            await self.bot.wait_until_ready()
            await Answering(self.bot).resume(unanswered)


async def _show_typing(channel: discord.abc.Messageable) -> None:
    with suppress(*FAILURES):
        await channel.typing()
