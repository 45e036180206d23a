"""The card for a game without evals: its time, and how far it agrees with deeper analysis."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from statistics import fmean

import psutil

from benchmarks.measuring import cpu_seconds
from bot.cli.studies import spread_sample
from bot.terminal.sources import games_in
from games.game import Game
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.phases import divide
from models.review.analysed_game import AnalysedGame, chance_of
from models.review.reviewing import outline_of
from tests.support.processes import Processes
from tests.support.samples import REAL_GAMES
from workers.config import Budget, ScorerConfig
from workers.engine import find_stockfish
from workers.jobs import ScoreJob
from workers.scoring import Scorer

_GAMES = REAL_GAMES / "games" / "lichess-dump" / "test.pgn.zst"
_MASTERS = REAL_GAMES / "games" / "masters" / "classical-2500.pgn.zst"
_SKIPPED = f"skipped: it needs Stockfish and {_GAMES}"
_REFEREE_NODES = 2_000_000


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


def _disputed(truths: Sequence[Game], found: Sequence[Game]) -> str:
    """Our mistakes and blunders that lose under half the stated drop by Lichess's evals."""
    disputed = []
    for truth, game in zip(map(AnalysedGame, truths), map(AnalysedGame, found), strict=True):
        for ply, judgment in enumerate(game.judgments):
            if judgment in ("mistake", "blunder") and (drop := truth.drop(ply)) is not None:
                disputed.append(drop < (game.drop(ply) or 0) / 2)
    return f"{sum(disputed)} of {len(disputed)} mistakes and blunders disputed"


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


def _analysed(scorer: Scorer, game: Game) -> Game:
    return scorer.score(ScoreJob(game=replace(game, evals=None))).game


async def budget(_: Processes) -> str:
    """All the scoring of a game for its card, against Lichess's evals."""
    if not (_GAMES.exists() and find_stockfish(None)):
        return _SKIPPED
    games, found, seconds = _test_games(), [], []
    with closing(_warm_scorer()) as scorer:
        for game in games:
            began = cpu_seconds(psutil.Process())
            found.append(_analysed(scorer, game))
            seconds.append(cpu_seconds(psutil.Process()) - began)
    figures = (agreement(games, found), _disputed(games, found), f"{fmean(seconds):.2f} s of CPU")
    return f"{len(games)} games: {', '.join(figures)} a game"


def is_denied(scorer: Scorer, game: AnalysedGame, ply: int) -> bool:
    """Whether a far deeper search finds that the move lost under half of the stated drop."""
    searcher, moves, mover = scorer.searcher(game.game), game.game.moves, game.game.mover(ply)
    before = searcher and searcher.look(moves[:ply], _REFEREE_NODES)
    assert searcher and before
    after = before if before.best == moves[ply] else searcher.look(moves[: ply + 1], _REFEREE_NODES)
    assert after
    return chance_of(before.eval, mover) - chance_of(after.eval, mover) < (game.drop(ply) or 0) / 2


async def denied_faults(_: Processes) -> str:
    """The faults among a review's moments, on GAMES=n of each set, 100 by default.

    Each takes the engine about 7 s.
    """
    if not (_GAMES.exists() and find_stockfish(None)):
        return _SKIPPED
    count, said = int(os.environ.get("GAMES", "100")), []
    # The settings were chosen on the masters' games in between.
    sets = {"online": _test_games()[:count], "masters": spread_sample(_MASTERS, 2 * count)[1::2]}
    with closing(_warm_scorer()) as scorer:
        for name, games in sets.items():
            denied = [
                is_denied(scorer, game, ply)
                for game in (AnalysedGame(_analysed(scorer, each)) for each in games)
                for ply in outline_of(game).worst
                if game.judgments[ply]
            ]
            said.append(f"{name}: {sum(denied)} of {len(denied)} faults denied")
    return "; ".join(said)
