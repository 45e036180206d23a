"""Who gets a drill, and whether a long search agrees about right and wrong answers."""

import asyncio
from pathlib import Path
from typing import cast

import chess

from benchmarks.coaching.samples import HEADING, row, shuffled, some_games
from bot.features.practice.rules import Attempt
from bot.features.practice.service.choosing import drills_of, judged
from games.game import Game
from models.accuracy.lichess import judged_moves
from models.practice.drills import Drill
from models.practice.habits import Lapse
from models.review.analysed_game import chance_of
from workers.jobs import AnyJob, Job, OutcomeT, SurveyJob
from workers.scoring import Scorer

_LONG_SEARCH = 2_000_000
# In points of winning chances.
_MOST_IF_ACCEPTED, _LEAST_IF_REFUSED = 5, 3
_ANSWERS_TRIED = 3


def check(scorer: Scorer, file: Path, limit: int, deep: int) -> str:
    return asyncio.run(_check(scorer, some_games(file, limit), deep))


async def _check(scorer: Scorer, games: list[Game], deep: int) -> str:
    async def run(job: Job[OutcomeT], /) -> OutcomeT:
        return cast(OutcomeT, scorer.run(cast(AnyJob, job)))

    served, drills = [], []
    for game in games:
        blunders = (ply for ply, each in enumerate(judged_moves(game)) if each == "blunder")
        for side in sorted({game.mover(ply) for ply in blunders}):
            lapses = (await run(SurveyJob(game=game, side=side))).showing.lapses
            drill = await anext(drills_of(lapses, run), None)
            served.append(drill is not None)
            drills += [(drill, e) for e in lapses if drill and e.position == drill.position][:1]
    accepted, refused = [], []
    for drill, lapse in shuffled(drills)[:deep]:
        best, line = _chance(scorer, drill, None)
        for move in _likely_answers(drill, lapse):
            lost = 0 if move == line else best - _chance(scorer, drill, move)[0]
            if (await judged(Attempt(0), drill, move, run)).wrong:
                refused.append(lost > _LEAST_IF_REFUSED)
            else:
                accepted.append(lost < _MOST_IF_ACCEPTED)
    return "\n".join(
        [
            HEADING,
            row("players who blundered and get a drill", served),
            row(f"accepted answers that lose under {_MOST_IF_ACCEPTED} points", accepted),
            row(f"refused answers that lose over {_LEAST_IF_REFUSED} points", refused),
        ]
    )


def _likely_answers(drill: Drill, lapse: Lapse) -> list[str]:
    """The known ones, then what players of that level choose, other than the game's move."""
    popular = [move for move in lapse.shares if move not in (drill.played, *drill.answers)]
    return [*drill.answers[:2], *popular][:_ANSWERS_TRIED]


def _chance(scorer: Scorer, drill: Drill, move: str | None) -> tuple[float, str | None]:
    position = drill.position
    searcher = scorer.searcher(Game((), start_fen=position.fen))
    assert searcher
    verdict = searcher.look(
        tuple(filter(None, [position.last])), _LONG_SEARCH, [move] if move else ()
    )
    assert verdict
    side: chess.Color = position.board().turn
    return chance_of(verdict.eval, side), verdict.best
