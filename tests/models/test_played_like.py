from dataclasses import replace

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.errors import InputError
from games.game import Eval, Player
from games.pgn import read_game
from models.blind import blind
from models.review.played_like import Lean, Play, PlayedLikeFit
from models.review.telling import telling
from models.training.played_like_fit import fit_played_like
from tests.support.samples import EXAMPLE, rated_game
from workers.jobs import ScoreJob

PLAYERS = st.builds(Player, st.none() | st.text(max_size=9), st.none() | st.integers(400, 3200))
GAME = replace(EXAMPLE, moves=EXAMPLE.moves[:34], evals=EXAMPLE.evals[:34], over_the_board=False)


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
    report = scored(scorer, replace(GAME, moves=GAME.moves[:24], evals=evals))
    assert report.accuracy.side(color).accuracy > report.accuracy.side(not color).accuracy + 15
    assert report.played(color) > report.played(not color) + 100
    guessed_lead = report.ratings.side(color).guess - report.ratings.side(not color).guess
    assert report.played(color) - report.played(not color) > guessed_lead + 150


@pytest.mark.parametrize(
    "moves",
    [
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5",
        "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Be3 Ng4 7. Bc1 Nf6 8. Be3 Ng4 "
        "9. Bc1 Nf6 10. Be3 Ng4 11. Bc1 Nf6 12. Be3 Ng4 13. Bc1 Nf6 1/2-1/2",
    ],
)
def test_theory_and_repetition_show_too_little(scorer, moves):
    report = scored(scorer, read_game(moves))
    assert report.ratings and not report.has_played_like
    assert all(map(report.shows_too_little, chess.COLORS))


def test_without_evals_it_is_rough(scorer):
    assert scored(scorer, replace(GAME, evals=None)).played_like.is_rough
    assert not scored(scorer, GAME).played_like.is_rough


def test_moves_in_a_decided_game_tell_nothing(scorer):
    evals = (*GAME.evals[:15], *[Eval(cp=900)] * (len(GAME.moves) - 15))
    forecast = scorer.model.forecast(blind(GAME, None))
    decided, undecided = (
        telling(replace(GAME, evals=each), forecast, 1500) for each in (evals, GAME.evals)
    )
    assert decided.weights[16:].sum() == 0 and undecided.weights[16:].sum() > 2


FIT = PlayedLikeFit(
    leans={"leaning": Lean(offset=400, pull=0.75)}, usual_accuracy=[80], winners_edge=5, points=25
)
USUAL = Play(1500, telling_moves=20, accuracy=80, hardness=(1,), finds=0, outcome=0)


def test_the_pull_to_the_middle_is_undone():
    plays = replace(USUAL, level=1000), replace(USUAL, level=2200)
    assert FIT.levels(plays, "leaning") == [800, 2400]


def test_without_evals_the_winner_is_put_above_the_loser():
    lost, won = FIT.levels([replace(USUAL, accuracy=None, outcome=each) for each in (-1, 1)], "")
    assert lost < 1470 and won > 1530


def test_hard_moves_found_count_and_few_telling_moves_count_for_less():
    def level(**changes):
        return FIT.levels((replace(USUAL, **changes), USUAL), "")[0]

    assert level(finds=6) > level(finds=2) > level() == 1500
    assert level(accuracy=99) > level(accuracy=99, telling_moves=4) > 1500
    assert level(telling_moves=2) is None
    assert level(level=3300, accuracy=100, finds=30) < 3000


def test_it_follows_the_cards_scale_and_fides_floor_is_told(scorer):
    report = scored(scorer, GAME)
    weak = replace(report, played_like=replace(report.played_like, white=1100, scale="lichess"))
    assert weak.played(chess.WHITE) == 1100 > weak.on("chesscom").played(chess.WHITE) + 400
    assert weak.on("fide").played(chess.WHITE) == 1400
    assert "at the floor" in weak.on("fide").notes and "at the floor" not in weak.notes


def test_a_fit_needs_enough_analysed_games(scorer):
    with pytest.raises(InputError, match="needs 50 analysed"):
        fit_played_like(scorer.model, [rated_game(plies=20)])
