import chess
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.pgn import read_game
from models.board import position, tactics
from models.board.replay import move_facts, own_view, pack_san
from models.rating.blind import blind
from tests.support.samples import random_moves


@pytest.fixture(autouse=True)
def bitboards_wrap_around():
    with np.errstate(over="ignore"):
        yield


def packed(move):
    return np.int64(move.from_square | move.to_square << 6 | (move.promotion or 0) << 12)


def after(text):
    at = position.start()
    for ply, move in enumerate(blind(read_game(text), None).moves):
        at = position.play(at, own_view(move, ply))
    return at


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_legal_moves_and_notation_agree_with_python_chess(seed):
    moves, board, at = random_moves(seed, 120).move_stack, chess.Board(), position.start()
    found, written, checks = np.zeros(position.MAX_MOVES, np.int64), [], []
    for ply, move in enumerate(moves):
        ours = {own_view(each, ply) for each in found[: position.legal_moves(at, found)]}
        assert ours == set(map(packed, board.legal_moves))
        written.append(board.san_and_push(move).rstrip("+"))
        checks.append(board.is_check())
        at = position.play(at, own_view(packed(move), ply))
    game = pack_san(written)
    assert game.tolist() == list(map(packed, moves))
    assert move_facts(game)[:, 2].tolist() == checks


@pytest.mark.parametrize("moves", ["e4 e5 Ke3", "e4 d5 d5", "Nf3 a6 d3 a5 Nd2", "e4 Sf6"])
def test_the_fast_path_declines_illegal_ambiguous_and_foreign_moves(moves):
    assert pack_san(moves.split()) is None


@pytest.mark.parametrize(
    ("moves", "pawns"),
    [
        ("1. e4 e5 2. Nf3 a6", 1),  # A loose pawn.
        ("1. e4 e5 2. Nf3 Nc6", 0),  # A guarded one.
        ("1. e4 e5 2. Nf3 Qg5", 9),  # A queen left hanging.
        ("1. e4 e6 2. d4 Bb4+ 3. Nc3 d5 4. a3 dxe4", 3),  # The pinned knight cannot take; a3 can.
    ],
)
def test_what_white_can_grab(moves, pawns):
    at = after(moves)
    assert tactics.best_exchanges(at, tactics.coverage(at))[0] == pawns
