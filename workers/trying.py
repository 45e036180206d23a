"""Answers "what about this move?" as the review would have, had it been played."""

from dataclasses import replace

import chess

from games.errors import InputError, ServiceError
from games.game import Game
from models.review.analysed_game import AnalysedGame
from models.review.choices import Choices
from models.review.commentary import MoveNote
from models.review.explaining import explained, plain_note
from models.review.labels import plain_label
from workers.jobs import TryMoveJob
from workers.search.lines import LineFinder
from workers.search.searcher import Searcher

# In first looks of the engine pass.
_EFFORT = 30


def game_with(job: TryMoveJob) -> Game:
    """The game as it would have stood after the move, with no verdict on the rest."""
    game = job.game
    if not 0 <= job.ply <= len(game.moves):
        raise InputError("The game has no such move.")
    board = game.board(job.ply)
    try:
        move = board.parse_uci(job.move)
    except ValueError:
        move = chess.Move.null()
    if not move:
        raise InputError("That move is not legal in this position.")
    return replace(
        game,
        moves=(*game.moves[: job.ply], move.uci()),
        result="*",
        ending="normal",
        clocks=None,
        evals=None,
        start_eval=None,
        best_moves=None,
        lines=None,
    )


def try_last_move(
    game: Game, better: str | None, searcher: Searcher, choices: Choices | None
) -> MoveNote:
    ply, nodes = len(game.moves) - 1, _EFFORT * searcher.budget.nodes
    before = searcher.look(game.moves[:ply], nodes, [better] if better else ())
    after = searcher.look(game.moves, nodes)
    if not (before and after):
        raise ServiceError("The engine did not answer. Try again.")
    evals = [*[None] * ply, before.eval, after.eval]
    analysed = AnalysedGame(
        replace(
            game,
            start_eval=evals[0],
            evals=tuple(evals[1:]),
            best_moves=(*[None] * ply, before.best),
            lines=(*[None] * ply, before.line),
        ),
        choices,
    )
    label = plain_label(analysed, ply)
    lines = replace(LineFinder(analysed, searcher).lines(ply, label), reply=after.line)
    return explained(plain_note(analysed, ply, label), analysed, ply, lines)
