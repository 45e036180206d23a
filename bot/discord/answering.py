"""Works a member's request through to its answer. It is stored, so a restart still answers it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from prometheus_client import Counter, Histogram
from pydantic import TypeAdapter

from bot import wording
from bot.accuracy_wording import Style, accuracy_review
from bot.discord.errors import sentence_for
from bot.discord.replies import Address, Answer, Reply
from bot.discord.requests import REQUESTS, GuessRequest, ProfileRequest, Request
from bot.discord.text import escape
from bot.service import profiles
from bot.service.finding import Found
from bot.service.predicting import predict
from bot.service.readers import Reader
from bot.storage import accounts, requests
from bot.storage.database import StorageError
from games.errors import InputError, ServiceError
from games.game import Site
from games.links import checked_name
from workers.drawing.odds import draw_odds
from workers.jobs import ProfileJob, Scored, ScoreJob
from workers.report import Report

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
        work, shown = asyncio.create_task(self._answer_to(request, address)), None
        try:
            while not (await asyncio.wait([work], timeout=_PROGRESS_SECONDS))[0]:
                place = self._app.jobs.queue.place(address.member)
                status = (
                    f"Waiting for a worker: number {place} in the queue…"
                    if place
                    else "Working on it…"
                )
                if status != shown:
                    shown = status
                    await reply.show_progress(status)
                    await self._store(address, request)
            return work.result()
        finally:
            work.cancel()

    async def _store(self, address: Address, request: Request) -> None:
        # With a full disk the answer can still be given; it just would not outlive a restart.
        with suppress(StorageError):
            saved = _ADDRESS.dump_json(address).decode(), request.model_dump_json()
            await self._app.database.run(requests.save, address.id, address.member, *saved)

    async def _answer_to(self, request: Request, address: Address) -> Answer:
        if isinstance(request, GuessRequest):
            return await self._guess(request, address)
        if isinstance(request, ProfileRequest):
            return await self._profile(request, address)
        forecast = await predict(
            self._app.finder.sites.lichess, request.white, request.black, request.speed
        )
        first, *rest = wording.forecast(forecast, escape)
        picture = await asyncio.to_thread(draw_odds, forecast)
        return Answer("\n".join([f"**{first}**", *rest]), picture, f"{first}.")

    async def _guess(self, request: GuessRequest, address: Address) -> Answer:
        found = await self.find(request, address.member)
        await self._app.check_not_secret(found.game, address.member)
        job = ScoreJob(
            game=found.game,
            scale=request.scale or self._scale(address),
            card=not request.accuracy,
            better_moves=request.accuracy,
        )
        scored = await self._app.jobs.score(job, address.member)
        # A round on this game may have begun meanwhile.
        await self._app.check_not_secret(found.game, address.member)
        answer = _accuracy_answer(scored.report) if request.accuracy else card_answer(scored)
        if found.total == 1:
            return answer
        other = found.number % found.total + 1
        note = f"This is game {found.number} of {found.total}. For another, add `game {other}`."
        return replace(answer, text=f"{answer.text}\n{note}")

    async def find(self, request: GuessRequest, member: int) -> Found:
        """Only for a member whose request has been admitted."""
        if request.last:
            return await self._latest(request, member)
        known = await self._app.database.run(accounts.accounts_of, member)
        # The word beside a link may be only "thanks", so the remembered name is tried too.
        names = [checked_name(request.user) if request.user else None, known.get("chesscom")]
        reader = self._app.readers.reader_for(member)
        found = await self._app.finder.find(
            reader, request.sources, request.number, list(filter(None, names))
        )
        if found.chesscom_name and found.chesscom_name != known.get("chesscom"):
            await self._remember(member, "chesscom", found.chesscom_name)
        return found

    async def _latest(self, request: GuessRequest, member: int) -> Found:
        known = await self._app.database.run(accounts.accounts_of, member)
        chosen = {site: name for site, name in known.items() if request.site in (None, site)}
        if request.user:
            site: Site = request.site or (
                "chesscom" if "chess.com" in request.user.lower() else "lichess"
            )
            chosen = {site: checked_name(request.user)}
        if not chosen:
            raise InputError(
                "Tell me your username once: guess last lichess NAME, or guess last chesscom NAME."
            )
        game = await self._app.finder.latest(chosen)
        for site in chosen if request.user else ():
            # A stray word after "last" must not replace the member's own name.
            if request.site or site not in known:
                await self._remember(member, site, chosen[site])
        return Found(game)

    async def _profile(self, request: ProfileRequest, address: Address) -> Answer:
        known = await self._app.database.run(accounts.accounts_of, address.member)
        user = request.user or known.get("lichess")
        if not user:
            raise InputError("Name a Lichess user, as in: profile NAME blitz.")
        lichess = self._app.finder.sites.lichess
        sample = await lichess.ask(lambda site: profiles.from_lichess(site, user, request.speed))
        job = ProfileJob(games=sample.games, scale=request.scale or self._scale(address))
        result = await self._app.jobs.run(job, address.member)
        return Answer("\n".join(wording.profile(sample, result, escape)))

    async def _remember(self, member: int, site: Site, name: str) -> None:
        with suppress(StorageError):
            await self._app.database.run(accounts.remember, member, site, name)

    def _scale(self, address: Address) -> Site | None:
        return self._bot.settings_for(self._bot.get_guild(address.guild or 0)).scale


def card_answer(scored: Scored) -> Answer:
    report = scored.report
    first, *rest = wording.summary(report, escape)
    lines = [f"**{first}**" if report.ratings else first, *rest]
    if phases := wording.by_phase(report):
        lines.append(phases)
    if real := wording.real_ratings(report):
        lines.append(f"Real ratings: ||{real}||")
    return Answer("\n".join(lines), scored.card, alt_text(report))


def _accuracy_answer(report: Report) -> Answer:
    style = Style(escape, lambda text: f"||{text}||", lambda text: f"**{text}**", "```\n{}\n```")
    notes = [note for note in report.notes if not note.startswith(("No rating", "The model"))]
    lines = [*accuracy_review(report, style), *notes]
    return Answer("\n".join(lines) or "That game is too short to measure its accuracy.")


def alt_text(report: Report) -> str:
    return "Rating card. " + ". ".join(line.rstrip(".") for line in wording.summary(report)) + "."
