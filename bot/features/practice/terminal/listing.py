"""The work behind `drills`."""

import asyncio
import json
from pathlib import Path

from bot.core.words import counted
from bot.features.players.service.surveys import Surveys
from bot.features.players.terminal.reports import PlayerRun, counting, sample_for
from bot.features.practice.messages import export
from bot.features.practice.service.choosing import drills_of
from bot.terminal.running import aside, services
from games.game import Game
from models.practice.drills import Drill

# A Lichess study holds no more.
_MOST_CHAPTERS = 64


async def show_drills(run: PlayerRun, count: int, pgn: Path | None) -> None:
    found: dict[str, tuple[Drill, Game]] = {}
    async with services() as (finder, workers):
        sample = await sample_for(run, finder, count, of_one_kind=False)
        surveys = Surveys(finder.cache, workers, workers.run)
        with counting("Looking for drills") as advance:
            for done, (game, side) in enumerate(sample.games):
                advance(done, len(sample.games))
                showing = await surveys.for_drills(game, side)
                async for drill in drills_of(showing.lapses, workers.run):
                    found.setdefault(drill.key, (drill, game))
    drills = sorted(found.values(), key=lambda each: -each[0].merit)
    for number, (drill, game) in enumerate(drills, 1):
        if run.as_json:
            print(json.dumps(export.as_json(drill, game)))
        elif not pgn:
            print(export.as_text(number, drill, game))
    if not drills:
        aside(f"No mistake in {counted(len(sample.games), 'game')} makes a clear drill.")
    elif pgn:
        chapters = [export.as_pgn(n, *each) for n, each in enumerate(drills[:_MOST_CHAPTERS], 1)]
        await asyncio.to_thread(pgn.write_text, "".join(chapters), encoding="utf-8")
        aside(f"Wrote {len(chapters)} of {counted(len(drills), 'drill')} to {pgn}.")
