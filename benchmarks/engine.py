"""The engine pass beside plain depth 16 and an earlier release's, against Lichess's evals."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import psutil

from benchmarks.measuring import baseline, cpu_seconds, python_of
from bot.cli.sources import games_in
from games.game import Game
from games.pgn.writing import write_pgn
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.phases import divide
from tests.support.processes import Processes
from tests.support.samples import REAL_GAMES
from workers.config import Budget, ScorerConfig
from workers.engine import find_stockfish
from workers.engine_pass import missing_evals
from workers.jobs import ScoreJob
from workers.scoring import Scorer
from workers.uci import UciEngine

_DEPTH, _UNBOUNDED_NODES = 16, 10**9
_GAMES = REAL_GAMES / "games" / "lichess-dump" / "test.pgn.zst"
_SKIPPED = f"skipped: it needs Stockfish and {_GAMES}"
# Prints the CPU seconds of a pass over each line of its input.
_EARLIER_PASS = """
import sys, psutil
from games.pgn import read_game
from workers.config import Budget
from workers.engine import Engines, find_stockfish
from workers.engine_pass import analyse
engines = Engines(find_stockfish(None), 1)
analyse(read_game("1. e4 e5 *"), engines, Budget())
family = [psutil.Process(), *psutil.Process().children()]
for line in sys.stdin:
    game, began = read_game(line), sum(sum(each.cpu_times()[:2]) for each in family)
    analyse(game, engines, Budget(seconds=3600))
    print(sum(sum(each.cpu_times()[:2]) for each in family) - began, flush=True)
engines.close()
"""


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


def _test_games() -> list[Game]:
    """The second half of those of 2026."""
    games = [
        each for each in games_in(_GAMES, []) if each.played_on and each.played_on.year == 2026
    ]
    return games[len(games) // 2 :]


def _warm_scorer() -> Scorer:
    scorer = Scorer(ScorerConfig(budget=Budget(seconds=3600)))
    scorer.warm_up()
    scorer.start_engine()
    return scorer


async def budget(processes: Processes) -> str:
    """All the scoring of a game, against the baseline's pass alone on every fourth game."""
    if not (_GAMES.exists() and find_stockfish(None)):
        return _SKIPPED
    games, found, seconds = _test_games(), [], []
    with closing(_warm_scorer()) as scorer:
        for game in games:
            began = cpu_seconds(psutil.Process())
            found.append(scorer.score(ScoreJob(game=replace(game, evals=None))).game)
            seconds.append(cpu_seconds(psutil.Process()) - began)
    said = f"{len(games)} games: {agreement(games, found)}, {fmean(seconds):.2f} s of CPU a game"
    if checkout := baseline():
        theirs = _earlier_seconds(processes, checkout, games[::4])
        said += f". On every fourth: {fmean(seconds[::4]):.2f} s, and the baseline {theirs:.2f} s"
    return said


def _earlier_seconds(processes: Processes, checkout: Path, games: Sequence[Game]) -> float:
    said = subprocess.check_output(
        [python_of(checkout), "-c", _EARLIER_PASS],
        input="\n".join(" ".join(write_pgn(replace(each, evals=None)).split()) for each in games),
        env=processes.env | {"PYTHONPATH": str(checkout)},
        cwd=processes.folder,
        text=True,
    )
    return fmean(map(float, said.split()))


async def engine_pass(_: Processes) -> str:
    """Set DEPTH_EVERY=n to give depth 16 only every nth game."""
    if not (_GAMES.exists() and (path := find_stockfish(None))):
        return _SKIPPED
    games, step = _test_games(), int(os.environ.get("DEPTH_EVERY", "1"))
    with closing(_warm_scorer()) as scorer, closing(UciEngine(path, 60)) as engine:
        passes: dict[str, Callable[[Game], Game]] = {
            "pass": lambda game: scorer.score(ScoreJob(game=game)).game,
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
