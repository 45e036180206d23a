from dataclasses import replace

import chess
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.terminal.sources import games_in
from games.errors import InputError
from games.game import Eval, Game, TimeControl
from models.accuracy.losses import MoveLoss, expected_score, mean_loss, move_losses
from models.accuracy.percentiles import Peers, percentiles, share_above, shipped_tables
from models.accuracy.phases import Phases
from models.accuracy.review import review
from models.training.percentile_fit import fit_tables, is_held_out, sides_of
from tests.support.samples import REAL_GAMES, needs_real_games, rated_game

SHUFFLE = ("g1f3", "g8f6", "f3g1", "f6g8")
NO_PHASES = Phases(None, None)


def game_of(centipawns):
    moves = (SHUFFLE * len(centipawns))[: len(centipawns)]
    return Game(moves, evals=tuple(Eval(cp=each) for each in centipawns), result="1/2-1/2")


def figures(centipawns, peers=None, power=1):
    return review(game_of(centipawns), NO_PHASES, chess.WHITE, peers, power).parts["game"]


def test_the_posts_own_numbers():
    moves = [MoveLoss(0, loss, 1) for loss in (1, 5, 9)]
    assert [round(mean_loss(moves, power), 2) for power in (0.5, 1, 2)] == [4.32, 5, 5.97]
    assert expected_score(0) == 0.5 and expected_score(1 / 0.007851) == pytest.approx(0.75)


def test_a_gain_is_no_loss_and_a_mate_is_the_whole_point():
    evals = [Eval(cp=0), Eval(cp=90), Eval(cp=0), Eval(mate=-1)]
    losses = [each.loss for each in move_losses(game_of([0] * 3), evals, chess.WHITE)]
    assert losses == pytest.approx([0, 0.5], abs=0.001)


def test_the_share_is_of_games_with_a_greater_loss():
    shares = [share_above([0, 0, 1, 2, 4], loss) for loss in (0, 1, 3, 4, 9)]
    assert shares == [75, 50, 12.5, 0, 0]


@pytest.mark.parametrize("noise", [0, 15])
def test_a_dead_draw_played_out_lifts_only_the_plain_figure(noise):
    fight = [20] * 20 + [-40] * 8 + [30] * 8 + [-50] * 8 + [40] * 8 + [-30] * 8 + [0] * 4
    dead = [noise * (ply % 3 - 1) for ply in range(40)]
    short, long = figures(fight), figures(fight + dead)
    assert abs(long.weighted - short.weighted) < 1
    assert noise or long.masters[1] - short.masters[1] > 15


def test_a_higher_power_punishes_one_big_mistake_and_any_power_works():
    one_blunder = [15] * 40 + [-250] * 20
    masters = figures(one_blunder, power=1.1).masters
    assert masters[0.8] > masters[1] > masters[1.1] > masters[1.2]


def test_the_same_play_ranks_higher_among_weaker_and_faster_players():
    play = [15, 15, -60, 15] * 15
    weak, strong, rapid = (
        figures(play, Peers(speed, rating, rating, True)).peer
        for speed, rating in (("bullet", 1000), ("bullet", 2200), ("rapid", 2200))
    )
    assert weak > strong > rapid


@given(st.floats(0, 1), st.floats(0, 1), st.integers(100, 3500))
def test_more_loss_never_ranks_higher(first, second, rating):
    less, more = (
        percentiles(
            shipped_tables(), [MoveLoss(0, loss, 1)] * 5, "game", Peers("any", 0, rating, True)
        )
        for loss in sorted((first, second))
    )
    assert 100 >= less.peer >= more.peer >= 0 and less.masters[1] >= more.masters[1]


def test_a_fit_centres_each_rating_on_its_own_games():
    def sloppy(seed):
        game = rated_game(seed % 6, 160, time_control=TimeControl((60, 300, 600)[seed % 3]))
        rating = 1000 + 1000 * (seed % 2)
        size = (40 + seed // 2 % 20) * 2000 // rating
        side = replace(game.white, rating=rating)
        evals = tuple(Eval(cp=-size * (1 - ply % 2)) for ply in range(160))
        return replace(game, white=side, black=side, evals=evals)

    games = [sloppy(seed) for seed in range(120)]
    tables = fit_tables(games, games)
    shares = {1000: [], 2000: []}
    for side in sides_of(games):
        peers = Peers(side.speed, side.rating, side.rating, True)
        shares[side.rating].append(percentiles(tables, side.parts["game"], "game", peers).peer)
    assert [np.mean(each) for each in shares.values()] == pytest.approx([50, 50], abs=8)
    with pytest.raises(InputError, match="Too few master games"):
        fit_tables(games[:3], games)


@needs_real_games
def test_masters_left_out_of_the_fit_spread_evenly():
    games = games_in(REAL_GAMES / "games" / "masters" / "classical-2500.pgn.zst", [])
    shares = [
        percentiles(shipped_tables(), side.parts["game"], "game", None).masters[1]
        for side in sides_of(filter(is_held_out, games))
    ]
    assert np.quantile(shares, (0.25, 0.5, 0.75)) == pytest.approx((25, 50, 75), abs=5)
