"""The engine pass beside plain depth 16, judged against Lichess's own evals."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from bot.cli.sources import games_in
from games.game import Game
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.phases import divide
from tests.support.processes import Processes
from tests.support.samples import SHARED
from workers.config import Budget
from workers.engine import Engines, find_stockfish
from workers.engine_pass import analyse, missing_evals
from workers.uci import UciEngine

_DEPTH, _UNBOUNDED_NODES = 16, 10**9


def agreement(truths: Sequence[Game], found: Sequence[Game]) -> str:
    """The mean gap in a side's accuracy, and the F1 of the moves called blunders."""
    gaps, both, total = [], 0, 0
    for truth, game in zip(truths, found, strict=True):
        theirs, ours = (lichess_accuracy(each, divide(truth)) for each in (truth, game))
        if theirs and ours:
            gaps += [abs(theirs.side(c).accuracy - ours.side(c).accuracy) for c in (True, False)]
            both += list(zip(theirs.judgments, ours.judgments, strict=True)).count(("blunder",) * 2)
            total += (theirs.judgments + ours.judgments).count("blunder")
    return f"accuracy within {sum(gaps) / len(gaps):.2f}, blunder F1 {2 * both / total:.3f}"


def _plain_depth(engine: UciEngine, game: Game) -> Game:
    engine.clear_hash(game)
    evals = [engine.search(game, ply, _UNBOUNDED_NODES, _DEPTH).eval for ply in missing_evals(game)]
    return replace(game, evals=(*evals, *[None] * (len(game.moves) - len(evals))))


async def engine_pass(_: Processes) -> str:
    """On the second half of the games. Set DEPTH_EVERY=n to give depth 16 only every nth."""
    file, path = SHARED / "games" / "lichess-dump" / "test.pgn.zst", find_stockfish(None)
    if not (file.exists() and path):
        return f"skipped: it needs Stockfish and {file}"
    games = [each for each in games_in(file, []) if each.played_on and each.played_on.year == 2026]
    games, step = games[len(games) // 2 :], int(os.environ.get("DEPTH_EVERY", "1"))
    with closing(Engines(path, 1)) as engines, closing(UciEngine(path, 60)) as engine:
        passes: dict[str, Callable[[Game], Game]] = {
            "pass": lambda game: analyse(game, engines, Budget()).game,
            "depth": partial(_plain_depth, engine),
        }
        found: dict[str, list[Game]] = {name: [] for name in passes}
        seconds: dict[str, list[float]] = {name: [] for name in passes}
        for index, game in enumerate(games):
            for name in passes if index % step == 0 else ["pass"]:
                began = time.perf_counter()
                found[name].append(passes[name](replace(game, evals=None)))
                seconds[name].append(time.perf_counter() - began)
    ours, plain, timed = sum(seconds["pass"][::step]), sum(seconds["depth"]), games[::step]
    return (
        f"{len(games)} games: {agreement(games, found['pass'])}. On {len(timed)}, with one core: "
        f"the pass {ours / len(timed):.2f} s a game, {agreement(timed, found['pass'][::step])}; "
        f"depth {_DEPTH} {plain / len(timed):.1f} s, {agreement(timed, found['depth'])}; "
        f"{plain / ours:.1f} times faster"
    )
