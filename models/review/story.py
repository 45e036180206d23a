"""How a game was won or lost."""

import chess

from models.draws import drawn_by_rule
from models.review.analysed_game import AnalysedGame
from models.review.clocks import Clocks
from models.review.commentary import ClockFact, Finish, Story, standing

# Winning chances out of 100 at which a side is all right, and has lost.
_ALL_RIGHT, LOST = 40, 25
# The book has too little to say about fewer plies for leaving it to matter.
_LEAST_THEORY = 4
_WINNERS = {"1-0": chess.WHITE, "0-1": chess.BLACK}


def turning_point(game: AnalysedGame) -> int | None:
    """The mistake after which the loser never stood well again, else the last win thrown away.

    None where no move decided the game, as when the side that was winning lost on time.
    """
    winner, last = _WINNERS.get(game.game.result), _last_chance(game)
    if last is None:
        return None
    ahead = None if _ALL_RIGHT <= last <= 100 - _ALL_RIGHT else last > 50
    if winner is not None and winner != ahead:
        return None
    if ahead is not None and game.game.result != "1/2-1/2":
        fatal = _fatal(game, not ahead)
        if fatal is not None:
            return fatal
    return thrown_win(game)


def story_of(game: AnalysedGame, turn: int | None, clocks: Clocks) -> Story:
    winner, finish, thrown = _WINNERS.get(game.game.result), _finish(game), thrown_win(game)
    if winner is None and game.ends_in_mate:
        winner = not game.last_board.turn
    return Story(
        finish,
        winner,
        first=game.chance(0, chess.WHITE),
        last=_last_chance(game),
        had_a_win=_had_a_win(game, winner) if thrown is None else game.game.mover(thrown),
        thrown=thrown,
        left_theory=turn is not None
        and turn >= _LEAST_THEORY
        and turn - 1 == max(game.book, default=0),
        long_think=_costly_think(game, turn, finish, clocks),
    )


def _finish(game: AnalysedGame) -> Finish:
    board, result, ending = game.last_board, game.game.result, game.game.ending
    if game.ends_in_mate:
        return "mate"
    if ending != "normal":
        return ending
    if result in _WINNERS:
        return "resignation"
    if rule := drawn_by_rule(board):
        return rule
    if result == "*":
        return "unfinished"
    # Over the board the drawing move is announced, and often never written down.
    if board.can_claim_fifty_moves():
        return "fifty moves"
    return "repetition" if board.can_claim_threefold_repetition() else "draw"


def _last_chance(game: AnalysedGame) -> float | None:
    """White's. A file may lack the very last eval, but one long before says nothing."""
    ends = range(len(game.moves), max(0, len(game.moves) - 2), -1)
    chances = (game.chance(plies, chess.WHITE) for plies in ends) if game.game.evals else ()
    return next((each for each in chances if each is not None), None)


def _mistakes(game: AnalysedGame, side: chess.Color) -> dict[int, tuple[float, float]]:
    """With that side's winning chances before and after each."""
    found = {}
    for ply, judgment in enumerate(game.judgments):
        if judgment in ("mistake", "blunder") and game.game.mover(ply) == side:
            before, after = game.chances(ply)
            if before is not None and after is not None and before > LOST:
                found[ply] = before, after
    return found


def _fatal(game: AnalysedGame, loser: chess.Color) -> int | None:
    well = (
        plies for plies in range(len(game.boards)) if (game.chance(plies, loser) or 0) >= _ALL_RIGHT
    )
    last_well, mistakes = max(well, default=0), _mistakes(game, loser)

    def weight(ply: int) -> tuple[bool, float]:
        """A drop counts for less the nearer the game was to lost already."""
        had, has = mistakes[ply]
        return ply not in game.book, (had - has) * min(1, 2 * had / _ALL_RIGHT - 1)

    return max((ply for ply in mistakes if ply >= last_well), key=weight, default=None)


def thrown_win(game: AnalysedGame) -> int | None:
    """The last mistake that let a win go for good, by a side that did not win after all."""
    thrown = [
        ply
        for side in chess.COLORS
        if side != _WINNERS.get(game.game.result)
        for ply, (had, _) in _mistakes(game, side).items()
        if standing(had) == "winning" and not _is_winning_from(game, side, ply + 1)
    ]
    return max(thrown, default=None)


def _is_winning_from(game: AnalysedGame, side: chess.Color, start: int) -> bool:
    chances = (game.chance(plies, side) for plies in range(start, len(game.boards)))
    return any(each is not None and standing(each) == "winning" for each in chances)


def _had_a_win(game: AnalysedGame, winner: chess.Color | None) -> chess.Color | None:
    sides = (side for side in chess.COLORS if side != winner and _is_winning_from(game, side, 0))
    return next(sides, None)


def _costly_think(
    game: AnalysedGame, turn: int | None, finish: Finish, clocks: Clocks
) -> ClockFact | None:
    """Only where the clock went on to decide the game."""
    if finish == "time":
        return clocks.long_think(game.last_board.turn, len(game.moves))
    pressure = None if turn is None else clocks.pressure(turn)
    if pressure and pressure.kind == "time trouble":
        return clocks.long_think(game.game.mover(pressure.ply), pressure.ply)
    return None
