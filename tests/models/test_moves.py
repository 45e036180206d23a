from dataclasses import replace
from itertools import islice

import chess
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.game import Game
from games.pgn import read_game
from models.blind import blind
from models.board import compiling
from models.board.set_up import could_arise
from models.long_clocks import with_steady_clocks
from models.rating.model import RatingModel
from models.shipped import REFERENCE_MODEL
from models.training.corpus import read_examples
from models.training.evaluation.move_figures import MoveTally
from tests.support.samples import REAL_GAMES, needs_real_games, rated_game


def forecast_of(scorer, game):
    return scorer.model.predict(blind(game, None)).forecast


def last_chances(scorer, text, rating):
    forecast = forecast_of(scorer, read_game(text))
    ply = len(forecast.played) - 1
    return dict(zip(forecast.legal(ply), forecast.chances(rating)[ply], strict=False))


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(100, 3500))
def test_every_legal_move_and_no_other_has_a_chance(scorer, seed, rating):
    game = rated_game(seed, 90)
    forecast = forecast_of(scorer, game)
    chances = forecast.chances(rating)
    assert chances.sum(1) == pytest.approx(1, abs=1e-4)
    for ply, (board, move) in enumerate(game.replay()):
        legal = forecast.legal(ply)
        assert sorted(legal) == sorted(each.uci() for each in board.legal_moves)
        assert legal[forecast.played[ply]] == move.uci()
        assert np.count_nonzero(chances[ply]) == len(legal)


def test_a_forecast_sees_neither_the_move_played_nor_its_time(scorer):
    game = rated_game(3, 30)
    board = game.board(29)
    other = next(each.uci() for each in board.legal_moves if each.uci() != game.moves[29])
    changed = replace(
        game, moves=(*game.moves[:29], other), clocks=(*game.clocks[:29], 1), result="0-1"
    )
    assert forecast_of(scorer, changed).chances(1500) == pytest.approx(
        forecast_of(scorer, game).chances(1500), abs=1e-5
    )


def test_beginners_go_for_scholars_mate(scorer):
    weak, strong = (last_chances(scorer, "1. e4 e5 2. Nf3", each) for each in (700, 2400))
    assert weak["d1h5"] > 2 * strong["d1h5"]


@pytest.mark.parametrize("rating", [800, 1500, 2200])
@pytest.mark.parametrize(
    ("text", "capture"),
    [
        ("1. e4 e5 2. Nf3 Qg5 3. a3", "f3g5"),
        ("1. e4 d5 2. Qg4 a6", "c8g4"),
        ("1. e4 d5 2. exd5 Qxd5 3. Nc3 a6 4. a3", "c3d5"),
    ],
)
def test_taking_a_free_queen_is_the_likeliest_move_at_every_level(scorer, text, capture, rating):
    chances = last_chances(scorer, text, rating)
    assert max(chances, key=chances.get) == capture
    assert chances[capture] > (0.8 if rating == 1500 else 0.7)


@pytest.mark.parametrize(
    ("fen", "move", "rises"),
    [
        ("3r2k1/2q2ppp/8/3N4/8/8/4RPPP/4R1K1 b - - 0 30", "Rxd5", False),  # Mated in two.
        ("6k1/pp3ppp/2r1n3/8/2PP4/7P/5PP1/2R3K1 w - - 0 30", "d5", True),  # A pawn's fork.
        ("2r3k1/pp3ppp/8/8/8/2Q4P/q4PP1/2R3K1 w - - 0 30", "Qxc8#", True),
        ("r4r1k/pp4pp/7N/3Q4/8/7P/1q3PP1/6K1 w - - 0 30", "Qg8+", True),  # The smothered mate.
    ],
)
def test_stronger_players_see_more_of_a_short_tactic(scorer, fen, move, rises):
    game = Game((chess.Board(fen).parse_san(move).uci(),), start_fen=fen)
    forecast = scorer.model.forecast(blind(game, None))
    weak, strong = (forecast.chances(each)[0, forecast.played[0]] for each in (800, 2400))
    assert strong > max(weak, 0.4) if rises else strong < min(weak, 0.1)


def test_people_move_faster_with_seconds_left(scorer):
    game = rated_game(5, 40)
    hurried = replace(game, clocks=tuple(each / 30 for each in game.clocks))
    calm, rushed = (forecast_of(scorer, each).seconds(1500)[10:].mean() for each in (game, hurried))
    assert rushed < calm / 2


def test_a_model_without_a_move_model_borrows_the_defaults(scorer):
    borrowed = RatingModel(REFERENCE_MODEL).predict(blind(rated_game(), None)).forecast
    assert (
        borrowed.chances(1500).tolist() == forecast_of(scorer, rated_game()).chances(1500).tolist()
    )


def test_code_is_compiled_though_no_folder_can_keep_it():
    homeless = eval("lambda squares: squares + 1")
    assert compiling.compiled(homeless)(63) == 64


@pytest.mark.parametrize("plies", [7, 30, 31])
def test_a_set_up_position_is_forecast_whoever_starts(scorer, plies):
    whole = rated_game(4, plies + 6)
    game = Game(whole.moves[plies:], start_fen=whole.board(plies).fen())
    forecast = scorer.model.forecast(blind(game, None))
    for ply, (board, move) in enumerate(game.replay()):
        assert sorted(forecast.legal(ply)) == sorted(each.uci() for each in board.legal_moves)
        assert forecast.legal_at(ply, forecast.played[ply]) == move.uci()
    whites = [game.board(ply).turn for ply in range(6)]
    assert forecast.chances(800, 2400)[whites] == pytest.approx(forecast.chances(800)[whites])


@pytest.mark.parametrize(
    ("fen", "fits"),
    [
        ("6k1/5ppp/8/8/8/8/QQQ2PPP/6K1 b - - 0 1", True),
        ("6bk/6pp/8/8/8/QQQQQQ2/QQQQQQ2/6K1 b - - 0 1", False),
        ("8/8/8/8/8/8/8/K7 w - - 0 1", False),
    ],
)
def test_only_what_standard_chess_can_bring_about_is_forecast(fen, fits):
    assert could_arise(chess.Board(fen)) == fits


def test_tournament_clocks_lose_their_jump_and_gain_a_time_control():
    clocks = (5430, 5430, 5459, 5300, 5000, 5329, 6700, 5329, 6729, 5100)
    game = rated_game(plies=10, clocks=clocks, time_control=None, site=None, over_the_board=True)
    steady = with_steady_clocks(blind(game, None))
    assert (steady.time_control.initial, steady.time_control.increment) == (5400, 30)
    assert np.flatnonzero(np.isnan(steady.clocks)).tolist() == [6, 7]


@needs_real_games
def test_the_shipped_move_model_still_fits_its_encoder(scorer):
    tally = MoveTally()
    for each in islice(read_examples(REAL_GAMES / "games/lichess-2026/valid.pgn.zst"), 150):
        tally.add(each, scorer.model.predict(each.game).forecast)
    _, named, log_loss, _ = tally.summary()
    assert float(named.rstrip("%")) > 49 and float(log_loss) < 1.62


def cheap_queen_captures(board):
    if not board.pieces(chess.QUEEN, board.turn):
        return []
    queens = board.pieces_mask(chess.QUEEN, not board.turn)
    return [each.uci() for each in board.generate_legal_moves(~board.queens, queens)]


@needs_real_games
def test_queens_are_taken_as_often_as_forecast(scorer):
    given, taken = [], []
    for each in islice(read_examples(REAL_GAMES / "games/lichess-2026/valid.pgn.zst"), 600):
        forecast, board = scorer.model.predict(each.game).forecast, chess.Board()
        for ply, chances in enumerate(forecast.chances(*each.ratings)):
            legal = forecast.legal(ply)
            move = legal[forecast.played[ply]]
            if captures := cheap_queen_captures(board):
                given.append(sum(chances[legal.index(capture)] for capture in captures))
                taken.append(move in captures)
            board.push_uci(move)
    assert np.mean(given) == pytest.approx(np.mean(taken), abs=0.07)
