"""Evals change scale with the engine of their day; this brings them to today's."""

from datetime import date

from games.game import Eval, Game

# Median ratio to Stockfish 15.1 on the same positions, for games up to each date.
_SCALES = ((date(2020, 12, 31), 1.1), (date(2022, 12, 31), 1.5))
# An older game was surely analysed long after it was played, by an engine that we cannot date.
_FIRST_ANALYSED = date(2010, 1, 1)


def rescaled_evals(game: Game) -> tuple[Eval | None, ...] | None:
    """The game's own evals on the scale of Stockfish 15.1, by the day it was played."""
    if game.evals is None or game.played_on is None or game.played_on < _FIRST_ANALYSED:
        return game.evals
    for last_day, scale in _SCALES:
        if game.played_on <= last_day:
            return tuple(
                Eval(cp=round(each.cp / scale)) if each and each.cp else each for each in game.evals
            )
    return game.evals
