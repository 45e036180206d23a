import json
from dataclasses import replace
from itertools import islice

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.errors import InputError
from games.game import Eval, Player, TimeControl
from games.lichess_json import game_from_json
from games.pgn import read_game
from games.pgn.writing import write_pgn
from models.blind import blind
from models.onnx_file import ABOUT_KEY
from models.rating.bennett import BennettEncoder
from models.rating.encoding import hide
from models.rating.guess import guess_ratings
from models.rating.model import RatingModel
from models.rating.profile import ProfileFit
from models.rating.ratings import Estimate
from models.shipped import DEFAULT_MODEL, REFERENCE_MODEL
from models.training.corpus import read_examples
from tests.support.samples import (
    EXAMPLE,
    REAL_GAMES,
    RELEASED_MODEL,
    lichess_json,
    needs_real_games,
    rated_game,
)

GAME = rated_game()
players = st.builds(
    Player, st.text(), st.integers(100, 3500), st.sampled_from([None, "GM", "CM"]), st.booleans()
)


@pytest.fixture(scope="module")
def format_2():
    return RatingModel(RELEASED_MODEL.with_name("release-0.2.0.onnx"))


def encoded(scorer, game):
    found = scorer.model.encoder.encode(blind(game, game.evals))
    return found.plies.tolist(), found.ids.tolist(), found.game.tolist()


def test_bennetts_appendix_b():
    """Black thinks for 22 seconds, then a knight takes on a3 with check; White later flags."""
    game = read_game(
        '[TimeControl "600+0"] [Termination "Time forfeit"] 1. a3 Nf6 2. c3 Nd5 3. Qa4 Nb6 4. Kd1 '
        "Nc4 {[%clk 0:09:00]} 5. Kc2 Nxa3+ {[%eval -0.53] [%clk 0:08:38]} 0-1"
    )
    vector = BennettEncoder({}).encode(blind(game, game.evals)).plies[9]
    assert vector.tolist() == pytest.approx(
        [-0.53, 22, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 3, 1, -1]
    )


@given(players, players, st.text())
def test_names_ratings_and_titles_never_reach_the_encoder(scorer, white, black, opening):
    disguised = replace(GAME, white=white, black=black, opening=opening, lichess_id="Zz9zZz9z")
    assert encoded(scorer, disguised) == encoded(scorer, GAME)


def test_lichess_json_and_pgn_encode_alike(scorer):
    assert encoded(scorer, game_from_json(lichess_json(GAME))) == encoded(
        scorer, read_game(write_pgn(GAME))
    )


@pytest.mark.parametrize(
    ("parts", "lacks"),
    [
        (["clocks"], {"clocks": None}),
        (["evals"], {"evals": None}),
        (["result"], {"result": "*"}),
        (["clocks", "time_control"], {"clocks": None, "time_control": None}),
    ],
)
def test_hiding_in_training_equals_lacking_in_serving(scorer, parts, lacks):
    encoder = scorer.model.encoder
    hidden = hide(encoder, encoder.encode(blind(GAME, GAME.evals)), *parts)
    assert (hidden.plies.tolist(), hidden.ids.tolist(), hidden.game.tolist()) == encoded(
        scorer, replace(GAME, **lacks)
    )


def test_berserk_has_no_increment_and_a_gift_of_time_is_no_negative_think():
    clocks = (90, 180, 88, 177, 87, 194)
    game = replace(rated_game(plies=6), clocks=clocks, time_control=TimeControl(180, 2))
    assert blind(game, None).seconds_spent().tolist() == [0, 0, 2, 5, 1, 0]


@given(
    seed=st.integers(0, 999),
    plies=st.integers(10, 60),
    clock=st.sampled_from([None, 0, 1e6]),
    verdict=st.sampled_from([None, Eval(mate=0), Eval(mate=-1), Eval(cp=10**6)]),
    control=st.sampled_from(
        [None, TimeControl(0, 1), TimeControl(7200, 180), TimeControl(0, daily=True)]
    ),
)
def test_odd_games_get_ordered_finite_ranges(scorer, seed, plies, clock, verdict, control):
    game = rated_game(seed, plies, time_control=control)
    game = replace(
        game, clocks=(clock, *game.clocks[1:-1], clock), evals=(*game.evals[:-2], verdict, verdict)
    )
    guess, low, high = scorer.model.predict(blind(game, game.evals)).ratings.T
    assert (low < guess).all() and (guess < high).all()
    assert guess[2] == pytest.approx(guess[:2].mean(), abs=0.1)


def test_the_explanation_comes_from_the_model(scorer):
    opening = (
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 "
    )
    sound, careless = (
        guess_ratings(scorer.model, blind(read_game(opening + rest), None))
        for rest in ("Na5 10. Bc2 c5 11. d4 Qc7", "Qd7 10. d3 Qxh3 11. gxh3 Bxh3")
    )
    assert careless.black.guess < sound.black.guess
    # A ply's evidence takes in its neighbours, so any of the queen's loss may be named.
    lowering = {move.ply for move in careless.telling if move.points < 0}
    assert lowering and lowering <= {19, 20, 21}
    assert careless.line[-1] == (careless.white.guess, careless.black.guess)


@pytest.mark.parametrize(
    ("changes", "ratings"),
    [
        ({}, [764.6, 634.3, 1016.7, 740.1, 613.5, 1000.6]),
        ({"site": "chesscom", "evals": False}, [199.4, 109.6, 391.7, 153.1, 70.9, 340.4]),
        ({"clocks": None}, [783.1, 666.8, 1007.1, 753.8, 637.7, 993.6]),
        (
            {"site": None, "over_the_board": True, "time_control": None},
            [764.6, 635.9, 1013.5, 740.1, 615.1, 997.3],
        ),
    ],
)
def test_a_model_file_of_format_1_gives_the_numbers_that_release_0_1_gave(changes, ratings):
    game = rated_game(**changes)
    found = RatingModel(RELEASED_MODEL).predict(blind(game, game.evals))
    assert found.ratings[:2].ravel() == pytest.approx(ratings, abs=0.1)
    assert found.scale == (game.site or "lichess")


@pytest.mark.parametrize(
    ("changes", "ratings", "likeliest"),
    [
        ({}, [864.6, 628.9, 1288.4, 839.3, 614.5, 1261.4], 18.527),
        ({"site": "chesscom", "evals": False}, [157.3, 21.1, 427.2, 88.2, -33.1, 340.9], 19.134),
        ({"clocks": None}, [844.6, 633.4, 1220.3, 811.0, 611.7, 1179.0], 18.526),
        (
            {"site": None, "over_the_board": True, "time_control": None},
            [1446.5, 1160.8, 1763.7, 1336.5, 1060.4, 1640.8],
            18.544,
        ),
    ],
)
def test_a_model_file_of_format_2_gives_the_numbers_that_release_0_2_gave(
    format_2, changes, ratings, likeliest
):
    game = rated_game(**changes)
    found = format_2.predict(blind(game, game.evals))
    assert found.ratings[:2].ravel() == pytest.approx(ratings, abs=0.1)
    assert found.forecast.chances(1500).max(1).sum() == pytest.approx(likeliest, abs=0.002)


def test_a_game_over_the_board_is_guessed_on_the_fide_scale(scorer):
    game = replace(EXAMPLE, site=None, over_the_board=True, clocks=None, time_control=None)
    ratings = guess_ratings(scorer.model, blind(game, None))
    assert ratings.scale == "fide" and ratings.white.low >= 1400


def test_evals_are_read_only_in_the_kinds_of_game_that_had_them_in_training(scorer):
    def is_moved_by_evals(game):
        with_them, without = (
            scorer.model.predict(blind(game, each)) for each in (game.evals, None)
        )
        return with_them.ratings.tolist() != without.ratings.tolist()

    assert is_moved_by_evals(replace(GAME, clocks=None, time_control=TimeControl(600, 0)))
    assert not is_moved_by_evals(GAME)


def test_the_other_scale_and_back(scorer):
    ratings = guess_ratings(scorer.model, blind(replace(GAME, moves=EXAMPLE.moves[:40]), None))
    converted = ratings.on("chesscom")
    assert converted.scale == "chesscom" and converted.average.guess < ratings.average.guess
    assert converted.on("lichess").average.guess == pytest.approx(ratings.average.guess, abs=1)


def test_more_games_narrow_the_range_and_undo_the_pull_to_the_middle(scorer):
    fit = scorer.model.profile_fit("lichess", "blitz")
    one, twenty = (fit.combine([Estimate(2100, 1850, 2350)] * count) for count in (1, 20))
    assert twenty.high - twenty.low < 0.7 * (one.high - one.low)
    assert twenty.guess > max(one.guess, 2100)


def test_a_profiles_stretch_is_felt_in_full_from_ten_games_and_not_at_all_by_one():
    plain = ProfileFit(1600, 400**2, 0.8, 60**2, 150**2)

    def widening(games):
        found = (
            fit.combine([Estimate(1700, 1500, 1900)] * games)
            for fit in (replace(plain, stretch=2), plain)
        )
        wide, narrow = (each.high - each.low for each in found)
        return wide / narrow

    assert [widening(each) for each in (1, 10, 40)] == pytest.approx([1, 2, 2], abs=0.02)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"encoder_version": 0}, "encoder version 0"), ({"format": 99}, "newer guesselo")],
)
def test_a_model_of_another_version_is_refused(tmp_path, change, cause):
    model = onnx.load(REFERENCE_MODEL)
    (about,) = (each for each in model.metadata_props if each.key == ABOUT_KEY)
    about.value = json.dumps(json.loads(about.value) | change)
    onnx.save(model, tmp_path / "other.onnx")
    with pytest.raises(InputError, match=cause):
        RatingModel(tmp_path / "other.onnx")


def test_the_weights_are_under_fifteen_megabytes():
    assert sum(each.stat().st_size for each in DEFAULT_MODEL.parent.iterdir()) < 15_000_000


@needs_real_games
@pytest.mark.parametrize(
    ("path", "games", "most"),
    [(DEFAULT_MODEL, "lichess-2026", 175), (REFERENCE_MODEL, "lichess-rapid", 225)],
)
def test_the_shipped_weights_still_fit_their_encoders(path, games, most):
    model = RatingModel(path)
    examples = list(islice(read_examples(REAL_GAMES / "games" / games / "valid.pgn.zst"), 600))
    assert (
        np.mean(
            [np.abs(model.predict(each.game).ratings[:2, 0] - each.ratings) for each in examples]
        )
        < most
    )
