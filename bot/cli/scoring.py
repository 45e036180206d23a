"""The work behind `guess` and `profile`."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from bot import wording
from bot.accuracy_wording import PLAIN, accuracy_review
from bot.cli.json_output import report_json
from bot.cli.sources import games_in, open_source
from bot.service import profiles
from bot.service.finding import Candidate, Finder
from bot.service.job_queue import workers_for
from bot.settings import load_settings
from bot.storage.cache import DAY, Cache
from bot.storage.database import Database
from games.errors import InputError
from games.game import Site, Speed
from games.links import checked_name
from games.pgn.splitting import scoresheets
from models.board.sparing import sparing_compiler
from workers.jobs import Profiled, ProfileJob, Scored, ScoreJob, Workers

_CHESSCOM_NAME = "the terminal's Chess.com name"


@dataclass(frozen=True)
class GuessRun:
    source: str
    as_json: bool
    every_game: bool
    number: int
    card: Path | None
    engine: bool
    scale: Site | None
    user: str | None
    accuracy: bool
    power: float


@asynccontextmanager
async def _services() -> AsyncIterator[tuple[Finder, Workers]]:
    settings = load_settings()
    with ExitStack() as stack:
        database = None
        with suppress(InputError):  # It only holds a cache here.
            database = stack.enter_context(closing(Database(settings.database)))
        finder = stack.enter_context(closing(Finder(settings, Cache(database))))
        workers = workers_for(settings)
        try:
            yield finder, workers
        finally:
            await workers.close()


async def score_games(run: GuessRun) -> None:
    source = open_source(run.source)
    async with _services() as (finder, workers):
        cache = finder.cache
        known = checked_name(run.user) if run.user else await cache.get(_CHESSCOM_NAME)
        names = [known] if known else []
        found: Iterator[Candidate]
        found = (
            iter(await finder.candidates(source))
            if isinstance(source, str)
            else scoresheets(source)
        )

        async def score(candidate: Candidate) -> Scored:
            game, name = await finder.resolve(candidate, names)
            if name and run.user:
                await cache.put(_CHESSCOM_NAME, name, 365 * DAY)
            job = ScoreJob(
                game=game,
                scale=run.scale,
                engine=run.engine,
                card=bool(run.card),
                better_moves=run.accuracy or run.as_json,
                power=run.power,
            )
            outcome = await workers.run(job)
            assert isinstance(outcome, Scored)
            return outcome

        if run.every_game:
            await _score_all(run, found, score, 2 * workers.slots)
            return
        chosen = next(islice(found, run.number - 1, None), None)
        if chosen is None:
            raise InputError(f"There is no game {run.number}: the input holds fewer.")
        if next(found, None) is not None or run.number > 1:
            _aside(f"This is game {run.number} of more than one game. Use --game N or --all.")
        with sparing_compiler():
            _show(await score(chosen), run, run.card)


async def _score_all(
    run: GuessRun,
    found: Iterator[Candidate],
    score: Callable[[Candidate], Coroutine[None, None, Scored]],
    ahead: int,
) -> None:
    """Scores a few games ahead, and prints in order."""
    pending: asyncio.Queue[asyncio.Task[Scored] | None] = asyncio.Queue(ahead)

    async def feed() -> None:
        try:
            while (candidate := await asyncio.to_thread(next, found, None)) is not None:
                await pending.put(asyncio.create_task(score(candidate)))
        except (InputError, OSError):
            await pending.put(None)
            raise
        await pending.put(None)

    feeder, number, refused = asyncio.create_task(feed()), 0, 0
    try:
        while task := await pending.get():
            number += 1
            try:
                _show(await task, run, run.card and run.card.with_stem(f"{run.card.stem}-{number}"))
            except InputError as error:
                refused += 1
                if run.as_json:
                    print(json.dumps({"error": str(error)}), flush=True)
                else:
                    _aside(f"Game {number}: {error}")
        await feeder
    finally:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        while not pending.empty():
            others |= set(filter(None, [pending.get_nowait()]))
        for other in others:
            other.cancel()
        await asyncio.gather(*others, return_exceptions=True)
    if refused == number:
        raise InputError("None of the games could be scored.")


def _show(scored: Scored, run: GuessRun, card: Path | None) -> None:
    report = scored.report
    if card and scored.card:
        card.write_bytes(scored.card)
    if run.as_json:
        print(json.dumps(report_json(report, run.power)), flush=True)
        return
    real = wording.real_ratings(report)
    extras = [wording.by_phase(report), real and f"Real ratings: {real}", card and f"Card: {card}"]
    if run.accuracy and report.accuracy:
        extras[0] = "\n".join(["", *accuracy_review(report, PLAIN), ""])
    print(
        *wording.summary(report),
        *filter(None, extras),
        sep="\n",
        end="\n\n" if run.every_game else "\n",
        flush=True,
    )


def _aside(sentence: str) -> None:
    print(wording.printable(sentence), file=sys.stderr)


async def score_profile(
    player: str, file: Path | None, speed: Speed | None, scale: Site | None, *, as_json: bool
) -> None:
    async with _services() as (finder, workers):
        if file:
            skipped: list[InputError] = []
            sample = profiles.from_games(games_in(file, skipped, player), player, speed)
            if skipped:
                _aside(f"Skipped {wording.counted(len(skipped), 'game')}. The first: {skipped[0]}")
        else:
            sample = await finder.sites.lichess.ask(
                lambda site: profiles.from_lichess(site, player, speed)
            )
        result = await workers.run(ProfileJob(games=sample.games, scale=scale))
    assert isinstance(result, Profiled)
    if as_json:
        figures = {"scale": result.scale, "rating": asdict(result.rating), "actual": result.actual}
        print(json.dumps({"games": len(sample.games), **figures, "speed": sample.speed}))
    else:
        print(*wording.profile(sample, result), sep="\n")
