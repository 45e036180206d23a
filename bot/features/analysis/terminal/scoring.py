"""The work behind `guess`."""

import asyncio
import json
import os
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import chess

from bot.core.finding import Candidate
from bot.core.storage.cache import DAY
from bot.features.analysis.messages import card_wording
from bot.features.analysis.messages.accuracy_wording import PLAIN, accuracy_review
from bot.features.analysis.messages.annotated_pgn import annotated_pgn
from bot.features.analysis.messages.review_wording import review_lines
from bot.features.analysis.terminal.json_output import report_json
from bot.features.analysis.terminal.pgn_file import is_the_input, pgn_writer
from bot.terminal.running import aside, services
from bot.terminal.sources import open_source, sheets_in
from games.errors import InputError
from games.game import Game
from games.links import checked_name, username
from games.names import NameSearch, same_name
from games.pgn import lines_of
from games.pgn.annotating import as_written, has_our_evals
from games.pgn.movetext import Scoresheet
from games.pgn.splitting import scoresheets, sheets_with_text
from models.scales import Scale
from workers.jobs import Scored, ScoreJob
from workers.wording.review import story_text

_CHESSCOM_NAME = "the terminal's Chess.com name"
_MOST_HELD = 1000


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

    @property
    def hands_the_file_back(self) -> bool:
        return bool(self.pgn and (self.every_game or is_the_input(self.pgn, self.source)))


@dataclass(frozen=True)
class _Answer:
    """`side` is that of the player whom `--user` names."""

    scored: Scored
    side: bool | None


async def score_games(run: GuessRun) -> None:
    source = open_source(run.source)
    async with services() as (finder, workers):
        cache = finder.cache
        known = run.user or await cache.get(_CHESSCOM_NAME)
        names = [name] if known and (name := username(known)) else []
        found: Iterator[Candidate]
        if isinstance(source, str):
            candidates = await finder.candidates(source)
            found = iter(candidates)
            if run.hands_the_file_back and all(isinstance(each, Scoresheet) for each in candidates):
                found = sheets_with_text(lines_of(source))
        else:
            found = (sheets_with_text if run.hands_the_file_back else scoresheets)(source)
        if run.user:
            found = _once_named_in(found, run.user, run)

        async def score(candidate: Candidate) -> _Answer:
            game, name = await finder.resolve(candidate, names)
            if name and run.user:
                await cache.put(_CHESSCOM_NAME, name, 365 * DAY)
            if run.engine and isinstance(candidate, Scoresheet) and has_our_evals(candidate):
                game = replace(game, evals=None)  # Or the review would rest on its own rounding.
            sides = (
                color
                for color in chess.COLORS
                for each in (known, *names)
                if same_name(game.player(color).name, each)
            )
            side = next(sides, None)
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
            with pgn_writer(run.pgn, run.source) as write:
                await _score_all(run, found, score, write, 2 * workers.slots)
            return
        chosen = next(islice(found, run.number - 1, None), None)
        if chosen is None:
            raise InputError(f"There is no game {run.number}: the input holds fewer.")
        if next(found, None) is not None or run.number > 1:
            if run.pgn and is_the_input(run.pgn, run.source):
                raise InputError("--pgn would leave only one of that file's games. Add --all.")
            aside(f"This is game {run.number} of more than one game. Use --game N or --all.")
        with pgn_writer(run.pgn, run.source) as write:
            _show(await score(chosen), chosen, run, write)


def _once_named_in(found: Iterator[Candidate], user: str, run: GuessRun) -> Iterator[Candidate]:
    """The same games, after making sure that one is the user's. A link's players are not known."""
    is_a_file = os.path.isfile(run.source)  # noqa: PTH113 - Path's raises for long text.
    search, seen = NameSearch(user), list[Candidate]()
    for candidate in found:
        if isinstance(candidate, Scoresheet):
            names = [candidate.tags.get(side) for side in ("white", "black")]
        elif isinstance(candidate, Game):
            names = [candidate.white.name, candidate.black.name]
        elif isinstance(candidate, InputError):
            names = []
        else:
            checked_name(user)
            return chain(seen, [candidate], found)
        # A file may be huge, so past its first games it is read again instead.
        if not is_a_file or len(seen) <= _MOST_HELD:
            seen.append(candidate)
        if search.is_among(names):
            break
    if search.others:
        search.check_found()
    if is_a_file and len(seen) > _MOST_HELD:
        return sheets_in(Path(run.source), run.hands_the_file_back)
    return chain(seen, found)


async def _score_all(
    run: GuessRun,
    found: Iterator[Candidate],
    score: Callable[[Candidate], Coroutine[None, None, _Answer]],
    write: Callable[[str], object],
    ahead: int,
) -> None:
    """Scores a few games ahead, and prints in order."""
    pending: asyncio.Queue[tuple[Candidate, asyncio.Task[_Answer]] | None] = asyncio.Queue(ahead)

    async def feed() -> None:
        try:
            while (candidate := await asyncio.to_thread(next, found, None)) is not None:
                await pending.put((candidate, asyncio.create_task(score(candidate))))
        except (InputError, OSError):
            await pending.put(None)
            raise
        await pending.put(None)

    feeder, number, refused = asyncio.create_task(feed()), 0, 0
    try:
        while entry := await pending.get():
            (candidate, task), number = entry, number + 1
            try:
                _show(await task, candidate, _numbered(run, number), write)
            except InputError as error:
                refused += 1
                if run.pgn and isinstance(candidate, Scoresheet):
                    write(as_written(candidate))
                if run.as_json:
                    print(json.dumps({"error": str(error)}), flush=True)
                else:
                    aside(f"Game {number}: {error}")
        await feeder
    finally:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        while not pending.empty():
            others |= {task for _, task in filter(None, [pending.get_nowait()])}
        for other in others:
            other.cancel()
        await asyncio.gather(*others, return_exceptions=True)
    if refused == number:
        raise InputError("None of the games could be scored.")


def _numbered(run: GuessRun, number: int) -> GuessRun:
    return replace(run, card=run.card and run.card.with_stem(f"{run.card.stem}-{number}"))


def _show(answer: _Answer, given: Candidate, run: GuessRun, write: Callable[[str], object]) -> None:
    scored, side = answer.scored, answer.side
    report, card = scored.report, run.card
    if run.pgn:
        write(annotated_pgn(report, given if isinstance(given, Scoresheet) else None))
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
