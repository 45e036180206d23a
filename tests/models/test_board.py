import chess
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.game import Game
from games.pgn import read_game
from models.blind import blind
from models.board import position, tactics
from models.board.compiling import compiled
from models.board.replay import move_facts, own_view, pack_san
from models.board.set_up import position_of
from models.moves.shortlist import look_at
from tests.support.samples import random_moves

legal_moves, play = compiled(position.legal_moves), compiled(position.play)


@compiled
def best_grab(at):
    return tactics.best_exchanges(at, tactics.coverage(at))[0]


def packed(move):
    return np.int64(move.from_square | move.to_square << 6 | (move.promotion or 0) << 12)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_legal_moves_and_notation_agree_with_python_chess(seed):
    moves, board, at = random_moves(seed, 120).move_stack, chess.Board(), position_of(chess.Board())
    found, written, checks = np.zeros(position.MAX_MOVES, np.int64), [], []
    for ply, move in enumerate(moves):
        ours = {own_view(each, ply) for each in found[: legal_moves(at, found)]}
        assert ours == set(map(packed, board.legal_moves))
        written.append(board.san_and_push(move).rstrip("+"))
        checks.append(board.is_check())
        at = play(at, own_view(packed(move), ply))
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
    game = read_game(moves)
    assert best_grab(position_of(game.board(len(game.moves)))) == pawns


@pytest.mark.parametrize(
    ("fen", "move", "column", "is_marked"),
    [
        # Taking the knight leaves the back rank.
        ("3r2k1/2q2ppp/8/3N4/8/8/4RPPP/4R1K1 b - - 0 30", "d8d5", "mated", True),
        ("3r2k1/2q2ppp/8/3N4/8/8/4RPPP/4R1K1 b - - 0 30", "c7d7", "mated", False),
        ("3r2k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 30", "h2h3", "missed mate", True),
        ("3r2k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 30", "e2e8", "missed mate", False),
        # The knight's check would win the queen, which no exchange shows.
        ("2q3k1/5ppp/8/3N4/8/7P/5PP1/6K1 b - - 0 30", "h7h6", "loses", True),
        ("2q3k1/5ppp/8/3N4/8/7P/5PP1/6K1 b - - 0 30", "c8d8", "loses", False),
        # A pawn forks two pieces without a check.
        ("6k1/pp3ppp/2r1n3/8/2PP4/7P/5PP1/2R3K1 w - - 0 30", "d4d5", "hidden gain", True),
    ],
)
def test_what_the_look_ahead_sees(scorer, fen, move, column, is_marked):
    game = blind(Game((move,), start_fen=fen), None)
    tables = scorer.model.encoder.moves._tables
    seen = look_at(game.moves, tables, game.start()).tactics[0]
    columns = {"loses": 5, "hidden gain": 6, "missed mate": 8, "mated": 9}
    assert (seen[columns[column]] > 0) == is_marked
