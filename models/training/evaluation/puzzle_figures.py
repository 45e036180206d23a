"""Holds the move model against Lichess's puzzles, which it has never been shown."""

import csv
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import chess
import numpy as np
import zstandard

from games.game import Game
from models.blind import blind
from models.board.set_up import could_arise
from models.rating.model import RatingModel
from models.training.evaluation.markdown import table
from models.training.running import Progress

_WEAK, _USUAL, _STRONG = 800, 1500, 2400


def puzzle_table(
    models: Mapping[str, RatingModel], file: Path, limit: int | None, progress: Progress
) -> str:
    """Puzzles that were drawn only to top up a rare theme are left out."""
    with zstandard.open(file, "rt", encoding="utf-8") as lines:
        drawn = (each for each in csv.DictReader(lines) if each["Drawn"] == "rating")
        puzzles = list(islice((p for p in drawn if could_arise(chess.Board(p["FEN"]))), limit))
    ratings = np.array([int(each["Rating"]) for each in puzzles])
    allows_mate = np.array([_walks_into_mate(each) for each in puzzles])
    any_mate = np.array(["mateIn1" in each["Themes"].split() for each in puzzles])
    rows = []
    for name, model in models.items():
        found = []
        for done, puzzle in enumerate(puzzles, 1):
            found.append(_measures(model, puzzle))
            progress(f"{name} on puzzles", done / len(puzzles))
        solved, solution_rises, mistake_falls = np.array(found).T
        ranks = [each.argsort().argsort() for each in (solved, -ratings)]
        shares = (
            solution_rises.mean(),
            mistake_falls[allows_mate].mean(),
            mistake_falls[any_mate].mean(),
        )
        rows.append([name, f"{np.corrcoef(ranks)[0, 1]:.3f}", *(f"{each:.1%}" for each in shares)])
    heads = [
        f"{len(puzzles):,} puzzles",
        "rank correlation of the whole solution's chance with ease",
        f"its first move is likelier at {_STRONG} than at {_WEAK}",
        f"walking into mate in one is less likely ({allows_mate.sum():,})",
        f"… counting mates that were coming anyway ({any_mate.sum():,})",
    ]
    return table(heads, rows)


def _walks_into_mate(puzzle: Mapping[str, str]) -> bool:
    """Not where the mate was coming within two moves whatever was played."""
    return "mateIn1" in puzzle["Themes"].split() and not _is_mated_within(
        chess.Board(puzzle["FEN"]), 2
    )


def _is_mated_within(board: chess.Board, moves: int) -> bool:
    def after(start: chess.Board, move: chess.Move) -> chess.Board:
        later = start.copy(stack=False)
        later.push(move)
        return later

    def loses(move: chess.Move) -> bool:
        played = after(board, move)
        checks = (each for each in played.legal_moves if played.gives_check(each))
        return any(_is_mated_within(after(played, each), moves - 1) for each in checks)

    if not any(board.legal_moves):
        return board.is_check()
    return moves > 0 and all(map(loses, board.legal_moves))


def _measures(model: RatingModel, puzzle: Mapping[str, str]) -> tuple[float, bool, bool]:
    """The first move is the mistake, and every second one after it is the solver's."""
    game = Game(tuple(puzzle["Moves"].split()), start_fen=puzzle["FEN"])
    forecast = model.forecast(blind(game, None))
    weak, usual, strong = (
        forecast.chances(level)[np.arange(len(game.moves)), forecast.played]
        for level in (_WEAK, _USUAL, _STRONG)
    )
    return float(np.log(usual[1::2]).sum()), strong[1] > weak[1], strong[0] < weak[0]
