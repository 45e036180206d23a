"""What each game says about a player, worked out once and then kept."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

import chess
from pydantic import ValidationError

from bot.core.job_queue import JobQueue
from bot.core.storage.cache import DAY, Cache
from bot.features.players.store import SURVEYS
from games.errors import ServiceError
from games.game import Game, Player
from models.practice.showing import Showing
from workers.jobs import Job, OutcomeT, Surveyed, SurveyJob, Workers

_KEPT_SECONDS = 60 * DAY


class Run(Protocol):
    async def __call__(self, job: Job[OutcomeT], /) -> OutcomeT: ...


def runner(jobs: JobQueue, member: int) -> Run:
    """In that member's turn."""

    async def run(job: Job[OutcomeT], /) -> OutcomeT:
        return await jobs.run(job, member)

    return run


class Surveys:
    def __init__(self, cache: Cache, workers: Workers, run: Run, *, engine: bool = True) -> None:
        self._cache, self._workers, self._run, self._engine = cache, workers, run, engine

    async def of(
        self, game: Game, side: chess.Color, level: int | None = None, ply: int | None = None
    ) -> Showing:
        """`level` is the player's Lichess rating, for a game that lists none."""
        return (await self._surveyed(game, side, level, ply)).showing

    async def for_drills(self, game: Game, side: chess.Color) -> Showing:
        """A game is searched for drills only once, so part of a survey will not do."""
        outcome = await self._surveyed(game, side, None, None)
        if not (outcome.is_whole and outcome.showing.has_evals):
            raise ServiceError("Drills need Stockfish, which is not installed or did not finish.")
        return outcome.showing

    async def _surveyed(
        self, game: Game, side: chess.Color, level: int | None, ply: int | None
    ) -> Surveyed:
        level = None if game.player(side).rating else level
        job = SurveyJob(game=_nameless(game), side=side, level=level, engine=self._engine, ply=ply)
        key = hashlib.sha256(job.model_dump_json().encode()).hexdigest()
        for fingerprint in self._workers.fingerprints:
            if kept := await self._cache.get(f"{fingerprint} {key}", SURVEYS):
                with suppress(ValidationError):
                    return Surveyed.model_validate_json(kept)
        outcome = await self._run(job)
        if outcome.is_whole:
            value = outcome.model_dump_json(exclude_defaults=True)
            await self._cache.put(f"{outcome.fingerprint} {key}", value, _KEPT_SECONDS, SURVEYS)
        return outcome


def _nameless(game: Game) -> Game:
    """So that the key does not tell whose progress was asked for."""
    white, black = (Player(rating=game.player(color).rating) for color in chess.COLORS)
    return replace(game, white=white, black=black, lichess_id=None, chesscom_path=None, occasion=())
