from dataclasses import replace

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.errors import InputError
from games.game import Eval, Player
from models.review.played_like import Lean, Play, PlayedLikeFit
from models.training.played_like_fit import fit_played_like
from tests.support.samples import EXAMPLE, rated_game
from workers.jobs import ScoreJob

PLAYERS = st.builds(Player, st.none() | st.text(max_size=9), st.none() | st.integers(400, 3200))
GAME = replace(EXAMPLE, moves=EXAMPLE.moves[:24], evals=EXAMPLE.evals[:24], over_the_board=False)


def scored(scorer, game, **options):
    return scorer.score(ScoreJob(game=game, engine=False, **options))


@settings(max_examples=5)
@given(PLAYERS, PLAYERS)
def test_played_like_and_the_review_are_blind_to_names_and_ratings(scorer, white, black):
    plain, named = (
        scored(scorer, game, review=True)
        for game in (GAME, replace(GAME, white=white, black=black))
    )
    assert plain.played_like and named.played_like == plain.played_like
    assert named.commentary == plain.commentary


@pytest.mark.parametrize("color", chess.COLORS)
def test_the_far_more_accurate_side_played_far_better(scorer, color):
    losses = [0] + [300 * ((ply - (color == chess.WHITE)) // 6) for ply in range(1, 24)]
    evals = tuple(Eval(cp=each if color else -each) for each in losses)
    report = scored(scorer, replace(GAME, evals=evals))
    assert report.accuracy.side(color).accuracy > report.accuracy.side(not color).accuracy + 15
    assert report.played(color) > report.played(not color) + 150


def test_a_short_game_shows_too_little_and_one_without_evals_is_rough(scorer):
    short = scored(scorer, rated_game(plies=19))
    assert short.ratings and short.is_too_short and short.played(chess.WHITE) is None
    assert scored(scorer, replace(GAME, evals=None)).played_like.is_rough
    assert not scored(scorer, GAME).played_like.is_rough


def test_the_pull_to_the_middle_is_undone():
    leans = {"lichess clocks": Lean(offset=400, pull=0.75)}
    fit = PlayedLikeFit(leans=leans, usual_accuracy=[80], winners_edge=5, points=10)
    found = fit.ratings(
        (Play(1000, 80, (1,), 0), Play(2200, 80, (1,), 0)), "lichess", has_clocks=True
    )
    assert (found.white, found.black) == (800, 2400)


def test_without_evals_the_winner_is_put_above_the_loser():
    fit = PlayedLikeFit(leans={}, usual_accuracy=[80], winners_edge=5, points=10)
    plays = Play(1500, None, (1,), -1), Play(1500, None, (1,), 1)
    found = fit.ratings(plays, "lichess", has_clocks=True)
    assert (found.white, found.black, found.is_rough) == (1450, 1550, True)


def test_it_follows_the_cards_scale_and_fides_floor_is_told(scorer):
    report = scored(scorer, GAME)
    weak = replace(report, played_like=replace(report.played_like, white=1100, scale="lichess"))
    assert weak.played(chess.WHITE) == 1100 > weak.on("chesscom").played(chess.WHITE) + 400
    assert weak.on("fide").played(chess.WHITE) == 1400
    assert "at the floor" in weak.on("fide").notes and "at the floor" not in weak.notes


def test_a_fit_needs_enough_analysed_games(scorer):
    with pytest.raises(InputError, match="needs 50 analysed"):
        fit_played_like(scorer.model, [rated_game(plies=20)])
