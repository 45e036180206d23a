"""The shipped weights and tables on games of our own, for a checkout that has no real ones."""

import chess
import numpy as np
import pytest

from games.pgn import read_games
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.percentiles import percentiles, shipped_tables
from models.accuracy.phases import Phases, divide
from models.blind import blind
from models.rating.model import RatingModel
from models.shipped import DEFAULT_MODEL, REFERENCE_MODEL
from models.training.percentile_fit import sides_of
from tests.support.samples import FIXTURES

GAMES = list(read_games((FIXTURES / "engine-games.pgn").read_text()))
CAREFUL, CARELESS = GAMES[:2], GAMES[2:]


@pytest.mark.parametrize("path", [DEFAULT_MODEL, REFERENCE_MODEL], ids=["default", "reference"])
def test_careful_play_is_rated_well_above_careless_play(path):
    model = RatingModel(path)
    careful, careless = (
        np.mean([model.predict(blind(game, game.evals)).ratings[:2, 0] for game in games])
        for games in (CAREFUL, CARELESS)
    )
    assert careful > careless + 300


def test_strong_players_are_expected_to_find_the_engines_moves(scorer):
    for game in CAREFUL:
        forecast = scorer.model.predict(blind(game, None)).forecast
        weak, strong = (
            forecast.chances(rating)[np.arange(len(game.moves)), forecast.played].mean()
            for rating in (800, 2400)
        )
        assert strong > max(weak, 0.2)


def test_a_queen_that_a_lesser_piece_can_take_is_expected_to_be_taken(scorer):
    given = []
    for game in CARELESS:
        forecast = scorer.model.predict(blind(game, None)).forecast
        for ply, (board, move) in enumerate(game.replay()):
            taken, taker = (
                board.piece_type_at(each) for each in (move.to_square, move.from_square)
            )
            if taken == chess.QUEEN != taker:
                given.append(forecast.chances(1800)[ply, forecast.played[ply]])
    assert given and np.mean(given) > 0.5


def test_careful_play_beats_most_masters_and_careless_play_none():
    careful, careless = (
        [
            percentiles(shipped_tables(), side.parts["game"], "game", None).masters[1]
            for side in sides_of(games)
        ]
        for games in (CAREFUL, CARELESS)
    )
    assert min(careful) > 50 and max(careless) < 10


# Recorded from this code, while it gave Lichess's own figures for 124 real games.
@pytest.mark.parametrize(
    ("game", "phases", "white", "black"),
    [
        (GAMES[0], Phases(27, 58), (98, 6, 0, 0, 0), (97, 8, 0, 0, 0)),
        (GAMES[2], Phases(34, None), (81, 39, 2, 1, 1), (64, 84, 1, 2, 2)),
        (GAMES[3], Phases(22, None), (65, 116, 4, 0, 5), (72, 83, 2, 0, 3)),
    ],
    ids=range(3),
)
def test_lichess_accuracy_has_not_drifted(game, phases, white, black):
    accuracy = lichess_accuracy(game, phases)
    assert divide(game) == phases
    assert [
        (side.accuracy, side.acpl, side.inaccuracies, side.mistakes, side.blunders)
        for side in (accuracy.white, accuracy.black)
    ] == [white, black]
