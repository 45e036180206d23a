"""The work behind `guess`."""

import asyncio
import json
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from bot.core.finding import Candidate
from bot.core.storage.cache import DAY
from bot.features.accounts.service import Handle, side_of
from bot.features.analysis.messages import card_wording
from bot.features.analysis.messages.accuracy_wording import PLAIN, accuracy_review
from bot.features.analysis.messages.annotated_pgn import annotated_pgn
from bot.features.analysis.messages.review_wording import review_lines
from bot.features.analysis.terminal.json_output import report_json
from bot.terminal.running import aside, services
from bot.terminal.sources import open_source
from games.errors import InputError
from games.links import checked_name
from games.pgn.splitting import scoresheets
from models.rating.scales import Scale
from workers.jobs import Scored, ScoreJob
from workers.wording.review import story_text

_CHESSCOM_NAME = "the terminal's Chess.com name"


@dataclass(frozen=True)
class GuessRun:
    source: str
    as_json: bool
    every_game: bool
    number: int
    card: Path | None
    engine: bool
    scale: Scale | None
    user: str | None
    accuracy: bool
    power: float
    review: bool
    pgn: Path | None


@dataclass(frozen=True)
class _Answer:
    """`side` is that of the player whom `--user` names."""

    scored: Scored
    side: bool | None


async def score_games(run: GuessRun) -> None:
    source = open_source(run.source)
    async with services() as (finder, workers):
        cache = finder.cache
        known = checked_name(run.user) if run.user else await cache.get(_CHESSCOM_NAME)
        names = [known] if known else []
        found: Iterator[Candidate]
        found = (
            iter(await finder.candidates(source))
            if isinstance(source, str)
            else scoresheets(source)
        )

        async def score(candidate: Candidate) -> _Answer:
            game, name = await finder.resolve(candidate, names)
            if name and run.user:
                await cache.put(_CHESSCOM_NAME, name, 365 * DAY)
            side = side_of([Handle(game.site or "lichess", each) for each in names], game)
            job = ScoreJob(
                game=game,
                scale=run.scale,
                engine=run.engine,
                card=bool(run.card),
                better_moves=run.accuracy or run.as_json,
                power=run.power,
                moments=not run.as_json,
                review=run.review or bool(run.pgn),
                flipped=side is False,
                side=side,
            )
            return _Answer(await workers.run(job), side)

        if run.every_game:
            await _score_all(run, found, score, 2 * workers.slots)
            return
        chosen = next(islice(found, run.number - 1, None), None)
        if chosen is None:
            raise InputError(f"There is no game {run.number}: the input holds fewer.")
        if next(found, None) is not None or run.number > 1:
            aside(f"This is game {run.number} of more than one game. Use --game N or --all.")
        _show(await score(chosen), run)


async def _score_all(
    run: GuessRun,
    found: Iterator[Candidate],
    score: Callable[[Candidate], Coroutine[None, None, _Answer]],
    ahead: int,
) -> None:
    """Scores a few games ahead, and prints in order."""
    pending: asyncio.Queue[asyncio.Task[_Answer] | None] = asyncio.Queue(ahead)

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
                _show(await task, _numbered(run, number))
            except InputError as error:
                refused += 1
                if run.as_json:
                    print(json.dumps({"error": str(error)}), flush=True)
                else:
                    aside(f"Game {number}: {error}")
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


def _numbered(run: GuessRun, number: int) -> GuessRun:
    card, pgn = (each and each.with_stem(f"{each.stem}-{number}") for each in (run.card, run.pgn))
    return replace(run, card=card, pgn=pgn)


def _show(answer: _Answer, run: GuessRun) -> None:
    scored, side = answer.scored, answer.side
    report, card = scored.report, run.card
    if run.pgn:
        run.pgn.write_text(annotated_pgn(report), encoding="utf-8")
    if card and scored.card:
        card.write_bytes(scored.card)
    if run.as_json:
        print(json.dumps(report_json(report, run.power, review=run.review, side=side)), flush=True)
        return
    real = card_wording.real_ratings(report)
    extras = [
        card_wording.by_phase(report),
        real and f"Real ratings: {real}",
        card and f"Card: {card}",
    ]
    if run.accuracy and report.accuracy:
        extras[0] = "\n".join(["", *accuracy_review(report, PLAIN), ""])
    if run.review:
        extras[1:1] = ["\n".join(["", *review_lines(report, side), ""])]
    else:
        extras[1:1] = [story_text(report), card_wording.turning_point(report)]
    print(
        *card_wording.summary(report),
        *filter(None, extras),
        sep="\n",
        end="\n\n" if run.every_game else "\n",
        flush=True,
    )
